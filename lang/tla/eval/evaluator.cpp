#include "lang/tla/eval/evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "lang/tla/values/describe.h"
#include "lts/mix.h"

namespace weft::tla {
namespace {

constexpr std::uintptr_t most_stack_bytes = std::uintptr_t{64} << 20U;

std::uintptr_t stack_position() { return std::bit_cast<std::uintptr_t>(__builtin_frame_address(0)); }

/// Does its value take long to find, and is it small enough to be worth keeping?
bool is_worth_asking_for(const Expr& expr) {
  switch (expr.op) {
    case Op::Map:
    case Op::Choose: return true;
    case Op::Filter:
    case Op::UnionOf: return !expr.is_symbolic;
    case Op::Call: return expr.is_recursive && expr.definition->body->op != Op::Function;
    case Op::Apply: return expr[0].is_recursive;
    case Op::Native: return natives()[expr.number].native >= Native::Cardinality && !expr.has_effects;
    default: return false;
  }
}

}  // namespace

Evaluator::Evaluator(Constants& constants)
    : constants_(constants),
      arena_(constants.values().memory()),
      last_positions_(constants.spec().expressions.size()),
      has_many_holes_(last_positions_.size()),
      needs_lazy_arguments_(last_positions_.size()) {}

Evaluator::Evaluation::Evaluation(Evaluator& evaluator, const Setting& setting)
    : evaluator_(evaluator),
      outer_(std::exchange(evaluator.now_,
                           {Frame{.stamp = evaluator.new_stamp(), .epoch = evaluator.new_stamp()}, setting})),
      mark_(evaluator.arena_.mark()),
      collected_(evaluator.collected_.size()),
      errors_(evaluator.errors_.size()),
      stack_start_(evaluator.stack_start_) {
  if (stack_start_ != 0) return;
  evaluator.stack_start_ = stack_position();
  evaluator.random_ = 0;
}

Evaluator::Evaluation::~Evaluation() {
  evaluator_.now_ = outer_;
  evaluator_.arena_.release(mark_);
  evaluator_.collected_.resize(collected_);
  evaluator_.errors_.resize(errors_);
  evaluator_.stack_start_ = stack_start_;
}

void Evaluator::look_at(std::span<const Value> state, std::span<const Value> next) {
  now_.state = state;
  // Only an action writes to it, and that has a Frame of its own.
  now_.next = {const_cast<Value*>(next.data()), next.size()};
  now_.stamp = new_stamp();
  now_.epoch = new_stamp();
}

std::exception_ptr Evaluator::error_in(FunctionRef<void()> work) {
  const std::size_t collected = collected_.size();
  try {
    work();
    return nullptr;
  } catch (const EvaluationError&) {
    collected_.resize(collected);
    // The trips that it has left did not say what they kept.
    keep(0);
    return std::current_exception();
  }
}

/// Returns null if there is no such Frame, as for a constant.
std::unique_ptr<Evaluator::InnerFrame> Evaluator::return_to(std::uint64_t stamp) {
  const auto found = std::ranges::find(outer_frames_, stamp, &Frame::stamp);
  if (found == outer_frames_.end()) return nullptr;
  Frame frame = *found;
  frame.epoch = new_stamp();
  return std::make_unique<InnerFrame>(*this, frame);
}

Value Evaluator::answer(const Query& query) {
  const Temporarily primed(now_.is_primed, query.is_primed);
  const auto [expr, env] = query.scoped;
  switch (query.kind) {
    case Query::Kind::Member: return Value::boolean(member(query.subject, *expr, env) == Membership::Yes);
    case Query::Kind::Element: return Value::boolean(truth((*expr)[1], bind(*expr, 0, query.subject, env)));
    case Query::Kind::Enabled: return Value::boolean(is_enabled(*expr, env, now_.detail == Detail::Tests));
    case Query::Kind::Value: {
      const Value result = compute(*expr, env);
      if (is_large_set(result)) throw InputError(expr->span, "this set is too large to remember");
      return resolve(result, *expr);
    }
    default: return Value::boolean(truth(*expr, env));
  }
}

Value Evaluator::eval_anew(const Expr& expr, const Env* env) {
  if (expr.has_loops) {
    if (now_.access != nullptr && is_worth_asking_for(expr) && may_ask(expr, env)) {
      if (const Value known = now_.access->ask(query(Query::Kind::Value, expr, env))) return known;
    }
  } else if (expr.is_closed_constant()) {
    return constant(expr);
  }
  return expr.op == Op::Apply ? apply(expr, env) : compute(expr, env);
}

Value Evaluator::compute(const Expr& expr, const Env* env) {
  switch (expr.op) {
    case Op::Boolean: return Value::boolean(expr.number != 0);
    case Op::Number: return Value::integer(expr.number);
    case Op::String: return string(constants_.spec().names[expr.number]);
    case Op::ModelValue: return constants_.values().name(Kind::ModelValue, constants_.spec().names[expr.number]);
    case Op::Variable: return variable(expr.number, expr);
    case Op::Substitute:
      if (!now_.is_primed || !is_own_variable(expr)) return eval(expr[0], env);
      return variable(constants_.variables() + expr.number, expr);
    case Op::Local: return force(*pop(env, expr.number));
    case Op::Call:
    case Op::CallLocal: return call(expr, env);
    case Op::Let: return eval(expr[1], push(env, expr[0], env));
    case Op::If:
    case Op::Case: return eval(arm_of(expr, env), env);
    case Op::Prime: {
      if (now_.is_primed) throw EvaluationError(expr.span, "a primed expression cannot stand here");
      const Temporarily primed(now_.is_primed, true);
      return eval(expr[0], env);
    }
    case Op::Choose: return choose(expr, env);
    case Op::Set: return set_of(expr, env, true);
    case Op::Filter: {
      const Value set = built_if_small(any_set(expr[0], env), expr[0]);
      return set.kind() == Kind::Closure && !is_partial(set) ? closure(expr, env) : filter(expr, env, set);
    }
    case Op::Map: return map(expr, env, true);
    case Op::Union:
    case Op::Intersection:
    case Op::Difference: return combine(expr, env);
    case Op::UnionOf: return union_of_all(expr, env, true);
    case Op::Nat:
    case Op::Int:
    case Op::Strings:
    case Op::Seq: return closure(expr, env);
    case Op::Range:
    case Op::Powerset:
    case Op::Product:
    case Op::FunctionSet:
    case Op::RecordSet: return generate_if_small(expr, env);
    case Op::Function: return function_or_closure(expr, env);
    case Op::Apply: return apply(expr, env);
    case Op::Domain: return domain(expr, env);
    case Op::Except: return except(expr, env, eval(expr[0], env), 1);
    case Op::Tuple: return tuple(expr, env);
    case Op::Record: return record(expr, env);
    case Op::Plus:
    case Op::Minus:
    case Op::Times:
    case Op::Divide:
    case Op::Modulo:
    case Op::Power:
    case Op::Negate: return arithmetic(expr, env);
    case Op::Native: return native(expr, env);
    case Op::Refused: throw InputError(expr.span, constants_.spec().refusals[expr.number]);
    case Op::Lambda: throw InputError(expr.span, "an operator stands here in place of a value");
    case Op::Always:
    case Op::Eventually:
    case Op::LeadsTo:
    case Op::WeakFairness:
    case Op::StrongFairness: throw InputError(expr.span, "a temporal formula has no value in a state or a step");
    default: return Value::boolean(truth(expr, env));
  }
}

Value Evaluator::constant(const Expr& expr) {
  Value result = constants_.known(expr);
  if (!result) {
    if (const auto kept = kept_partials_.find(&expr); kept != kept_partials_.end()) return Value(&kept->second.closure);
    if (constants_.is_lazy(expr)) return keep_partial(expr, compute(expr, nullptr));
    const Temporarily inside(now_.constants, now_.constants + 1);
    // What a constant draws must not depend on who needs it first.
    const Temporarily seed(random_, lts::mix(1, (expr.op == Op::Call ? *expr.definition->body : expr).id));
    const std::uint64_t undrawn = random_;
    result = compute(expr, nullptr);
    // A Closure would draw again at each use.
    const bool is_fixed = result.kind() == Kind::Closure && closure_of(result).scoped->is_closed_constant();
    if (random_ != undrawn || (expr.draws && !is_fixed)) result = resolve(result, expr);
    if (!result.is_lazy()) result = constants_.keep(expr, result);
  }
  if (result.is_lazy()) {
    constants_.set_lazy(expr);
    // This time, the constants in it are checked for symmetry.
    return constants_.symmetry() == nullptr || now_.constants > 0 ? result : compute(expr, nullptr);
  }
  if (!constants_.symmetric(expr)) note_asymmetry(expr);
  return result;
}

Value Evaluator::variable(std::size_t position, const Expr& site) {
  const std::span<const Value> values = now_.is_primed ? now_.next : now_.state;
  if (now_.is_primed && now_.is_assigning) ++reads_of_next_;
  if (position < values.size() && values[position]) return values[position];
  const Spec& spec = constants_.spec();
  const std::string& name =
      site.op == Op::Substitute ? spec.substituted[site.number].name : spec.variables[position].name;
  if (now_.state.empty() && !now_.is_assigning)
    throw InputError(site.span, fmt::format("the variable {} stands where only constants can", name));
  if (values.empty()) throw InputError(site.span, fmt::format("{}' stands where there is no next state", name));
  throw EvaluationError(site.span,
                        fmt::format("{}{} is used before it is given a value", name, now_.state.empty() ? "" : "'"),
                        lts::Flaw::UndefinedRead);
}

bool Evaluator::is_cached(const Env& entry) const {
  const std::uint64_t stamp = entry.stamp - (now_.is_primed ? 1 : 0);
  return entry.expr == nullptr || stamp == now_.stamp || stamp == now_.epoch;
}

bool Evaluator::is_cheap(const Env& entry, int depth) const {
  constexpr int deepest = 6;
  if (is_cached(entry)) return true;
  const Expr& expr = *entry.expr;
  if (expr.is_closed_constant()) return constants_.known(expr) || expr.op <= Op::ModelValue;
  return !expr.has_loops && depth < deepest &&
         std::ranges::all_of(
             expr.free, [&](std::uint32_t position) { return is_cheap(*pop(entry.scope, position), depth + 1); });
}

Value Evaluator::recalled(const Env& entry) {
  if ((entry.stamp | 1U) == (now_.epoch | 1U)) ++reads_of_next_;
  return entry.value;
}

/// A failure is remembered too, or each element of a filter would try again.
template <class Compute>
Value Evaluator::remembered(const Env& entry, const Compute& compute) {
  if (is_cached(entry)) return recalled(entry);
  const std::uint64_t has_failed = ~(now_.epoch + (now_.is_primed ? 1 : 0));
  if (entry.stamp == has_failed) {
    ++reads_of_next_;
    std::rethrow_exception(errors_[entry.value.number()]);
  }
  check_stack(*entry.expr);
  const std::uint64_t reads = reads_of_next_;
  try {
    entry.value = compute();
  } catch (const EvaluationError&) {
    entry.value = Value::integer(static_cast<std::int64_t>(note_error(std::current_exception())));
    entry.stamp = has_failed;
    throw;
  }
  // Each disjunct must be seen to read what it depends on.
  const bool is_brief = reads != reads_of_next_ || (now_.is_assigning && now_.detail == Detail::Tests);
  entry.stamp = (is_brief ? now_.epoch : now_.stamp) + (now_.is_primed ? 1 : 0);
  keep(entry.trip);
  return entry.value;
}

[[gnu::noinline]] Value Evaluator::force(const Env& entry) {
  return remembered(entry, [&] { return eval(*entry.expr, entry.scope); });
}

const Env* Evaluator::push(const Env* env, const Expr& expr, const Env* scope) {
  if (expr.op == Op::Local) {
    const Env& same = *pop(scope, expr.number);
    if (same.expr == nullptr) return push(env, same.value);
    // A parameter that a recursion only passes on does not grow a chain.
    if (same.expr->op == Op::Local || same.expr->op == Op::Lambda)
      return arena_.make(Env{env, same.expr, same.scope, same.value, same.stamp, now_.trip});
  } else if (expr.op <= Op::String) {
    return push(env, eval(expr, nullptr));
  }
  return arena_.make(Env{.parent = env, .expr = &expr, .scope = scope, .trip = now_.trip});
}

Scoped Evaluator::enter(const Expr& expr, const Env* env) {
  Scoped body;
  if (expr.op == Op::Call) {
    body = {expr.definition->body, expr.number < 0 ? nullptr : pop(env, expr.number)};
  } else {
    const Env* entry = pop(env, expr.number);
    while (entry->expr->op == Op::Local) entry = pop(entry->scope, entry->expr->number);
    body = {&entry->expr->last(), entry->scope};
  }
  if (expr.is_recursive || expr.op == Op::CallLocal) check_stack(expr);
  for (const Expr* const argument : expr.operands) body.env = push(body.env, *argument, env);
  return body;
}

Value Evaluator::call(const Expr& expr, const Env* env) {
  const Temporarily recursion(now_.recursion, now_.recursion + (expr.is_recursive ? 1 : 0));
  const auto [body, inner] = enter(expr, env);
  if (body->has_loops && now_.access != nullptr && body->level == Level::Constant && expr.op == Op::Call) {
    if (const Value known = call_by_value(*body, inner, expr.operands.size())) return known;
  }
  if (body->level != Level::Constant || !body->free.empty() || !expr.operands.empty()) return eval(*body, inner);
  if (body->op == Op::Function && body->draws && expr.is_recursive)
    throw InputError(body->span, "a recursive function cannot draw at random; draw in a definition of its own");
  if (body->op == Op::Function && !expr.is_recursive && !constants_.is_lazy(*body)) tabulate(*body);
  return constants_.symmetric(*body) || !body->has_effects ? eval(*body, inner) : constant(*body);
}

/// Lets the StateAccess remember what a costly constant operator gives. Returns nothing if that cannot be done.
Value Evaluator::call_by_value(const Expr& body, const Env* parameters, std::size_t count) {
  // Within a constant, what breaks a symmetry is not noted.
  if (now_.constants > 0 || body.has_effects || body.free.empty() || body.free.back() >= count ||
      body.op == Op::Function || body.is_symbolic || needs_lazy_arguments_[body.id] ||
      !now_.access->is_worth_recalling(body))
    return {};
  const std::span<Value> arguments = arena_.array<Value>(body.free.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Env& parameter = *pop(parameters, body.free[i]);
    if (parameter.expr != nullptr && parameter.expr->op == Op::Lambda) return {};
    if (!is_cheap(parameter) && !body.always_uses(body.free[i])) return {};
    // An InputError only sends the batch to an Evaluator that has no StateAccess.
    needs_lazy_arguments_[body.id] = !succeeds([&] { arguments[i] = force(parameter); });
    if (needs_lazy_arguments_[body.id]) return {};
    // The operator may need only a small part of a function of the state.
    if (arguments[i].kind() == Kind::Unread) arguments[i] = open(arguments[i], body);
    if (arguments[i].is_lazy()) return {};
  }
  return now_.access->recall(body, arguments, [&] { return eval(body, parameters); });
}

Scoped Evaluator::body_of(Scoped lambda, std::initializer_list<Value> arguments) {
  while (lambda->op != Op::Lambda) {
    const Env& entry = *pop(lambda.env, lambda->number);
    lambda = {entry.expr, entry.scope};
  }
  for (const Value argument : arguments) lambda.env = push(lambda.env, argument);
  return {&lambda->last(), lambda.env};
}

std::optional<Scoped> Evaluator::unfold(Scoped scoped) {
  const auto [expr, env] = scoped;
  if (expr->op == Op::Call || expr->op == Op::CallLocal) return enter(*expr, env);
  if (expr->op == Op::Let) return Scoped{&expr->last(), push(env, (*expr)[0], env)};
  const Env* const entry = expr->op == Op::Local ? pop(env, expr->number) : nullptr;
  return entry != nullptr && entry->expr != nullptr ? std::optional(Scoped{entry->expr, entry->scope}) : std::nullopt;
}

const Env* Evaluator::bind(const Expr& binder, std::size_t bound, Value element, const Env* env) {
  const auto& [names, is_tuple] = binder.bounds[bound];
  if (!is_tuple) return push(env, element);
  if (!element.is_sequence() || element.size() != names.size())
    throw EvaluationError(binder[bound].span, fmt::format("{} is no tuple of {} items", quote(element), names.size()));
  for (const Value item : element.items()) env = push(env, item);
  return env;
}

Value Evaluator::resolve_lazy(Value value, const Expr& site) {
  value = shallow(value, site);
  if (!value.is_lazy()) return value;
  Object* const function = new_object(arena_, Kind::Function, value.size(), value->domain);
  std::ranges::transform(value.items(), function->items().begin(), [&](Value item) { return resolve(item, site); });
  return Value(function);
}

Value Evaluator::build_closure(Value value, const Expr& site) {
  const Closure& closure = closure_of(value);
  if (const Replacement* const replacement = closure.replacement) {
    const Value table = open(replacement->function, site);
    const std::optional<std::size_t> position = find_key(table, replacement->key);
    return position ? with_item(table, *position, replacement->item) : table;
  }
  const Expr& expr = *closure.scoped.expr;
  const auto whole = [&] {
    const std::optional<Generator> all = generator_of(value);
    return all ? generate_all(*all, expr) : build(expr, closure.scoped.env);
  };
  if (!expr.is_closed_constant()) return whole();
  if (constants_.known(expr)) return constant(expr);
  const Value built = [&] {
    const Temporarily inside(now_.constants, now_.constants + 1);
    const Value table = whole();
    const auto can_be_built = [&](Value item) {
      return !item.is_lazy() || (item.kind() == Kind::Closure && is_small(item));
    };
    return std::ranges::all_of(table.items(), can_be_built) ? resolve(table, site) : Value();
  }();
  // A table of types, such as `[k \in S |-> Nat]`, cannot be kept.
  if (!built) return whole();
  constants_.keep(expr, built);
  return constant(expr);
}

Value Evaluator::open(Value value, const Expr& site) {
  if (value.kind() == Kind::Closure) {
    const Closure& closure = closure_of(value);
    if (closure.partial != nullptr) fail_at_hole(*closure.partial, 0);
    const AsMade as_made(*this, closure);
    return remembered(closure.built, [&] { return build_closure(value, site); });
  }
  if (value.size() == 0) return now_.access->read(value);
  const auto [set, added, removed] = SetChanges::of(value);
  return union_of(arena_, difference_of(arena_, now_.access->read(set), removed), added);
}

bool Evaluator::reads_state(const Expr& expr, const Env* env, int depth) const {
  constexpr int deepest = 6;
  return expr.level != Level::Constant || depth > deepest ||
         std::ranges::any_of(expr.free, [&](std::uint32_t position) {
           const Env& entry = *pop(env, position);
           return is_cached(entry) ? entry.value.is_lazy() : reads_state(*entry.expr, entry.scope, depth + 1);
         });
}

bool Evaluator::may_ask(const Expr& expr, const Env* env) const {
  return may_ask_of_elements(expr, env) && reads_state(expr, env);
}

/// Within a recursion the arguments nest ever deeper, so no question would come again.
bool Evaluator::may_ask_of_elements(const Expr& expr, const Env* env) const {
  if (now_.access == nullptr || now_.recursion > 0 || now_.is_shifted) return false;
  return !now_.is_assigning || (!now_.is_primed && level_of(expr, env) < Level::Action);
}

void Evaluator::check_stack(const Expr& site) const {
  if (stack_position() + most_stack_bytes < stack_start_) {
    throw InputError(site.span,
                     fmt::format("the recursion here nests beyond the limit of {} MiB of stack; does it end?",
                                 most_stack_bytes >> 20U));
  }
}

void Evaluator::note_asymmetry(const Expr& site) {
  if (asymmetry_ == nullptr && now_.constants == 0 && now_.purpose == Purpose::Search) asymmetry_ = &site;
}

/// Returns a value whose model values are not going to be treated alike, as when their order shows.
Value Evaluator::telling_apart(Value value, const Expr& site) {
  if (watches_symmetry() && constants_.symmetry()->moves_part_of(value)) note_asymmetry(site);
  return value;
}

void Evaluator::fail_kind(Kind kind, Value value, const Expr& site) {
  constexpr std::array names{"a model value", "TRUE or FALSE", "an integer", "a string", "a set", "a function"};
  const std::string shown = quote(value);
  const std::string written = site.span.quote();
  throw EvaluationError(site.span, fmt::format("{} is {}not {}", written, shown == written ? "" : shown + ", which is ",
                                               names.at(static_cast<std::size_t>(kind))));
}

}  // namespace weft::tla
