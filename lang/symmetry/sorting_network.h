#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "lang/circuit/circuit.h"
#include "lang/symmetry/cells.h"
#include "lang/symmetry/signatures.h"

namespace weft::symmetry {

/// Makes circuits that rename a state so that the signatures of each scalarset's members ascend.
class SortingNetwork {
 public:
  /// The results of a circuit.
  enum Result : std::uint8_t {
    Renamed,   ///< not zero if the state was renamed; its multisets must then be sorted again
    Tied,      ///< not zero if two members have one signature, and their swap may change the state
    FirstKey,  ///< from here on, one for each identity by its new name: its signature, above its old place
  };
  /// The low bits of a key have the old place of a member in its scalarset.
  static constexpr Word place_bits = 6;

  /// Is there anything to sort, and would the circuit be of a size to pay?
  static bool suits(const Cells& cells);

  explicit SortingNetwork(const Cells& cells);
  SortingNetwork(const SortingNetwork&) = delete;
  SortingNetwork& operator=(const SortingNetwork&) = delete;

  /// Marks the words to which a renaming can move any part of those that are marked.
  void close(std::vector<bool>& words) const;
  /// Returns a circuit for the states in which all words are zero but those `in_use`, which must be closed.
  circuit::Circuit circuit_for(const std::vector<bool>& in_use) const;

 private:
  using Wire = circuit::Wire;

  /// The bits of `mask` in the word `to` change places with those of `from` that `distance` rotates to them.
  struct Exchange {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Word distance = 0;
    Word mask = 0;

    Wire difference(std::span<const Wire> words) const { return (words[from].rotated(distance) ^ words[to]) & mask; }
  };
  /// Where a cell is while it is sorted.
  struct Position {
    std::uint32_t word = 0;
    Word shift = 0;

    auto operator<=>(const Position&) const = default;
  };
  /// The mask of an Exchange by its other members.
  using Masks = std::map<std::tuple<std::uint32_t, std::uint32_t, Word>, Word>;
  using Pair = std::pair<Identity, Identity>;

  static void add_exchange(Masks& masks, Position from, Position to, Word bits);
  static std::vector<Exchange> exchanges_of(const Masks& masks);
  void plan_positions();
  void plan_swap(Pair pair);
  void gather(std::vector<Wire>& words) const;
  void scatter(std::vector<Wire>& words) const;
  std::vector<Wire> distances(std::span<const Wire> keys) const;
  Wire ties(std::span<const Wire> words, std::span<const Wire> keys) const;

  const Cells& cells_;
  HolderSet holders_;
  Rows rows_;
  /// The cells with one coordinate are sorted as whole rows, in spare words after those of the state.
  std::vector<Position> positions_;
  std::size_t spare_words_ = 0;
  std::vector<Exchange> gathering_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> linked_words_;  ///< those between which a cell can move
  std::vector<std::vector<const Cell*>> indexed_;  ///< for each identity, the cells that have it as a coordinate
  std::vector<Pair> comparisons_;
  std::map<Pair, std::vector<Exchange>> swaps_;
};

}  // namespace weft::symmetry
