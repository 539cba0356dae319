// Two passes. The first walks each function and rule once, checks what can be seen there, and notes its effects. The
// second carries the effects through calls and references, and checks the rules that depend on them.

#include "lang/ir/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "lang/ir/visitor.h"

namespace weft::ir {
namespace {

/// A model and its submodels share their functions.
Bits widest_state(const Model& model) {
  if (model.parent != nullptr) return widest_state(*model.parent);
  Bits widest = model.state->bits;
  for (const auto& submodel : model.submodels) widest = std::max(widest, submodel->state->bits);
  return widest;
}

using Storage = Variable::Storage;

/// What is being verified, for the message.
struct Site {
  std::string_view noun;
  std::string_view name;
  Span span;

  void require(bool holds, std::string_view rule) const {
    if (!holds) refuse(rule);
  }
  [[noreturn]] void refuse(std::string_view rule) const {
    std::string message = fmt::format("invalid IR: {}, in {} '{}'", rule, noun, name);
    if (span.source != nullptr)
      message += fmt::format(", at '{}' ({}:{})", span.quote(), span.source->path(), span.line());
    throw std::logic_error(message);
  }
};

/// What a piece of code may do.
struct EffectSummary {
  std::unordered_set<const Variable*> written;  ///< the variables written, but for Globals
  std::vector<const Call*> calls;
  bool writes_state = false;
  bool chooses = false;

  void write(const Variable& root) {
    if (root.storage == Storage::Global) {
      writes_state = true;
    } else {
      written.insert(&root);
    }
  }
  /// It grows whenever anything is added.
  std::size_t size() const { return written.size() + (writes_state ? 1 : 0) + (chooses ? 1 : 0); }
};

/// A function or a rule.
struct Routine {
  Site site;
  Frame frame;
  EffectSummary guard;  ///< the effects of the guard and the binders
  EffectSummary body;
  EffectSummary wording;                                             ///< what runs only to describe a step
  std::vector<std::pair<const Variable*, const Variable*>> aliases;  ///< a Reference, and the root of its place
};

bool same_layout(const Type& a, const Type& b) {
  if (&a == &b) return true;
  if (a.bits != b.bits || a.is_scalar() != b.is_scalar()) return false;
  if (a.is_scalar()) return a.values == b.values && a.undefinable == b.undefinable;
  if (a.kind != b.kind) return false;
  if (a.kind != Type::Kind::Record) return a.length() == b.length() && same_layout(*a.element, *b.element);
  return std::ranges::equal(a.fields, b.fields, [](const Field& x, const Field& y) {
    return x.offset == y.offset && same_layout(*x.type, *y.type);
  });
}

/// The type of its messages, if it is a channel.
const Type* carried_by(const Type& type) {
  const Type* content = nullptr;
  if (type.kind == Type::Kind::Multiset) content = type.slot_value().type;
  if (type.form == Type::Form::Queue) content = type.fields[1].type->element;
  if (type.form == Type::Form::Set) content = type.key;
  return content != nullptr && content->form == Type::Form::Message ? content : nullptr;
}

/// The first pass, on one Routine.
class RoutineVerifier {
 public:
  RoutineVerifier(const Model& model, Routine& routine) : model_(model), routine_(routine), site_(routine.site) {}

  void function(const Function& function) {
    for (const Variable* parameter : function.parameters) {
      define(parameter);
      require(parameter->storage != Storage::Local, "a parameter must be a Value or a Reference");
    }
    require(!function.has_result ||
                (!function.parameters.empty() && function.parameters.back()->storage == Storage::Reference),
            "a result must come back through a Reference");
    within(routine_.body, true, [&] { block(function.body); });
    check_uses();
  }

