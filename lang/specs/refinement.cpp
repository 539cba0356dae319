#include "lang/specs/refinement.h"

#include <algorithm>
#include <stdexcept>

#include "lang/interpreter/evaluator.h"
#include "lang/ir/effects.h"
#include "lang/specs/nearest_step.h"

namespace weft::specs {

RefinementCheck::RefinementCheck(const ir::Model& model, const ir::Specifications::Refinement& refinement,
                                 const SubSystems& systems, bool is_replayer)
    : model_(model),
      refinement_(refinement),
      systems_(systems),
      mapping_(systems(refinement.mapping), is_replayer),
      spec_(systems(refinement.spec), is_replayer) {
  const ir::Effects effects = ir::effects_of(refinement.mapping->rules.front());
  mapped_bits_ = bits_of(model, [&](const ir::Variable& each) { return std::ranges::count(effects.reads, &each) > 0; });
}

std::size_t RefinementCheck::queue(lts::StateView state) {
  const std::size_t position = queued_.size() / mapping_.width();
  queued_.insert(queued_.end(), state.begin(), state.begin() + std::ssize(mapped_bits_));
  queued_.resize(queued_.size() + spec_.width());
  return position;
}

/// A state whose image is all zeros has no successor.
void RefinementCheck::map_queued() {
  const lts::States all(queued_.data(), queued_.size() / mapping_.width(), mapping_.width());
  images_.assign(all.size() * spec_.width(), 0);
  has_image_.assign(all.size(), 1);
  for (std::size_t first = 0; first < all.size(); first += mapping_.batch_size()) {
    const explorer::Expansion mapped = mapping_->expand(all.slice(first, mapping_.batch_size()));
    for (std::size_t i = 0; i < mapped.edges.size(); ++i)
      std::ranges::copy(mapped.successors[i].last(spec_.width()),
                        &images_[(first + mapped.edges[i].parent) * spec_.width()]);
    for (const lts::Fault& fault : mapped.faults) has_image_[first + fault.edge.parent] = 0;
  }
}

std::optional<lts::State> RefinementCheck::image_of(lts::StateView state) {
  queued_.clear();
  queue(state);
  map_queued();
  return has_image_.front() != 0 ? std::optional(images_) : std::nullopt;
}

bool RefinementCheck::allows(lts::StateView before, lts::StateView after) {
  if (std::ranges::equal(before, after)) return true;
  const Memo::Result& next = successors_(before, [&] {
    const explorer::Expansion found = before.empty() ? spec_->start() : spec_->expand(lts::States(before));
    return Memo::Result{{found.successors.words().begin(), found.successors.words().end()}, !found.faults.empty()};
  });
  for (std::size_t at = 0; at < next.words.size() && !next.has_fault; at += after.size()) {
    if (std::ranges::equal(std::span(next.words).subspan(at, after.size()), after)) return true;
  }
  return false;
}

void RefinementCheck::check(const Steps& steps, const Reject& reject) {
  constexpr std::size_t not_queued = ~std::size_t{0};
  const bool is_initial = steps.parents.empty();
  queued_.clear();
  of_step_.clear();
  of_parent_.assign(steps.parents.size(), not_queued);
  for (std::size_t i = 0; i < steps.edges.size(); ++i) {
    if (!is_initial && !lts::differ_in(mapped_bits_, steps.before(i), steps.successors[i])) continue;
    of_step_.emplace_back(i, queue(steps.successors[i]));
    if (!is_initial && of_parent_[steps.edges[i].parent] == not_queued)
      of_parent_[steps.edges[i].parent] = queue(steps.before(i));
  }
  map_queued();
  for (const auto& [step, after] : of_step_) {
    const std::size_t before = is_initial ? not_queued : of_parent_[steps.edges[step].parent];
    // A parent without an image has been reported, by the step that led to it.
    if (!is_initial && has_image_[before] == 0) continue;
    if (has_image_[after] == 0 || !allows(is_initial ? lts::StateView() : image(before), image(after)))
      reject(step, property());
  }
}

lts::FlawDescription RefinementCheck::describe(lts::StateView from, lts::StateView to) {
  const ir::Property& failed = model_.properties[property()];
  const auto first_fault = [&](explorer::Replayer& replayer,
                               lts::StateView state) -> std::optional<lts::FlawDescription> {
    const explorer::Expansion next = state.empty() ? replayer.start() : replayer.expand(lts::States(state));
    if (next.faults.empty()) return std::nullopt;
    auto [step, flaw] = replayer.describe_fault(state, lts::Fault(next.faults.front()));
    flaw.message += "\nin " + with_actor(step);
    return while_checking(flaw, failed);
  };
  const lts::State before = from.empty() ? lts::State() : image_of(from).value_or(lts::State());
  const std::optional<lts::State> after = image_of(to);
  if (const auto fault = after ? first_fault(spec_.replayer(), before) : first_fault(mapping_.replayer(), queued_))
    return *fault;
  if (!after) throw std::logic_error("a mapping that failed does not fail again");
  const std::unique_ptr<explorer::Replayer> rules =
      systems_(from.empty() ? refinement_.spec : refinement_.unguarded).replayer();
  return {failed.flaw, failed.test.name, nearest_step(*rules, failed.test.name, before, *after),
          interpreter::origin_of(failed.test.span)};
}

lts::Datum RefinementCheck::describe_image(lts::StateView state) {
  const std::optional<lts::State> mapped = image_of(state);
  if (!mapped) return {.label = model_.properties[property()].test.name};
  return spec_.replayer().describe_state(*mapped).parts.front();
}

}  // namespace weft::specs
