#include "lang/footprints/abstract_interpreter.h"

#include <bit>

namespace weft::footprints {

using ir::Integer;
using ir::Operator;

AbstractInterpreter::AbstractInterpreter(AnalysisContext& context)
    : context_(context), flow_(context.cells, context.predicates) {}

RuleSummary AbstractInterpreter::step(AnalysisContext& context, const ir::Rule& rule, std::uint32_t instance,
                                      const Cube& given) {
  AbstractInterpreter self(context);
  for (const auto& [cell, code] : given)
    self.abandon(
        self.flow_.split(self.apply(Operator::Equal, self.flow_.initial(cell), Value::of(std::countr_zero(code)))));
  self.enter(rule, instance);
  self.abandon(self.split(*rule.guard));
  self.flow_.set_control({});
  self.run_scope(0, rule.body);

  RuleSummary& summary = self.summary_;
  for (RuleSummary::Alarm& alarm : summary.alarms) alarm.footprint.channels = self.channels_;
  if (self.flow_.alive()) {
    summary.step = self.flow_.footprint();
    summary.step->reads.insert(self.enabling_.begin(), self.enabling_.end());
    summary.step->channels = self.channels_;
  }
  return summary;
}

RuleSummary AbstractInterpreter::test(AnalysisContext& context, const ir::Rule& test, std::uint32_t instance) {
  AbstractInterpreter self(context);
  self.is_test_ = true;
  self.enter(test, instance);
  self.find_hits(*test.guard, true);
  return self.summary_;
}

void AbstractInterpreter::enter(const ir::Rule& rule, std::uint32_t instance) {
  std::uint32_t stride = rule.instances;
  for (const ir::Binder& binder : rule.binders) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    if (parameter == nullptr) {
      execute(std::get<ir::Bind>(binder));
      continue;
    }
    stride /= static_cast<std::uint32_t>(parameter->trips().value_or(1));
    const std::uint32_t trip = instance / stride;
    instance %= stride;
    if (const auto* counting = std::get_if<ir::Counting>(&parameter->domain)) {
      flow_.store(binding(*parameter->variable),
                  Value::of(counting->first->range.lo + (trip * counting->step->range.lo)));
      continue;
    }
    const Address multiset = address(std::get<ir::Slots>(parameter->domain).multiset);
    abandon(flow_.split(unknown(multiset, {0, 1})));
    flow_.store(binding(*parameter->variable), unknown(multiset, parameter->variable->type->values));
  }
}

void AbstractInterpreter::spend() {
  if (context_.effort_left == 0) throw TooHard{};
  --context_.effort_left;
}

void AbstractInterpreter::alarm(const Flow& flow, std::optional<CellId> undefined) {
  if (!flow.alive()) return;
  Footprint footprint{flow.needs(), flow.control()};
  footprint.reads.insert(enabling_.begin(), enabling_.end());
  footprint.reads.insert(earlier_hits_.begin(), earlier_hits_.end());
  summary_.alarms.push_back({std::move(footprint), undefined});
}

void AbstractInterpreter::require(const Value& condition, std::optional<CellId> undefined) {
  region([&] { alarm(flow_.split(condition), undefined); });
}

void AbstractInterpreter::abandon(const Flow& flow) {
  if (flow.alive()) enabling_.insert(flow.control().begin(), flow.control().end());
}

/// Each way to make a test true is an alarm of its own, which the steps that concern the others need not mind.
void AbstractInterpreter::find_hits(const ir::Expr& condition, bool truth) {
  const auto* logical = condition.as<ir::Logical>();
  const auto* quantifier = condition.as<ir::Quantifier>();
  if (const auto* negation = condition.as<ir::Not>()) {
    find_hits(*negation->operand, !truth);
  } else if (const auto* after = condition.as<ir::After>()) {
    run(*after->setup);
    find_hits(*after->value, truth);
  } else if (logical != nullptr && (logical->kind == ir::Logical::Kind::Or) == truth) {
    find_hits(*logical->left, truth);
    find_hits(*logical->right, truth);
  } else if (logical != nullptr) {
    region([&] {
      Flow missed = split(*logical->left, truth);
      find_hits(*logical->right, truth);
      flow_.join(std::move(missed));
    });
  } else if (quantifier != nullptr &&
             quantifier->kind == (truth ? ir::Quantifier::Kind::Any : ir::Quantifier::Kind::All)) {
    for_each_trip(quantifier->loop, [&] {
      // The next trip may run after a hit, if the loop is exhaustive.
      Flow before = flow_;
      region([&] {
        find_hits(*quantifier->body, truth);
        flow_.join(std::move(before));
      });
    });
  } else {
    region([&] {
      const Flow hit = split(condition, !truth);
      if (!hit.alive()) return;
      summary_.alarms.push_back({{hit.needs(), hit.control()}});
      summary_.alarms.back().footprint.reads.insert(enabling_.begin(), enabling_.end());
      earlier_hits_.insert(hit.control().begin(), hit.control().end());
    });
  }
}

void AbstractInterpreter::region(const Action& body) {
  Reads before = flow_.control();
  const std::size_t jumps = jumps_.size();
  body();
  if (jumps_.size() == jumps) flow_.set_control(std::move(before));
}

void AbstractInterpreter::when(const Value& condition, const Action& body) {
  Flow skipped = flow_.split(condition);
  if (flow_.alive()) body();
  flow_.join(std::move(skipped));
}

void AbstractInterpreter::for_each_trip(const ir::Loop& loop, const Action& trip) {
  const auto take = [&](Integer number, const Value& is_taken) {
    spend();
    flow_.store(binding(*loop.variable), Value::of(number));
    when(is_taken, trip);
  };
  if (const auto* slots = std::get_if<ir::Slots>(&loop.domain)) {
    const Address multiset = address(slots->multiset);
    for (std::size_t slot = 0; slot < slots->multiset.type->length(); ++slot) take(slot, unknown(multiset, {0, 1}));
    return;
  }
  const auto& counting = std::get<ir::Counting>(loop.domain);
  const Value first = value(*counting.first);
  const Value last = value(*counting.last);
  const ir::Interval steps = flow_.bounded(value(*counting.step)).range;
  if (!flow_.alive()) return;
  const ir::Interval firsts = flow_.bounded(first).range;
  const ir::Interval lasts = flow_.bounded(last).range;
  const Integer step = steps.lo;
  if (!steps.single() || step == 0 || (!firsts.single() && step != 1) || !hull(hull(firsts, lasts), steps).fits_int64())
    throw TooHard{};
  const Operator up_to = step > 0 ? Operator::LessOrEqual : Operator::GreaterOrEqual;
  for (Integer i = firsts.lo; flow_.alive() && (step > 0 ? i <= lasts.hi : i >= lasts.lo); i += step)
    take(i, apply(Operator::BitAnd, apply(up_to, first, Value::of(i)), apply(up_to, Value::of(i), last)));
}

bool AbstractInterpreter::is_exhaustive(const ir::Loop& loop) const {
  return context_.order_checks[*loop.variable].order == analysis::Order::Exhaustive;
}

}  // namespace weft::footprints
