#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/text/definition.h"
#include "lang/text/references.h"
#include "lang/weft/collections.h"
#include "lang/weft/context.h"
#include "lang/weft/coverage.h"
#include "lang/weft/domains.h"
#include "lang/weft/memory/weak_memory.h"
#include "lang/weft/program.h"
#include "lang/weft/values.h"

namespace weft::language {

/// What the types of the state depend on, though only the code shows it. A model is lowered again until a pass
/// finds what it began with.
struct Discoveries {
  /// For each sending and receiving node, the messages.
  std::map<std::pair<std::string_view, std::string_view>, std::set<std::string_view>> routes;
  /// Of the functions that are called before they are through.
  std::map<const syntax::Decl*, Effects> effects;
  /// Empty unless memory is weak, or a weak order is named.
  Sharing sharing;

  bool operator==(const Discoveries&) const = default;
};

/// Resolves names, checks types and writes the IR. A declaration is lowered when it is first needed.
class Lowering {
 public:
  Lowering(ir::Model& model, const Design& design, std::span<const text::Definition> definitions,
           const Discoveries& assumed, text::References* references);

  void lower();
  const Discoveries& discoveries() const { return found_; }
  const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  using Decl = syntax::Decl;
  using Expr = syntax::Expr;
  using Storage = ir::Variable::Storage;
  using Action = std::function<void(const Place&)>;

  struct Constant {
    const Type* type = nullptr;  ///< none if it is lowered wherever it is used
    ir::Integer number = 0;
    std::vector<ir::Word> words;
  };
  struct Function {
    const ir::Function* code = nullptr;
    std::vector<const Type*> parameters;
    const Type* result = nullptr;
    std::optional<Effects> effects;  ///< once it is through
  };
  struct Lock {
    enum class Kind : std::uint8_t { Mutex, Condvar, Semaphore };
    Kind kind{};
    bool fair = false;
    bool spurious = true;
    ir::Integer permits = 0;
  };
  struct Network {
    enum class Kind : std::uint8_t { Fifo, Unordered, Persistent };
    Kind kind{};
    ir::Integer capacity = 0;
    bool lossy = false, duplicating = false, blocking = false;
    Span span;
  };
  /// The channels from one kind of node to another.
  struct Route {
    Actor* from = nullptr;
    Actor* to = nullptr;
    const Type* message = nullptr;
    const Type* contents = nullptr;  ///< of one channel
    const ir::Variable* channels = nullptr;
  };

  /// A place as the source names it. Its indices are evaluated, but nothing is read yet.
  struct Target {
    struct Step {
      enum class Kind : std::uint8_t { Field, Key, Position, Front, Back, Unwrap };
      Kind kind{};
      std::size_t field = 0;
      Operand key;
      Span span;
    };
    Operand root;
    std::vector<Step> steps;
    const Type* type = nullptr;
    Span span;
    std::string fixed;  ///< why it cannot be changed, if so
    Local* local = nullptr;
    bool in_state = false, ghost = false, atomic = false;
    const Actor* foreign = nullptr;  ///< the node that it belongs to, if that is not the one at hand
    Ordering ordering;
  };
  struct Conjunct {
    ir::Block setup;
    ExprPtr test;
    bool has_effects = false;
  };
  using Condition = std::vector<Conjunct>;
  /// An arm of an `if` or a `match`.
  struct Way {
    Condition condition;
    ir::Block body;
    Operand value;
    bool has_effects = false;
  };
  struct Matched {
    ExprPtr test;
    std::vector<std::pair<syntax::Name, Local>> bindings;
    Shape shape;
  };
  /// The loops of a generator, with what it yields at the leaves.
  struct Nest {
    std::vector<Clause> clauses;
    std::vector<Nest> inner;
    bool is_leaf = false;
    Operand element;  ///< of the innermost domain
    std::vector<Operand> values;
  };
  /// What comes before the body of a rule.
  struct Head {
    std::vector<ir::Binder> binders;
    ir::Block prelude;  ///< gives the parameters that are not scalars their values
    Condition condition;
    ir::Text arguments;
    bool may_be_empty = false;  ///< a parameter may have no values; the condition is then false
  };
  /// A call that a thread makes when it accesses something; its body can be written only when all threads are known.
  struct Observation {
    ir::Function* check = nullptr;
    const Actor* thread = nullptr;
    std::vector<Place> places;  ///< the variable; or the condvar and its mutex
    bool writes = false;
    Span span;
  };
  struct Query {
    ir::Function* test = nullptr;
    const Actor* thread = nullptr;
    std::optional<syntax::Name> label;  ///< none for `done`
  };

