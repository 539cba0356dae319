#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "lang/circuit/circuit.h"
#include "lang/symmetry/cells.h"

namespace weft::symmetry {

/// What the holders in one word that can be compared with a member all at once have in common.
struct HolderKind {
  HolderKind(const Cell& cell, const Holder& holder)
      : word(cell.word),
        mask(holder.mask),
        first_code(holder.first_code),
        first(holder.identities.first),
        count(holder.identities.count) {}

  std::uint32_t word;
  Word mask;
  Word first_code;
  Identity first;
  Identity count;

  auto operator<=>(const HolderKind&) const = default;
};

/// The holders of a state, by their kinds.
class HolderSet {
 public:
  explicit HolderSet(const Cells& cells);

  /// Returns the lowest bit of each holder of the kind that has this member of its scalarset.
  circuit::Wire having(const HolderKind& kind, Word member, std::span<const circuit::Wire> words) const;
  /// Returns the words, with `distances[i]` added to each holder of the identity `i`.
  std::vector<circuit::Wire> shifted(std::span<const circuit::Wire> words,
                                     std::span<const circuit::Wire> distances) const;

 private:
  std::map<HolderKind, Word> lowest_bits_;
};

}  // namespace weft::symmetry
