#include "explorer/pruner.h"

namespace weft::explorer {

MutableStates Pruner::first_round(States parents, const Expansion& expansion) {
  expansion_ = expansion;
  width_ = parents[0].size();
  left_out_ = expansion.edges.size();
  taken_.clear();
  chosen_.clear();
  postponed_.clear();
  progressed_.assign(parents.size(), 0);
  by_parent_.resize(std::max(by_parent_.size(), parents.size()));
  for (std::size_t i = 0; i < expansion.edges.size(); ++i) by_parent_[expansion.edges[i].parent].push_back(i);

  for (std::size_t parent = 0; parent < parents.size(); ++parent) {
    std::vector<std::size_t>& successors = by_parent_[parent];
    steps_.clear();
    for (const std::size_t successor : successors) steps_.push_back(expansion.edges[successor].step);
    const std::span<const std::uint8_t> is_chosen = sets_.choose(parents[parent], steps_);
    for (std::size_t i = 0; i < successors.size(); ++i)
      (is_chosen[i] != 0 ? chosen_ : postponed_).push_back(successors[i]);
    successors.clear();
  }
  for (const std::size_t successor : chosen_) take(successor);
  return taken();
}

MutableStates Pruner::second_round(std::span<const StateId> ids, const Frontier& frontier) {
  taken_.clear();
  for (std::size_t i = 0; i < chosen_.size(); ++i) {
    if (frontier.contains(ids[i])) progressed_[expansion_.edges[chosen_[i]].parent] = 1;
  }
  for (const std::size_t successor : postponed_) {
    if (progressed_[expansion_.edges[successor].parent] == 0) take(successor);
  }

  return taken();
}

void Pruner::take(std::size_t successor) {
  const StateView state = expansion_.successors[successor];
  taken_.insert(taken_.end(), state.begin(), state.end());
  --left_out_;
}

MutableStates Pruner::taken() { return {taken_.data(), taken_.size() / width_, width_}; }

}  // namespace weft::explorer
