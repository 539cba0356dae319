#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "lang/symmetry/cells.h"
#include "lts/state.h"

namespace weft::symmetry {

/// The Canonicalizer's first sort, which settles most states, for many states at once. It must give the same forms.
///
/// It takes a cell at a time through all the states, in loops without a branch that become vector code.
class FirstRound {
 public:
  /// A set of states fits a word, and so does a set of identities.
  static constexpr std::size_t capacity = ir::word_bits;

  /// Each member has a bit for each state.
  struct Result {
    Word renamed = 0;  ///< the states that are canonical once their multisets are sorted again
    Word tied = 0;     ///< the states left as they were, for a tie that is not plainly between twins
  };

  explicit FirstRound(const Cells& cells);

  /// Tells whether run() is worth it for so many states. It costs as much for one as for `capacity`.
  bool pays_for(std::size_t states) const { return states >= capacity / 4 && !signature_.empty(); }
  /// Canonicalizes the states that one sort settles. Those in neither set of the result were canonical already.
  Result run(lts::MutableStates states);

 private:
  /// A word for each state.
  struct alignas(64) Column : std::array<Word, capacity> {};

  Result settle();
  void sign(const Cell& cell);
  void rank(Identities group);
  void check_twins(Identity a, Identity b, const Column& suspected);
  void rename(const Cell& cell);

  const Cells& cells_;
  // For each identity.
  std::vector<Identity> colour_;                   ///< the first of its scalarset
  std::vector<std::vector<const Cell*>> indexed_;  ///< the cells that have it as a coordinate
  std::vector<Column> signature_;
  std::vector<Column> distance_;  ///< the distance to its new name
  // For each word of a state.
  std::vector<Column> words_;
  std::vector<Column> images_;
  std::vector<Word> in_any_;  ///< the bits that are set in any of the states

  Column held_{};  ///< a bit for each identity that is the value of some scalar
  Column tied_{};
};

}  // namespace weft::symmetry
