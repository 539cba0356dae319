#include "lang/specs/step_properties.h"

#include <algorithm>
#include <utility>

namespace weft::specs {

StepProperties::StepProperties(const ir::Model& model, SubStepper pairs)
    : pairs_(std::move(pairs)), visible_bits_(bits_of(model, [&](const ir::Variable& each) {
        return std::ranges::count(model.specifications.hidden, &each) == 0;
      })) {
  for (std::size_t i = 0; i < model.properties.size(); ++i) {
    if (model.properties[i].flaw == ir::Flaw::Step) properties_.push_back(i);
  }
}

void StepProperties::add_pair(lts::StateView from, lts::StateView to) {
  for (const lts::StateView state : {to, from})
    words_.insert(words_.end(), state.begin(), state.begin() + std::ssize(visible_bits_));
}

void StepProperties::check(const Steps& steps, std::span<const std::uint8_t> waived, const Reject& reject) {
  const auto is_waived = [&](std::size_t property) { return waived[property] != 0; };
  if (steps.parents.empty() || std::ranges::all_of(properties_, is_waived)) return;
  for (std::size_t next = 0; next < steps.edges.size();) {
    words_.clear();
    changing_.clear();
    for (; next < steps.edges.size() && changing_.size() < pairs_.batch_size(); ++next) {
      if (!lts::differ_in(visible_bits_, steps.before(next), steps.successors[next])) continue;
      changing_.push_back(next);
      add_pair(steps.before(next), steps.successors[next]);
    }
    for (const std::size_t property : properties_) {
      if (is_waived(property)) continue;
      const auto [hits, faults] =
          pairs_->evaluate(static_cast<lts::PropertyId>(property), {words_.data(), changing_.size(), pairs_.width()});
      for (const auto failures : {hits, faults}) {
        for (const explorer::Hit each : failures) reject(changing_[each.state], property);
      }
    }
  }
}

lts::FlawDescription StepProperties::describe(std::size_t property, lts::StateView from, lts::StateView to) {
  words_.clear();
  add_pair(from, to);
  return pairs_.replayer().describe_failure(static_cast<lts::PropertyId>(property), 0, words_);
}

}  // namespace weft::specs
