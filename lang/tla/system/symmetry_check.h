#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "lang/tla/layout/permuter.h"
#include "lang/tla/system/expander.h"

namespace weft::tla {

/// Once a spec has told the members of its SYMMETRY apart, as CHOOSE may, this checks that it still does the same in
/// every image of each state. Its members throw Misfit.
class SymmetryCheck {
 public:
  SymmetryCheck(Setup& setup, Permuter& permuter, bool has_cache) : permuter_(permuter), expander_(setup, has_cache) {}

  bool expands_alike(lts::States batch, const explorer::Expansion& expansion);
  bool evaluates_alike(lts::PropertyId property, lts::States batch, const explorer::Evaluation& evaluation);

 private:
  /// What an expansion comes to, whatever the names of the members and the order of the successors.
  struct Summary {
    std::vector<Word> words;            ///< for each successor, its parent and its canonical form
    std::vector<lts::StateView> steps;  ///< those, in order and each once
    std::set<std::tuple<std::uint32_t, std::optional<lts::PropertyId>>> faults;
    std::vector<std::uint8_t> moved;
  };

  lts::States images_of(lts::States batch, std::size_t permutation);
  void summarize(const explorer::Expansion& expansion, Summary& summary);

  Permuter& permuter_;
  Expander expander_;
  std::vector<Word> images_;
  Summary own_;
  Summary other_;
};

}  // namespace weft::tla
