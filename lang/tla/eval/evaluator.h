#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lang/tla/eval/constants.h"
#include "lang/tla/eval/error.h"
#include "lang/tla/eval/state_access.h"
#include "lang/tla/eval/term.h"
#include "lang/tla/spec/natives.h"
#include "lang/tla/values/temporarily.h"

namespace weft::tla {

/// Gives expressions their meaning, as TLC does, on one thread. Its members throw EvaluationError, or InputError for
/// what is not supported. The values that they return last as long as the innermost Evaluation.
class Evaluator {
 public:
  /// The most elements of a set that is built.
  static constexpr std::size_t most_elements = 100'000'000;

  /// What an evaluation is for, which decides what it may do.
  enum class Purpose : std::uint8_t { Search, InitialStates, Assumption };
  /// How much of an evaluation its StateAccess is to see.
  enum class Detail : std::uint8_t {
    Loops,  ///< only what takes long is asked of it
    Tests,  ///< so is each condition, and it is told of disjunctions
  };
  struct Setting {
    Purpose purpose = Purpose::Search;
    StateAccess* access = nullptr;
    Detail detail = Detail::Loops;
    std::string* output = nullptr;  ///< the place for what is printed
  };
  class Evaluation;
  /// Takes the values of all variables, and returns whether more successors are wanted.
  using Found = FunctionRef<bool(std::span<const Value>)>;
  using Visit = FunctionRef<bool(Value)>;

  explicit Evaluator(Constants& constants);

  Constants& constants() const { return constants_; }
  Arena& arena() { return arena_; }
  /// Sets the state, and the next state if it is a step that is judged.
  void look_at(std::span<const Value> state, std::span<const Value> next = {});
  Scoped restore(std::span<const Word> term) { return tla::restore(term, arena_); }

  /// Returns a value that is not lazy.
  Value value(Scoped scoped) { return value(*scoped.expr, scoped.env); }
  bool is_true(Scoped scoped) { return truth(*scoped.expr, scoped.env); }
  /// Answers a query that is no Action, without asking for that very query.
  Value answer(const Query& query);
  /// These two return false if they were told to stop.
  bool successors(Scoped action, Found found);
  bool initial_states(std::span<const Scoped> conjuncts, Found found);
  /// Returns the innermost call that is all of the step that is being given to Found, if there is one.
  Term current_action() const;

  /// Returns the value with nothing lazy in it. An error points at `site`.
  Value resolve(Value value, const Expr& site) { return value.is_lazy() ? resolve_lazy(value, site) : value; }
  /// Returns the value with nothing lazy but the items of a function.
  Value shallow(Value value, const Expr& site) { return value.kind() < Kind::Closure ? value : open(value, site); }

  bool is_in_unread(Value set, Value element);

  /// Returns what a name, a call or a LET stands for, or else nothing.
  std::optional<Scoped> unfold(Scoped scoped);
  /// Returns the environment for the body of a quantifier, for one of its elements.
  const Env* bind(const Expr& binder, std::size_t bound, Value element, const Env* env);
  /// Returns the arm of an IF or a CASE that applies.
  const Expr& arm_of(const Expr& expr, const Env* env);
  /// Is it a set with few enough elements to make a table of?
  bool is_small(Scoped set) { return is_small(any_set(*set.expr, set.env)); }
  Value set_value(const Expr& expr, const Env* env) { return expect(Kind::Set, value(expr, env), expr); }

  /// Returns the first place at which it has told the members of the symmetry apart, if any.
  const Expr* asymmetry() const { return asymmetry_; }
  void forget_asymmetry() { asymmetry_ = nullptr; }

