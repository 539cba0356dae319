#include "lang/symmetry/sorting_network.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <tuple>

namespace weft::symmetry {
namespace {

using circuit::Op;
using circuit::Wire;

constexpr Word place_mask = ir::low_mask(SortingNetwork::place_bits);
/// The lowest bit of a signature is set if nothing holds its identity.
constexpr Word unheld_bit = place_mask + 1;

/// Returns the comparisons of Batcher's odd-even merge sort.
std::vector<std::pair<Identity, Identity>> comparisons_of(Identities group) {
  std::vector<std::pair<Identity, Identity>> pairs;
  for (Identity sorted = 1; sorted < group.count; sorted *= 2) {
    for (Identity gap = sorted; gap > 0; gap /= 2) {
      for (Identity a = gap % sorted; a + gap < group.count; ++a) {
        const bool is_lower = (a - (gap % sorted)) / gap % 2 == 0;
        if (is_lower && a / (2 * sorted) == (a + gap) / (2 * sorted))
          pairs.emplace_back(group.first + a, group.first + a + gap);
      }
    }
  }
  return pairs;
}

}  // namespace

bool SortingNetwork::suits(const Cells& cells) {
  constexpr std::size_t most_work = 400'000;
  if (cells.groups().empty()) return false;
  const Identity most = std::ranges::max(cells.groups(), {}, &Identities::count).count;
  const std::size_t rounds = std::bit_width(most) * std::bit_width(most) / 2;
  std::size_t work = 0;
  for (const Cell& cell : cells.all()) work += (cell.coordinates.size() * rounds) + (cell.holders.size() * most * 4);
  return most <= place_mask + 1 && work <= most_work;
}

SortingNetwork::SortingNetwork(const Cells& cells)
    : cells_(cells), holders_(cells), rows_(cells), indexed_(cells.identities()) {
  for (const Cell& cell : cells.all()) {
    for (const Coordinate& coordinate : cell.coordinates) indexed_[coordinate.identity].push_back(&cell);
  }
  plan_positions();
  for (const Identities group : cells.groups()) {
    std::ranges::copy(comparisons_of(group), std::back_inserter(comparisons_));
    for (Identity b = group.first + 1; b < group.first + group.count; ++b) plan_swap({b - 1, b});
  }
  for (const Pair& pair : comparisons_) plan_swap(pair);
}

void SortingNetwork::add_exchange(Masks& masks, Position from, Position to, Word bits) {
  masks[{from.word, to.word, (to.shift - from.shift) % ir::word_bits}] |= std::rotl(bits, static_cast<int>(to.shift));
}

std::vector<SortingNetwork::Exchange> SortingNetwork::exchanges_of(const Masks& masks) {
  std::vector<Exchange> exchanges;
  exchanges.reserve(masks.size());
  for (const auto& [key, mask] : masks) exchanges.push_back({get<0>(key), get<1>(key), get<2>(key), mask});
  return exchanges;
}

void SortingNetwork::plan_positions() {
  std::map<std::pair<Identity, Word>, std::size_t> spare;
  Masks masks;
  for (const Cell& cell : cells_.all()) {
    Position& position = positions_.emplace_back(Position{cell.word, cell.shift});
    if (cell.coordinates.size() != 1 || cell.slot != 0) continue;
    const Rows::Seat seat = rows_.seat_of(cell);
    const std::size_t word =
        spare.try_emplace({cell.coordinates.front().identity, seat.row_word}, spare.size()).first->second;
    const Position seated{static_cast<std::uint32_t>(cells_.fixed_bits().size() + word), seat.shift};
    add_exchange(masks, std::exchange(position, seated), seated, cell.mask);
  }
  spare_words_ = spare.size();
  gathering_ = exchanges_of(masks);
}

void SortingNetwork::plan_swap(Pair pair) {
  if (swaps_.contains(pair)) return;
  const auto [a, b] = pair;
  const std::ptrdiff_t distance = static_cast<std::ptrdiff_t>(b) - a;
  Masks masks;
  for (const Cell* cell : indexed_[a]) {
    const Cell* image = cell;
    for (const Coordinate& each : cell->coordinates)
      image += ((each.identity == a ? distance : 0) - (each.identity == b ? distance : 0)) * each.stride;
    const auto [from, to] =
        std::minmax(positions_[cell - cells_.all().data()], positions_[image - cells_.all().data()]);
    add_exchange(masks, from, to, cell->mask);
    linked_words_.emplace(cell->word, image->word);
  }
  swaps_[pair] = exchanges_of(masks);
  // A spare word has nothing but its row.
  for (Exchange& each : swaps_[pair]) each.mask |= each.to >= cells_.fixed_bits().size() ? ~Word{0} : 0;
}

void SortingNetwork::close(std::vector<bool>& words) const {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const auto& [a, b] : linked_words_) {
      if (words[a] != words[b]) words[a] = words[b] = has_grown = true;
    }
  }
}