  Code& code() const { return cx_->code; }
  Context fresh_context(Span span) { return {.code = Code(model_, types_, labels_, span)}; }
  /// Reports what goes wrong in `action`. False if anything did.
  bool attempt(Span span, const std::function<void()>& action);
  /// Lowers a declaration once, in a context of its own.
  template <class T, class Make>
  T& resolve(std::map<const Decl*, T>& known, const Decl& decl, const Make& make);

  // lower_model.cpp
  void index_declarations();
  void lower_declaration(const Decl& decl, Actor* node);
  void check_definitions();
  void lower_start(const Decl* init);
  void initialise(const Place& place, const Decl& variable);
  void fill_permits(const Place& place);
  void require_identities(const Place& place, const Decl& variable);

  // lower_declarations.cpp
  const Decl* global(std::string_view name) const;
  const Constant& constant(const Decl& decl);
  Constant folded(const Expr& expr, const Type* type, const std::string& subject);
  ir::Integer constant_number(const Expr& expr);
  bool constant_truth(const Expr& expr);
  Operand constant_value(const Decl& decl);
  const ir::Variable& variable(const Decl& decl);
  const Type& variable_type(const Decl& decl, Actor* node);
  Actor& actor(const Decl& decl);
  Actor& node(const Decl& decl);
  /// The options of `crashes(...)`, `fifo(...)` and the like, by name; a first one may go without its name.
  static std::map<std::string_view, const Expr*> options(std::span<const syntax::Argument> given,
                                                         std::initializer_list<std::string_view> allowed);

  // lower_types.cpp
  const Type& type(const syntax::Type& written, std::string_view name = {});
  const Type& named_type(const syntax::Type& written, std::string_view name);
  const Type& collection_type(const syntax::Type& written);
  const Type& lock_type(const syntax::Type& written);
  const Type& declared_type(const Decl& decl);
  std::vector<TypeTable::Part> fields(std::span<const syntax::Typed> written);
  const Type& key_type(const syntax::Type& written);
  const Type* type_named_by(const Expr& expr);
  ir::Interval constant_range(const Expr& range);
  const Type& thread_id();
  bool has_lock(const Type& type) const;

  // lower_names.cpp
  Local* local(std::string_view name) const;
  void declare(syntax::Name name, Local meaning);
  const Decl* member(const Actor* node, std::string_view name, Decl::Kind kind) const;
  Target designate(const Expr& expr, const Type* hint = nullptr);
  Target designate_word(const Expr& expr, const Type* hint);
  Target designate_field(const Expr& expr);
  Target designate_element(const Expr& expr);
  Target designate_member(Actor& node, const ExprPtr& who, syntax::Name name, bool own);
  static Target computed(Operand operand, std::string fixed = "is not a variable");
  std::optional<std::pair<Actor*, ExprPtr>> instance(const Expr& expr);
  ExprPtr index_value(const Actor& actor, const Expr& expr);
  Place state_of(const Actor& actor, const ExprPtr& who) const;
  [[noreturn]] void refuse_name(syntax::Name name, std::string_view what = "") const;
  Operand read(const Target& target);
  void modify(const Target& target, const Action& action);
  void with_place(const Target& target, const Place& here, std::size_t step, bool writes, bool accessed,
                  const Action& action);
  Place access(const Target& target, const Place& place, bool writes);
  void note_read(const Target& target);
  void taint(Span span, std::string complaint) const;
  /// Something is done that a ghost must not influence.
  void act() const;

  // references.cpp: these do nothing unless an editor listens.
  void refer(syntax::Name use, syntax::Name declaration) const;
  void refer_to_field(const std::optional<syntax::Name>& use, std::span<const syntax::Typed> fields) const;
  /// To a struct, a message or a case. Returns its fields.
  std::span<const syntax::Typed> refer_to_shape(const std::optional<syntax::Name>& use, const Type& type,
                                                std::optional<std::size_t> alternative) const;
  void note_declared(syntax::Name name, const Type* type, std::optional<ir::Integer> value = {}) const;