  void rule(const Rule& rule) {
    std::size_t parameters = 0;
    within(routine_.guard, false, [&] {
      for (const Binder& binder : rule.binders) {
        std::visit(Overloaded{[&](const Loop& parameter) {
                                loop(parameter);
                                require(parameter.trips().has_value(), "a parameter must have a known number of trips");
                                ++parameters;
                              },
                              [&](const Bind& alias) { node(alias); }},
                   binder);
      }
      condition(rule.guard);
    });
    require(!rule.is_test || rule.body.empty(), "a test must have no body");
    if (rule.may_spin) property(model_.spinning.bound);
    require(rule.fairness.parameters <= parameters, "fairness must go by parameters that the rule has");
    if (rule.exercises) property(*rule.exercises);
    within(routine_.body, true, [&] { block(rule.body); });
    within(routine_.wording, true, [&] {
      block(rule.caption);
      block(rule.waiting);
    });
    text(rule.fairness.name);
    check_uses();
  }

 private:
  void require(bool holds, std::string_view rule) const { site_.require(holds, rule); }
  /// Is this the first time that it comes, for these effects?
  template <class T>
  bool is_new(const std::shared_ptr<T>& tree) {
    return tree.use_count() == 1 || visited_[effects_].insert(tree.get()).second;
  }

  void property(std::size_t index) const { require(index < model_.properties.size(), "a property must exist"); }

  /// Has `walk` note its effects in `effects`, outside all scopes.
  template <class Walk>
  void within(EffectSummary& effects, bool may_return, const Walk& walk) {
    EffectSummary* const outer_effects = std::exchange(effects_, &effects);
    std::vector<Label> outer_scopes = std::exchange(scopes_, {});
    const bool outer_may_return = std::exchange(may_return_, may_return);
    walk();
    effects_ = outer_effects;
    scopes_ = std::move(outer_scopes);
    may_return_ = outer_may_return;
  }

  // Variables

  const Variable& in_frame(const Variable* variable) {
    require(variable != nullptr && variable->type != nullptr, "a variable and its type must be given");
    const auto [words, bindings] = routine_.frame;
    const Bits end = variable->offset + variable->type->bits;
    switch (variable->storage) {
      case Storage::Global: require(end <= widest_state(model_), "a Global must lie within the state"); break;
      case Storage::Local: require(end <= words * word_bits, "a variable must lie within its frame"); break;
      case Storage::Reference:
      case Storage::Value: require(variable->binding < bindings, "a variable must lie within its frame"); break;
    }
    return *variable;
  }

  void use(const Variable* variable) {
    if (in_frame(variable).storage != Storage::Global && !defined_.contains(variable))
      used_.emplace_back(variable, site_.span);
  }

  void define(const Variable* variable) {
    require(in_frame(variable).storage != Storage::Global, "a Global must not be declared or bound");
    defined_.insert(variable);
  }

  void define_value(const Variable* variable) {
    define(variable);
    require(variable->storage == Storage::Value, "the variable of a loop or a Choose must be a Value");
  }

  void check_uses() const {
    for (const auto& [variable, span] : used_) {
      Site{site_.noun, site_.name, span}.require(defined_.contains(variable),
                                                 "a variable must get its value in the routine that uses it");
    }
  }

  // Places, and what flows into them

  void place(const Place& place) {
    if (place.setup) setup(place.setup);
    use(place.root);
    require(place.root->storage != Storage::Value, "a Value is no place");
    const Type* reached = place.root->type;
    for (const Selector& selector : place.path) reached = &select(*reached, selector);
    require(place.type != nullptr && same_layout(*place.type, *reached),
            "a place must have the type that its path leads to");
    if (place.transfer) transfer(*place.transfer, place);
  }

  const Type& select(const Type& from, const Selector& selector) {
    require(selector.from != nullptr && same_layout(*selector.from, from),
            "a selector must start from the type that the path has led to");
    if (!selector.index) {
      require(selector.field < from.fields.size(), "a field must exist");
      return *selector.from->fields[selector.field].type;
    }
    require(from.element != nullptr, "only an array or a multiset has elements");
    expr(selector.index);
    // An empty type has no index to give, so this code never runs.
    const Interval indices = selector.from->index->values;
    require(indices.empty() || indices.contains(selector.index->range), "an index must be within the index type");
    return *selector.from->element;
  }

  void transfer(const Transfer& transfer, const Place& place) const {
    const Type* message = nullptr;
    for (const Selector& selector : place.path) {
      if (message == nullptr) message = carried_by(*selector.from);
    }
    if (message == nullptr) message = carried_by(*place.type);
    require(message != nullptr, "a Transfer must go through a channel");
    require(transfer.message < message->alternatives.size(), "a Transfer must name a message of its channel");
  }