void SortingNetwork::gather(std::vector<Wire>& words) const {
  words.resize(words.size() + spare_words_, words.front().builder->constant(0));
  std::vector<Word> taken(cells_.fixed_bits().size());
  for (const auto& [from, to, distance, mask] : gathering_) {
    words[to] = words[to] | (words[from].rotated(distance) & mask);
    taken[from] |= std::rotr(mask, static_cast<int>(distance));
  }
  for (std::size_t i = 0; i < taken.size(); ++i) words[i] = words[i] & ~taken[i];
}

void SortingNetwork::scatter(std::vector<Wire>& words) const {
  for (const auto& [from, to, distance, mask] : gathering_)
    words[from] = words[from] | (words[to].rotated(-distance) & std::rotr(mask, static_cast<int>(distance)));
  words.resize(words.size() - spare_words_);
}

circuit::Circuit SortingNetwork::circuit_for(const std::vector<bool>& in_use) const {
  circuit::Builder builder;
  std::vector<Wire> words;
  words.reserve(in_use.size());
  for (std::size_t i = 0; i < in_use.size(); ++i) words.push_back(in_use[i] ? builder.input(i) : builder.constant(0));

  const std::vector<Signature> signatures = signatures_of(cells_, rows_, holders_, words);
  std::vector<Wire> keys;
  for (const Identities group : cells_.groups()) {
    for (Word place = 0; place < group.count; ++place) {
      const auto [hash, is_held] = signatures[group.first + place];
      keys.push_back((hash & ~(unheld_bit | place_mask)) | place | (is_held.equals(Word{0}) & unheld_bit));
    }
  }

  Wire renamed = builder.constant(0);
  std::vector<Wire> swaps;
  for (const auto& [a, b] : comparisons_) {
    renamed = renamed | swaps.emplace_back(keys[b].apply(Op::Less, keys[a]));
    std::tie(keys[a], keys[b]) = std::pair(keys[a].apply(Op::Least, keys[b]), keys[a].apply(Op::Greatest, keys[b]));
  }
  words = holders_.shifted(words, distances(keys));
  gather(words);
  for (std::size_t i = 0; i < swaps.size(); ++i) {
    // The exchanges are of different bits, so none need wait for another.
    const std::vector<Wire> before = words;
    for (const Exchange& each : swaps_.at(comparisons_[i])) {
      const Wire flips = each.difference(before) & swaps[i];
      words[each.to] = words[each.to] ^ flips;
      words[each.from] = words[each.from] ^ flips.rotated(-each.distance);
    }
  }
  std::vector<Wire> results{renamed, ties(words, keys)};
  results.insert(results.end(), keys.begin(), keys.end());
  scatter(words);

  std::vector<std::optional<Wire>> changed(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) changed[i] = in_use[i] ? std::optional(words[i]) : std::nullopt;
  return builder.finish(changed, results);
}

/// A tie is harmless if nothing holds either member, and their swap leaves every cell as it is.
Wire SortingNetwork::ties(std::span<const Wire> words, std::span<const Wire> keys) const {
  Wire any = keys.front().builder->constant(0);
  for (const Identities group : cells_.groups()) {
    for (Identity b = group.first + 1; b < group.first + group.count; ++b) {
      Wire harm = (keys[b] & unheld_bit) ^ unheld_bit;
      for (const Exchange& each : swaps_.at({b - 1, b})) harm = harm | each.difference(words);
      any = any | (harm & (keys[b - 1] >> place_bits).equals(keys[b] >> place_bits));
    }
  }
  return any;
}

/// Returns how far each identity has moved. Its new place is read from a table, which has an entry for each old one.
std::vector<Wire> SortingNetwork::distances(std::span<const Wire> keys) const {
  std::vector<Wire> distances;
  for (const Identities group : cells_.groups()) {
    const Word scale = group.count <= 16 ? 2 : 3;
    Wire table;
    for (Word from = 0; from < group.count; ++from) {
      const Word entry = from << scale;
      if (entry % ir::word_bits == 0) {
        table = keys.front().builder->constant(0);
        for (Word to = 0; to < group.count; ++to)
          table = table | (table.builder->constant(to) << (((keys[group.first + to] & place_mask) << scale) + -entry));
      }
      distances.push_back(((table >> (entry % ir::word_bits)) & ir::low_mask(Word{1} << scale)) + -from);
    }
  }
  return distances;
}

}  // namespace weft::symmetry
