#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "lts/property.h"

namespace weft::properties {

/// What a part of a search has seen, besides violations. The parts add up.
struct Coverage {
  std::vector<std::vector<bool>> met;  ///< a flag for each property and instance; AtRest is met by being evaluated
  std::vector<std::uint64_t> taken;    ///< how often each step changed a state or failed, if that is counted
  bool dropped = false;                ///< a bound of the model's own ruled out a successor

  /// Returns the first instance of the property at that position that no state and no step has met.
  std::optional<std::uint32_t> unmet(std::size_t position, const lts::Property& property) const {
    if (position >= met.size()) return 0;
    const std::vector<bool>& instances = met[position];
    if (property.any_instance) return std::ranges::count(instances, true) > 0 ? std::nullopt : std::optional(0U);
    const auto first = std::ranges::find(instances, false);
    return first == instances.end() ? std::nullopt : std::optional<std::uint32_t>(first - instances.begin());
  }

  void add(const Coverage& other) {
    dropped = dropped || other.dropped;
    met.resize(std::max(met.size(), other.met.size()));
    for (std::size_t property = 0; property < other.met.size(); ++property) {
      met[property].resize(other.met[property].size());
      for (std::size_t i = 0; i < met[property].size(); ++i)
        met[property][i] = met[property][i] || other.met[property][i];
    }
    taken.resize(std::max(taken.size(), other.taken.size()));
    for (std::size_t step = 0; step < other.taken.size(); ++step) taken[step] += other.taken[step];
  }
};

}  // namespace weft::properties