  void write(const Place& target) {
    place(target);
    effects_->write(*target.root);
  }

  void loop(const Loop& loop) {
    define_value(loop.variable);
    std::visit(Overloaded{[&](const Counting& counting) {
                            for (const ExprPtr* bound : {&counting.first, &counting.last, &counting.step}) expr(*bound);
                          },
                          [&](const Slots& slots) {
                            place(slots.multiset);
                            require(slots.multiset.type->kind == Type::Kind::Multiset, "only a multiset has slots");
                          }},
               loop.domain);
  }

  void operand(const Operand& operand) {
    std::visit(Overloaded{[&](const ExprPtr& value) { expr(value); }, [&](const Place& stored) { place(stored); }},
               operand);
  }

  /// A store checks nothing, so a value that does not fit would spill into its neighbours.
  void flow(const Operand& source, const Type& to) {
    operand(source);
    if (const auto* stored = std::get_if<Place>(&source)) {
      require(same_layout(*stored->type, to), "a place must have the layout of what it is given to");
      return;
    }
    require(to.is_scalar(), "only a scalar can be computed");
    require(to.values.empty() || Interval{to.base(), to.values.hi}.contains(std::get<ExprPtr>(source)->range),
            "a value must fit the type that it is stored as");
  }

  void binding(const Variable& variable, const Operand& source) {
    if (variable.storage == Storage::Reference) {
      flow(source, *variable.type);
      return;
    }
    require(variable.storage == Storage::Value, "only a Value or a Reference can be bound");
    require(std::holds_alternative<ExprPtr>(source), "a Value must be bound to an expression");
    operand(source);
  }

  void text(const Text& text) {
    within(routine_.wording, false, [&] {
      for (const auto& piece : text) {
        std::visit(Overloaded{[](const std::string&) {}, [&](const Operand& value) { operand(value); },
                              [&](const Where& where) { place(where.place); }},
                   piece);
      }
    });
  }

  void setup(const std::shared_ptr<const Block>& block) {
    require(block != nullptr, "an After must have a setup");
    if (is_new(block)) within(*effects_, false, [&] { this->block(*block); });
  }

  // Expressions

  void expr(const ExprPtr& expr) {
    require(expr != nullptr && expr->type != nullptr, "an expression and its type must be given");
    if (!is_new(expr)) return;
    const Span outer = std::exchange(site_.span, expr->span);
    require(expr->type->is_scalar(), "an expression must be a scalar");
    require(!expr->range.empty(), "the bounds of an expression must not be empty");
    std::visit([&](const auto& each) { this->node(each, *expr); }, expr->node);
    site_.span = outer;
  }

  void condition(const ExprPtr& expr) {
    this->expr(expr);
    require(Interval{0, 1}.contains(expr->range), "a condition must be 0 or 1");
  }

  void node(const Constant& constant, const Expr& whole) const {
    require(whole.range == Interval{constant.value, constant.value}, "the bounds of a constant must be its value");
  }

  void node(const Name& name, const Expr& /*whole*/) {
    use(name.variable);
    require(name.variable->storage == Storage::Value, "a Name must be of a Value");
  }

  void node(const Load& load, const Expr& whole) {
    place(load.place);
    const Type& type = *load.place.type;
    require(type.is_scalar(), "only a scalar can be loaded");
    require(!load.checked || type.undefinable, "only a load that may be undefined can be checked");
    const Interval values{load.checked ? type.values.lo : type.base(), type.values.hi};
    require(values.empty() || whole.range.contains(values), "the bounds of a load must hold all that can be stored");
  }

  void node(const Not& negation, const Expr& whole) {
    condition(negation.operand);
    const auto [lo, hi] = negation.operand->range;
    require(whole.range.contains({1 - hi, 1 - lo}), "bounds must follow from those of the operands");
  }

  void node(const Binary& binary, const Expr& whole) {
    expr(binary.left);
    expr(binary.right);
    require(whole.range.contains(bounds(binary.op, binary.left->range, binary.right->range)),
            "bounds must follow from those of the operands");
  }

