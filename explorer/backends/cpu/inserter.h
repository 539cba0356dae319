#pragma once

#include <span>
#include <vector>

#include "explorer/backends/cpu/workload.h"
#include "explorer/observer.h"

namespace weft::explorer {

/// Puts one thread's states into the visited set, and reports those that are new. It can break off wherever the store
/// is full, and go on once there is room.
class Inserter {
 public:
  Inserter(Workload& work, std::size_t thread, Stepper& stepper, Observer& observer)
      : work_(work), thread_(thread), stepper_(stepper), observer_(observer) {}

  /// Takes the states to insert next, which must stay as they are until that is done.
  void hold(States states);
  /// Inserts the states that it holds. Returns false if it is blocked.
  bool insert();
  bool is_blocked() const { return stored_ < pending_.size(); }
  /// Returns the id of each state that it has held, unless the search has spilled.
  std::span<const StateId> ids() const { return ids_; }
  /// Reports the states stored since the last call, while they are still in the cache.
  void flush();
  /// Stores the new ones among a partition's candidates, once the search has spilled.
  void drop_duplicates(std::size_t partition);

  Segment unused_ids() const { return chunk_; }
  /// Returns what it has stored since this list was last cleared.
  std::vector<Segment>& found() { return found_; }
  /// Adds the states that it has reported, and these transitions, to the Control's counts.
  void publish_counts(std::uint64_t transitions);

 private:
  void report(States fresh, StateId first);

  Workload& work_;
  std::size_t thread_;
  Stepper& stepper_;
  Observer& observer_;
  States pending_;
  std::size_t stored_ = 0;  ///< the number of pending states that are inserted
  std::vector<StateId> ids_;
  Segment chunk_;
  StateId unreported_ = 0;
  std::vector<Word> buffer_;
  std::vector<Segment> found_;
  std::uint64_t discovered_ = 0;
};

}  // namespace weft::explorer
