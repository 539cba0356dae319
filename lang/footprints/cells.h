#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "explorer/interference.h"
#include "lang/ir/type.h"

namespace weft::footprints {

/// This is thrown for a model that the analysis cannot follow, or not in reasonable time.
struct TooHard {};

/// A set of the codes that a cell may hold, a bit for each.
using Codes = ir::Word;
constexpr Codes any_code = ~Codes{0};

/// A part of a value that is not taken apart: a scalar, a multiset or a channel.
struct Leaf {
  ir::Bits offset = 0;
  const ir::Type* type = nullptr;

  /// Returns the codes that a scalar may be stored as. Other leaves count as numbers of which nothing is known.
  ir::Interval codes() const;
};

bool is_channel(const ir::Type& type);
std::vector<Leaf> leaves_of(const ir::Type& type);

enum class CellId : std::uint32_t {};

/// The state as cells, which steps read and write. Each leaf is one. A channel has more, which follow from what is in
/// it: its size, and for each kind of message whether it holds one.
class Cells {
 public:
  explicit Cells(const ir::Type& state);

  std::size_t size() const { return cells_.size(); }
  CellId at(Leaf leaf) const;
  static CellId size_of(CellId channel) { return after(channel, 1); }
  static CellId holds(CellId channel, std::size_t message) { return after(channel, 2 + message); }
  std::size_t messages(CellId channel) const;
  /// Returns the channel that the cell is, or is derived from.
  std::optional<CellId> channel_of(CellId cell) const { return (*this)[cell].channel; }

  ir::Interval range(CellId cell) const { return (*this)[cell].range; }
  /// Tells whether the cell has few enough codes to tell them apart. If not, its Codes are always `any_code`.
  bool is_small(CellId cell) const { return range(cell).hi < 64; }
  Codes all(CellId cell) const;

  /// Returns the test, on a packed state, that a small cell has one of the codes.
  explorer::Interference::Condition condition(CellId cell, Codes codes) const;

 private:
  struct Cell {
    Leaf leaf;
    ir::Interval range;
    std::optional<CellId> channel;
  };

  static CellId after(CellId cell, std::size_t steps) {
    return static_cast<CellId>(static_cast<std::size_t>(cell) + steps);
  }
  const Cell& operator[](CellId cell) const { return cells_[static_cast<std::size_t>(cell)]; }

  std::vector<Cell> cells_;
  std::map<ir::Bits, CellId> by_offset_;
};

}  // namespace weft::footprints
