#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <vector>

#include "lang/tla/layout/batch.h"
#include "lang/tla/values/hash_index.h"

namespace weft::tla {

/// What the states of one batch have in a collection: the elements of a set, or the keys of a function. Neighbours in a
/// search share most of them, so this is to a collection what Columns are to a set of bits.
struct Elements {
  struct Element {
    Value value;
    Mask states = 0;
  };

  /// Returns the states that have an interned value.
  Mask having(Value value) const {
    const auto found = states_by_value.find(value.bits());
    return found == states_by_value.end() ? 0 : found->second;
  }

  std::uint64_t batch = 0;
  std::vector<Element> in_order;
  tsl::robin_map<Word, Mask, WordHash> states_by_value;
};

}  // namespace weft::tla