 private:
  enum class Change : std::uint8_t { No, Open, Yes };
  enum class Membership : std::uint8_t { No, Yes, Unlike };
  using Then = FunctionRef<bool()>;
  struct Generator;
  /// What an EXCEPT has changed in a function that is a Closure.
  struct Replacement {
    Value function;
    Value key;
    Value item;
  };
  /// A finite set for some of whose possible elements it cannot be told whether they are in it.
  struct Partial {
    Value members;
    Value holes;  ///< a function from those elements to positions in `errors`
    const std::vector<std::exception_ptr>* errors = nullptr;
  };
  struct Closure : Object {
    Scoped scoped;
    bool is_primed = false;
    std::uint64_t frame = 0;  ///< the stamp of the Frame that it was made in
    /// A bound on its size and on that of each part. Only the forms that have a Generator have a finite one, since
    /// any other is a Closure only if a part of it is not small or has no value.
    double most = std::numeric_limits<double>::infinity();
    std::span<const Value> parts;  ///< see parts_of()
    const Replacement* replacement = nullptr;
    const Partial* partial = nullptr;
    Env built;  ///< its value, once it has been built
  };
  /// A partial set that is a closed constant.
  struct KeptPartial {
    std::vector<std::exception_ptr> errors;
    Partial partial;
    Closure closure;
  };
  /// A set with fewer elements is built where that may save time.
  static constexpr double few_elements = 70'000;

  /// All that tells what the variables mean.
  struct Frame {
    std::span<const Value> state;
    std::span<Value> next;       ///< the variables, then the Substituted ones
    std::size_t unassigned = 0;  ///< the number of those in `next` that an action may yet give a value
    std::int64_t instance = 0;   ///< the instance whose Substituted variables are in `next`
    bool is_primed = false;
    bool is_assigning = false;
    bool is_enabling = false;    ///< the action is that of an ENABLED
    bool is_shifted = false;     ///< `state` is not the one that the StateAccess has
    bool is_forking = false;     ///< the StateAccess is told of disjunctions
    bool is_whole_step = false;  ///< `next` is the successor: it is no part of an ENABLED or a composition
    std::uint64_t stamp = 0;     ///< marks the values of arguments that last as long as the Frame
    std::uint64_t epoch = 0;     ///< marks those that last until the next assignment or disjunct
  };
  /// All that an Evaluation saves and restores.
  struct Context : Frame, Setting {
    std::uint32_t recursion = 0;
    std::uint32_t constants = 0;  ///< the number of closed constants that are being evaluated
    std::uint32_t conjunctions = 0;
    std::uint64_t trip = 0;                            ///< the trips of all loops are numbered as they start
    std::uint64_t oldest_written = ~std::uint64_t{0};  ///< the first trip of which something points into this one
    Scoped action;
  };
  /// Sets the Frame for an ENABLED or a part of a composition, until the end of the block.
  class InnerFrame {
   public:
    InnerFrame(Evaluator& evaluator, const Frame& frame) : evaluator_(evaluator) {
      evaluator.outer_frames_.push_back(std::exchange<Frame>(evaluator.now_, frame));
    }
    InnerFrame(const InnerFrame&) = delete;
    InnerFrame& operator=(const InnerFrame&) = delete;
    ~InnerFrame() {
      static_cast<Frame&>(evaluator_.now_) = evaluator_.outer_frames_.back();
      evaluator_.outer_frames_.pop_back();
    }

   private:
    Evaluator& evaluator_;
  };
  /// Gives the variables the meaning that they had where a Closure was made, until the end of the block.
  class AsMade {
   public:
    AsMade(Evaluator& evaluator, const Closure& closure)
        : frame_(closure.frame == evaluator.now_.stamp ? nullptr : evaluator.return_to(closure.frame)),
          primed_(evaluator.now_.is_primed, closure.is_primed) {}

   private:
    std::unique_ptr<InnerFrame> frame_;
    Temporarily<bool> primed_;
  };

