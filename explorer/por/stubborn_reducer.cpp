#include "explorer/por/stubborn_reducer.h"

namespace weft::explorer {

MutableStates StubbornReducer::first_round(States parents, const Expansion& expansion) {
  width_ = parents[0].size();
  taken_.clear();
  chosen_by_.clear();
  by_parent_.resize(std::max(by_parent_.size(), parents.size()));
  for (std::size_t i = 0; i < expansion.edges.size(); ++i) by_parent_[expansion.edges[i].parent].push_back(i);

  for (std::size_t parent = 0; parent < parents.size(); ++parent) {
    std::vector<std::size_t>& successors = by_parent_[parent];
    steps_.clear();
    for (const std::size_t successor : successors)
      steps_.push_back({expansion.edges[successor].step, expansion.successors[successor]});
    const std::span<const std::uint8_t> is_chosen = sets_.choose(parents[parent], steps_);
    for (std::size_t i = 0; i < successors.size(); ++i) {
      const StateView state = expansion.successors[successors[i]];
      std::vector<Word>& words = is_chosen[i] != 0 ? taken_ : postponed_;
      words.insert(words.end(), state.begin(), state.end());
      (is_chosen[i] != 0 ? chosen_by_ : postponed_by_).push_back(static_cast<Parent>(progressed_.size()));
    }
    progressed_.push_back(0);
    successors.clear();
  }
  return taken();
}

MutableStates StubbornReducer::second_round() {
  taken_.clear();
  const States postponed(postponed_.data(), postponed_by_.size(), width_);
  for (std::size_t i = 0; i < postponed.size(); ++i) {
    if (progressed_[postponed_by_[i]] == 0) taken_.insert(taken_.end(), postponed[i].begin(), postponed[i].end());
  }
  postponed_.clear();
  postponed_by_.clear();
  progressed_.clear();
  return taken();
}

}  // namespace weft::explorer