  void node(const Within& within, const Expr& /*whole*/) { expr(within.operand); }

  void node(const Logical& logical, const Expr& /*whole*/) {
    condition(logical.left);
    condition(logical.right);
  }

  void node(const Conditional& choice, const Expr& whole) {
    condition(choice.condition);
    expr(choice.then);
    expr(choice.otherwise);
    require(whole.range.contains(hull(choice.then->range, choice.otherwise->range)),
            "bounds must follow from those of the operands");
  }

  void node(const Convert& convert, const Expr& whole) {
    expr(convert.operand);
    const Interval given = convert.operand->range;
    bool covers = !convert.pieces.empty() && convert.pieces.front().from.lo <= given.lo &&
                  convert.pieces.back().from.hi >= given.hi;
    const Convert::Piece* previous = nullptr;
    for (const Convert::Piece& piece : convert.pieces) {
      require(!piece.from.empty() && (previous == nullptr || previous->from.hi < piece.from.lo),
              "the pieces of a conversion must ascend");
      require(whole.range.contains({piece.from.lo + piece.shift, piece.from.hi + piece.shift}),
              "the bounds of a conversion must hold its pieces");
      covers = covers && (previous == nullptr || previous->from.hi + 1 == piece.from.lo);
      previous = &piece;
    }
    require(covers || !convert.total, "a total conversion must cover its operand");
  }

  void node(const Quantifier& quantifier, const Expr& /*whole*/) {
    loop(quantifier.loop);
    if (quantifier.kind == Quantifier::Kind::Sum) {
      expr(quantifier.body);
    } else {
      condition(quantifier.body);
    }
  }

  void node(const Same& same, const Expr& /*whole*/) {
    place(same.left);
    place(same.right);
    require(same_layout(*same.left.type, *same.right.type), "places that are compared must have one layout");
  }

  void node(const After& after, const Expr& whole) {
    setup(after.setup);
    expr(after.value);
    require(whole.range.contains(after.value->range), "bounds must follow from those of the operands");
  }

  // Statements

  void block(const Block& block) {
    const Span outer = site_.span;
    for (const Stmt& stmt : block) {
      site_.span = stmt.span;
      std::visit([&](const auto& each) { this->node(each); }, stmt.node);
    }
    site_.span = outer;
  }

  void node(const Declare& declare) {
    define(declare.variable);
    require(declare.variable->storage == Storage::Local, "only a Local can be declared");
  }

  void node(const Bind& bind) {
    define(bind.variable);
    binding(*bind.variable, bind.source);
    if (const auto* named = std::get_if<Place>(&bind.source)) routine_.aliases.emplace_back(bind.variable, named->root);
  }

  void node(const Assign& assign) {
    write(assign.target);
    flow(assign.source, *assign.target.type);
    // A thread's step does not declare a Local whose value it never needed.
    if (assign.target.root->storage == Storage::Local && assign.target.path.empty()) define(assign.target.root);
  }

  void node(const Fill& fill) {
    write(fill.target);
    require(fill.pattern.empty() || fill.pattern.size() >= fill.target.type->words(), "a pattern must fill its place");
  }

  void node(const Insert& insert) {
    write(insert.multiset);
    require(insert.multiset.type->kind == Type::Kind::Multiset, "only a multiset has slots");
    flow(insert.source, *insert.multiset.type->slot_value().type);
    text(insert.name);
  }

  void node(const Call& call) {
    require(call.function != nullptr && call.arguments.size() == call.function->parameters.size(),
            "a call must have an argument for each parameter");
    for (std::size_t i = 0; i < call.arguments.size(); ++i) binding(*call.function->parameters[i], call.arguments[i]);
    effects_->calls.push_back(&call);
  }

  void node(const If& choice) {
    for (const If::Arm& arm : choice.arms) {
      condition(arm.condition);
      block(arm.body);
    }
    block(choice.otherwise);
  }

  void node(const For& each) {
    loop(each.loop);
    block(each.body);
  }

  void node(const While& repeat) {
    condition(repeat.condition);
    block(repeat.body);
  }

