#include "lang/symmetry/signatures.h"

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>

namespace weft::symmetry {
namespace {

using circuit::Wire;

/// Tells which coordinates are the same identity.
Word pattern_of(std::span<const Coordinate> coordinates) {
  Word pattern = 0;
  for (const Coordinate& each : coordinates)
    pattern =
        weight(pattern, std::ranges::find(coordinates, each.identity, &Coordinate::identity) - coordinates.begin());
  return pattern;
}

class SignatureWriter {
 public:
  SignatureWriter(const Cells& cells, const Rows& rows, const HolderSet& holders, std::span<const Wire> words)
      : rows_(rows),
        holders_(holders),
        words_(words),
        zero_(words.front().builder->constant(0)),
        sums_(cells.identities()),
        is_held_(sums_.size(), zero_) {
    std::vector<Wire> to_first;
    for (const Identities group : cells.groups()) {
      for (Word member = 0; member < group.count; ++member) to_first.push_back(zero_ + -member);
    }
    anonymous_ = holders.shifted(words, to_first);
  }

  void add(const Row& row) {
    const Cell& first = *row.front();
    if (std::ranges::all_of(row, [&](const Cell* cell) { return words_[cell->word].is_zero(); })) return;
    if (first.coordinates.empty() && first.slot == 0) {
      add_fixed(row);
    } else if (row.size() == 1 && first.mask == 1 && first.holders.empty() && first.coordinates.size() > 1) {
      add_flag(first);
    } else {
      add_row(row);
    }
  }

  std::vector<Signature> finish() {
    for (const auto& [key, mask] : flags_) {
      const auto [word, who, factor] = key;
      add(who, factor, (words_[word] & mask).apply(circuit::Op::CountBits, Word{0}));
    }
    std::vector<Signature> signatures;
    for (std::size_t who = 0; who < sums_.size(); ++who) {
      Wire hash = zero_;
      for (const auto& [factor, sum] : sums_[who]) hash = hash + (sum * factor);
      signatures.push_back({hash, is_held_[who]});
    }
    return signatures;
  }

 private:
  /// For an identity and a word of a row, a bit for each holder there that has that identity.
  using Holdings = std::map<std::pair<Identity, Word>, Wire>;

  template <class Key>
  static void accumulate(std::map<Key, Wire>& sums, const Key& key, circuit::Op op, Wire value) {
    if (const auto [entry, is_new] = sums.try_emplace(key, value); !is_new)
      entry->second = entry->second.apply(op, value);
  }
  /// What has one factor is multiplied once, at the end.
  void add(Identity who, Word factor, Wire value) { accumulate(sums_[who], factor, circuit::Op::Add, value); }

  Holdings holdings_in(const Row& row) {
    // The bits start from the lowest, since a product loses those that are high.
    std::map<Word, Word> used;
    std::map<std::tuple<HolderKind, Word, Word>, Word> moves;
    for (const Cell* cell : row) {
      const Rows::Seat seat = rows_.seat_of(*cell);
      for (const Holder& holder : cell->holders) {
        used[seat.row_word] |= Word{1} << ((seat.shift + holder.shift) % ir::word_bits);
        moves[{{*cell, holder}, seat.row_word, seat.shift - cell->shift}] |= Word{1} << (cell->shift + holder.shift);
      }
    }
    Holdings holdings;
    for (const auto& [move, mask] : moves) {
      const auto& [kind, row_word, distance] = move;
      for (Identity member = 0; member < kind.count; ++member) {
        const Wire having = holders_.having(kind, member, words_);
        if (kinds_.emplace(kind, member).second) is_held_[kind.first + member] = is_held_[kind.first + member] | having;
        accumulate(holdings, {kind.first + member, row_word}, circuit::Op::Xor,
                   (having & mask).rotated(distance - std::countr_zero(used[row_word])));
      }
    }
    return holdings;
  }

  /// These cells never move, so to be held by one tells an identity from all others.
  void add_fixed(const Row& row) {
    for (const auto& [key, bits] : holdings_in(row)) add(key.first, weight(key.second), bits);
  }

  /// The members of a relation are counted, a word at a time.
  void add_flag(const Cell& cell) {
    const Word pattern = cell.coordinates.size() == 2 ? pattern_of(cell.coordinates) : 0;
    for (const Coordinate& each : cell.coordinates)
      flags_[{cell.word, each.identity, weight(cell.shape + pattern, each.role)}] |= Word{1} << cell.shift;
  }

  void add_row(const Row& row) {
    const std::span<const Coordinate> coordinates = row.front()->coordinates;
    std::map<std::tuple<Word, std::uint32_t, Word>, Word> moves;
    for (const Cell* cell : row) {
      const Rows::Seat seat = rows_.seat_of(*cell);
      moves[{seat.row_word, cell->word, seat.shift - cell->shift}] |= cell->mask << cell->shift;
    }
    std::map<Word, Wire> row_words;
    for (const auto& [move, mask] : moves) {
      const auto [to, from, distance] = move;
      accumulate(row_words, to, circuit::Op::Xor, (anonymous_[from] & mask).rotated(distance));
    }

    // A held identity is replaced by the first of its kind. All that is kept of it is whether it is a coordinate.
    Wire linear = zero_;
    const Holdings holdings = holdings_in(row);
    for (const auto& [key, bits] : holdings) {
      for (std::size_t i = 0; i < coordinates.size(); ++i) {
        if (coordinates[i].identity == key.first) linear = linear + (bits * weight(key.second, ~i));
      }
    }
    for (const auto& [row_word, bits] : row_words) linear = linear + (bits * weight(row_word, pattern_of(coordinates)));

    // Where rows are summed, each must be mixed first, or they could trade their contents unnoticed.
    const Wire mixed = linear ^ (linear >> Word{29});
    const bool is_alone = coordinates.size() == 1 && row.front()->slot == 0;
    for (std::size_t i = 0; i < coordinates.size(); ++i)
      add(coordinates[i].identity, is_alone ? 1 : weight(i), is_alone ? linear : mixed);
    for (const auto& [key, bits] : holdings) add(key.first, weight(key.second), bits * mixed);
  }

  const Rows& rows_;
  const HolderSet& holders_;
  std::span<const Wire> words_;
  Wire zero_;
  std::vector<Wire> anonymous_;
  std::set<std::pair<HolderKind, Identity>> kinds_;  ///< what `is_held_` has seen
  std::vector<std::map<Word, Wire>> sums_;           ///< for each identity, by factor
  std::vector<Wire> is_held_;
  std::map<std::tuple<std::uint32_t, Identity, Word>, Word>
      flags_;  ///< the bits to count, by word, identity and factor
};

}  // namespace

std::vector<Signature> signatures_of(const Cells& cells, const Rows& rows, const HolderSet& holders,
                                     std::span<const Wire> words) {
  SignatureWriter writer(cells, rows, holders, words);
  for (const Row& row : rows.all()) writer.add(row);
  return writer.finish();
}

}  // namespace weft::symmetry
