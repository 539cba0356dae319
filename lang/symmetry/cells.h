#pragma once

// The state, cut into the pieces that a permutation moves and rewrites.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lang/ir/type.h"
#include "lts/renaming.h"

namespace weft::symmetry {

using ir::Word;

/// The members of all permuted scalarsets are numbered in one sequence, a scalarset after another.
using Identity = std::uint32_t;

struct Identities {
  Identity first = 0;
  Identity count = 0;
};

/// An array index, on the way to a cell, that is an identity.
struct Coordinate {
  Identity identity = 0;
  std::int32_t stride = 0;  ///< cells from here to the same one under the next identity
  Word role = 0;
};

/// A scalar within a cell that may hold a member of one scalarset.
struct Holder {
  ir::Bits shift = 0;
  Word mask = 0;
  Word first_code = 0;
  Identities identities;
  Word role = 0;

  /// Returns the member held, given the cell's bits. It is at least the scalarset's size if none is held.
  Word member_in(Word bits) const { return ((bits >> shift) & mask) - first_code; }
};

/// Bits of one word that stay together under every permutation.
struct Cell {
  std::uint32_t word = 0;
  std::uint8_t shift = 0;
  /// Zero, or a number for the innermost slot of a multiset that it is in, if sorting may move it on.
  std::uint32_t slot = 0;

  Word mask = 0;  ///< its bits, once shifted down
  /// A hash of its path, without the identities and slots on it: the same for all cells that it can be moved to.
  Word shape = 0;
  std::span<const Coordinate> coordinates;
  std::span<const Holder> holders;
};

inline Word scramble(Word x) {
  x = (x ^ (x >> 32U)) * 0xd6e8feb86659fd93;
  return x ^ (x >> 29U);
}

/// Calls `action` with the position of each bit that is set.
template <class Action>
void for_each_bit(Word bits, const Action& action) {
  for (; bits != 0; bits &= bits - 1) action(static_cast<std::size_t>(std::countr_zero(bits)));
}

class Cells {
 public:
  Cells(const ir::Type& state, std::span<const ir::Type* const> scalarsets);
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;

  std::span<const Cell> all() const { return cells_; }
  /// Returns, for each word, the bits that are in no cell.
  std::span<const Word> fixed_bits() const { return fixed_bits_; }
  /// Returns the cell that has this bit of the state, which must not be a fixed one.
  const Cell& at(ir::Bits bit) const { return cells_[owners_[bit]]; }
  /// Tells whether a permutation can change a value of this type.
  bool mentions(const ir::Type& type) const;
  /// Returns the identities of each scalarset.
  std::span<const Identities> groups() const { return groups_; }
  Identities group_of(const ir::Type& scalarset) const;
  std::span<const ir::Type* const> scalarsets() const { return scalarsets_; }
  /// Returns renamings of which every permutation of these scalarsets is a product.
  std::vector<lts::Renaming> generators(std::span<const ir::Type* const> scalarsets) const;
  /// Returns what a renaming makes of the position of a value in its scalar type, which is no union.
  Word renamed(const ir::Type& scalar, Word position, const lts::Renaming& renaming) const;
  Identity identities() const { return groups_.empty() ? 0 : groups_.back().first + groups_.back().count; }

 private:
  struct Part {
    const ir::Type* type;
    ir::Bits offset;
  };
  struct Path {
    std::vector<Coordinate> coordinates;
    Word shape = 0;
    std::uint32_t slot = 0;

    Path then(Word step) const { return {coordinates, scramble(shape + step + 1), slot}; }
  };

  bool has_identities(const ir::Type& scalar) const;
  bool moves_inside(const ir::Type& type) const;
  static std::vector<Part> parts_of(const ir::Type& type);

  void cut(const ir::Type& type, ir::Bits offset, const Path& path);
  void cut_elements(const ir::Type& array, ir::Bits offset, const Path& path);
  void add_cell(std::span<const Part> parts, ir::Bits offset, const Path& path);
  void add_holders(const ir::Type& type, ir::Bits shift);

  std::vector<const ir::Type*> scalarsets_;
  std::vector<Identities> groups_;
  std::vector<Word> fixed_bits_;
  std::vector<Cell> cells_;
  std::vector<std::uint32_t> owners_;  ///< for each bit, a position in `cells_`
  std::vector<Coordinate> coordinates_;
  std::vector<Holder> holders_;
  std::uint32_t slots_ = 0;
  /// Where each cell's coordinates and holders end, until the vectors have stopped moving.
  std::vector<std::pair<std::size_t, std::size_t>> ends_{{0, 0}};
};

}  // namespace weft::symmetry
