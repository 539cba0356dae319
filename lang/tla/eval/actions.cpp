#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lang/tla/eval/evaluator.h"

namespace weft::tla {

Evaluator::Frame Evaluator::frame_for_action(std::span<const Value> state, std::int64_t instance) {
  const Spec& spec = constants_.spec();
  const std::size_t slots = constants_.variables() + (instance == 0 ? 0 : spec.substituted.size());
  return {.state = state,
          .next = arena_.array<Value>(slots),
          .unassigned = instance == 0 ? spec.variables.size() : slots,
          .instance = instance,
          .is_assigning = true,
          .is_shifted = now_.is_shifted || state.data() != now_.state.data(),
          .stamp = new_stamp(),
          .epoch = new_stamp()};
}

bool Evaluator::successors(Scoped action, Found found) {
  const Temporarily<Frame> frame(now_, frame_for_action(now_.state, 0));
  now_.is_forking = now_.detail == Detail::Tests;
  now_.is_whole_step = true;
  return step(*action.expr, action.env, [&] { return complete(*action.expr, found); });
}

/// An initial predicate is an action in which every variable counts as primed.
bool Evaluator::initial_states(std::span<const Scoped> conjuncts, Found found) {
  const Temporarily<Frame> frame(now_, frame_for_action({}, 0));
  now_.is_primed = true;
  const auto from = [&](const auto& self, std::size_t first) -> bool {
    if (first == conjuncts.size()) return complete(*conjuncts.front().expr, found);
    return step(*conjuncts[first].expr, conjuncts[first].env, [&] { return self(self, first + 1); });
  };
  return from(from, 0);
}

bool Evaluator::complete(const Expr& site, Found found) {
  const Spec& spec = constants_.spec();
  if (now_.unassigned > 0) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < spec.variables.size(); ++i) {
      if (!now_.next[i]) names.push_back(spec.variables[i].name + (now_.state.empty() ? "" : "'"));
    }
    throw EvaluationError((now_.action.expr == nullptr ? site : *now_.action.expr).span,
                          fmt::format("no value is given to {}", fmt::join(names, ", ")), lts::Flaw::UndefinedRead);
  }
  if (constants_.has_level()) now_.next.back() = next_level(site);
  return found(now_.next);
}

bool Evaluator::is_enabled(const Expr& expr, const Env* env, bool is_forking) {
  std::optional<Temporarily<Value>> level;
  if (now_.is_primed && now_.is_assigning) {
    ++reads_of_next_;
    // The state that is being made gets its level only when it is complete.
    if (constants_.has_level()) level.emplace(now_.next[constants_.variables() - 1], next_level(expr));
  }
  const InnerFrame frame(*this, frame_for_action(now_.is_primed ? now_.next : now_.state, expr.number));
  const Temporarily conjunctions(now_.conjunctions, 1U);
  now_.is_enabling = true;
  now_.is_forking = is_forking;
  bool is_found = false;
  step(expr[0], env, [&] {
    is_found = true;
    if (is_forking) now_.access->accept_disjunct();
    return is_forking;
  });
  return is_found;
}