  // lower_expressions.cpp
  Operand expression(const Expr& expr, const Type* hint = nullptr);
  /// It must yield a value.
  Operand value(const Expr& expr, const Type* hint = nullptr);
  Operand value_as(const Expr& expr, const Type& type, const std::string& subject);
  Operand converted(const Operand& value, const Type& type, const std::string& subject, Span span);
  /// A single value may also fill an array.
  Operand assignable(const Expr& expr, const Type& type, const std::string& subject);
  ExprPtr number(const Expr& expr);
  ExprPtr truth(const Expr& expr);
  /// From the left, keeping those that a later one could change.
  std::vector<Operand> in_order(std::size_t count, const std::function<Operand(std::size_t)>& lower);
  std::pair<Operand, Operand> both_sides(const Expr& expr, const Type* hint = nullptr);
  bool needs_hint(const Expr& expr) const;
  const Type& common_type(const Operand& a, const Operand& b, Span span);
  Operand binary(const Expr& expr, const Type* hint);
  ExprPtr arithmetic(std::string_view op, ExprPtr left, ExprPtr right);
  Operand set_operation(std::string_view op, const Operand& left, const Operand& right);
  ExprPtr comparison(const Expr& expr);
  ExprPtr membership(const Expr& expr);
  Operand tuple(const Expr& expr, const Type* hint);
  Operand literal(const Expr& expr, const Type* hint);

  // lower_control.cpp
  Condition condition(const Expr& expr);
  Conjunct conjunct(const std::function<ExprPtr()>& lower);
  ExprPtr conjunction(const Condition& condition) const;
  ExprPtr truth_of(Condition condition);
  ExprPtr disjunction(const Expr& expr);
  void require(Condition condition, const ir::Stmt::Node& otherwise);
  Way way(Condition condition, const Expr* body, const Type* hint, bool yields);
  Operand join(std::vector<Way> ways, bool yields, Span span);
  void branch(std::vector<Way> ways);
  Operand if_expression(const Expr& expr, const Type* hint, bool yields);
  Operand match_expression(const Expr& expr, const Type* hint, bool yields);
  Operand block(const Expr& expr, const Type* hint, bool yields);

  // lower_patterns.cpp
  /// The subject must not change while the names are in scope.
  Matched match(const syntax::Pattern& pattern, const Operand& subject, bool always_binds = false);
  Matched match_name(syntax::Name name, const Operand& subject);
  Matched match_value(const Operand& value, const Operand& subject, Span span);
  Matched match_parts(const syntax::Pattern& pattern, const Operand& subject, std::optional<std::size_t> alternative,
                      bool always_binds);
  Matched match_either(const syntax::Pattern& pattern, const Operand& subject);
  ExprPtr bind(const Matched& matched);
  void bind_always(const syntax::Pattern& pattern, const Operand& subject);
  ExprPtr is_expression(const Expr& expr);
  bool is_ghost_field(const Type& type, std::optional<std::size_t> alternative, std::size_t part) const;

  // lower_generators.cpp
  Domain domain(const syntax::Source& source, Order order, bool over_copy);
  std::vector<Nest> nest(std::span<const syntax::Source> sources, Order order, bool over_copy,
                         const std::function<void(Nest&)>& leaf);
  std::vector<Nest> generated(const Expr& expr, Order order, const Type* hint);
  void for_each_leaf(const std::vector<Nest>& nests, const std::function<void(const Nest&)>& body);
  ExprPtr fold(const std::vector<Nest>& nests, ir::Quantifier::Kind kind);
  static ir::Integer most_leaves(const std::vector<Nest>& nests);
  const Type& leaf_type(const std::vector<Nest>& nests, std::size_t which, const Type* start);
  ExprPtr quantifier(const Expr& call);
  Operand extreme(const Expr& call);
  Operand comprehension(const Expr& expr, const Type* hint);
  void choose_statement(const Expr& statement);

  // lower_calls.cpp
  Operand call(const Expr& expr, const Type* hint);
  std::optional<Operand> builtin(const Expr& expr, const Type* hint);
  const Type* enum_with_case(syntax::Name name, const Type* hint);
  Operand build(const Expr& expr, const Type& type, std::optional<std::size_t> alternative);
  static std::vector<const Expr*> arranged(const Expr& call, const std::vector<std::string>& names);
  Function& function(const Decl& decl, Actor* node);
  void define(const Decl& decl, Function& function, ir::Function& lowered,
              const std::map<std::size_t, Taint>& ghosts = {});
  void check_ghost_argument(const Decl& decl, Actor* node, std::size_t position, const Taint& taint);
  std::vector<Operand> as_written(const std::vector<const Expr*>& given,
                                  const std::function<Operand(std::size_t)>& lower);
  void function_body(const Decl& decl, const Type* result);
  Operand invoke(const Expr& expr, const Decl& decl, Actor* node, const ExprPtr& who);
  Operand lock_argument(const Expr& expr, const Type& type);
  Operand inline_call(const Decl& decl, const Function& function, const std::vector<Operand>& arguments);
  void inherit(Effects effects, const Expr& call, bool foreign);