  // evaluator.cpp
  std::unique_ptr<InnerFrame> return_to(std::uint64_t stamp);
  Value eval(const Expr& expr, const Env* env) {
    // Most expressions are one of these, which need no call.
    if (expr.op == Op::Local) {
      const Env& entry = *pop(env, expr.number);
      return entry.expr == nullptr ? entry.value : force(entry);
    }
    if (expr.op == Op::Variable && !now_.is_primed && !now_.state.empty() && now_.state[expr.number])
      return now_.state[expr.number];
    const Value constant = constants_.symmetric(expr);
    return constant ? constant : eval_anew(expr, env);
  }
  Value value(const Expr& expr, const Env* env) { return resolve(eval(expr, env), expr); }
  Value eval_anew(const Expr& expr, const Env* env);
  Value compute(const Expr& expr, const Env* env);
  Value constant(const Expr& expr);
  Value variable(std::size_t position, const Expr& site);
  Value force(const Env& entry);
  template <class Compute>
  Value remembered(const Env& entry, const Compute& compute);
  Value recalled(const Env& entry);
  Value call(const Expr& expr, const Env* env);
  Value call_by_value(const Expr& body, const Env* parameters, std::size_t count);
  Scoped enter(const Expr& expr, const Env* env);
  Scoped body_of(Scoped lambda, std::initializer_list<Value> arguments);
  Value call_with(Scoped lambda, std::initializer_list<Value> arguments) { return value(body_of(lambda, arguments)); }
  const Env* push(const Env* env, Value value) { return arena_.make(Env{.parent = env, .value = value}); }
  const Env* push(const Env* env, const Expr& expr, const Env* scope);
  Closure lazy(const Expr& expr, const Env* env) const {
    Closure result{{Kind::Closure, Object::HasClosure}, {&expr, env}, now_.is_primed, now_.stamp};
    result.built = {.expr = &expr, .trip = now_.trip};
    return result;
  }
  Value closure(const Expr& expr, const Env* env) { return Value(arena_.make(lazy(expr, env))); }
  static const Closure& closure_of(Value value) { return *static_cast<const Closure*>(value.operator->()); }
  static bool is_closure_of(Op op, Value value) {
    return value.kind() == Kind::Closure && closure_of(value).scoped->op == op;
  }
  Value resolve_lazy(Value value, const Expr& site);
  Value open(Value value, const Expr& site);
  Value build_closure(Value value, const Expr& site);
  bool is_cheap(const Env& entry, int depth = 0) const;
  bool is_cached(const Env& entry) const;
  bool reads_state(const Expr& expr, const Env* env, int depth = 0) const;
  bool may_ask(const Expr& expr, const Env* env) const;
  bool may_ask_of_elements(const Expr& expr, const Env* env) const;
  Query query(Query::Kind kind, const Expr& expr, const Env* env, Value subject = {}) const {
    return {kind, now_.is_primed, {&expr, env}, subject};
  }
  std::uint64_t new_stamp() { return stamps_ += 2; }
  void check_stack(const Expr& site) const;
  /// Is it a Substitute that is a variable in its own right, as it is under an ENABLED of its instance?
  bool is_own_variable(const Expr& expr) const {
    return expr.op == Op::Substitute && constants_.spec().substituted[expr.number].instance == now_.instance;
  }
  bool watches_symmetry() const {
    return constants_.symmetry() != nullptr && asymmetry_ == nullptr && now_.constants == 0 &&
           now_.purpose == Purpose::Search;
  }
  void note_asymmetry(const Expr& site);
  Value telling_apart(Value value, const Expr& site);
  Value expect(Kind kind, Value value, const Expr& site) const {
    if (value.kind() != kind) fail_kind(kind, value, site);
    return value;
  }
  [[noreturn]] static void fail_kind(Kind kind, Value value, const Expr& site);

  /// Runs one trip of a loop, and takes back its memory unless something that outlives it points there.
  template <class Body>
  bool trip(const Body& body) {
    const Arena::Mark mark = arena_.mark();
    const std::uint64_t outer = std::exchange(now_.oldest_written, ~std::uint64_t{0});
    const Temporarily number(now_.trip, ++trips_);
    const bool result = body();
    if (now_.oldest_written >= now_.trip) arena_.release(mark);
    keep(outer);
    return result;
  }
  /// Keeps what has been made in the open trips that began after this one.
  void keep(std::uint64_t trip) { now_.oldest_written = std::min(now_.oldest_written, trip); }
  /// Returns false if the work fails with an EvaluationError, after which the evaluation may go on.
  bool succeeds(FunctionRef<void()> work) { return !error_in(work); }
  std::exception_ptr error_in(FunctionRef<void()> work);