  void node(const Return& /*exit*/) const { require(may_return_, "nothing may jump out of an After or a setup"); }

  void node(const Scope& scope) {
    require(scope.label != 0, "labels must start at 1");
    scopes_.push_back(scope.label);
    block(scope.body);
    scopes_.pop_back();
  }

  void node(const Previously& before) {
    require(model_.parent != nullptr && model_.parent->specifications.steps == &model_,
            "only a pair has a previous state");
    within(*effects_, false, [&] { block(before.body); });
  }

  void node(const Break& exit) const {
    require(std::ranges::find(scopes_, exit.label) != scopes_.end(),
            may_return_ ? "a Break must be within its Scope" : "nothing may jump out of an After or a setup");
  }

  void node(const Choose& choose) {
    define_value(choose.variable);
    expr(choose.first);
    expr(choose.last);
    effects_->chooses = true;
  }

  void node(const Fail& failure) {
    if (failure.property) property(*failure.property);
    text(failure.message);
    if (failure.reason) within(routine_.wording, false, [&] { condition(failure.reason); });
  }

  static void node(const Abandon& /*abandon*/) {}
  void node(const Meet& meet) const { property(meet.property); }
  void node(const Placeholder& /*placeholder*/) const { site_.refuse("no Placeholder may be left"); }

  void node(const Print& print) {
    if (const auto* value = std::get_if<Operand>(&print.what)) operand(*value);
  }

  void node(const Note& note) {
    text(note.text);
    text(note.actor);
    if (note.kind != Note::Kind::Transfer) return;
    require(note.transit != nullptr, "the Note of a transfer must have a Transit");
    text(note.transit->from);
    text(note.transit->to);
    if (note.transit->position) within(routine_.wording, false, [&] { expr(note.transit->position); });
  }

  const Model& model_;
  Routine& routine_;
  Site site_;
  EffectSummary* effects_ = nullptr;
  std::vector<Label> scopes_;
  bool may_return_ = false;
  std::unordered_map<const EffectSummary*, std::unordered_set<const void*>> visited_;
  std::unordered_set<const Variable*> defined_;
  std::vector<std::pair<const Variable*, Span>> used_;  ///< the variables used before they were defined
};

/// Runs the first pass, and is the second.
class ModelVerifier {
 public:
  explicit ModelVerifier(const Model& model) : model_(model) {}

  void run() {
    if (model_.state == nullptr) throw std::logic_error("invalid IR: the model must be finished");
    for (const Function& function : model_.all_functions()) {
      Callee& callee = callees_[&function] = {&function, {{"the function", function.name}, function.frame}};
      RoutineVerifier(model_, callee.routine).function(function);
    }
    for (const Function& function : model_.all_functions()) {
      if (Callee& callee = callees_.at(&function); callee.rank == 0) visit(callee);
    }
    for (const Function& function : model_.all_functions()) check_effects(callees_.at(&function).routine);

    steps("the initial step", model_.starts);
    steps("the rule", model_.rules);
    for (const Property& property : model_.properties) {
      const Rule& test = property.test;
      Site{"the property", test.name, test.span}.require(
          (property.kind == Property::Kind::Temporal) == (property.formulas != nullptr),
          "a temporal property must have formulas, and no other may");
      rule("the property", test, true);
    }
    for (const Actor& actor : model_.actors) stops(actor);
    for (const Rule& test : model_.assumptions) rule("the assumption", test, true);
    for (const Rule& test : model_.constraints) rule("the constraint", test, true);
  }

 private:
  /// A function, with its marks for Tarjan's algorithm.
  struct Callee {
    const Function* function = nullptr;
    Routine routine;
    std::size_t rank = 0;
    std::size_t low = 0;
  };
  static constexpr std::size_t closed = std::numeric_limits<std::size_t>::max();

  Callee& callee_of(const Call& call, const Site& site) {
    const auto found = callees_.find(call.function);
    site.require(found != callees_.end(), "a function that is called must be the model's");
    return found->second;
  }

