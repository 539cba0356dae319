#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "lang/circuit/circuit.h"
#include "lang/symmetry/holder_set.h"

namespace weft::symmetry {

/// Writes the gates that hash, for each identity, all that a state says of it. The hash depends on neither names nor
/// slots, and a word of zeros adds nothing to it.
class Signatures {
 public:
  struct Signature {
    circuit::Wire hash;
    circuit::Wire is_held;  ///< not zero if some scalar has the identity as its value
  };

  explicit Signatures(const Cells& cells, const HolderSet& holders);

  std::vector<Signature> of(std::span<const circuit::Wire> words) const;

 private:
  class Writer;

  /// Where the cells of one shape go in the words of their Row.
  struct Seat {
    Word row_word = 0;  ///< a hash that tells that word from all others
    Word shift = 0;
  };
  /// The cells that have the same coordinates, and lie in the same slot or in none. They are hashed as one.
  using Row = std::vector<const Cell*>;

  void seat(const Row& row);

  const Cells& cells_;
  const HolderSet& holders_;
  std::vector<Row> rows_;
  std::map<Word, Seat> seats_;  ///< by shape
};

}  // namespace weft::symmetry