  // logic.cpp
  bool test(const Expr& expr, const Env* env);
  bool truth(const Expr& expr, const Env* env);
  bool is_step(const Expr& expr, const Env* env);
  bool is_equal(const Expr& expr, const Env* env);
  bool equal(Value a, Value b, const Expr& site);
  std::optional<bool> equal_unread(Value a, Value b);
  bool is_unchanged(const Expr& expr, const Env* env);
  bool has_element(const Expr& quantifier, const Env* env, bool wanted);
  bool holds_of(const Expr& binder, Value element, const Env* env) {
    return test(binder[1], bind(binder, 0, element, env));
  }
  bool passes(const Expr& filter, Value element, const Env* env);
  Value sole_element(const Expr& binder, const Env* env, std::size_t bound = 0);
  Value choose(const Expr& expr, const Env* env);
  void check_choice(const Expr& expr, const Env* env, Value set, Value chosen);

  // arithmetic.cpp
  std::int64_t number(const Expr& expr, const Env* env) {
    const Value result = eval(expr, env);
    return (result.is_integer() ? result : expect(Kind::Integer, resolve(result, expr), expr)).number();
  }
  Value arithmetic(const Expr& expr, const Env* env);
  bool is_ordered(const Expr& expr, const Env* env);

  // sets.cpp
  Value set_of(const Expr& expr, const Env* env, bool may_be_lazy);
  Value any_set(const Expr& expr, const Env* env);
  Value combine(const Expr& expr, const Env* env);
  Value filter(const Expr& expr, const Env* env, Value set);
  Value combine_partial(const Expr& expr, const Env* env, Value a, Value b);
  Value map(const Expr& expr, const Env* env, bool may_be_lazy);
  Value union_of_all(const Expr& expr, const Env* env, bool may_be_lazy);
  void for_each_mapped(const Expr& map, const Env* env, FunctionRef<void(const Env*)> visit);
  void for_each_listed(const Expr& sets, const Env* env, FunctionRef<void(Scoped)> visit);
  Value listed_or_whole(const Expr& sets, const Env* env, FunctionRef<void(Scoped)> visit);
  Value build(const Expr& expr, const Env* env);
  Value collect(FunctionRef<void(FunctionRef<void(Value)>)> produce);
  bool for_each(const Expr& set, const Env* env, Visit visit);
  bool for_each_in(Value set, const Expr& site, Visit visit);
  bool holds_of_all(Value set, const Expr& site, Visit holds);
  void for_each_binding(const Expr& binder, std::span<const Value> sets, std::size_t bound, const Env* env,
                        FunctionRef<void(const Env*)> visit);
  bool is_finite(Scoped set);
  bool is_empty(Scoped set);
  std::span<Value> domains_of(const Expr& binder, const Env* env);

  // partial_sets.cpp
  static constexpr std::size_t bytes_of_an_error = 512;
  static bool is_partial(Value set) { return set.kind() == Kind::Closure && closure_of(set).partial != nullptr; }
  Value subset_of(Value candidates, const Expr& expr, const Env* env, Visit holds);
  Value candidates_in(std::span<const Value> sets, const Expr& site);
  static bool is_in_partial(const Partial& set, Value element);
  [[noreturn]] static void fail_at_hole(const Partial& set, std::size_t hole);
  static bool is_of_a_filter(const std::exception_ptr& error);
  bool is_partial_subset(const Partial& subset, const Expr& set, const Env* env);
  std::size_t note_error(std::exception_ptr error);
  Value keep_partial(const Expr& constant, Value set);
  /// Returns what `first` gives; or nothing, if a filter in that fails and `settles` finds that it does not matter.
  template <class First>
  std::optional<Membership> unless_settled(const First& first, FunctionRef<bool()> settles) {
    Membership result{};
    const std::exception_ptr error = error_in([&] { result = first(); });
    if (!error) return result;
    if (!is_of_a_filter(error) || !settles()) std::rethrow_exception(error);
    return std::nullopt;
  }

