#include "lang/tla/system/viewer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <span>
#include <vector>

namespace weft::tla {

Viewer::Viewer(Setup& setup, Engine& engine, Permuter* permuter)
    : setup_(setup),
      engine_(engine),
      permuter_(permuter),
      viewed_bits_(setup.model.has_view ? std::vector<Word>(setup.layout.width()) : setup.significant_bits()),
      view_width_(viewed_bits_.size() + setup.model.viewed_values.size()),
      least_(Batch::capacity * view_width_),
      views_(least_.size()),
      images_(Batch::capacity * viewed_bits_.size()) {
  for (const std::size_t variable : setup.model.viewed_variables)
    std::ranges::transform(viewed_bits_, setup.layout.variables()[variable]->mask, viewed_bits_.begin(), std::bit_or());
  if (permuter != nullptr && setup.model.viewed_values.empty())
    of_views_.emplace(setup.layout, *setup.constants.symmetry(), setup.constants.values(), viewed_bits_);
}

void Viewer::plain_views(lts::States batch, lts::MutableStates views) {
  for (std::size_t i = 0; i < batch.size(); ++i)
    std::ranges::transform(batch[i], viewed_bits_, views[i].begin(), std::bit_and());
  const std::vector<Term>& terms = setup_.model.viewed_values;
  if (!terms.empty()) engine_.load(Batch::of(batch));
  for (std::size_t term = 0; term < terms.size(); ++term) {
    std::array<Word, Batch::capacity> values{};
    if (const Mask failed = engine_.values(terms[term], engine_.batch().all(), values); failed != 0) {
      const EvaluationError& error = engine_.error(std::countr_zero(failed));
      throw InputError(error.span, "the VIEW has no value in some state: " + error.message);
    }
    for (std::size_t i = 0; i < batch.size(); ++i) views[i][viewed_bits_.size() + term] = values[i];
  }
}

lts::States Viewer::views_of(lts::States batch) {
  const lts::MutableStates least(least_.data(), batch.size(), view_width_);
  const lts::MutableStates views(views_.data(), batch.size(), view_width_);
  const lts::MutableStates images(images_.data(), batch.size(), batch.width());
  plain_views(batch, least);
  if (of_views_) {
    for (std::size_t i = 0; i < batch.size(); ++i) of_views_->canonicalize(least[i]);
    return least;
  }
  for (std::size_t permutation = 1; permuter_ != nullptr && permutation < permuter_->size(); ++permutation) {
    for (std::size_t i = 0; i < batch.size(); ++i) permuter_->permute(batch[i].data(), permutation, images[i].data());
    plain_views(images, views);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (lts::precedes(views[i], least[i])) std::ranges::copy(views[i], least[i].begin());
    }
  }
  return least;
}

void Viewer::merge(lts::States parents, std::span<const lts::Edge> edges, lts::MutableStates successors) {
  for (std::size_t first = 0; first < successors.size(); first += Batch::capacity) {
    const lts::MutableStates batch = successors.slice(first, Batch::capacity);
    const lts::States views = views_of(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const lts::StateView parent = parents.empty() ? lts::StateView() : parents[edges[first + i].parent];
      std::ranges::copy(setup_.views->add(views[i], batch[i], parent).state, batch[i].begin());
    }
  }
}

lts::State Viewer::predecessor(lts::StateView state) {
  return lts::copy_of(setup_.views->add(views_of(lts::States(state))[0], state, {}).parent);
}

}  // namespace weft::tla
