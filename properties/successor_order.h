#pragma once

// Under a Numbering, the order in which a Stepper gives its successors depends on timing. These do not.

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "explorer/system.h"

namespace weft::properties {

inline auto parent_and_step(const explorer::Expansion& next) {
  return [&next](std::size_t position) { return std::pair(next.edges[position].parent, next.edges[position].step); };
}

/// Returns the positions of the successors, ordered by parent and step.
inline std::vector<std::size_t> by_step(const explorer::Expansion& next) {
  std::vector<std::size_t> positions(next.edges.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::sort(positions, {}, parent_and_step(next));
  return positions;
}

/// Compares positions of successors by parent, step and state. The last is costly.
inline auto successor_order(const explorer::Expansion& next, const explorer::Numbering& numbering) {
  return [&next, &numbering](std::size_t a, std::size_t b) {
    const auto rank = parent_and_step(next);
    if (rank(a) != rank(b)) return rank(a) < rank(b);
    return !std::ranges::equal(next.successors[a], next.successors[b]) &&
           numbering.precedes(next.successors[a], next.successors[b]);
  };
}

/// Returns the successor that has this `rank` in successor_order(). It rearranges the `positions` of by_step(), but
/// only among the outcomes of one step.
inline std::size_t successor_at(std::size_t rank, std::span<std::size_t> positions, const explorer::Expansion& next,
                                const explorer::Numbering& numbering) {
  const auto step_of = parent_and_step(next);
  const auto outcomes = std::ranges::equal_range(positions, step_of(positions[rank]), {}, step_of);
  std::ranges::nth_element(outcomes, positions.begin() + static_cast<std::ptrdiff_t>(rank),
                           successor_order(next, numbering));
  return positions[rank];
}

}  // namespace weft::properties