  // generators.cpp
  std::span<Value> parts_of(const Expr& expr, const Env* env);
  Generator generator(const Expr& expr, std::span<const Value> parts);
  std::optional<Generator> generator_of(Value set);
  Value generate_if_small(const Expr& expr, const Env* env);
  Value generate_all(const Generator& generator, const Expr& site);
  bool generate(const Generator& generator, Visit visit);
  bool generate_subsets(Value set, std::size_t size, Visit visit);

  // membership.cpp
  bool is_in(const Expr& expr, const Env* env);
  Membership member(Value element, const Expr& set, const Env* env);
  Membership member_of_form(Value element, const Expr& set, const Env* env);
  Membership member_of_integers(Value element, const Expr& set, const Env* env);
  Membership member_of_functions(Value function, const Expr& set, const Env* env);
  Membership member_of_union(Value element, const Expr& sets, const Env* env);
  Membership contains(Value set, Value element, const Expr& site);

  std::optional<Scoped> symbolic_form(Scoped set);
  bool has_member(const Expr& set, const Env* env, Value element);
  bool is_subset(Value subset, const Expr& set, const Env* env);

  // functions.cpp
  Value function(const Expr& expr, const Env* env, bool may_be_lazy);

  static bool is_small(Value set) { return set.kind() != Kind::Closure || closure_of(set).most < few_elements; }
  static bool is_large_set(Value value) { return !is_small(value) && !is_closure_of(Op::Function, value); }
  static bool is_beyond_building(Value value) { return is_large_set(value) && closure_of(value).most > most_elements; }
  Value built_if_small(Value set, const Expr& site) {
    // TLC builds what is made of a range at once, and has this limit for it.
    constexpr double longest_range = 1'000'000;
    const bool is_range = is_closure_of(Op::Range, set) && closure_of(set).most <= longest_range;
    return is_range || (set.kind() == Kind::Closure && is_small(set)) ? open(set, site) : set;
  }
  void tabulate(const Expr& expr);
  Value product_of(std::span<const Value> sets, const Expr& site);
  Value apply(const Expr& expr, const Env* env) {
    return expr[0].constructors > 0 ? apply_lazily(expr, env) : apply_to(eval(expr[0], env), expr, env, false);
  }
  Value apply_lazily(const Expr& expr, const Env* env);
  Value apply_to(Value function, const Expr& expr, const Env* env, bool is_applied);
  Value function_or_closure(const Expr& expr, const Env* env);
  Value applied(const Expr& expr, const Env* env);
  std::optional<Scoped> find_item(Scoped function, Value key);
  Scoped item_of(Scoped function, Value key, const Expr& site);
  Value apply_closure(const Closure& function, Value key, const Expr& site, bool is_applied);
  Value domain(const Expr& expr, const Env* env);
  Value except(const Expr& expr, const Env* env, Value old, std::size_t key);
  Value except_lazily(const Expr& expr, const Env* env, Value old, std::size_t key);
  Value with_item(Value function, std::size_t position, Value item);
  Value tuple(const Expr& expr, const Env* env);
  Value record(const Expr& expr, const Env* env);

  // actions.cpp
  bool step(const Expr& expr, const Env* env, Then then);
  bool step_conjuncts(const Expr& expr, const Env* env, std::size_t first, Then then);
  bool step_for_all(const Expr& expr, const Env* env, std::span<const Value> elements, Then then);
  Scoped as_tuple(Scoped scoped);
  Value next_level(const Expr& site) {
    return Value::integer(now_.state.empty() ? 1 : resolve(now_.state.back(), site).number() + 1);
  }
  bool may_assign(const Expr& expr, const Env* env) const;
  std::optional<Scoped> action_in(Scoped application);
  std::optional<Scoped> function_of_actions(Scoped scoped);
  bool step_into(const Expr& expr, const Env* env, Then then);
  bool step_assignment(const Expr& expr, const Env* env, Then then);
  Value assigned_value(const Value& slot, const Expr& expr, const Env* env);
  bool step_unchanged(Scoped scoped, std::size_t first, Then then);
  bool step_composed(const Expr& expr, const Env* env, Then then);
  bool disjunction(FunctionRef<bool(FunctionRef<bool(Then)>)> disjuncts);
  bool disjuncts_in(Value set, const Expr& site, Visit visit);
  bool assign(Value& slot, Value value, const Expr& site, Then then);
  Value* unassigned(Scoped scoped, bool is_primed);
  bool step_that_changes(const Expr& expr, const Env* env, Then then);
  Change change_of(Scoped scoped);
  bool is_enabled(const Expr& expr, const Env* env, bool is_forking);
  Frame frame_for_action(std::span<const Value> state, std::int64_t instance);
  bool complete(const Expr& site, Found found);

