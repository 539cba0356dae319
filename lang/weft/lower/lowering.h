#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/builders/collections.h"
#include "lang/builders/domains.h"
#include "lang/builders/values.h"
#include "lang/text/definition.h"
#include "lang/text/references.h"
#include "lang/weft/lower/locks.h"
#include "lang/weft/lower/memory.h"
#include "lang/weft/lower/network.h"
#include "lang/weft/lower/operations.h"
#include "lang/weft/lower/threads.h"
#include "lang/weft/semantics/exhaustiveness.h"
#include "lang/weft/semantics/lvalue.h"

namespace weft::weftlang {

/// The expected type of an expression. It reaches only the parts of the value, such as elements, fields and branches.
struct Hint {
  const Type* type = nullptr;
  bool is_compared = false;  ///< whether the value is only compared, and so may be too wide or long for `type`
  bool is_joined = false;    ///< whether `type` is only that of another branch, and the result will hold both

  static Hint compared(const Type* type = nullptr) { return {type, true}; }

  Hint with(const Type* other) const { return {other, is_compared, is_joined}; }
  /// Returns the hint for what a collection, an array or an optional holds.
  Hint inner() const { return with(type == nullptr ? nullptr : &element_of(*type)); }
  Hint without_optional() const { return type != nullptr && is_optional(*type) ? inner() : *this; }
  /// Must a literal fit in `type`?
  bool confines() const { return type != nullptr && !is_compared && !is_joined; }
  /// Will arrays be taken by position, as they are when stored or compared?
  bool is_positional() const { return type != nullptr && !is_joined; }
};

/// Walks the syntax: resolves names, checks types and writes the IR. A declaration is lowered when it is first needed,
/// and expressions, types and declarations all need each other, so they are one class. Networks, memory, threads,
/// locks and operations each have a LoweringPart.
class Lowering {
 public:
  Lowering(ir::Model& model, const Module& module, std::span<const text::Definition> definitions,
           const Inferred& assumed, text::References* references);

  void lower();
  const Inferred& inferred() const { return found_; }
  const std::vector<Diagnostic>& errors() const { return errors_; }

  // The rest of the public section is for the LoweringParts.
  using Decl = syntax::Decl;
  using Expr = syntax::Expr;
  using Kind = Decl::Kind;
  using Form = Expr::Kind;
  using Action = std::function<void(const Place&)>;

  Code new_code(Span span) { return {model_, types_, labels_, span}; }
  ScopedContext enter_context(Span span) { return {cx_, new_code(span)}; }
  void report(Diagnostic error) { errors_.push_back(std::move(error)); }
  /// Reports what goes wrong in `action`, and returns false if anything did.
  bool attempt(Span span, const std::function<void()>& action);
  [[noreturn]] void refuse_name(syntax::Name name, std::string_view what = "") const;

  /// Lowers a declaration once, in a context of its own. The next four do that for each kind.
  template <class T, class Make>
  T& resolve(std::map<const Decl*, T>& known, const Decl& decl, const Make& make);
  const Type& declared_type(const Decl& decl);
  const ir::Variable& variable(const Decl& decl);
  Actor& actor(const Decl& decl);
  Actor& node(const Decl& decl);
  struct Spec {
    Actor members;  ///< they are resolved as those of a node are
    ir::Model* model = nullptr;
    ir::Model* unguarded = nullptr;  ///< see ir::Specifications
  };
  Spec& spec(const Decl& decl);
  Spec& spec_named(syntax::Name name);

  // These evaluate constant expressions.
  ir::Integer constant_number(const Expr& expr);
  bool constant_truth(const Expr& expr);
  const Expr& chosen_branch(const Expr& expr);

  // These write code in the current context. A value() must yield one.
  Operand value(const Expr& expr, Hint hint = {});
  Condition condition(const Expr& expr);
  Lvalue lvalue(const Expr& expr, Hint hint = {});
  void with_place(const Lvalue& target, const Place& here, std::size_t step, bool writes, bool accessed,
                  const Action& action);
  std::optional<std::pair<Actor*, ExprPtr>> instance(const Expr& expr);
  ExprPtr instance_index(const Actor& actor, const Expr& expr);
  void declare(syntax::Name name, Local meaning);
  ExprPtr match_and_bind(const syntax::Pattern& pattern, const Operand& subject) {
    return bind(match(pattern, subject, true));
  }
  void statement(const Expr& statement);
  Operand block(const Expr& expr, Hint hint, bool yields);
  void add_guard(RuleHeader& header, const Expr* guard);
  ir::Block rule_body(const Expr& body);
  Operand value_as(const Expr& expr, const Type& type, const std::string& subject);
  /// Lowers arguments in the order in which they stand, and returns them in the order `given`.
  std::vector<Operand> as_written(const std::vector<const Expr*>& given,
                                  const std::function<Operand(std::size_t)>& lower);
  const Type& type(const syntax::Type& written, std::string_view name = {});
  const ir::Function& function_code(const Decl& decl, Actor* node) { return *function(decl, node).code; }

