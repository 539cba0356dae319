#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "properties/liveness/components.h"

namespace weft::properties {

/// Says who is who within one component of a graph that is reduced by symmetry, after Emerson and Sistla.
///
/// A spanning tree gives each node's members the names that they have at the root. Any other arc closes a cycle, which
/// brings them back permuted. Above the component lies a real one, with a copy of each node for each product of those
/// permutations. So what happens to one member in it happens to all that they can turn it into, and to no others.
class MemberTracking {
 public:
  using Rename = std::function<std::uint32_t(std::uint32_t, const lts::Renaming&)>;

  MemberTracking(const Product& product, std::size_t thread, std::span<const Product::Node> members);

  /// Returns the renaming from the names at a member, by its position, to those at the root.
  lts::Renaming to_root(std::size_t position) const;
  /// Adds all that the cycles can turn these things into.
  void complete_orbits(std::set<std::uint32_t>& things, const Rename& rename) const;
  /// Is there one among these things that no cycle turns into anything else but these?
  bool has_whole_orbit(std::set<std::uint32_t> things, const Rename& rename) const;

 private:
  void add_cycle(lts::Renaming permutation);

  std::size_t names_;
  BudgetedVector<std::uint16_t> to_root_;
  /// Sims's filter keeps one permutation for each first member that is moved, and each place that it is moved to.
  std::map<std::pair<std::uint32_t, std::uint32_t>, lts::Renaming> cycles_;
};

}  // namespace weft::properties