  // lower_methods.cpp
  Operand method(const Expr& expr);
  Operand collection_method(const Expr& expr, const Target& target);
  Operand pop(const Target& queue, bool from_back);
  void cut_short(const Target& queue, const Expr& length);
  Operand atomic_method(const Expr& expr, Target target);
  static void check_arguments(const Expr& call, std::size_t count, bool takes_order = false);

  // lower_statements.cpp
  void statement(const Expr& statement);
  void statement_itself(const Expr& statement);
  void binding(const Expr& statement);
  void assignment(const Expr& statement);
  void loop(const Expr& statement);
  void leave(Context::Exit exit);
  void yield_result(const Expr* result, Span span);
  void assertion(const Expr& statement);

  // lower_sync.cpp
  /// Is this a thread's code? If it is a function's, that now needs a thread.
  bool in_thread(Span span, std::string_view what);
  Point* stop(Span span);
  void await_statement(const Expr& statement);
  void atomic_statement(const Expr& statement);
  void labelled_statement(const Expr& statement);
  void lock_statement(const Expr& statement);
  Operand lock_method(const Expr& expr, const Target& target, const Lock& lock);
  Place lock_place(const Target& target);
  Place mutex_named(const Expr& expr);
  Operand self();
  void acquire(const Place& mutex, const std::optional<Place>& condvar, Span span);
  void release(const Place& mutex, std::string_view verb);
  void wait(const Place& condvar, const Place& mutex, Span span);
  Operand semaphore_method(const Expr& expr, const Place& semaphore, const Lock& lock);
  void observe(std::vector<Place> places, bool writes, Span span);

  // lower_threads.cpp
  void lower_threads();
  void lay_out(Actor& thread, const ir::Block& body);
  void add_thread_rules(Actor& thread, const ir::Block& body);
  ir::Block park(const Actor& thread, std::size_t point);
  ir::Block restore(const Actor& thread, std::size_t point);
  ExprPtr query(const Actor& thread, const ExprPtr& who, std::optional<syntax::Name> label);
  void answer(const Query& query);
  void add_thread_deadlock();
  ExprPtr is_at(const Actor& thread, const ExprPtr& who, std::size_t point) const;
  static ir::Text name_of(const Actor& actor, const ExprPtr& who);
  void for_each_instance(const Actor& actor, const std::function<void(const ExprPtr&)>& body);
  ExprPtr parameter(ir::Function& function, const Type& type);

  // races.cpp
  void check_observation(const Observation& observation);
  void for_each_rival(const Observation& observation, const ExprPtr& me,
                      const std::function<bool(const Point&)>& relevant,
                      const std::function<void(const Actor&, const ExprPtr&, std::size_t)>& body);
  Place seen_from_outside(Place place, const Actor& thread, const ExprPtr& who, std::size_t point) const;
  ExprPtr overlap(const Place& a, const Place& b) const;
  Operand identity_of(const Actor& thread, const ExprPtr& who);
  const ir::Function& blocker();
  void add_mutex_cycles();

  // lower_memory.cpp
  MemoryModel memory_from(const Expr& expr);
  static Ordering ordering(const Expr& call, std::size_t first);
  void prepare_weak_memory();
  WeakMemory::Who running() const { return {code(), *cx_->thread, cx_->me}; }
  void note_sharing(const Place& place, bool writes);
  bool is_weakly_atomic(const Target& target) const;
  void through_memory(const Target& target, const Place& place, bool writes, bool is_whole, const Action& action);
  void check_ordered(const Place& place, bool writes, Span span);
  void fence(const Expr& call);
  void synchronise(const Place& lock, MemoryOrder order);
  void add_memory_rules(Actor& thread);
  void add_drains(const WeakMemory& memory, const Head& head);
  void add_catching_up(const WeakMemory& memory, Head head, const ir::Variable& variable);

  // lower_rules.cpp
  /// Calls `rest` for each combination of the parameters' branches, with them in scope.
  void with_parameters(std::span<const syntax::Typed> parameters, Head head, const std::function<void(Head)>& rest);
  Domain parameter_values(const syntax::Typed& parameter, bool may_be_empty);
  void add_clauses(Head& head, const std::vector<Clause>& clauses) const;
  ExprPtr add_index(Head& head, const Actor& actor);
  void add_guard(Head& head, const Expr* guard);
  void add_liveliness(Head& head, const Actor& node);
  ir::Rule& add_rule(std::string name, Span span, const Head& head, ir::Text title, ir::Block body);
  ir::Block rule_body(const Expr& body);
  ir::Block waiting_notes(const Head& head, std::size_t given, const ir::Text& subject);
  std::size_t fairness_group(const std::string& name) {
    return fairness_groups_.emplace(name, fairness_groups_.size()).first->second;
  }
  static ir::Fairness::Duty duty_of(const Decl& decl);
  void lower_rule(const Decl& decl, Actor* node);
  void lower_crashes(Actor& node);