/// Calls `then` for each way in which the action can be true, from left to right. Returns false as soon as that does.
bool Evaluator::step(const Expr& expr, const Env* env, Then then) {
  if (expr.op == Op::And) return step_conjuncts(expr, env, 0, then);
  if (!may_assign(expr, env)) return !test(expr, env) || then();
  switch (expr.op) {
    case Op::Or:
      return disjunction([&](auto disjunct) {
        return std::ranges::all_of(expr.operands,
                                   [&](const Expr* each) { return disjunct([&] { return step(*each, env, then); }); });
      });
    case Op::StepOrStutter:
      return disjunction([&](auto disjunct) {
        return disjunct([&] { return step(expr[0], env, then); }) &&
               disjunct([&] { return step_unchanged({&expr[1], env}, 0, then); });
      });
    case Op::StepThatChanges: return step_that_changes(expr, env, then);
    case Op::Exists:
      if (const Value sole = sole_element(expr, env)) return step(expr[1], push(env, sole), then);
      return disjuncts_in(any_set(expr[0], env), expr[0],
                          [&](Value element) { return step(expr[1], bind(expr, 0, element, env), then); });
    case Op::Forall:
      if (const Value sole = sole_element(expr, env)) return step_for_all(expr, env, {&sole, 1}, then);
      return step_for_all(expr, env, set_value(expr[0], env).items(), then);
    case Op::Implies: return test(expr[0], env) ? step(expr[1], env, then) : then();
    case Op::If:
    case Op::Case: return step(arm_of(expr, env), env, then);
    case Op::Equal:
    case Op::In:
    case Op::Subseteq: return step_assignment(expr, env, then);
    case Op::Unchanged: return step_unchanged({&expr[0], env}, 0, then);
    case Op::Compose: return step_composed(expr, env, then);
    case Op::Substitute: return is_own_variable(expr) ? !test(expr, env) || then() : step(expr[0], env, then);
    case Op::Apply:
      if (const std::optional<Scoped> item = action_in({&expr, env})) return step(*item->expr, item->env, then);
      [[fallthrough]];
    default: return step_into(expr, env, then);
  }
}

bool Evaluator::step_into(const Expr& expr, const Env* env, Then then) {
  const std::optional<Scoped> meant = unfold({&expr, env});
  if (!meant) return !test(expr, env) || then();
  const bool is_whole = expr.op == Op::Call && now_.conjunctions == 0;
  if (!is_whole) return step(*meant->expr, meant->env, then);
  const Temporarily action(now_.action, Scoped{&expr, env});
  try {
    return step(*meant->expr, meant->env, then);
  } catch (EvaluationError& error) {
    if (error.action.empty()) error.action = current_action();
    throw;
  }
}

Term Evaluator::current_action() const {
  Term term;
  return now_.action.expr != nullptr && capture(now_.action, constants_.values(), longest_term, term) ? term : Term();
}

bool Evaluator::step_conjuncts(const Expr& expr, const Env* env, std::size_t first, Then then) {
  const std::size_t count = expr.operands.size();
  const Temporarily conjunctions(now_.conjunctions, now_.conjunctions + (count > 1 ? 1 : 0));
  if (first + 1 >= count) return first == count ? then() : step(expr[first], env, then);
  check_stack(expr);
  return step(expr[first], env, [&] { return step_conjuncts(expr, env, first + 1, then); });
}

bool Evaluator::step_for_all(const Expr& expr, const Env* env, std::span<const Value> elements, Then then) {
  if (elements.empty()) return then();
  check_stack(expr);
  const Temporarily conjunctions(now_.conjunctions, now_.conjunctions + 1);
  return step(expr[1], bind(expr, 0, elements.front(), env),
              [&] { return step_for_all(expr, env, elements.subspan(1), then); });
}

/// `disjuncts` runs each of them through the function that it is given.
bool Evaluator::disjunction(FunctionRef<bool(FunctionRef<bool(Then)>)> disjuncts) {
  if (!now_.is_forking) return disjuncts([&](Then disjunct) { return trip(disjunct); });
  now_.access->open_disjunction();
  disjuncts([&](Then disjunct) {
    now_.access->next_disjunct();
    now_.epoch = new_stamp();
    return trip(disjunct);
  });
  now_.access->close_disjunction();
  return true;
}

bool Evaluator::disjuncts_in(Value set, const Expr& site, Visit visit) {
  if (!now_.is_forking) return now_.is_enabling ? holds_of_all(set, site, visit) : for_each_in(set, site, visit);
  // Under a VIEW the order of successors matters, and that of the bits of a set is chance.
  if (is_unchanged_set(set) && (now_.is_enabling || !constants_.spec().view || now_.access->keeps_order(set))) {
    now_.access->for_each_disjunct(set, [&](Value element) {
      now_.epoch = new_stamp();
      trip([&] { return visit(element); });
    });
    return true;
  }
  if (!is_small(set)) throw InputError(site.span, "there are too many disjuncts to remember");
  // All that decides which disjuncts there are is read before the first.
  set = resolve(set, site);
  return disjunction([&](auto disjunct) {
    return std::ranges::all_of(set.items(), [&](Value element) { return disjunct([&] { return visit(element); }); });
  });
}

