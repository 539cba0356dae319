#include "lang/tla/model/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/tla/model/temporal.h"
#include "lang/tla/spec/analysis.h"

namespace weft::tla {
namespace {

using CheckKind = Model::Check::Kind;

void add_check(Model& model, const Spec::Named& named, CheckKind kind, lts::Flaw flaw, std::vector<Term> terms) {
  if (terms.empty()) return;
  model.properties.push_back(
      {.kind = kind == CheckKind::Invariant ? lts::Property::Kind::Invariant : lts::Property::Kind::OfSteps,
       .flaw = flaw,
       .name = named.name,
       .origin = origin_of(named.span),
       .is_conjunct = true});
  model.checks.push_back({kind, std::move(terms)});
}

class Splitter {
 public:
  explicit Splitter(Evaluator& evaluator)
      : evaluator_(evaluator), spec_(evaluator.constants().spec()), model_(assumptions_of(evaluator.constants())) {}

  Model split() {
    if (spec_.postcondition)
      throw InputError(spec_.postcondition->span, "POSTCONDITION is not supported; take it out of the configuration");
    if (spec_.specification) split_specification(*spec_.specification);
    if (spec_.init && spec_.next) {
      model_.init = {predicate({spec_.init->expr}, "the initial predicate")};
      split_next({spec_.next->expr}, {});
    }
    for (const Spec::Named& each : spec_.invariants)
      add_check(model_, each, CheckKind::Invariant, lts::Flaw::Invariant, {predicate({each.expr}, "an INVARIANT")});
    for (const Spec::Named& each : spec_.properties) split_property(each);
    for (const Spec::Named& each : spec_.constraints)
      model_.constraints.push_back(predicate({each.expr}, "a CONSTRAINT"));
    for (const Spec::Named& each : spec_.action_constraints) model_.action_constraints.push_back(term({each.expr}));
    model_.has_view = spec_.view.has_value();
    if (spec_.view) split_view({spec_.view->expr});
    if (const Expr* const prime = spec_.alias ? prime_in(*spec_.alias->expr) : nullptr)
      model_.warnings.push_back(Diagnostic::at(prime->span, "an ALIAS cannot show the next state, so it is not used"));
    number_steps();
    return std::move(model_);
  }

 private:
  /// A disjunction with more instances is run as one step, which still has its own name in a trace.
  static constexpr std::size_t most_steps = 2000;

  Term term(Scoped scoped) { return term_of(scoped, evaluator_.constants().values()); }
  /// A prime would be an error only once it is evaluated, and a guard may keep it from that.
  Term predicate(Scoped scoped, std::string_view place) {
    if (const Expr* const prime = prime_in(*scoped.expr))
      throw InputError(prime->span, fmt::format("this speaks of the next state, so it cannot stand in {}", place));
    return term(scoped);
  }
  static bool is_temporal(Scoped scoped) { return level_of(*scoped.expr, scoped.env) == Level::Temporal; }

  /// Returns `[A]_v` for `[][A]_v`.
  std::optional<Scoped> boxed_step(Scoped scoped) {
    if (scoped->op != Op::Always) return std::nullopt;
    const Scoped step = unfolded(evaluator_, scoped[0]);
    return step->op == Op::StepOrStutter ? std::optional(step) : std::nullopt;
  }

  void split_specification(const Spec::Named& specification) {
    bool has_next = false;
    for (const Part& part : temporal_conjuncts(evaluator_, {specification.expr})) {
      if (!is_temporal(part.scoped)) {
        model_.init.push_back(predicate(part.scoped, "the initial predicate"));
      } else if (const std::optional<Scoped> step = boxed_step(part.scoped)) {
        if (std::exchange(has_next, true))
          throw InputError(part.scoped->span, "a specification can have only one conjunct of the form [][Next]_v");
        split_next((*step)[0], {});
        check_subscript((*step)[1]);
      } else if (part.scoped->op == Op::Always && !is_temporal(part.scoped[0])) {
        throw InputError(part.scoped->span,
                         "a specification cannot have a conjunct []P; make P a CONSTRAINT, or a "
                         "conjunct of both the initial predicate and, primed, the next-state action");
      } else {
        assumed_.push_back(part);
      }
    }
    if (model_.init.empty() || !has_next) {
      throw InputError(specification.span,
                       fmt::format("{} has no {}; a specification has the form Init /\\ [][Next]_v", specification.name,
                                   has_next ? "initial predicate" : "next-state action"));
    }
  }

  void check_subscript(Scoped subscript) {
    const std::uint64_t named = variables_of(term(subscript));
    for (std::size_t i = 0; i < std::min(spec_.variables.size(), lts::word_bits); ++i) {
      if ((named >> i & 1U) != 0) continue;
      model_.warnings.push_back(Diagnostic::at(
          subscript->span,
          fmt::format(
              "this leaves out {0}, so the specification lets {0} change at will; as in TLC, no such step is explored",
              spec_.variables[i].name)));
      return;
    }
  }