  /// Completes the effects of each strongly connected set of functions, after those of the functions that it calls.
  void visit(Callee& callee) {
    const std::size_t first = open_.size();
    open_.push_back(&callee);
    callee.rank = callee.low = ++ranks_;
    bool calls_itself = false;
    for (const Call* call : callee.routine.body.calls) {
      Callee& next = callee_of(*call, callee.routine.site);
      if (next.rank == 0) visit(next);
      callee.low = std::min(callee.low, next.low);
      calls_itself = calls_itself || &next == &callee;
    }
    if (callee.low < callee.rank) return;

    const std::span<Callee*> component = std::span(open_).subspan(first);
    const bool is_cycle = calls_itself || component.size() > 1;
    for (Callee* each : component) {
      each->low = closed;
      each->routine.site.require(each->function->recursive || !is_cycle,
                                 "a function that may come to call itself must be marked recursive");
    }
    for (bool grew = true; grew;) {
      grew = false;
      for (Callee* each : component) grew = (complete(each->routine.body, each->routine) && is_cycle) || grew;
    }
    open_.resize(first);
  }

  /// Adds what it does through its calls and its references. Was there anything?
  bool complete(EffectSummary& effects, const Routine& routine) {
    const std::size_t before = effects.size();
    for (const Call* call : effects.calls) {
      const EffectSummary& inner = callee_of(*call, routine.site).routine.body;
      effects.writes_state = effects.writes_state || inner.writes_state;
      effects.chooses = effects.chooses || inner.chooses;
      for (std::size_t i = 0; i < call->arguments.size(); ++i) {
        const auto* argument = std::get_if<Place>(&call->arguments[i]);
        if (argument != nullptr && inner.written.contains(call->function->parameters[i]))
          effects.write(*argument->root);
      }
    }
    // A Reference is bound before those that are bound through it, so one round from the back is usually enough.
    for (std::size_t known = 0; std::exchange(known, effects.size()) != effects.size();) {
      for (std::size_t i = routine.aliases.size(); i-- > 0;) {
        if (effects.written.contains(routine.aliases[i].first)) effects.write(*routine.aliases[i].second);
      }
    }
    return effects.size() > before;
  }

  void check_effects(Routine& routine) {
    const Site& site = routine.site;
    for (EffectSummary* effects : {&routine.guard, &routine.body, &routine.wording}) {
      complete(*effects, routine);
      site.require(std::ranges::none_of(effects->written, &Variable::read_only),
                   "nothing may be written through a read-only Reference");
    }
    site.require(!routine.guard.writes_state, "binders, guards and tests must leave the state alone");
    site.require(!routine.guard.chooses, "binders, guards and tests must not choose");
    site.require(!routine.wording.writes_state && !routine.wording.chooses,
                 "what describes a step must have no effects");
  }

  void rule(std::string_view noun, const Rule& rule, bool is_test) {
    Routine routine{{noun, rule.name, rule.span}, rule.frame};
    routine.site.require(rule.is_test == is_test, "a rule must be marked as a test exactly if it is one");
    RoutineVerifier(model_, routine).rule(rule);
    check_effects(routine);
    routine.site.require(rule.chooses || !routine.body.chooses,
                         "a rule that may run a Choose must be marked as choosing");
  }

  void steps(std::string_view noun, const std::vector<Rule>& rules) {
    std::uint32_t next = 0;
    for (const Rule& each : rules) {
      Site{noun, each.name, each.span}.require(each.first_step == next, "steps must be numbered without gaps");
      next += each.instances;
      rule(noun, each, false);
    }
  }

  void stops(const Actor& thread) const {
    const Integer instances = thread.index == nullptr ? 1 : thread.index->values.size();
    for (const Actor::Stop& stop : thread.stops) {
      if (!stop.spin_rule) continue;
      Site{"the thread", thread.state->name, stop.span}.require(
          *stop.spin_rule < model_.rules.size() && Integer{model_.rules[*stop.spin_rule].instances} == instances,
          "a stop that may spin must have a rule with an instance for each thread");
    }
  }

  const Model& model_;
  std::unordered_map<const Function*, Callee> callees_;
  std::vector<Callee*> open_;
  std::size_t ranks_ = 0;
};

}  // namespace

void verify(const Model& model) { ModelVerifier(model).run(); }

}  // namespace weft::ir
