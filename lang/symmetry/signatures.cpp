#include "lang/symmetry/signatures.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace weft::symmetry {
namespace {

using circuit::Wire;

/// Returns an odd hash, by which to multiply.
Word weight(Word a, Word b = 0) { return scramble(scramble(a + 1) + b) | 1U; }

/// Tells which coordinates are the same identity.
Word pattern_of(std::span<const Coordinate> coordinates) {
  Word pattern = 0;
  for (const Coordinate& each : coordinates)
    pattern =
        weight(pattern, std::ranges::find(coordinates, each.identity, &Coordinate::identity) - coordinates.begin());
  return pattern;
}

}  // namespace

Signatures::Signatures(const Cells& cells) : cells_(cells) {
  std::map<std::pair<std::uint32_t, std::vector<Identity>>, std::size_t> positions;
  for (const Cell& cell : cells.all()) {
    std::vector<Identity> identities(cell.coordinates.size());
    std::ranges::transform(cell.coordinates, identities.begin(), &Coordinate::identity);
    const auto [position, is_new] = positions.try_emplace({cell.slot, std::move(identities)}, rows_.size());
    if (is_new) rows_.emplace_back();
    rows_[position->second].push_back(&cell);
  }
  for (const Row& row : rows_) {
    if (!seats_.contains(row.front()->shape)) seat(row);
  }
}

/// Cells that share a word keep their distances. Other rows mostly have the same, and then move them in one rotation.
void Signatures::seat(const Row& row) {
  std::map<std::uint32_t, Word> bits;
  for (const Cell* cell : row) bits[cell->word] |= cell->mask << cell->shift;
  std::map<std::uint32_t, Seat> starts;
  Seat next{weight(row.front()->shape)};
  for (const auto& [word, mask] : bits) {
    const Word lowest = std::countr_zero(mask);
    const Word length = std::bit_width(mask) - lowest;
    if (next.shift + length > ir::word_bits) next = {weight(next.row_word)};
    starts[word] = {next.row_word, next.shift - lowest};
    next.shift += length;
  }
  for (const Cell* cell : row)
    seats_.try_emplace(cell->shape, Seat{starts[cell->word].row_word, starts[cell->word].shift + cell->shift});
}

class Signatures::Writer {
 public:
  Writer(const Signatures& plan, std::span<const Wire> words)
      : plan_(plan),
        words_(words),
        zero_(words.front().builder->constant(0)),
        sums_(plan.cells_.identities()),
        is_held_(sums_.size(), zero_) {}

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
      for (const auto& [factor, sum] : sums_[who]) hash = hash + (factor == 1 ? sum : sum * factor);
      signatures.push_back({hash, is_held_[who]});
    }
    return signatures;
  }

 private:
  /// A scalar that may have an identity as its value.
  struct Holding {
    const Cell* cell;
    const Holder* holder;
    Word member;
    Wire holds;  ///< all ones or zero

    Identity who() const { return holder->identities.first + static_cast<Identity>(member); }
    Word role() const { return weight(cell->shape, holder->role); }
  };

  static void accumulate(std::map<Word, Wire>& sums, Word key, circuit::Op op, Wire value) {
    if (const auto [entry, is_new] = sums.try_emplace(key, value); !is_new)
      entry->second = entry->second.apply(op, value);
  }
  /// What has one factor is multiplied once, at the end.
  void add(Identity who, Word factor, Wire value) { accumulate(sums_[who], factor, circuit::Op::Add, value); }

  template <class Action>
  void for_each_holding(const Row& row, const Action& action) {
    for (const Cell* cell : row) {
      for (const Holder& holder : cell->holders) {
        const Word shift = cell->shift + holder.shift;
        const Wire field = words_[cell->word] & (holder.mask << shift);
        for (Word member = 0; member < holder.identities.count; ++member) {
          const Holding holding{cell, &holder, member, field.equals((holder.first_code + member) << shift)};
          is_held_[holding.who()] = is_held_[holding.who()] | holding.holds;
          action(holding);
        }
      }
    }
  }

  /// These cells never move, so to be held by one tells an identity from all others.
  void add_fixed(const Row& row) {
    for_each_holding(row, [&](const Holding& each) { add(each.who(), 1, each.holds & each.role()); });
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
      const Seat seat = plan_.seats_.at(cell->shape);
      moves[{seat.row_word, cell->word, seat.shift - cell->shift}] |= cell->mask << cell->shift;
    }
    std::map<Word, Wire> row_words;
    for (const auto& [move, mask] : moves) {
      const auto [to, from, distance] = move;
      accumulate(row_words, to, circuit::Op::Xor, (words_[from] & mask).rotated(distance));
    }

    // A held identity is replaced by the first of its kind. All that is kept of it is whether it is a coordinate.
    Wire linear = zero_;
    std::vector<Holding> holdings;
    for_each_holding(row, [&](const Holding& each) {
      const Seat seat = plan_.seats_.at(each.cell->shape);
      const Word difference = each.holder->first_code ^ (each.holder->first_code + each.member);
      accumulate(row_words, seat.row_word, circuit::Op::Xor,
                 each.holds & (difference << (seat.shift + each.holder->shift)));
      for (std::size_t i = 0; i < coordinates.size(); ++i) {
        if (coordinates[i].identity == each.who()) linear = linear + (each.holds & weight(each.role(), i));
      }
      holdings.push_back(each);
    });
    for (const auto& [row_word, bits] : row_words) linear = linear + (bits * weight(row_word, pattern_of(coordinates)));

    // Where rows are summed, each must be mixed first, or they could trade their contents unnoticed.
    const Wire mixed = linear ^ (linear >> Word{29});
    const bool is_alone = coordinates.size() == 1 && row.front()->slot == 0;
    for (std::size_t i = 0; i < coordinates.size(); ++i)
      add(coordinates[i].identity, is_alone ? 1 : weight(i), is_alone ? linear : mixed);
    for (const Holding& each : holdings) add(each.who(), each.role(), each.holds & mixed);
  }

  const Signatures& plan_;
  std::span<const Wire> words_;
  Wire zero_;
  std::vector<std::map<Word, Wire>> sums_;  ///< for each identity, by factor
  std::vector<Wire> is_held_;
  std::map<std::tuple<std::uint32_t, Identity, Word>, Word>
      flags_;  ///< the bits to count, by word, identity and factor
};

std::vector<Signatures::Signature> Signatures::of(std::span<const Wire> words) const {
  Writer writer(*this, words);
  for (const Row& row : rows_) writer.add(row);
  return writer.finish();
}

}  // namespace weft::symmetry
