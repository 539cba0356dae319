#include "properties/driver/checkpointer.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "explorer/checkpoint/piece.h"
#include "explorer/refusal.h"
#include "properties/driver/statistics.h"
#include "properties/driver/validate_options.h"

namespace weft::properties {
namespace {

explorer::Checkpoint open_checkpoint(const CheckOptions& options, const std::string& digest,
                                     explorer::Control& control) {
  control.enter(explorer::Control::Phase::Restoring);
  return {options.scale.checkpoint, identity_of(options), digest, *options.scale.comm};
}

}  // namespace

Checkpointer::Checkpointer(explorer::System& system, const CheckOptions& options, explorer::Control& control)
    : scale_(options.scale),
      control_(control),
      digest_(digest_of(system, options)),
      checkpoint_(open_checkpoint(options, digest_, control)) {
  try {
    if (checkpoint_.snapshot().levels > 0) read_notes(system, options);
  } catch (const std::invalid_argument& error) {
    throw explorer::Refusal("the checkpoint in " + scale_.checkpoint.string() +
                            " has notes that this weft cannot read: " + error.what());
  }
  if (!saved_ && !is_revalidating()) control_.enter(explorer::Control::Phase::Searching);
  schedule({});
}

void Checkpointer::read_notes(explorer::System& system, const CheckOptions& options) {
  const PropertyTable table(system, options);
  if (checkpoint_.format() == 1) {
    Format1Findings old = Format1Findings::parse(checkpoint_.notes(), table);
    if (checkpoint_.digest() == "#" + explorer::checksum_of(layout_of(system)) && old.steps == steps_of(system) &&
        old.properties == system.properties().size()) {
      plan_ = std::move(old.plan);
      old_candidates_ = std::move(old.candidates);
      return;
    }
  } else if (checkpoint_.digest() == digest_) {
    plan_ = saved_.emplace(SavedFindings::parse(checkpoint_.notes(), table)).plan;
    return;
  }
  reject();
}

void Checkpointer::reject() {
  saved_.reset();
  old_candidates_.reset();
  was_rejected_ = is_stale_ = true;
  control_.enter(explorer::Control::Phase::Searching);
  schedule({});
  if (!scale_.warn) return;
  scale_.warn("the checkpoint in " + scale_.checkpoint.string() +
              " was made by a version of weft that gave the model another meaning; searching afresh, and keeping its "
              "files until this search is saved");
}

void Checkpointer::start_again() {
  if (is_revalidating()) reject();
  checkpoint_.start_again();
}

bool Checkpointer::revalidate(const explorer::Search& search, const PropertyTable& table) {
  if (!old_candidates_) return true;
  if (!revalidation_) revalidation_.emplace(checkpoint_.levels(search, control_), *old_candidates_);
  if (search.comm().agree(control_) != explorer::Limit::None) return true;
  const Revalidation::Result result = revalidation_->compare(search, table);
  if (result == Revalidation::Result::Differs) reject();
  if (result == Revalidation::Result::Agrees) {
    old_candidates_.reset();
    resumed_ = search.snapshot().counts.states;
    control_.enter(explorer::Control::Phase::Searching);
    // Saved in the latest format, it need not be checked again.
    due_ = Clock::now();
  }
  return result != Revalidation::Result::Differs;
}

bool Checkpointer::restore(explorer::Search& search) {
  saved_.reset();
  const bool restored = checkpoint_.restore(search);
  control_.enter(explorer::Control::Phase::Searching);
  if (restored) resumed_ = search.snapshot().counts.states;
  schedule({});
  return restored;
}

void Checkpointer::save(const explorer::Search& search, std::string notes) {
  const Clock::time_point began = Clock::now();
  const std::optional<std::string> before = std::exchange(trouble_, checkpoint_.save(search, std::move(notes)));
  is_stale_ = is_stale_ && trouble_;
  if (trouble_ && !before && scale_.warn) scale_.warn(*trouble_ + "; the checkpoint stays as it was");
  schedule(Clock::now() - began);
}

/// A crash then loses about a tenth of the work or ten minutes, and saving takes at most a tenth of the time.
void Checkpointer::schedule(Clock::duration last_save) {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  const Clock::duration usual = std::max(std::clamp<Clock::duration>((now - start_) / 10, 10s, 10min), 10 * last_save);
  due_ = now + std::chrono::duration_cast<Clock::duration>(scale_.checkpoint_interval.value_or(usual));
}

void Checkpointer::record(Storage& storage) const {
  storage.resumed = resumed_;
  storage.restarted = was_rejected_;
  storage.saved = is_stale_ ? 0 : checkpoint_.snapshot().counts.states;
  if (trouble_) storage.troubles.push_back(*trouble_);
}

}  // namespace weft::properties
