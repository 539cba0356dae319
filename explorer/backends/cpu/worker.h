#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "explorer/backends/cpu/inserter.h"
#include "explorer/state_space.h"
#include "explorer/store/state_cache.h"

namespace weft::explorer {

/// One thread's share of the search. It takes parents, expands them, and passes their successors through the stages:
/// a StubbornReducer or a StateCache leaves some out, an Outbox sends them to their ranks, and the Inserter stores
/// them.
class alignas(64) Worker {
 public:
  Worker(Workload& work, std::size_t thread, std::unique_ptr<Stepper> stepper, Observer& observer,
         const SearchOptions& options);

  /// Returns the initial states if they are to be shared out, since they are more than `most`. Else it takes them.
  MutableStates start(std::size_t most);
  /// Works until nothing is left to take, its outbox is full, or its Inserter is blocked.
  void work();
  /// See Outbox::take_answers().
  void take_answers(std::span<std::span<const Word>> answers);

  bool is_busy() const { return task_.size() > 0 || (reducer_ && reducer_->has_open_parents()); }
  Stepper& stepper() { return *stepper_; }
  Inserter& inserter() { return inserter_; }
  Outbox* outbox() { return outbox_.get(); }

 private:
  // Each of these returns false if there is nothing more for now.
  bool take_input();
  bool expand_batch();
  bool take_task();
  bool store();

  void reduce(Segment ids, States parents, const Expansion& expansion);
  void route(MutableStates successors, std::span<const StubbornReducer::Parent> proviso_parents = {});

  Workload& work_;
  std::unique_ptr<Stepper> stepper_;
  Observer& observer_;
  Graph::Recorder* recorder_;  ///< null unless edges are wanted
  std::optional<StubbornReducer> reducer_;
  StateCache cache_;
  std::unique_ptr<Outbox> outbox_;  ///< null unless there are other ranks
  Inserter inserter_;

  Segment task_;  ///< the parents that it has taken and not yet expanded
  States task_states_;
  std::vector<Word> task_buffer_;
  std::uint64_t fired_ = 0;

  // Where the states that the Inserter holds came from.
  Segment parents_;
  Expansion expansion_;
  std::span<const StubbornReducer::Parent> askers_;  ///< the parent that chose each state, for the cycle proviso
  std::span<Word> answers_;                          ///< or where to answer the proviso for another rank
  bool has_answers_ = false;                         ///< the other ranks have answered for the open parents
};

}  // namespace weft::explorer
