#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/stubborn.h"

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

/// Partial-order reduction of one thread's expansions, in two rounds.
///
/// A step could be put off for ever along a cycle. So a state keeps all its successors unless a chosen one lies in the
/// next level; that depends only on levels that are complete, and so not on the threads.
class Pruner {
 public:
  explicit Pruner(const Interference& interference) : sets_(interference) {}

  /// The successors in the stubborn sets. The expansion must stay valid until the second round.
  MutableStates first_round(States parents, const Expansion& expansion);
  /// Those that cannot be left out after all, given where the first were stored.
  MutableStates second_round(std::span<const StateId> ids, const Frontier& frontier);
  /// Of the expansion, after either round.
  std::size_t left_out() const { return left_out_; }

 private:
  void take(std::size_t successor);
  MutableStates taken();

  StubbornSets sets_;
  Expansion expansion_;
  std::size_t width_ = 1;
  std::vector<std::vector<std::size_t>> by_parent_;
  std::vector<StepId> steps_;
  std::vector<std::size_t> chosen_;
  std::vector<std::size_t> postponed_;
  std::vector<std::uint8_t> progressed_;
  std::vector<Word> taken_;
  std::size_t left_out_ = 0;
};

}  // namespace weft::explorer
