#include "lang/symmetry/canonicalizer.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace weft::symmetry {
namespace {

/// Calls `action` with each holder that has an identity in `bits`, and that identity's place in its scalarset.
template <class Action>
void for_each_held(const Cell& cell, Word bits, const Action& action) {
  for (const Holder& holder : cell.holders) {
    const Word member = holder.member_in(bits);
    if (member < holder.identities.count) action(holder, static_cast<Identity>(member));
  }
}

void reset(std::vector<Identity>& identities) { std::iota(identities.begin(), identities.end(), 0); }

}  // namespace

Canonicalizer::Canonicalizer(const Cells& cells, const ir::Type& state, FirstSort* first_sort)
    : cells_(cells),
      multisets_(state, [&](const ir::Type& multiset) { return cells.mentions(multiset); }),
      first_sort_(first_sort != nullptr && first_sort->suits_the_model() ? first_sort : nullptr),
      facts_(cells.all().size()),
      signature_(cells.identities()),
      renaming_(cells.identities()),
      twin_(cells.identities()),
      partitions_(1),
      best_(cells.fixed_bits().size()),
      candidate_(best_.size()) {
  reset(renaming_);
  unsplit_.order = renaming_;
  for (const Identities group : cells.groups()) unsplit_.colour.insert(unsplit_.colour.end(), group.count, group.first);
}

Word Canonicalizer::sort(lts::MutableStates states) {
  const Word all = ir::low_mask(states.size());
  if (first_sort_ == nullptr) return all;
  first_sort_->run(states, sorted_);
  if (multisets_.needed())
    for_each_bit(all & sorted_.states_with(SortingNetwork::Renamed),
                 [&](std::size_t i) { multisets_.sort(states[i].data()); });
  return all & sorted_.states_with(SortingNetwork::Tied);
}

void Canonicalizer::canonicalize(lts::MutableStates states) {
  for (std::size_t first = 0; first < states.size(); first += FirstSort::capacity) {
    const lts::MutableStates some = states.slice(first, FirstSort::capacity);
    for_each_bit(sort(some), [&](std::size_t i) { break_ties(some[i], i); });
  }
}

/// It starts from the classes that the first sort has left, so a tie between twins leaves the state as that did.
void Canonicalizer::break_ties(std::span<Word> state, std::size_t position) {
  gather(state);
  reset(twin_);
  std::vector<Identity>& colour = (partitions_.front() = unsplit_).colour;
  for (Identity who = 1; first_sort_ != nullptr && who < colour.size(); ++who) {
    const bool is_tied = (key(who, position) ^ key(who - 1, position)) >> SortingNetwork::place_bits == 0;
    if (colour[who] != who) colour[who] = is_tied ? colour[who - 1] : who;
  }
  has_best_ = false;
  search(0);
  if (has_best_) std::ranges::copy(best_, state.begin());
}

std::vector<lts::Renaming> Canonicalizer::rename_to_canonical(lts::MutableStates states) {
  std::vector<lts::Renaming> renamings;
  for (std::size_t first = 0; first < states.size(); first += FirstSort::capacity) {
    const lts::MutableStates some = states.slice(first, FirstSort::capacity);
    const Word tied = sort(some);
    for (std::size_t i = 0; i < some.size(); ++i) {
      has_best_ = false;
      if (((tied >> i) & 1U) != 0) break_ties(some[i], i);
      lts::Renaming order = has_best_ ? best_order_ : renaming_;
      if (first_sort_ != nullptr) {
        for (Identity& who : order)
          who = unsplit_.colour[who] + static_cast<Identity>(key(who, i) & ir::low_mask(SortingNetwork::place_bits));
      }
      renamings.push_back(lts::inverse(order));
    }
  }
  return renamings;
}

void Canonicalizer::permute(lts::StateView state, std::span<const Identity> renaming, std::span<Word> out) {
  gather(state);
  std::ranges::copy(renaming, renaming_.begin());
  write_renamed(out);
  reset(renaming_);
}

void Canonicalizer::gather(lts::StateView state) {
  state_ = state;
  Fact* next = facts_.data();
  // Cell by cell is quicker only if most are in use, as they will be if they were in the last state.
  if (3 * fact_count_ > cells_.all().size()) {
    for (const Cell& cell : cells_.all()) {
      const Word bits = (state[cell.word] >> cell.shift) & cell.mask;
      *next = {&cell, bits};
      next += bits != 0 ? 1 : 0;
    }
    fact_count_ = next - facts_.data();
    return;
  }
  for (std::size_t word = 0; word < state.size(); ++word) {
    for (Word rest = state[word] & ~cells_.fixed_bits()[word]; rest != 0;) {
      const Cell& cell = cells_.at((word * ir::word_bits) + std::countr_zero(rest));
      *next++ = {&cell, (rest >> cell.shift) & cell.mask};
      rest &= ~(cell.mask << cell.shift);
    }
  }
  fact_count_ = next - facts_.data();
}

inline Canonicalizer::Fact Canonicalizer::renamed(Fact fact) const {
  const auto distance = [&](Identity who) { return static_cast<std::ptrdiff_t>(renaming_[who]) - who; };
  Fact image = fact;
  for (const Coordinate& coordinate : fact.cell->coordinates)
    image.cell += distance(coordinate.identity) * coordinate.stride;
  for_each_held(*fact.cell, fact.bits, [&](const Holder& holder, Identity member) {
    image.bits += static_cast<Word>(distance(holder.identities.first + member)) << holder.shift;
  });
  return image;
}

