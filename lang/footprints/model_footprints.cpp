#include "lang/footprints/model_footprints.h"

#include <bit>
#include <set>

namespace weft::footprints {
namespace {

/// The search weighs every action in every state.
constexpr std::size_t most_actions = 8192;
constexpr std::size_t most_cases = 16;

/// The instance that differs only in having the first slots.
std::uint32_t without_slots(const ir::Rule& rule, std::uint32_t instance) {
  std::uint32_t stride = rule.instances;
  for (const ir::Binder& binder : rule.binders) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    if (parameter == nullptr) continue;
    const auto trips = static_cast<std::uint32_t>(parameter->trips().value_or(1));
    stride /= trips;
    if (std::holds_alternative<ir::Slots>(parameter->domain)) instance -= instance / stride % trips * stride;
  }
  return instance;
}

class Collector {
 public:
  Collector(AnalysisContext& context, ModelFootprints& footprints)
      : context_(context), footprints_(footprints), has_ghosts_(has_ghosts(*context.model.state)) {}

  void add_rule(const ir::Rule& rule) {
    if (rule.first_step + rule.instances > most_actions * most_cases) throw TooHard{};
    for (std::uint32_t instance = 0; instance < rule.instances; ++instance) {
      const std::uint32_t alike = without_slots(rule, instance);
      footprints_.cases.emplace_back();
      if (alike == instance) add_cases(rule, instance, {}, most_cases);
      footprints_.cases.back() = footprints_.cases[rule.first_step + alike];
    }
  }

  void add_test(const ir::Rule& test) {
    for (std::uint32_t instance = 0; instance < test.instances; ++instance) {
      if (without_slots(test, instance) == instance) add_alarms(AbstractInterpreter::test(context_, test, instance));
    }
  }

  void finish() {
    for (const auto& [cell, alarm] : undefined_) alarms_.insert(alarm);
    footprints_.alarms.assign(alarms_.begin(), alarms_.end());
  }

 private:
  void add_cases(const ir::Rule& rule, std::uint32_t instance, const Cube& given, std::size_t allowance) {
    RuleSummary summary = AbstractInterpreter::step(context_, rule, instance, given);
    const auto codes = static_cast<std::size_t>(summary.index ? std::popcount(context_.cells.all(*summary.index)) : 0);
    if (summary.index && codes <= allowance) {
      Cube narrower = given;
      for (std::size_t code = 0; code < codes; ++code) {
        narrower[*summary.index] = Codes{1} << code;
        add_cases(rule, instance, narrower, allowance / codes);
      }
      return;
    }
    add_alarms(summary);
    if (!summary.step) return;
    footprints_.cases.back().push_back(static_cast<std::uint32_t>(footprints_.steps.size()));
    footprints_.steps.push_back(std::move(*summary.step));
    footprints_.owed.push_back(rule.fairness.owed());
    footprints_.may_stutter.push_back(rule.may_spin || has_ghosts_);
  }

  /// Murphi checks nearly every read, so the reads of an undefined cell make one alarm.
  void add_alarms(const RuleSummary& summary) {
    for (const auto& [footprint, undefined] : summary.alarms) {
      if (!undefined) {
        alarms_.insert(footprint);
        continue;
      }
      Footprint& any = undefined_.try_emplace(*undefined, Footprint{footprint.needs}).first->second;
      any.needs = hull(any.needs, footprint.needs);
      any.reads.insert(footprint.reads.begin(), footprint.reads.end());
    }
    if (footprints_.steps.size() + alarms_.size() + undefined_.size() > most_actions) throw TooHard{};
  }

  AnalysisContext& context_;
  ModelFootprints& footprints_;
  bool has_ghosts_;
  std::set<Footprint> alarms_;
  std::map<CellId, Footprint> undefined_;
};

}  // namespace

ModelFootprints::ModelFootprints(AnalysisContext& context) {
  using Kind = ir::Property::Kind;
  Collector collector(context, *this);
  for (const ir::Rule& rule : context.model.rules) collector.add_rule(rule);
  for (std::size_t i = 0; i < context.model.properties.size(); ++i) {
    // Every state at rest is found anyway, and so is a hit that nothing can undo.
    const ir::Property& property = context.model.properties[i];
    if (context.open[i] && property.kind != Kind::AtRest && !property.stable) collector.add_test(property.test);
  }
  collector.finish();
}

}  // namespace weft::footprints
