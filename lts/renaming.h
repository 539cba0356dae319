#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace weft::lts {

/// A permutation of the members of all symmetric types, which are numbered in one sequence: the new name of each.
using Renaming = std::vector<std::uint32_t>;

inline Renaming no_renaming(std::size_t members) {
  Renaming identity(members);
  std::iota(identity.begin(), identity.end(), 0);
  return identity;
}

/// Returns the renaming that applies `first`, and then `second`.
inline Renaming compose(const Renaming& first, const Renaming& second) {
  Renaming both(first.size());
  for (std::size_t i = 0; i < both.size(); ++i) both[i] = second[first[i]];
  return both;
}

inline Renaming inverse(const Renaming& renaming) {
  Renaming back(renaming.size());
  for (std::uint32_t i = 0; i < back.size(); ++i) back[renaming[i]] = i;
  return back;
}

}  // namespace weft::lts