bool Evaluator::step_assignment(const Expr& expr, const Env* env, Then then) {
  Value* const slot = unassigned({&expr[0], env}, now_.is_primed);
  if (slot == nullptr) return !test(expr, env) || then();
  if (expr.op == Op::Equal) return assign(*slot, assigned_value(*slot, expr[1], env), expr[1], then);
  const auto take = [&](Value element) { return assign(*slot, element, expr, then); };
  if (expr.op == Op::In) return disjuncts_in(any_set(expr[1], env), expr[1], take);
  const Generator subsets{.op = Op::Powerset, .domain = set_value(expr[1], env), .size = 1};
  return disjunction([&](auto disjunct) {
    return generate(subsets, [&](Value subset) { return disjunct([&] { return take(subset); }); });
  });
}

Value Evaluator::assigned_value(const Value& slot, const Expr& expr, const Env* env) {
  if (now_.is_whole_step && now_.is_forking && expr.op != Op::Variable && may_ask(expr, env)) {
    const auto variable = static_cast<std::size_t>(&slot - now_.next.data());
    if (const Value unread = now_.access->assign(variable, query(Query::Kind::Value, expr, env))) return unread;
  }
  return eval(expr, env);
}

bool Evaluator::assign(Value& slot, Value value, const Expr& site, Then then) {
  const Temporarily assigned(slot, (value.flags() & Object::HasClosure) != 0 ? resolve(value, site) : value);
  const Temporarily unassigned(now_.unassigned, now_.unassigned - 1);
  now_.epoch = new_stamp();
  const bool goes_on = then();
  now_.epoch = new_stamp();
  return goes_on;
}

/// Returns the place of the variable that the expression stands for, if it is primed and has no value yet.
Value* Evaluator::unassigned(Scoped scoped, bool is_primed) {
  while (true) {
    const Op op = scoped->op;
    const bool is_own = is_own_variable(*scoped.expr);
    if (op == Op::Variable || is_own) {
      Value& slot = now_.next[scoped->number + (is_own ? constants_.variables() : 0)];
      return is_primed && !slot ? &slot : nullptr;
    }
    if (op == Op::Substitute || (op == Op::Prime && !std::exchange(is_primed, true))) {
      scoped = scoped[0];
    } else if (const std::optional<Scoped> meant = scoped->is_recursive ? std::nullopt : unfold(scoped)) {
      scoped = *meant;
    } else {
      return nullptr;
    }
  }
}

/// Returns what the expression stands for, once names and calls are unfolded as far as they may hide a tuple.
Scoped Evaluator::as_tuple(Scoped scoped) {
  while (!scoped->is_recursive) {
    if (scoped->op == Op::Substitute && !is_own_variable(*scoped.expr)) {
      scoped = scoped[0];
    } else if (const std::optional<Scoped> meant = unfold(scoped)) {
      scoped = *meant;
    } else {
      break;
    }
  }
  return scoped;
}

bool Evaluator::may_assign(const Expr& expr, const Env* env) const {
  const Level least = now_.is_primed ? Level::State : Level::Action;
  return now_.unassigned > 0 && (expr.level >= least || level_of(expr, env) >= least);
}

/// Returns the item that an application stands for, if the function is one of actions, such as `[i \in S |-> x' = i]`.
std::optional<Scoped> Evaluator::action_in(Scoped application) {
  const std::optional<Scoped> function = function_of_actions(application[0]);
  if (!function) return std::nullopt;
  const Value key = value(*application[1].expr, application.env);
  const Scoped form = *function;
  if (form->op == Op::Function) return item_of(form, key, *application.expr);
  if (form->op == Op::Tuple) {
    const bool has_key = key.is_integer() && key.number() >= 1 && key.number() <= std::ssize(form->operands);
    return has_key ? std::optional(form[key.number() - 1]) : std::nullopt;
  }
  const Value fields = constants_.fields(*form.expr);
  const std::optional<std::size_t> position = find_key(fields, key);
  return position ? std::optional(form[fields[*position].number()]) : std::nullopt;
}