 private:
  friend class LoweringPart;

  struct Constant {
    const Type* type = nullptr;  ///< null if it is lowered wherever it is used
    ir::Integer number = 0;
    std::vector<ir::Word> words;
  };
  struct Function {
    const ir::Function* code = nullptr;
    std::vector<const Type*> parameters;
    const Type* result = nullptr;
    std::optional<Effects> effects;  ///< its effects, once its body is lowered
  };
  /// An arm of an `if` or a `match`.
  struct Arm : GuardedBlock {
    Operand value;
    bool has_effects = false;
    const Expr* written = nullptr;
  };
  struct Matched {
    ExprPtr test;
    std::vector<std::pair<syntax::Name, Local>> bindings;
    Shape shape;
  };

  Code& code() const { return cx_->code; }

  // model.cpp
  void lower_declaration(const Decl& decl, Actor* node);
  void check_definitions();
  void choose_deadlock_check();

  // start.cpp
  void lower_start(const Decl* init);
  using VariableAction = void (Lowering::*)(const Place&, const Decl&);
  void for_each_variable(VariableAction action);
  /// Adds the initial steps of the model or, within a spec, of that.
  void add_starts(const Decl* init, Span span, std::vector<ir::Rule>& starts);
  void initialise(const Place& place, const Decl& variable);
  void set_default(const Place& place);
  void require_identities(const Place& place, const Decl& variable);
  void require_set(const Place& place, const std::string& complaint);

  // declarations.cpp
  const Constant& constant(const Decl& decl);
  Constant folded(const Expr& expr, const Type* type, const std::string& subject);
  Operand constant_value(const Decl& decl);
  const Type& variable_type(const Decl& decl, Actor* node);

  // types.cpp
  const Type& named_type(const syntax::Type& written, std::string_view name);
  const Type& collection_type(const syntax::Type& written);
  const Type& bitmap_type(const syntax::Type& written);
  const Type& lock_type(const syntax::Type& written);
  std::vector<TypeTable::Part> fields(std::span<const syntax::Typed> written);
  const Type& key_type(const syntax::Type& written);
  const Type* type_named_by(const Expr& expr);
  ir::Interval constant_range(const Expr& range);

  // names.cpp
  /// Declares a name that must be used if it hides another.
  void declare_binding(syntax::Name name, Local meaning);
  Lvalue name_lvalue(const Expr& expr, Hint hint);
  Lvalue field_lvalue(const Expr& expr, Hint hint);
  Lvalue element_lvalue(const Expr& expr);
  void add_element_step(Lvalue& target, const Expr& expr);
  Lvalue member_lvalue(Actor& node, const ExprPtr& who, syntax::Name name, bool own);
  static Lvalue rvalue(Operand operand, std::string fixed = "is not a variable");
  [[noreturn]] static void refuse_case(const Type& type, syntax::Name name);

  // access.cpp
  Operand read(const Lvalue& target);
  void note_read(const Lvalue& target);
  void modify(const Lvalue& target, const Action& action);
  Place access(const Lvalue& target, const Place& place, bool writes);
  Operand keep(const Operand& operand);
  void lower_late(Span span, const std::function<void()>& lower);

  // arrays.cpp
  bool takes_a_step_for_each_element(const Lvalue& target) const;
  Place read_elements(const Lvalue& whole);
  void overwrite(Lvalue target, const Operand& value);
  Domain shared_elements(const Lvalue& array);
  void require_same_indices(const Expr* written, const Type& own, const Type& joined, Span span) const;

