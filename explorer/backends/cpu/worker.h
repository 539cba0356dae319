#pragma once

#include <atomic>
#include <cassert>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "explorer/backends/cpu/work_queue.h"
#include "explorer/control.h"
#include "explorer/distributed/exchange.h"
#include "explorer/graph.h"
#include "explorer/observer.h"
#include "explorer/por/stubborn_reducer.h"
#include "explorer/store/state_cache.h"
#include "explorer/store/visited_set.h"

namespace weft::explorer {

/// Tells the states of the level under way from those of earlier ones.
struct Frontier {
  StateId first_free = 0;       ///< when the level began
  std::vector<Segment> unused;  ///< ids below that, which threads had taken and not used

  bool contains(StateId id) const {
    return id >= first_free ||
           std::ranges::any_of(unused, [&](Segment ids) { return ids.begin <= id && id < ids.end; });
  }
};

/// What the threads of one rank work on together.
struct Workload {
  VisitedSet& visited;
  Control& control;
  std::size_t batch_size = 0;
  bool finishes_tasks = false;  ///< a stop waits for the hands that were dealt, so that no work is half done

  std::size_t depth = 0;  ///< of the level under way
  Frontier frontier;
  WorkQueue<Segment> parents;
  WorkQueue<Arrival> arrivals;
  bool arrivals_only = false;
  WorkQueue<MutableStates> restored;  ///< from a checkpoint
  bool is_restoring = false;

  std::chrono::steady_clock::time_point pause_at;
  std::atomic<bool> halted = false;  ///< no more parents are dealt in this round

  bool has_parents() const { return !is_restoring && !halted && parents.left() > 0; }
};

/// One thread's share of the search. It can break off wherever the store is full, and go on once there is room.
class alignas(64) Worker {
 public:
  /// There is a recorder if edges are wanted, and an outbox if there are other ranks.
  Worker(Workload& work, std::size_t thread, std::unique_ptr<Stepper> stepper, Observer& observer,
         Graph::Recorder* recorder, std::unique_ptr<Outbox> outbox);

  void reduce(const Interference& interference) {
    assert(recorder_ == nullptr && "a graph needs every edge");
    reducer_.emplace(interference);
  }
  void start() { accept({}, {}, stepper_->start()); }

  /// Until nothing is left to deal, its outbox is full, or it is blocked().
  void work();
  /// Stores the new ones among a partition's candidates, once the search has spilled.
  void drop_duplicates(std::size_t partition);
  /// See Outbox::take_answers().
  void take_answers(std::span<std::span<const Word>> answers);

  bool blocked() const { return stored_ < pending_.size(); }
  bool is_busy() const { return has_task() || (reducer_ && reducer_->has_open_parents()); }
  Segment unused_ids() const { return chunk_; }
  /// What it has stored since this was last cleared.
  std::vector<Segment>& found() { return found_; }
  Stepper& stepper() { return *stepper_; }
  Outbox* outbox() { return outbox_.get(); }

 private:
  bool has_task() const { return task_.size() > 0; }
  /// False if there is nothing more for now.
  bool take_more();
  bool take_task();
  void accept(Segment ids, States parents, const Expansion& expansion);
  void prepare(MutableStates successors, std::span<const StubbornReducer::Parent> askers = {});
  void hold(States states);
  bool store_successors();
  bool store_pending();
  void close_segment();
  void report(States fresh, StateId first);
  void publish_counts();

  Workload& work_;
  std::size_t thread_;
  std::unique_ptr<Stepper> stepper_;
  Observer& observer_;
  Graph::Recorder* recorder_;
  std::unique_ptr<Outbox> outbox_;
  std::optional<StubbornReducer> reducer_;
  StateCache cache_;

  Segment task_;  ///< dealt and not yet expanded
  States task_states_;
  std::vector<Word> task_buffer_;

  Segment parents_;
  Expansion expansion_;
  States pending_;
  std::size_t stored_ = 0;  ///< of those
  std::vector<StateId> ids_;
  std::span<const StubbornReducer::Parent> askers_;  ///< who wants to know of each whether it lies in the next level
  std::span<Word> answers_;                          ///< or where to write that for another rank
  bool has_answers_ = false;                         ///< from the other ranks, for the open parents

  Segment chunk_;
  StateId unreported_ = 0;
  std::vector<Word> fresh_buffer_;
  std::vector<Segment> found_;
  std::uint64_t discovered_ = 0;
  std::uint64_t fired_ = 0;
};

}  // namespace weft::explorer
