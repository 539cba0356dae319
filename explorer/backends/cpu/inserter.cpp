#include "explorer/backends/cpu/inserter.h"

#include <utility>

namespace weft::explorer {

void Inserter::hold(States states) {
  pending_ = states;
  stored_ = 0;
  if (ids_.size() < states.size()) ids_.resize(states.size());
}

bool Inserter::insert() {
  while (is_blocked()) {
    const States rest = pending_.slice(stored_, pending_.size());
    if (DiskStore* const disk = work_.visited.disk()) {
      disk->offer(thread_, rest);
      stored_ += rest.size();
      break;
    }
    Store& store = *work_.visited.store();
    if (chunk_.size() == 0) {
      flush();
      chunk_ = store.take_chunk();
      unreported_ = chunk_.begin;
    }
    const std::size_t done = chunk_.size() == 0 ? 0 : store.insert(rest, chunk_, std::span(ids_).subspan(stored_));
    if (done == 0) return false;
    stored_ += done;
  }
  return true;
}

void Inserter::flush() {
  const Segment fresh{std::exchange(unreported_, chunk_.begin), chunk_.begin};
  if (fresh.size() > 0) report(work_.visited.read(fresh, buffer_), fresh.begin);
}

void Inserter::drop_duplicates(std::size_t partition) {
  work_.visited.disk()->drop_duplicates(partition, [&](States fresh, StateId first) { report(fresh, first); });
  publish_counts(0);
}

void Inserter::report(States fresh, StateId first) {
  found_.push_back({first, first + fresh.size()});
  discovered_ += fresh.size();
  for (std::size_t done = 0; done < fresh.size() && !work_.is_restoring; done += work_.batch_size)
    observer_.discovered(stepper_, fresh.slice(done, work_.batch_size), first + done, work_.depth);
}

void Inserter::publish_counts(std::uint64_t transitions) {
  if (discovered_ > 0) work_.control.reach_depth(work_.depth);
  work_.control.count(std::exchange(discovered_, 0), transitions);
}

}  // namespace weft::explorer