  // expressions.cpp
  Operand expression(const Expr& expr, Hint hint = {});
  Operand expression_itself(const Expr& expr, Hint hint);
  /// Lowers a value of that type, where a single element may also fill an array.
  Operand assignable(const Expr& expr, const Type& type, const std::string& subject);
  ExprPtr number(const Expr& expr);
  ExprPtr truth(const Expr& expr);
  /// Lowers operands from the left, and keeps those that a later one could change.
  std::vector<Operand> in_order(std::size_t count, const std::function<Operand(std::size_t)>& lower);
  std::pair<Operand, Operand> left_then_right(const Expr& expr, const std::function<Operand(std::size_t)>& lower);
  std::pair<Operand, Operand> both_sides(const Expr& expr, Hint hint = {});
  bool needs_hint(const Expr& expr) const;
  Operand binary(const Expr& expr, Hint hint);
  ExprPtr membership(const Expr& expr);
  Operand tuple(const Expr& expr, Hint hint);
  const Type& type_of_literal(const Expr& expr, const Type& element, Hint hint);
  Operand literal(const Expr& expr, Hint hint);
  const Type& element_type(Hint hint, const Type& so_far, const Type& next);
  bool is_too_wide_for_a_set(const Type& element, Hint hint) const;
  static void require_declared_capacity(const Expr& initial, const Type& inferred, syntax::Name name);

  // slices.cpp
  /// Replaces a queue by the part of it that `expr` takes.
  void take_slice(Lvalue& target, const Expr& expr);
  Operand joined_queues(const Expr& expr, Hint hint);

  // control.cpp
  ExprPtr disjunction(const Expr& expr);
  Arm lower_arm(Condition condition, const Expr* body, Hint hint, bool yields);
  Operand join(std::vector<Arm> arms, bool yields, Span span);
  Operand if_expression(const Expr& expr, Hint hint, bool yields);
  Operand match_expression(const Expr& expr, Hint hint, bool yields);

  // patterns.cpp
  /// Matches a subject, which must not change while the names are in scope.
  Matched match(const syntax::Pattern& pattern, const Operand& subject, bool always_binds = false);
  void check_qualifier(const syntax::Pattern& pattern, const Type& subject);
  Matched match_name(syntax::Name name, const Operand& subject);
  Matched match_value(const Operand& value, const Operand& subject, Span span);
  Matched match_parts(const syntax::Pattern& pattern, const Operand& subject, std::optional<std::size_t> alternative,
                      bool always_binds);
  Matched match_either(const syntax::Pattern& pattern, const Operand& subject, bool always_binds);
  ExprPtr bind(const Matched& matched);
  void bind_always(const syntax::Pattern& pattern, const Operand& subject);
  ExprPtr is_expression(const Expr& expr);

  // generators.cpp
  Domain domain(const syntax::Source& source, Order order, bool over_copy);
  [[noreturn]] static void refuse_enumeration(const Type& type, Span span);
  Domain members_of(const Expr& expr, Order order, bool over_copy, const std::string& name);
  std::vector<LoopNest> loop_nest(std::span<const syntax::Source> sources, Order order, bool over_copy,
                                  const std::function<void(LoopNest&)>& leaf);
  void note_steps_in_order(const std::vector<Clause>& clauses);
  std::vector<LoopNest> generated(const Expr& expr, Order order, Hint hint);
  ExprPtr quantifier(const Expr& call);
  Operand min_or_max(const Expr& call);
  const Type& index_type_of(const Expr& generator);
  const Type& type_of_set_comprehension(const std::vector<LoopNest>& nests, const Type& element, Hint hint);
  Operand comprehension(const Expr& expr, Hint hint);
  void choose_statement(const Expr& statement);
  void make_choice(const Expr& statement);

  // calls.cpp
  Operand call(const Expr& expr, Hint hint);
  std::optional<Operand> builtin(const Expr& expr, Hint hint);
  const Type* enum_with_case(syntax::Name name, const Type* hint);
  Operand build(const Expr& expr, const Type& type, std::optional<std::size_t> alternative, Hint hint = {});
  Operand field_value(const Expr& expr, const Type& type, bool is_compared, const std::string& subject);
  void require_untainted_call(Effects effects) const;
  std::vector<Operand> arguments_for(const Expr& expr, const Decl& decl, Actor* node, Effects effects,
                                     std::map<std::size_t, Taint>& ghosts);
  Operand invoke(const Expr& expr, const Decl& decl, Actor* node, const ExprPtr& who);
  void inherit(Effects effects, const Expr& call, bool foreign);

  // functions.cpp
  Function& function(const Decl& decl, Actor* node);
  void define(const Decl& decl, Function& function, ir::Function& lowered,
              const std::map<std::size_t, Taint>& ghosts = {});
  void check_again(const Decl& decl, Actor* node, const std::map<std::size_t, Taint>& ghosts);
  void function_body(const Decl& decl, const Type* result);
  Operand inline_call(const Decl& decl, const Function& function, const std::vector<Operand>& arguments,
                      const std::map<std::size_t, Taint>& ghosts);

