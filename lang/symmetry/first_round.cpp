#include "lang/symmetry/first_round.h"

#include <algorithm>
#include <utility>

// The loops are compiled for several vector widths, and the loader picks one.
#ifdef __x86_64__
#define WEFT_FOR_EACH_HOST gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")
#else
#define WEFT_FOR_EACH_HOST
#endif

namespace weft::symmetry {
namespace {

/// The action may touch only its own state's place in any column.
template <class Action>
[[gnu::always_inline]] inline void for_each_state(const Action& action) {
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 8
  for (std::size_t i = 0; i < FirstRound::capacity; ++i) action(i);
}

Word mask_if(bool condition) { return condition ? ~Word{0} : 0; }

/// Where a cell lies in its word, in values that no store to a column can change.
struct Field {
  Word shift;
  Word mask;

  explicit Field(const Cell& cell) : shift(cell.shift), mask(cell.mask) {}
  Word of(Word word) const { return (word >> shift) & mask; }
};

}  // namespace

FirstRound::FirstRound(const Cells& cells) : cells_(cells) {
  if (cells.identities() == 0 || cells.identities() > capacity) return;
  for (const Identities group : cells.groups()) colour_.insert(colour_.end(), group.count, group.first);
  indexed_.resize(cells.identities());
  for (const Cell& cell : cells.all()) {
    for (const Coordinate& coordinate : cell.coordinates) indexed_[coordinate.identity].push_back(&cell);
  }
  signature_.resize(cells.identities());
  distance_.resize(cells.identities());
  in_any_.resize(cells.fixed_bits().size());
  words_.resize(in_any_.size());
  images_.resize(in_any_.size());
}

/// See Canonicalizer::sign.
[[gnu::always_inline]] inline void FirstRound::sign(const Cell& cell) {
  Word shape = cell.shape;
  Word innermost = ~Word{0};
  for (const Coordinate& each : cell.coordinates) {
    const bool again = std::exchange(innermost, each.identity) == each.identity;
    shape += each.role * ((2 * Word{colour_[each.identity]}) + (again ? 1 : 0));
  }
  const Field field(cell);
  const Column& words = words_[cell.word];
  Column hash;       // NOLINT(cppcoreguidelines-pro-type-member-init): filled below, and this is the hot path
  Column anonymous;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  Column previous;   // NOLINT(cppcoreguidelines-pro-type-member-init)
  for_each_state([&](std::size_t i) {
    hash[i] = shape;
    anonymous[i] = field.of(words[i]);
    previous[i] = innermost;
  });
  for (const Holder holder : cell.holders) {
    const Word first = holder.identities.first;
    const Word coloured = holder.role * 2 * first;
    for_each_state([&](std::size_t i) {
      const Word member = holder.member_in(field.of(words[i]));
      const Word present = mask_if(member < holder.identities.count);
      hash[i] += (coloured + (holder.role & mask_if(previous[i] == first + member))) & present;
      previous[i] ^= (previous[i] ^ (first + member)) & present;
      anonymous[i] -= (member & present) << holder.shift;
      held_[i] |= (present & 1U) << ((first + member) & present);
    });
  }
  for_each_state([&](std::size_t i) { hash[i] = scramble(hash[i] ^ anonymous[i]) & mask_if(field.of(words[i]) != 0); });

  for (const Coordinate each : cell.coordinates) {
    Column& signature = signature_[each.identity];
    for_each_state([&](std::size_t i) { signature[i] += hash[i] * each.role; });
  }
  for (const Holder holder : cell.holders) {
    Column& share = anonymous;
    Column& members = previous;
    for_each_state([&](std::size_t i) {
      share[i] = hash[i] * holder.role;
      members[i] = holder.member_in(field.of(words[i]));
    });
    for (Word member = 0; member < holder.identities.count; ++member) {
      Column& signature = signature_[holder.identities.first + member];
      for_each_state([&](std::size_t i) { signature[i] += share[i] & mask_if(members[i] == member); });
    }
  }
}

/// Twins are plain if nothing holds either, and swapping them leaves every cell as it is.
[[gnu::always_inline]] inline void FirstRound::check_twins(Identity a, Identity b, const Column& suspected) {
  const Word pair = (Word{1} << a) | (Word{1} << b);
  for_each_state([&](std::size_t i) { tied_[i] |= held_[i] & pair & suspected[i]; });
  const std::ptrdiff_t distance = static_cast<std::ptrdiff_t>(b) - a;
  for (const Cell* cell : indexed_[a]) {
    const Cell* image = cell;
    for (const Coordinate& each : cell->coordinates)
      image += ((each.identity == a ? distance : 0) - (each.identity == b ? distance : 0)) * each.stride;
    const Field here(*cell);
    const Field there(*image);
    if (here.of(in_any_[cell->word]) == 0 && there.of(in_any_[image->word]) == 0) continue;
    const Column& words = words_[cell->word];
    const Column& others = words_[image->word];
    for_each_state([&](std::size_t i) { tied_[i] |= (here.of(words[i]) ^ there.of(others[i])) & suspected[i]; });
  }
}

/// A stable sort, by counting the pairs that are out of order.
[[gnu::always_inline]] inline void FirstRound::rank(Identities group) {
  for (Identity b = group.first; b < group.first + group.count; ++b) {
    Column matched{};
    // Being twins is transitive, so only the nearest with the same signature is compared.
    for (Identity a = b; a-- > group.first;) {
      const Column& earlier = signature_[a];
      const Column& later = signature_[b];
      Column& up = distance_[a];
      Column& down = distance_[b];
      Column nearest;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      Word any = 0;
      for_each_state([&](std::size_t i) {
        const Word overtakes = mask_if(earlier[i] > later[i]);
        up[i] -= overtakes;
        down[i] += overtakes;
        nearest[i] = mask_if(earlier[i] == later[i]) & ~matched[i];
        matched[i] |= nearest[i];
        any |= nearest[i];
      });
      if (any != 0) check_twins(a, b, nearest);
    }
  }
}

[[gnu::always_inline]] inline void FirstRound::rename(const Cell& cell) {
  const Field field(cell);
  const Column& words = words_[cell.word];
  Column bits;     // NOLINT(cppcoreguidelines-pro-type-member-init)
  Column scratch;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for_each_state([&](std::size_t i) { bits[i] = field.of(words[i]); });
  for (const Holder holder : cell.holders) {
    for_each_state([&](std::size_t i) { scratch[i] = holder.member_in(bits[i]); });
    for (Word member = 0; member < holder.identities.count; ++member) {
      const Column& distance = distance_[holder.identities.first + member];
      for_each_state([&](std::size_t i) { bits[i] += (distance[i] & mask_if(scratch[i] == member)) << holder.shift; });
    }
  }
  const auto put = [&](const Cell& image, const Column& distance, Word wanted) {
    Column& out = images_[image.word];
    const Word shift = image.shift;
    for_each_state([&](std::size_t i) { out[i] |= (bits[i] & mask_if(distance[i] == wanted)) << shift; });
  };
  if (cell.coordinates.empty()) {
    put(cell, Column{}, 0);
  } else if (const Coordinate& only = cell.coordinates.front(); cell.coordinates.size() == 1) {
    const Identity first = colour_[only.identity];
    for (Identity to = first; to < colour_.size() && colour_[to] == first; ++to) {
      const std::ptrdiff_t distance = static_cast<std::ptrdiff_t>(to) - only.identity;
      put(*(&cell + (distance * only.stride)), distance_[only.identity], distance);
    }
  } else {
    // There are too many places to try each.
    scratch.fill(0);
    for (const Coordinate each : cell.coordinates) {
      const Column& distance = distance_[each.identity];
      for_each_state([&](std::size_t i) { scratch[i] += distance[i] * static_cast<Word>(each.stride); });
    }
    for (std::size_t i = 0; i < capacity; ++i) {
      const Cell& image = *(&cell + static_cast<std::ptrdiff_t>(scratch[i]));
      images_[image.word][i] |= bits[i] << image.shift;
    }
  }
}

/// Sorts the identities, and writes the renamed `words_` to `images_`.
[[WEFT_FOR_EACH_HOST]] FirstRound::Result FirstRound::settle() {
  for (std::size_t word = 0; word < words_.size(); ++word) {
    const Column& words = words_[word];
    Column& images = images_[word];
    const Word fixed = cells_.fixed_bits()[word];
    Word any = 0;
    for_each_state([&](std::size_t i) {
      images[i] = words[i] & fixed;
      any |= words[i];
    });
    in_any_[word] = any;
  }
  for (std::size_t who = 0; who < signature_.size(); ++who)
    for_each_state([&](std::size_t i) { signature_[who][i] = distance_[who][i] = 0; });
  for_each_state([&](std::size_t i) { held_[i] = tied_[i] = 0; });

  const auto in_use = [&](const Cell& cell) { return Field(cell).of(in_any_[cell.word]) != 0; };
  for (const Cell& cell : cells_.all()) {
    if (in_use(cell)) sign(cell);
  }
  for (const Identities group : cells_.groups()) rank(group);

  Column moves{};
  for (const Column& distance : distance_) for_each_state([&](std::size_t i) { moves[i] |= distance[i]; });
  Result result;
  for_each_state([&](std::size_t i) {
    result.tied |= (mask_if(tied_[i] != 0) & 1U) << i;
    result.renamed |= (mask_if(moves[i] != 0) & 1U) << i;
  });
  result.renamed &= ~result.tied;
  for (const Cell& cell : cells_.all()) {
    if (result.renamed != 0 && in_use(cell)) rename(cell);
  }
  return result;
}

FirstRound::Result FirstRound::run(lts::MutableStates states) {
  for (std::size_t word = 0; word < words_.size(); ++word) {
    Column& column = words_[word];
    for (std::size_t i = 0; i < states.size(); ++i) column[i] = states[i][word];
    // Copies of the last state fill the rest, and so make no more work.
    std::fill(column.begin() + states.size(), column.end(), column[states.size() - 1]);
  }
  Result result = settle();
  result.renamed &= ir::low_mask(states.size());
  result.tied &= ir::low_mask(states.size());
  for_each_bit(result.renamed, [&](std::size_t i) {
    const std::span<Word> state = states[i];
    for (std::size_t word = 0; word < state.size(); ++word) state[word] = images_[word][i];
  });
  return result;
}

}  // namespace weft::symmetry
