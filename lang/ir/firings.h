#pragma once

#include <cstdint>

#include "explorer/system.h"

namespace weft::ir {

/// Where an engine puts what a rule does to a batch of states. Native code writes to it too, so it stays plain.
/// The arrays have room for every instance on every state.
struct Firings {
  explorer::Word* states = nullptr;  ///< successors that differ from their parent, multisets not yet sorted
  explorer::Edge* edges = nullptr;   ///< one for each successor, or each enabled instance of a test
  explorer::Fault* faults = nullptr;
  std::uint8_t* met = nullptr;  ///< for each property: has a Meet named it?
  std::uint64_t size = 0;
  std::uint64_t fault_count = 0;
  std::uint64_t fired = 0;
  std::uint64_t watches = 0;  ///< a bit for each watched loop that ran
};

}  // namespace weft::ir
