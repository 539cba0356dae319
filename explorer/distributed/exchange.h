#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "explorer/communicator.h"
#include "explorer/control.h"
#include "explorer/distributed/outbox.h"

namespace weft::explorer {

/// Some states from another rank.
struct Arrival {
  States states;
  std::span<Word> answers;  ///< where to say of each state whether it lies in the next level, if that is asked
};

/// The status of one rank, or of all ranks together.
struct RankStatus {
  bool through = false;  ///< it will send no more states in this round
  bool waiting = false;  ///< it has states of the last level to expand
  bool found = false;    ///< it has states of the next level
  bool broken = false;   ///< it has lost work, since memory or the disk gave out
  bool crowded = false;  ///< its store must grow soon
  Limit limit = Limit::None;
};

/// Carries states between ranks, and with them the counts and the limits, so that each Control knows of all.
class Exchange {
 public:
  Exchange(Communicator& comm, Control& control, std::size_t width) : comm_(comm), control_(control), width_(width) {}

  void post(std::span<Outbox* const> outboxes, RankStatus own);
  RankStatus collect();
  /// Returns the states that were collected, which are valid until the next collect().
  std::vector<Arrival> arrivals(bool to_answer);
  /// Sends the answers to the arrivals, and waits for each rank's answers to what was posted.
  std::vector<std::span<const Word>> exchange_answers();

 private:
  Communicator& comm_;
  Control& control_;
  std::size_t width_;
  Communicator::Buffers outgoing_;
  Communicator::Buffers incoming_;
  Communicator::Buffers answers_;
  Counts foreign_;  ///< the other ranks' part of what the Control has counted
};

}  // namespace weft::explorer
