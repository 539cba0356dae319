#pragma once

#include <map>
#include <vector>

#include "lang/symmetry/cells.h"

namespace weft::symmetry {

/// Returns an odd hash, by which to multiply.
inline Word weight(Word a, Word b = 0) { return scramble(scramble(a + 1) + b) | 1U; }

/// The cells that have the same coordinates, and lie in the same slot or in none.
using Row = std::vector<const Cell*>;

/// The rows of a state, each packed into words of its own in a way that does not depend on names.
class Rows {
 public:
  /// Where a cell goes in the words of its Row.
  struct Seat {
    Word row_word = 0;  ///< a hash that tells that word from the others of any row
    Word shift = 0;     ///< a rotation, since the lowest bits of a cell need not be in use
  };

  explicit Rows(const Cells& cells);

  const std::vector<Row>& all() const { return rows_; }
  Seat seat_of(const Cell& cell) const { return seats_.at(cell.shape); }

 private:
  void seat(const Row& row);

  std::vector<Row> rows_;
  std::map<Word, Seat> seats_;  ///< by shape
};

}  // namespace weft::symmetry