void Canonicalizer::write_renamed(std::span<Word> out) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = state_[i] & cells_.fixed_bits()[i];
  for (const Fact fact : facts()) {
    const Fact image = renamed(fact);
    out[image.cell->word] |= image.bits << image.cell->shift;
  }
  multisets_.sort(out.data());
}

/// Sums, for each identity, a hash of every fact that it is part of, with colours in place of names.
void Canonicalizer::sign(const Partition& partition) {
  std::ranges::fill(signature_, 0);
  for (const auto& [cell, bits] : facts()) {
    Word hash = cell->shape;
    Word anonymous = bits;
    Identity previous = ~Identity{0};
    const auto take = [&](Identity who, Word role) {
      hash += role * ((2 * Word{partition.colour[who]}) + (std::exchange(previous, who) == who ? 1 : 0));
    };
    for (const Coordinate& coordinate : cell->coordinates) take(coordinate.identity, coordinate.role);
    for_each_held(*cell, bits, [&](const Holder& holder, Identity member) {
      take(holder.identities.first + member, holder.role);
      anonymous -= Word{member} << holder.shift;
    });
    hash = scramble(hash ^ anonymous);
    for (const Coordinate& coordinate : cell->coordinates) signature_[coordinate.identity] += hash * coordinate.role;
    for_each_held(*cell, bits, [&](const Holder& holder, Identity member) {
      signature_[holder.identities.first + member] += hash * holder.role;
    });
  }
}

Canonicalizer::Class Canonicalizer::class_at(const Partition& partition, Identity begin) {
  Identity end = begin + 1;
  while (end < partition.order.size() && partition.colour[partition.order[end]] == begin) ++end;
  return {begin, end};
}

/// Sorts each class by signature and cuts it where they differ. Was any cut?
bool Canonicalizer::split(Partition& partition) {
  sign(partition);
  std::vector<Identity>& order = partition.order;
  bool cut = false;
  for (Class each; each.end < order.size();) {
    each = class_at(partition, each.end);
    for (Identity i = each.begin + 1; i < each.end; ++i) {
      const Identity who = order[i];
      Identity to = i;
      for (; to > each.begin && signature_[order[to - 1]] > signature_[who]; --to) order[to] = order[to - 1];
      order[to] = who;
    }
    Identity start = each.begin;
    for (Identity i = each.begin + 1; i < each.end; ++i) {
      start = signature_[order[i]] == signature_[order[i - 1]] ? start : i;
      partition.colour[order[i]] = start;
    }
    cut = cut || start != each.begin;
  }
  return cut;
}

/// The first class whose members are not all twins; an empty one if there is none.
Canonicalizer::Class Canonicalizer::first_open_class(const Partition& partition) {
  for (Identity i = 1; i < partition.order.size(); ++i) {
    const Identity begin = partition.colour[partition.order[i]];
    if (begin != i && !twins(partition.order[begin], partition.order[i])) return class_at(partition, begin);
  }
  return {};
}

bool Canonicalizer::twins(Identity a, Identity b) {
  if (twin_[a] == twin_[b]) return true;
  std::swap(renaming_[a], renaming_[b]);
  const bool invisible = swap_is_invisible();
  std::swap(renaming_[a], renaming_[b]);
  if (invisible) twin_[b] = twin_[a];
  return invisible;
}

bool Canonicalizer::swap_is_invisible() {
  bool slots_differ = false;
  for (const Fact fact : facts()) {
    const auto [cell, bits] = renamed(fact);
    if (((state_[cell->word] >> cell->shift) & cell->mask) == bits) continue;
    if (cell->slot == 0) return false;
    slots_differ = true;
  }
  if (!slots_differ) return true;
  write_renamed(candidate_);
  return std::ranges::equal(candidate_, state_);
}

std::size_t Canonicalizer::search(std::size_t depth) {
  Partition& partition = partitions_[depth];
  Class open;
  for (bool cut = true; cut;) {
    cut = split(partition);
    open = first_open_class(partition);
    if (open.begin == open.end) return leaf(depth);
  }

  if (partitions_.size() == depth + 1) partitions_.emplace_back();
  const auto members = std::span(partition.order).subspan(open.begin, open.end - open.begin);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (std::ranges::any_of(members.first(i), [&](Identity tried) { return twins(tried, members[i]); })) continue;
    Partition& inner = partitions_[depth + 1] = partition;
    std::swap(inner.order[open.begin], inner.order[open.begin + i]);
    for (const Identity member : members) inner.colour[member] = open.begin + (member == members[i] ? 0 : 1);
    choices_.push_back(members[i]);
    const std::size_t resume_at = search(depth + 1);
    choices_.pop_back();
    if (resume_at < depth) return resume_at;
  }
  return depth;
}

std::size_t Canonicalizer::leaf(std::size_t depth) {
  const std::vector<Identity>& order = partitions_[depth].order;
  if (depth == 0 && std::ranges::is_sorted(order)) return depth;
  for (Identity position = 0; position < order.size(); ++position) renaming_[order[position]] = position;
  write_renamed(candidate_);
  reset(renaming_);
  if (has_best_ && candidate_ == best_) {
    // An automorphism takes the best leaf to this one, so all below the choice where they part has been seen.
    return std::ranges::mismatch(choices_, best_choices_).in1 - choices_.begin();
  }
  if (!has_best_ || candidate_ < best_) {
    std::swap(candidate_, best_);
    best_choices_ = choices_;
    best_order_ = order;
    has_best_ = true;
  }
  return depth;
}

}  // namespace weft::symmetry
