#pragma once

#include <cstdint>

namespace weft::lts {

/// Mixes a word into a hash, by SplitMix64's finalizer. As a source of random numbers it has no state to share.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  std::uint64_t z = hash + ((word + 1) * 0x9e3779b97f4a7c15U);
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31U);
}

}  // namespace weft::lts