  // natives.cpp
  Value native(const Expr& expr, const Env* env);
  Value sequence_operator(Native native, const Expr& expr, const Env* env);
  Value set_operator(Native native, const Expr& expr, const Env* env);
  Value resolved_if_possible(const Expr& expr, const Env* env);
  Value fold_step(Scoped lambda, std::initializer_list<Value> arguments);
  Value fold(Native native, const Expr& expr, const Env* env);
  Value fold_up(Native native, const Expr& expr, const Env* env);
  Value select_in(Native native, const Expr& expr, const Env* env);
  Value cardinality(const Expr& expr, const Env* env);
  Value sequence(Value value, const Expr& site);
  Value subsequence(const Expr& expr, const Env* env);
  Value merge(const Expr& expr, const Env* env);
  Value string(std::string_view text) { return constants_.values().name(Kind::String, text); }

  // effects.cpp
  Value effect(Native native, const Expr& expr, const Env* env);
  Value tlc_get(const Expr& expr, const Env* env);
  Value draw(Native native, const Expr& expr, const Env* env);
  Value random_element(Value set, const Expr& site);
  Value random_subset(Value set, double chance);
  std::uint64_t random_below(std::uint64_t bound);

  Constants& constants_;
  Arena arena_;
  Context now_;
  std::vector<Frame> outer_frames_;
  std::vector<Value> collected_;            ///< the elements of all sets that are being built
  std::vector<std::exception_ptr> errors_;  ///< those of the holes of partial sets, and of arguments
  std::unordered_map<const Expr*, KeptPartial> kept_partials_;
  std::uint64_t stamps_ = 0;
  std::uint64_t trips_ = 0;
  std::uint64_t reads_of_next_ = 0;  ///< counts the uses of values that an action has assigned
  std::uint64_t holes_ = 0;          ///< counts those of all partial sets
  std::uint64_t random_ = 0;
  std::uintptr_t stack_start_ = 0;
  const Expr* asymmetry_ = nullptr;
  std::vector<std::uint32_t> last_positions_;  ///< for each `r.a`, the position at which it last found its field
  std::vector<bool> has_many_holes_;           ///< for each set, whether it once had too many to be a partial one
  std::vector<bool> needs_lazy_arguments_;     ///< for each body of a definition, whether an argument once had no value
};

/// One evaluation, which may lie within another and shares nothing with it. All work of an Evaluator is done in one.
class Evaluator::Evaluation {
 public:
  Evaluation(Evaluator& evaluator, const Setting& setting);
  explicit Evaluation(Evaluator& evaluator) : Evaluation(evaluator, {}) {}
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  ~Evaluation();

 private:
  Evaluator& evaluator_;
  Context outer_;
  Arena::Mark mark_;
  std::size_t collected_;
  std::size_t errors_;
  std::uintptr_t stack_start_;
};

/// A set of the form `a..b`, `SUBSET S`, `S \X T`, `[S -> T]` or `[a : S]`, whose elements can be made one by one.
struct Evaluator::Generator {
  Op op{};
  Value domain;                    ///< the domain of the elements, if they are functions
  std::span<const Value> factors;  ///< the set for each of their items; or else the operands
  double size = 0;
};

}  // namespace weft::tla
