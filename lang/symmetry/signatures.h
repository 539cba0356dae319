#pragma once

#include <span>
#include <vector>

#include "lang/circuit/circuit.h"
#include "lang/symmetry/holder_set.h"
#include "lang/symmetry/rows.h"

namespace weft::symmetry {

struct Signature {
  circuit::Wire hash;
  circuit::Wire is_held;  ///< not zero if some scalar has the identity as its value
};

/// Writes the gates that hash, for each identity, all that a state says of it. The hash depends on neither names nor
/// slots, and a word of zeros adds nothing to it.
std::vector<Signature> signatures_of(const Cells& cells, const Rows& rows, const HolderSet& holders,
                                     std::span<const circuit::Wire> words);

}  // namespace weft::symmetry
