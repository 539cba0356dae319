#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/por/stubborn_sets.h"

namespace weft::explorer {

/// Partial-order reduction of one thread's expansions, in two rounds.
///
/// The cycle proviso: a step could be put off for ever along a cycle, so a state keeps all its successors unless a
/// chosen one lies in the next level. That depends only on levels that are complete, so not on the threads or ranks.
/// A parent is open from its first round to its second, while that is found out.
class StubbornReducer {
 public:
  /// A Parent is the number of an open parent.
  using Parent = std::uint32_t;

  explicit StubbornReducer(const Interference& interference) : sets_(interference) {}

  /// Returns the successors in the stubborn sets, which are valid until the next round.
  MutableStates first_round(States parents, const Expansion& expansion);
  /// Returns the parent of each successor that first_round() returned.
  std::span<const Parent> chosen_by() const { return chosen_by_; }
  /// Records that a successor which the parent chose lies in the next level, so the cycle proviso is met.
  void note_progress(Parent parent) { progressed_[parent] = 1; }
  /// Closes all parents, and returns the successors that cannot be left out after all.
  MutableStates second_round();

  bool has_open_parents() const { return !progressed_.empty(); }
  /// Is it time to close the open parents, for the memory that their postponed successors take?
  bool is_full() const { return postponed_.size() >= std::size_t{1} << 18U; }

 private:
  MutableStates taken() { return {taken_.data(), taken_.size() / width_, width_}; }

  StubbornSets sets_;
  std::size_t width_ = 1;
  std::vector<std::vector<std::size_t>> by_parent_;
  std::vector<StubbornSets::Successor> steps_;
  std::vector<Word> taken_;
  std::vector<Parent> chosen_by_;
  std::vector<Word> postponed_;
  std::vector<Parent> postponed_by_;
  std::vector<std::uint8_t> progressed_;
};

}  // namespace weft::explorer