  // lower_network.cpp
  const Network& network(Span use);
  Network network_from(const Expr& expr);
  const Route& route(Actor& from, Actor& to);
  Place channel(const Route& route, const ExprPtr& from, const ExprPtr& to) const;
  Operand in_flight(const Expr& call);
  void send_statement(const Expr& statement);
  void send(const Operand& message, Actor& to, const ExprPtr& who);
  void lower_handler(const Decl& decl, Actor& node);
  void lower_delivery(const Decl& decl, const Route& route, std::size_t exercised);
  void add_delivery(const Decl& decl, Head head, const Route& route, const ExprPtr& sender, const Operand& message,
                    ir::Block removal, std::size_t exercised);
  Place add_position(Head& head, const Place& channel, ExprPtr& position);
  void lower_channel_faults(const Route& route);

  // lower_traffic.cpp
  /// Is it `in_flight()`, which stands for the messages in all channels?
  bool is_all_in_flight(const Expr& expr) const;
  Domain all_channels(const Expr& call);
  const Type& any_message();
  Domain messages_in_flight(const Expr& call);
  ExprPtr count_in_flight(const Expr& call);
  ExprPtr is_in_flight(const Expr& message, const Expr& call);

  // lower_properties.cpp
  /// Returns its position. If there is one of that kind and name without a test already, that is used.
  std::size_t mark(ir::Property::Kind kind, ir::Flaw flaw, const std::string& name, Span span);
  void add_property(ir::Property::Kind kind, ir::Flaw flaw, std::string name, Span span, const Head& head, ExprPtr hit,
                    ir::Text title = {});
  ExprPtr observed(const Expr& expr);
  ExprPtr for_all(std::span<const syntax::Typed> parameters, const Expr& claim);
  void lower_property(const Decl& decl);
  void lower_liveness(const Decl& decl, Head head);
  void lower_constraint(const Decl& decl);
  void require_pure(Effects effects, Span span, std::string_view what) const;

  ir::Model& model_;
  const Design& design_;
  std::span<const text::Definition> definitions_;
  const Discoveries& assumed_;
  text::References* references_;
  Discoveries found_;
  std::vector<Diagnostic> errors_;
  TypeTable types_;
  ir::Label labels_ = 0;
  Context* cx_ = nullptr;

  std::map<std::string_view, const Decl*> globals_;
  std::multimap<std::string_view, const Decl*> cases_;
  std::vector<const Decl*> resolving_;
  std::set<const Decl*> failed_;
  std::map<const Decl*, const Type*> declared_types_;
  std::map<const Decl*, Constant> constants_;
  std::map<const Decl*, const ir::Variable*> variables_;
  std::map<const Decl*, Actor> actors_;
  std::map<const Decl*, bool> laid_out_;  ///< nodes
  std::map<const Decl*, Network> networks_;
  std::map<const Decl*, Function> functions_;
  std::vector<ir::Function*> open_functions_;
  std::set<std::pair<const Decl*, std::size_t>> ghost_arguments_;  ///< that have been checked
  std::map<const Type*, Lock> locks_;
  std::map<std::pair<const Actor*, const Actor*>, Route> routes_;
  const Type* any_message_ = nullptr;
  const Type* thread_id_ = nullptr;
  std::vector<Actor*> threads_;
  std::vector<ir::Function*> prologues_;  ///< for each thread
  bool prologues_choose_ = false;
  std::vector<Observation> observations_;
  std::vector<Query> queries_;
  MemoryModel memory_;
  Sharing sharing_;
  std::optional<WeakMemory> weak_memory_;
  std::map<std::string, std::size_t> fairness_groups_;
};

template <class T, class Make>
T& Lowering::resolve(std::map<const Decl*, T>& known, const Decl& decl, const Make& make) {
  if (const auto found = known.find(&decl); found != known.end()) return found->second;
  if (failed_.contains(&decl)) throw Poisoned{};
  if (std::ranges::count(resolving_, &decl) > 0)
    throw InputError(decl.name, "'" + std::string(decl.name.text()) + "' is defined in terms of itself");
  if (resolving_.size() > 500) throw InputError(decl.name, "declarations depend on each other more than 500 deep");
  const Pushed under_way(resolving_, &decl);
  Context context = fresh_context(decl.name);
  const Temporarily switched(cx_, &context);
  if (attempt(decl.name, [&] { known.emplace(&decl, make()); })) return known.at(&decl);
  failed_.insert(&decl);
  throw Poisoned{};
}

}  // namespace weft::language
