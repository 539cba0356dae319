#include "properties/keeper.h"

#include <algorithm>

#include "explorer/refusal.h"
#include "properties/admission.h"
#include "properties/census.h"

namespace weft::properties {
namespace {

explorer::Checkpoint open_checkpoint(explorer::System& system, const CheckOptions& options,
                                     explorer::Control& control) {
  control.enter(explorer::Control::Phase::Restoring);
  return {options.scale.checkpoint, identity_of(system, options), *options.scale.team};
}

}  // namespace

Keeper::Keeper(explorer::System& system, const CheckOptions& options, explorer::Control& control)
    : scale_(options.scale), control_(control), checkpoint_(open_checkpoint(system, options, control)) {
  if (checkpoint_.cut().levels > 0) saved_ = Notes::parse(checkpoint_.notes());
  // The same text and layout can mean other steps, once a fault in a front end has been mended.
  if (saved_ && saved_->tally.taken.size() != steps_of(system)) {
    throw explorer::Refusal("the checkpoint in " + scale_.checkpoint.string() +
                            " is of a model with other steps; to start afresh, remove it or name another folder");
  }
  if (!saved_) control_.enter(explorer::Control::Phase::Searching);
  schedule({});
}

bool Keeper::restore(explorer::Search& search) {
  saved_.reset();
  const bool restored = checkpoint_.restore(search);
  control_.enter(explorer::Control::Phase::Searching);
  if (restored) resumed_ = search.cut().counts.states;
  schedule({});
  return restored;
}

void Keeper::save(const explorer::Search& search, const Notes& notes) {
  const Clock::time_point began = Clock::now();
  const std::optional<std::string> before = std::exchange(trouble_, checkpoint_.save(search, notes.text()));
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
  storage.saved = checkpoint_.cut().counts.states;
  if (trouble_) storage.troubles.push_back(*trouble_);
}

}  // namespace weft::properties