/// It stops at a constant, whose items must be those that were drawn for it.
std::optional<Scoped> Evaluator::function_of_actions(Scoped scoped) {
  if (!may_assign(*scoped.expr, scoped.env)) return std::nullopt;
  check_stack(*scoped.expr);
  if (scoped->op == Op::Function || scoped->op == Op::Record || scoped->op == Op::Tuple) return scoped;
  std::optional<Scoped> meant;
  if (scoped->op == Op::Substitute) {
    if (!is_own_variable(*scoped.expr)) meant = scoped[0];
  } else if (scoped->op == Op::If || scoped->op == Op::Case) {
    meant = {&arm_of(*scoped.expr, scoped.env), scoped.env};
  } else if (scoped->op == Op::Apply) {
    meant = action_in(scoped);
  } else if (!scoped->is_recursive || scoped->constructors > 0) {
    meant = unfold(scoped);
  }
  return meant ? function_of_actions(*meant) : std::nullopt;
}

bool Evaluator::step_unchanged(Scoped scoped, std::size_t first, Then then) {
  if (now_.is_primed) throw EvaluationError(scoped->span, "an action cannot stand here");
  scoped = as_tuple(scoped);
  if (scoped->op == Op::Tuple) {
    if (first == scoped->operands.size()) return then();
    return step_unchanged(scoped[first], 0, [&] { return step_unchanged(scoped, first + 1, then); });
  }
  if (Value* const slot = unassigned(scoped, true))
    return assign(*slot, eval(*scoped.expr, scoped.env), *scoped.expr, then);
  return !is_unchanged(*scoped.expr, scoped.env) || then();
}

/// A variable that the whole action of an ENABLED leaves open may take any value.
bool Evaluator::step_that_changes(const Expr& expr, const Env* env, Then then) {
  const bool is_whole = now_.is_enabling && now_.conjunctions == 1;
  return step(expr[0], env, [&] {
    const Change change = change_of({&expr[1], env});
    if (change == Change::Open && !is_whole) {
      throw EvaluationError(expr[1].span,
                            fmt::format("{} is compared before all of it is given a value", expr[1].span.quote()),
                            lts::Flaw::UndefinedRead);
    }
    return change == Change::No || then();
  });
}

Evaluator::Change Evaluator::change_of(Scoped scoped) {
  scoped = as_tuple(scoped);
  if (scoped->op != Op::Tuple) {
    if (unassigned(scoped, true) != nullptr) return Change::Open;
    return is_unchanged(*scoped.expr, scoped.env) ? Change::No : Change::Yes;
  }
  Change most = Change::No;
  for (std::size_t i = 0; i < scoped->operands.size() && most != Change::Yes; ++i)
    most = std::max(most, change_of(scoped[i]));
  return most;
}

bool Evaluator::step_composed(const Expr& expr, const Env* env, Then then) {
  if (now_.is_primed || now_.instance != 0)
    throw InputError(expr.span,
                     "\\cdot is not supported when primed, or under ENABLED in an instance with substitutions");
  const Temporarily conjunctions(now_.conjunctions, now_.conjunctions + 1);
  const auto renewed = [&](Frame frame) {
    frame.stamp = new_stamp();
    frame.epoch = new_stamp();
    return frame;
  };
  const Frame outer = now_;
  const InnerFrame first(*this, frame_for_action(outer.state, 0));
  now_.is_forking = outer.is_forking;
  return step(expr[0], env, [&] {
    return complete(expr[0], [&](std::span<const Value> between) {
      const InnerFrame second(*this, renewed(outer));
      now_.state = between;
      now_.is_shifted = true;
      return step(expr[1], env, [&] {
        Frame after = renewed(outer);
        after.unassigned = now_.unassigned;
        const InnerFrame rest(*this, after);
        return then();
      });
    });
  });
}

}  // namespace weft::tla
