#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "lang/tla/layout/permuter.h"
#include "lang/tla/system/engine.h"
#include "lang/tla/system/setup.h"

namespace weft::tla {

/// Works out the VIEW of states, on one thread. Its members throw Misfit.
class Viewer {
 public:
  /// The permuter is null if there is no symmetry.
  Viewer(Setup& setup, Engine& engine, Permuter* permuter);

  /// Replaces each successor by the first state that had its view. There are no parents at the start.
  void merge(lts::States parents, std::span<const lts::Edge> edges, lts::MutableStates successors);
  lts::State predecessor(lts::StateView state);

 private:
  /// Returns the least view of any image of each state, until the next call.
  lts::States views_of(lts::States batch);
  void plain_views(lts::States batch, lts::MutableStates views);

  Setup& setup_;
  Engine& engine_;
  Permuter* permuter_;
  std::vector<Word> viewed_bits_;
  std::optional<Permuter> of_views_;  ///< if the view is only some variables, it can be permuted as a state is
  std::size_t view_width_;
  std::vector<Word> least_;
  std::vector<Word> views_;
  std::vector<Word> images_;
};

}  // namespace weft::tla
