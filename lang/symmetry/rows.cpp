#include "lang/symmetry/rows.h"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace weft::symmetry {

Rows::Rows(const Cells& cells) {
  std::map<std::pair<std::uint32_t, std::vector<Identity>>, std::size_t> positions;
  for (const Cell& cell : cells.all()) {
    std::vector<Identity> identities(cell.coordinates.size());
    std::ranges::transform(cell.coordinates, identities.begin(), &Coordinate::identity);
    const auto [position, is_new] = positions.try_emplace({cell.slot, std::move(identities)}, rows_.size());
    if (is_new) rows_.emplace_back();
    rows_[position->second].push_back(&cell);
  }
  for (const Row& row : rows_) {
    if (!seats_.contains(row.front()->shape)) seat(row);
  }
}

/// Cells that share a word keep their distances. Other rows mostly have the same, and then move them in one rotation.
void Rows::seat(const Row& row) {
  std::map<std::uint32_t, Word> bits;
  for (const Cell* cell : row) bits[cell->word] |= cell->mask << cell->shift;
  std::map<std::uint32_t, Seat> starts;
  Seat next{weight(row.front()->shape)};
  for (const auto& [word, mask] : bits) {
    const Word lowest = std::countr_zero(mask);
    const Word length = std::bit_width(mask) - lowest;
    if (next.shift + length > ir::word_bits) next = {weight(next.row_word)};
    starts[word] = {next.row_word, next.shift - lowest};
    next.shift += length;
  }
  for (const Cell* cell : row) {
    const Seat start = starts[cell->word];
    if (!seats_.try_emplace(cell->shape, Seat{start.row_word, (start.shift + cell->shift) % ir::word_bits}).second)
      throw std::logic_error("two cells of a row have one shape");
  }
}

}  // namespace weft::symmetry