  void split_next(Scoped action, Scoped call) {
    const Expr& expr = *action.expr;
    if (const std::optional<Scoped> meant = expr.is_recursive ? std::nullopt : evaluator_.unfold(action)) {
      split_next(*meant, expr.op == Op::Call ? action : call);
    } else if (expr.op == Op::Or || (expr.op == Op::And && expr.operands.size() == 1)) {
      for (std::size_t i = 0; i < expr.operands.size(); ++i) split_next(action[i], call);
    } else if (const std::optional<Value> set = set_to_split(action)) {
      for (const Value element : set->items())
        split_next({&expr[1], evaluator_.bind(expr, 0, element, action.env)}, call);
    } else {
      const Expr* body = &expr;
      while (body->op == Op::Exists) body = &body->last();
      const Expr* const named = body->op == Op::Call ? body : call.expr;
      const std::string name = named == nullptr ? "Next" : named->definition->name;
      const auto [rule, is_new] = rule_numbers_.try_emplace(name, model_.rules.size());
      if (is_new) model_.rules.push_back({name, named == nullptr ? expr.span : named->definition->span});
      model_.steps.push_back({term(action), call.expr == nullptr ? Term() : term(call), rule->second});
    }
  }

  std::optional<Value> set_to_split(Scoped action) {
    if (action->op != Op::Exists || !has_constant_set(action) || action[0]->has_effects ||
        !evaluator_.is_small(action[0]))
      return std::nullopt;
    const Value set = evaluator_.set_value((*action.expr)[0], action.env);
    return model_.steps.size() + set.size() <= most_steps ? std::optional(set) : std::nullopt;
  }

  void number_steps() {
    for (const Model::Step& step : model_.steps) model_.written_order.push_back(model_.rules[step.rule].steps++);
    for (std::uint32_t i = 0, first = 0; i < model_.rules.size(); first += model_.rules[i++].steps) {
      Model::Rule& rule = model_.rules[i];
      rule.first_step = first;
      model_.properties.push_back(
          {.kind = lts::Property::Kind::Exercised, .name = rule.name, .origin = origin_of(rule.span)});
      model_.checks.push_back({.kind = CheckKind::Exercised, .rule = i});
    }
    for (std::size_t i = 0; i < model_.steps.size(); ++i)
      model_.written_order[i] += model_.rules[model_.steps[i].rule].first_step;
    std::ranges::stable_sort(model_.steps, {}, &Model::Step::rule);
  }

  void split_property(const Spec::Named& property) {
    std::vector<Term> initial;
    std::vector<Term> invariant;
    std::vector<Term> steps;
    std::vector<Part> temporal;
    for (const Part& part : temporal_conjuncts(evaluator_, {property.expr})) {
      if (!is_temporal(part.scoped)) {
        initial.push_back(predicate(part.scoped, "a PROPERTY, but within [][A]_v"));
      } else if (const std::optional<Scoped> step = boxed_step(part.scoped)) {
        refuse_level_in_subscript(evaluator_.constants(), *step);
        steps.push_back(term(*step));
      } else if (part.scoped->op == Op::Always && !is_temporal(part.scoped[0])) {
        invariant.push_back(predicate(part.scoped[0], "[]P; write [][A]_v"));
      } else {
        temporal.push_back(part);
      }
    }
    if (property.expr->level == Level::State) {
      model_.warnings.push_back(Diagnostic::at(
          property.span,
          fmt::format("as a PROPERTY, {} is checked only in the initial states; for all states, make it an INVARIANT",
                      property.name)));
    }
    // A conjunction of nothing is still listed.
    if (initial.size() + invariant.size() + steps.size() + temporal.size() == 0) temporal.push_back({{property.expr}});
    const bool is_refinement = !initial.empty() && !steps.empty();
    add_check(model_, property, CheckKind::Initial, is_refinement ? lts::Flaw::Refinement : lts::Flaw::Invariant,
              initial);
    add_check(model_, property, CheckKind::Invariant, lts::Flaw::Invariant, invariant);
    add_check(model_, property, CheckKind::Step, is_refinement ? lts::Flaw::Refinement : lts::Flaw::Step, steps);
    if (temporal.empty()) return;
    (temporal_ ? *temporal_ : temporal_.emplace(evaluator_, model_, assumed_)).add(property, temporal);
  }

  void split_view(Scoped view) {
    const Scoped meant = view->is_recursive ? view : unfolded(evaluator_, view);
    if (meant->op == Op::Tuple) {
      for (std::size_t i = 0; i < meant->operands.size(); ++i) split_view(meant[i]);
    } else if (meant->op == Op::Variable) {
      model_.viewed_variables.push_back(meant->number);
    } else {
      model_.viewed_values.push_back(term(meant));
    }
  }

  Evaluator& evaluator_;
  const Spec& spec_;
  Model model_;
  std::vector<Part> assumed_;
  std::optional<TemporalProperties> temporal_;
  std::map<std::string, std::uint32_t> rule_numbers_;
};

}  // namespace

Model assumptions_of(Constants& constants) {
  Model model;
  const std::vector<Spec::Named>& all = constants.spec().assumptions;
  std::vector<Term> terms;
  terms.reserve(all.size());
  for (const Spec::Named& each : all) terms.push_back(term_of({each.expr}, constants.values()));
  if (!all.empty())
    add_check(model, {"assumption", nullptr, all.front().span}, CheckKind::Assumption, lts::Flaw::Assumption, terms);
  return model;
}

void for_each_initial_state(Evaluator& evaluator, const Model& model, Evaluator::Found found) {
  const Evaluator::Evaluation evaluation(evaluator, {.purpose = Evaluator::Purpose::InitialStates});
  std::vector<Scoped> conjuncts;
  conjuncts.reserve(model.init.size());
  for (const Term& term : model.init) conjuncts.push_back(evaluator.restore(term));
  evaluator.initial_states(conjuncts, found);
}

Model model_of(Evaluator& evaluator) {
  const Evaluator::Evaluation evaluation(evaluator);
  return Splitter(evaluator).split();
}

}  // namespace weft::tla