  // methods.cpp
  Operand method(const Expr& expr, Hint hint);
  Operand collection_method(const Expr& expr, const Lvalue& target);
  Operand pop(const Lvalue& queue, bool from_back);
  void truncate_queue(const Lvalue& queue, const Expr& length);
  Operand atomic_method(const Expr& expr, Lvalue target);

  // statements.cpp
  void statement_itself(const Expr& statement);
  const Expr& as_meant(const Expr& statement) const;
  void statement_with_effect(const Expr& statement);
  void binding(const Expr& statement);
  void assignment(const Expr& statement);
  void loop(const Expr& statement);
  std::optional<Taint> loop_once(const Expr& statement);
  void leave(Context::Exit exit);
  void yield_result(const Expr* result, Span span);
  void assertion(const Expr& statement);

  // rules.cpp
  /// Calls `rest` for each combination of the parameters' branches, with them in scope.
  void with_parameters(std::span<const syntax::Typed> parameters, RuleHeader header,
                       const std::function<void(RuleHeader)>& rest);
  Domain parameter_values(const syntax::Typed& parameter, bool may_be_empty);
  void lower_rule(const Decl& decl, Actor* node);
  void lower_crashes(Actor& node);

  // specs.cpp
  void lower_spec(const Decl& decl);
  void lower_refinement(const Decl& decl);
  void lower_spec_rule(const Decl& decl, Spec& owner);
  void lower_mapping(const Decl& decl, const Spec& refined, const Place& image);
  void check_specs_read_no_state();

  // properties.cpp
  void lower_step_property(const Decl& decl);
  Operand old_value(const Expr& call, Hint hint);
  ExprPtr observed(const Expr& expr);
  ExprPtr for_all(std::span<const syntax::Typed> parameters, const Expr& claim);
  void lower_property(const Decl& decl);
  void lower_liveness(const Decl& decl, RuleHeader header);
  void lower_constraint(const Decl& decl);

  ir::Model& model_;
  const Module& module_;
  std::span<const text::Definition> definitions_;
  const Inferred& assumed_;
  Inferred found_;
  std::vector<Diagnostic> errors_;
  Globals globals_;
  ReferenceLog log_;
  TypeTable types_;
  LockTypes lock_types_;
  FairnessGroups fairness_groups_;
  ir::Label labels_ = 0;
  Context* cx_ = nullptr;

  std::vector<const Decl*> resolving_;
  std::set<const Decl*> failed_;
  std::map<const Decl*, const Type*> declared_types_;
  std::map<const Decl*, Constant> constants_;
  std::map<const Decl*, const ir::Variable*> variables_;
  std::map<const Decl*, Actor> actors_;
  std::map<const Decl*, Spec> specs_;
  ir::Model* step_pairs_ = nullptr;
  std::map<const Decl*, bool> laid_out_;  ///< the nodes that have their variables
  std::map<const Decl*, Function> functions_;
  std::vector<ir::Function*> open_functions_;
  std::set<std::pair<const Decl*, std::size_t>> checked_again_;  ///< functions, each with a ghost argument
  /// Lints by their place in the source. They are reported only if there are no errors, which could be their cause,
  /// and one about a binding that hides a name is dropped once that is among the used.
  std::map<const char*, Diagnostic> lints_;
  std::set<const char*> used_;

  NetworkLowering network_{*this, found_.routes, fairness_groups_, log_};
  MemoryLowering memory_{*this};
  ThreadLowering threads_{*this, memory_, fairness_groups_, log_};
  LockLowering locks_{*this, threads_, memory_};
  OperationLowering operations_{*this, log_};
};

template <class T, class Make>
T& Lowering::resolve(std::map<const Decl*, T>& known, const Decl& decl, const Make& make) {
  if (const auto found = known.find(&decl); found != known.end()) return found->second;
  if (failed_.contains(&decl)) throw ErrorReported{};
  if (std::ranges::count(resolving_, &decl) > 0)
    throw InputError(decl.name, "'" + std::string(decl.name.text()) + "' is defined in terms of itself");
  if (resolving_.size() > 500) throw InputError(decl.name, "declarations depend on each other more than 500 deep");
  const ScopedPush under_way(resolving_, &decl);
  const auto context = enter_context(decl.name);
  if (attempt(decl.name, [&] { known.emplace(&decl, make()); })) return known.at(&decl);
  failed_.insert(&decl);
  throw ErrorReported{};
}

}  // namespace weft::weftlang
