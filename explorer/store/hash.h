#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "explorer/vocabulary.h"
#include "lts/mix.h"

namespace weft::explorer {

/// The hash of a state. Nothing that is saved or reported depends on one.
using Hash = std::uint64_t;
__extension__ using Product = unsigned __int128;

inline std::uint64_t fold(std::uint64_t a, std::uint64_t b) {
  const Product product = static_cast<Product>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// Hashes with different salts are independent, so that the states of one rank or partition still fill a whole table.
enum class Salt : std::uint64_t {  // NOLINT(performance-enum-size): they need every bit
  Table = 0x8cb92ba72f3d8dd7,
  Rank = 0xe7037ed1a0b428db,
  Partition = 0x589965cc75374cc3,
};

/// More words than this are handled in vectors, by a call.
constexpr std::size_t few_words = 8;

inline constexpr auto hash_keys = [] {
  std::array<Word, 256> keys{};
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = lts::mix(1, i) | 1U;
  return keys;
}();

Hash sum_of_many(const Word* words, std::size_t width);

/// Each two words are mixed apart from the others, so that a wide state has no long chain of multiplications.
template <class Width>
[[gnu::always_inline]] inline Hash sum_of(const Word* words, Width width) {
  if (width > few_words) return sum_of_many(words, width);
  Hash sum = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0, end = width; i < end; i += 2)
    sum += fold(words[i] ^ hash_keys[i], (i + 1 < width ? words[i + 1] : 0) ^ hash_keys[i + 1]);
  return sum;
}

template <class Width>
Hash hash_of(const Word* words, Width width, Salt salt = Salt::Table) {
  return fold(sum_of(words, width), static_cast<std::uint64_t>(salt));
}

/// Returns a number below `bound`, from the high bits of the hash.
inline std::size_t scaled(Hash hash, std::size_t bound) {
  return static_cast<std::size_t>(static_cast<Product>(hash) * bound >> 64U);
}

template <class Width>
bool same_words(const Word* a, const Word* b, Width width) {
  if (width > few_words) return std::memcmp(a, b, width * sizeof(Word)) == 0;
  Word difference = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0, end = width; i < end; ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

template <class Width>
void copy_words(const Word* from, Word* to, Width width) {
  if (width > few_words) {
    std::memmove(to, from, width * sizeof(Word));
    return;
  }
#pragma GCC unroll 8
  for (std::size_t i = 0, end = width; i < end; ++i) to[i] = from[i];
}

/// Calls `action` with the width: as a constant if it is small, so that loops over a state unroll.
template <std::size_t Constant = 1, class Action>
auto with_width(std::size_t width, const Action& action) {
  if constexpr (Constant > few_words) {
    return action(width);
  } else {
    return width == Constant ? action(std::integral_constant<std::size_t, Constant>{})
                             : with_width<Constant + 1>(width, action);
  }
}

}  // namespace weft::explorer
