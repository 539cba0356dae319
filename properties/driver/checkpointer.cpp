#include "properties/driver/checkpointer.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "explorer/checkpoint/piece.h"
#include "explorer/refusal.h"
#include "properties/driver/por_trial.h"
#include "properties/driver/ranks.h"
#include "properties/driver/statistics.h"

namespace weft::properties {
namespace {

explorer::Checkpoint open_checkpoint(const CheckContext& context, const std::string& digest) {
  context.control.enter(explorer::Control::Phase::Restoring);
  return {context.options.scale.checkpoint, identity_of(context.options), digest, context.comm()};
}

/// Has the search, which has just closed the last saved level, come as far as the saved one and found the same?
bool ends_alike(const explorer::StateSpace& space, const Candidates& found, const explorer::SavedLevels& levels,
                const Candidates& saved) {
  const std::size_t last = space.levels() - 1;
  const std::uint64_t transitions = space.snapshot().counts.transitions;
  if (levels.is_last_begun ? transitions > levels.transitions : transitions != levels.transitions) return false;
  // The saved search may have expanded a part of the last level, and found more there.
  const auto is_explained = [&](const auto& each) {
    const auto& [entry, candidate] = each;
    const bool needs_expansion = candidate.kind != Candidate::Kind::Invariant && !candidate.state.empty();
    return found.contains(entry) || candidate.depth > last || (candidate.depth == last && needs_expansion);
  };
  return std::ranges::all_of(saved, is_explained) &&
         std::ranges::all_of(found, [&](const auto& each) { return saved.contains(each.first); });
}

}  // namespace

Checkpointer::Checkpointer(const CheckContext& context)
    : context_(context),
      scale_(context.options.scale),
      control_(context.control),
      digest_(digest_of(context)),
      checkpoint_(open_checkpoint(context, digest_)) {
  try {
    if (checkpoint_.snapshot().levels > 0) read_findings();
  } catch (const std::invalid_argument& error) {
    throw explorer::Refusal("the checkpoint in " + scale_.checkpoint.string() +
                            " has notes that this weft cannot read: " + error.what());
  }
  if (!saved_ && !to_revalidate_) control_.enter(explorer::Control::Phase::Searching);
  schedule({});
}

void Checkpointer::read_findings() {
  if (checkpoint_.format() == 1) {
    SavedFindings old = SavedFindings::parse_format_1(checkpoint_.notes(), context_.table);
    if (checkpoint_.digest() == "#" + explorer::checksum_of(layout_of(context_.system)) &&
        old.coverage.taken.size() == steps_of(context_.system) && old.coverage.met.size() == context_.table.deadlock())
      to_revalidate_ = std::move(old);
  } else if (checkpoint_.digest() == digest_) {
    saved_ = SavedFindings::parse(checkpoint_.notes(), context_.table);
  }
  if (!saved_ && !to_revalidate_) reject();
}

Plan Checkpointer::first_plan() {
  const SavedFindings saved = saved_.value_or(to_revalidate_.value_or(SavedFindings{}));
  Plan plan;
  try {
    for (const std::string& refutation : saved.plan.refutations) {
      context_.speculation().accept(refutation);
      context_.speculation().abandon();
      plan.refutations.push_back(refutation);
    }
    if (saved_ && context_.numbering().is_used()) context_.numbering().restore(saved.numbers);
  } catch (const std::out_of_range&) {
    // The System has no such symmetry now, or no such values.
    reject();
    return plan;
  }
  for (const auto& [entry, candidate] : saved.known) context_.make_known(candidate);
  if (saved.plan.por_effort == 0) return saved.plan;
  const auto reduced = with_por(context_, saved.plan, context_.table.checked(), saved.plan.por_effort);
  return std::holds_alternative<Plan>(reduced) ? std::get<Plan>(reduced) : saved.plan;
}

void Checkpointer::reject() {
  saved_.reset();
  to_revalidate_.reset();
  was_rejected_ = is_stale_ = true;
  control_.enter(explorer::Control::Phase::Searching);
  schedule({});
  context_.environment.warn(
      "the checkpoint in " + scale_.checkpoint.string() +
      " was made by a version of weft that gave the model another meaning; searching afresh, and keeping its "
      "files until this search is saved");
}

void Checkpointer::start_again() {
  if (to_revalidate_) reject();
  checkpoint_.start_again();
}

bool Checkpointer::revalidate(const explorer::StateSpace& space, const Candidates& candidates) {
  if (!to_revalidate_) return true;
  const explorer::SavedLevels& levels =
      saved_levels_ ? *saved_levels_ : saved_levels_.emplace(checkpoint_.levels(space, control_));
  if (space.comm().agree(control_) != explorer::Limit::None) return true;
  const bool is_last = space.levels() >= levels.fingerprints.size();
  if (fingerprint_of_level(space, space.levels() - 1) != levels.fingerprints.at(space.levels() - 1) ||
      (is_last && !ends_alike(space, candidates, levels, to_revalidate_->candidates))) {
    reject();
    return false;
  }
  if (!is_last) return true;
  to_revalidate_.reset();
  resumed_ = space.snapshot().counts.states;
  control_.enter(explorer::Control::Phase::Searching);
  // Saved in the latest format, it need not be checked again.
  due_ = Clock::now();
  return true;
}

bool Checkpointer::restore(explorer::StateSpace& space) {
  saved_.reset();
  const bool restored = checkpoint_.restore(space);
  control_.enter(explorer::Control::Phase::Searching);
  if (restored) resumed_ = space.snapshot().counts.states;
  schedule({});
  return restored;
}

void Checkpointer::save(const explorer::StateSpace& space, const Plan& plan, const std::vector<bool>& open,
                        const Candidates& candidates, const Coverage& coverage) {
  if (!may_save() || space.snapshot().levels == 0) return;
  SavedFindings notes{plan, {}, candidates, context_.known.candidates(), of_all_ranks(context_, coverage)};
  for (std::size_t i = 0; i < context_.table.deadlock(); ++i) {
    if (!open[i]) notes.closed.push_back(i);
  }
  const Clock::time_point began = Clock::now();
  if (context_.numbering().is_used()) notes.numbers = context_.numbering().save();
  const std::optional<std::string> before =
      std::exchange(trouble_, checkpoint_.save(space, notes.text(context_.table)));
  is_stale_ = is_stale_ && trouble_;
  if (trouble_ && !before) context_.environment.warn(*trouble_ + "; the checkpoint stays as it was");
  schedule(Clock::now() - began);
}

/// A crash then loses about a tenth of the work or ten minutes, and saving takes at most a tenth of the time.
void Checkpointer::schedule(Clock::duration last_save) {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  const Clock::duration usual = std::max(std::clamp<Clock::duration>((now - start_) / 10, 10s, 10min), 10 * last_save);
  due_ = now + std::chrono::duration_cast<Clock::duration>(scale_.checkpoint_interval.value_or(usual));
}

void Checkpointer::finish(explorer::Limit limit, Storage& storage) {
  // The saved search went on beyond the end of this one.
  if (limit == explorer::Limit::None && to_revalidate_) reject();
  storage.resumed = resumed_;
  storage.restarted = was_rejected_;
  storage.saved = is_stale_ ? 0 : checkpoint_.snapshot().counts.states;
  if (trouble_) storage.troubles.push_back(*trouble_);
}

}  // namespace weft::properties
