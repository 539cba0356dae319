#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "explorer/control.h"
#include "explorer/team.h"

namespace weft::explorer {

/// The states that one thread has found for other ranks. A state belongs to the rank that its hash names.
class Outbox {
 public:
  Outbox(const Team& team, std::size_t width) : rank_(team.rank()), width_(width), boxes_(team.size()) {}

  /// Keeps the states of other ranks, and returns the rest. Those are valid until the next call.
  States sort(States states);
  /// Is it time for an exchange?
  bool is_full() const;
  void empty_into(Team::Parcels& parcels);

 private:
  struct Box {
    std::vector<Word> words;
    std::size_t used = 0;
  };

  std::size_t rank_;
  std::size_t width_;
  std::vector<Box> boxes_;
  std::size_t held_ = 0;  ///< states
};

/// How a rank stands, or all of them together.
struct Situation {
  bool through = false;  ///< it will send no more states in this round
  bool waiting = false;  ///< it has states of the last level to expand
  bool found = false;    ///< it has states of the next level
  bool broken = false;   ///< it has lost work, since memory or the disk gave out
  Limit limit = Limit::None;
};

/// Carries states between ranks, and with them the counts and the limits, so that each Control knows of all.
class Exchange {
 public:
  Exchange(Team& team, Control& control, std::size_t width) : team_(team), control_(control), width_(width) {}

  void post(std::span<Outbox* const> outboxes, Situation own);
  Situation collect();
  /// What was collected, until the next time.
  std::vector<States> arrivals() const;

 private:
  Team& team_;
  Control& control_;
  std::size_t width_;
  Team::Parcels outgoing_;
  Team::Parcels incoming_;
  Counts foreign_;  ///< the other ranks' part of what the Control has counted
};

}  // namespace weft::explorer
