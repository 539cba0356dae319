#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "explorer/pruner.h"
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

  // In a reduced search, a rank answers for each state that it is sent whether that lies in the next level.

  /// For all that go to sort(). `askers` has the parent that chose each state, or is empty if nobody wants to know.
  /// Returns those of this rank's own states.
  std::span<const Pruner::Parent> list_askers(States states, std::span<const Pruner::Parent> askers);
  /// Takes its answers from the front of each rank's.
  void take_answers(std::span<std::span<const Word>> answers, Pruner& pruner);

 private:
  struct Box {
    std::vector<Word> words;
    std::size_t used = 0;
    std::vector<Pruner::Parent> askers;
  };

  std::size_t rank_;
  std::size_t width_;
  std::vector<Box> boxes_;
  std::size_t held_ = 0;  ///< states
};

}  // namespace weft::explorer
