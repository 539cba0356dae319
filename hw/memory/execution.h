#pragma once

// An RC11 execution as a graph, and what can be judged only once it is whole.

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "hw/memory/unfolding.h"

namespace weft::hw::memory {

struct Event {
  const Node* node = nullptr;  ///< the instruction's node; none for a position that this execution does not use
  std::size_t thread = 0;
  Events program_order = 0;   ///< the events before it in its thread
  Events happens_before = 0;  ///< the events that happen before it
  /// The place in modification order of the write that it is or reads; 0 is the initial value's.
  std::size_t rank = 0;

  bool is(Node::Kind kind) const { return node != nullptr && node->kind == kind; }
  bool shares_location(const Event& other) const {
    return node != nullptr && other.node != nullptr && node->is_access() && other.node->is_access() &&
           node->location == other.node->location;
  }
};

using Execution = std::vector<Event>;

/// Can the seq_cst events be put in one order, as RC11's `psc` demands?
bool has_sequential_order(const Execution& execution);

std::optional<std::pair<std::size_t, std::size_t>> find_race(const Execution& execution);

/// Returns the write that a read reads, unless that is the initial one.
std::optional<std::size_t> source_of(const Execution& execution, std::size_t read);

struct Linearisation {
  std::vector<std::size_t> events;
  std::size_t inversions = 0;  ///< events put ahead of one that precedes them in coherence
};

/// Returns an order that follows the program and reads-from, and coherence wherever it can.
Linearisation linearise(const Execution& execution);

}  // namespace weft::hw::memory
