#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "explorer/control.h"
#include "explorer/dealer.h"
#include "explorer/exchange.h"
#include "explorer/graph.h"
#include "explorer/observer.h"
#include "explorer/pruner.h"
#include "explorer/recent.h"
#include "explorer/seen.h"

namespace weft::explorer {

/// What the threads of one rank work on together.
struct Workload {
  Seen& seen;
  Control& control;
  std::size_t batch_size = 0;
  bool finishes_hands = false;  ///< a stop waits for the hands that were dealt, so that no work is half done

  std::size_t depth = 0;  ///< of the level under way
  Frontier frontier;
  Dealer<Segment> parents;
  Dealer<States> arrivals;         ///< from other ranks
  Dealer<MutableStates> restored;  ///< from a checkpoint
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

  void reduce(const Interference& interference) { pruner_.emplace(interference); }
  void start() { accept({}, {}, stepper_->start()); }

  /// Until nothing is left to deal, its outbox is full, or it is blocked().
  void work();
  /// Stores the new ones among a partition's candidates, once the search has spilled.
  void sift(std::size_t partition);

  bool blocked() const { return stored_ < pending_.size(); }
  bool has_hand() const { return hand_.size() > 0; }
  Segment unused_ids() const { return chunk_; }
  /// What it has stored since this was last cleared.
  std::vector<Segment>& found() { return found_; }
  Stepper& stepper() { return *stepper_; }
  Outbox* outbox() { return outbox_.get(); }

 private:
  /// False if there is nothing more for now.
  bool take_more();
  bool take_hand();
  void accept(Segment ids, States parents, const Expansion& expansion);
  void prepare(MutableStates successors);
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
  std::optional<Pruner> pruner_;
  Recent recent_;

  Segment hand_;  ///< dealt and not yet expanded
  States hand_states_;
  std::vector<Word> hand_buffer_;

  Segment parents_;
  Expansion expansion_;
  bool has_second_round_ = false;
  States pending_;
  std::size_t stored_ = 0;  ///< of those
  std::vector<StateId> ids_;

  Segment chunk_;
  StateId unreported_ = 0;
  std::vector<Word> fresh_buffer_;
  std::vector<Segment> found_;
  std::uint64_t discovered_ = 0;
  std::uint64_t fired_ = 0;
};

}  // namespace weft::explorer
