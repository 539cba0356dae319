#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/por/stubborn_sets.h"

namespace weft::explorer {

/// Partial-order reduction of one thread's expansions, in two rounds.
///
/// A step could be put off for ever along a cycle. So a state keeps all its successors unless a chosen one lies in the
/// next level; that depends only on levels that are complete, and so not on the threads or ranks. A parent is open from
/// its first round to its second, while that is found out.
class StubbornReducer {
 public:
  /// Numbers the open parents.
  using Parent = std::uint32_t;

  explicit StubbornReducer(const Interference& interference) : sets_(interference) {}

  /// The successors in the stubborn sets. Valid until the next round.
  MutableStates first_round(States parents, const Expansion& expansion);
  /// One for each of those.
  std::span<const Parent> chosen_by() const { return chosen_by_; }
  /// A successor that it chose lies in the next level.
  void note_progress(Parent parent) { progressed_[parent] = 1; }
  /// Closes all parents, and gives the successors that cannot be left out after all.
  MutableStates second_round();

  bool has_open_parents() const { return !progressed_.empty(); }
  /// Is it time to close them, for the memory that they take?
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
