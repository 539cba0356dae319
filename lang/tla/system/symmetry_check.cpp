#include "lang/tla/system/symmetry_check.h"

#include <algorithm>
#include <span>

namespace weft::tla {

lts::States SymmetryCheck::images_of(lts::States batch, std::size_t permutation) {
  images_.resize(batch.words().size());
  const lts::MutableStates images(images_.data(), batch.size(), batch.width());
  for (std::size_t i = 0; i < batch.size(); ++i) permuter_.permute(batch[i].data(), permutation, images[i].data());
  return images;
}

void SymmetryCheck::summarize(const explorer::Expansion& expansion, Summary& summary) {
  const std::size_t width = expansion.successors.width() + 1;
  summary.words.resize(expansion.edges.size() * width);
  summary.steps.clear();
  for (std::size_t i = 0; i < expansion.edges.size(); ++i) {
    const std::span<Word> step = std::span(summary.words).subspan(i * width, width);
    step.front() = expansion.edges[i].parent;
    std::ranges::copy(expansion.successors[i], step.begin() + 1);
    permuter_.canonicalize(step.subspan(1));
    summary.steps.emplace_back(step);
  }
  std::ranges::sort(summary.steps, lts::precedes);
  summary.steps.erase(std::ranges::unique(summary.steps, std::ranges::equal).begin(), summary.steps.end());
  summary.faults.clear();
  for (const lts::Fault& fault : expansion.faults) summary.faults.emplace(fault.edge.parent, fault.property);
  summary.moved.assign(expansion.moved.begin(), expansion.moved.end());
}

bool SymmetryCheck::expands_alike(lts::States batch, const explorer::Expansion& expansion) {
  summarize(expansion, own_);
  for (std::size_t permutation = 1; permutation < permuter_.size(); ++permutation) {
    summarize(expander_.expand(images_of(batch, permutation)), other_);
    if (own_.faults != other_.faults || own_.moved != other_.moved ||
        !std::ranges::equal(own_.steps, other_.steps, std::ranges::equal))
      return false;
  }
  return true;
}

bool SymmetryCheck::evaluates_alike(lts::PropertyId property, lts::States batch,
                                    const explorer::Evaluation& evaluation) {
  constexpr auto state = &explorer::Hit::state;
  for (std::size_t permutation = 1; permutation < permuter_.size(); ++permutation) {
    const explorer::Evaluation other = expander_.evaluate(property, images_of(batch, permutation));
    if (!std::ranges::equal(evaluation.hits, other.hits, {}, state, state) ||
        !std::ranges::equal(evaluation.faults, other.faults, {}, state, state))
      return false;
  }
  return true;
}

}  // namespace weft::tla
