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
  return {options.scale.checkpoint, identity_of(options), digest, *options.scale.team};
}

}  // namespace

Keeper::Keeper(explorer::System& system, const CheckOptions& options, explorer::Control& control)
    : scale_(options.scale),
      control_(control),
      digest_(digest_of(system, options)),
      checkpoint_(open_checkpoint(options, digest_, control)) {
  try {
    if (checkpoint_.cut().levels > 0) read_notes(system, options);
  } catch (const std::invalid_argument& error) {
    throw explorer::Refusal("the checkpoint in " + scale_.checkpoint.string() +
                            " has notes that this weft cannot read: " + error.what());
  }
  if (!saved_ && !is_revalidating()) control_.enter(explorer::Control::Phase::Searching);
  schedule({});
}

void Keeper::read_notes(explorer::System& system, const CheckOptions& options) {
  const Docket docket(system, options);
  if (checkpoint_.format() == 1) {
    Format1Notes old = Format1Notes::parse(checkpoint_.notes(), docket);
    if (checkpoint_.digest() == "#" + explorer::checksum_of(layout_of(system)) && old.steps == steps_of(system) &&
        old.properties == system.properties().size()) {
      stage_ = std::move(old.stage);
      old_findings_ = std::move(old.findings);
      return;
    }
  } else if (checkpoint_.digest() == digest_) {
    stage_ = saved_.emplace(Notes::parse(checkpoint_.notes(), docket)).stage;
    return;
  }
  reject();
}

void Keeper::reject() {
  saved_.reset();
  old_findings_.reset();
  was_rejected_ = is_stale_ = true;
  control_.enter(explorer::Control::Phase::Searching);
  schedule({});
  if (!scale_.warn) return;
  scale_.warn("the checkpoint in " + scale_.checkpoint.string() +
              " was made by a version of weft that gave the model another meaning; searching afresh, and keeping its "
              "files until this search is saved");
}

void Keeper::start_again() {
  if (is_revalidating()) reject();
  checkpoint_.start_again();
}

bool Keeper::revalidate(const explorer::Search& search, const Docket& docket) {
  if (!old_findings_) return true;
  if (!revalidation_) revalidation_.emplace(checkpoint_.levels(search, control_), *old_findings_);
  if (search.team().agree(control_) != explorer::Limit::None) return true;
  const Revalidation::Result result = revalidation_->compare(search, docket);
  if (result == Revalidation::Result::Differs) reject();
  if (result == Revalidation::Result::Agrees) {
    old_findings_.reset();
    resumed_ = search.cut().counts.states;
    control_.enter(explorer::Control::Phase::Searching);
    // Saved in the latest format, it need not be checked again.
    due_ = Clock::now();
  }
  return result != Revalidation::Result::Differs;
}

bool Keeper::restore(explorer::Search& search) {
  saved_.reset();
  const bool restored = checkpoint_.restore(search);
  control_.enter(explorer::Control::Phase::Searching);
  if (restored) resumed_ = search.cut().counts.states;
  schedule({});
  return restored;
}

void Keeper::save(const explorer::Search& search, std::string notes) {
  const Clock::time_point began = Clock::now();
  const std::optional<std::string> before = std::exchange(trouble_, checkpoint_.save(search, std::move(notes)));
  is_stale_ = is_stale_ && trouble_;
  if (trouble_ && !before && scale_.warn) scale_.warn(*trouble_ + "; the checkpoint stays as it was");
  schedule(Clock::now() - began);
}

/// A crash then loses about a tenth of the work or ten minutes, and saving takes at most a tenth of the time.
void Keeper::schedule(Clock::duration last_save) {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  const Clock::duration usual = std::max(std::clamp<Clock::duration>((now - start_) / 10, 10s, 10min), 10 * last_save);
  due_ = now + std::chrono::duration_cast<Clock::duration>(scale_.checkpoint_interval.value_or(usual));
}

void Keeper::record(Storage& storage) const {
  storage.resumed = resumed_;
  storage.restarted = was_rejected_;
  storage.saved = is_stale_ ? 0 : checkpoint_.cut().counts.states;
  if (trouble_) storage.troubles.push_back(*trouble_);
}

}  // namespace weft::properties
