#include "hw/pipeline/dataflow/aliasing.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/spelling.h"
#include "hw/pipeline/dataflow/counter.h"

namespace weft::hw::pipeline {
namespace {

/// The unknowns that could be the pointer from which an address is made; nothing if that could be any pointer.
std::optional<std::set<Unknown>> roots_of(const Affine& address, Isa isa) {
  const Unknown stack{.id = static_cast<std::size_t>(stack_pointer(isa))};
  std::set<Unknown> roots;
  for (const auto& [unknown, factor] : address.terms) {
    if (factor != 1 || unknown.kind == Unknown::Kind::Product) continue;
    if (unknown.kind == Unknown::Kind::Result) return std::nullopt;
    roots.insert(unknown.kind == Unknown::Kind::Entry && unknown.reg() == frame_pointer(isa) ? stack : unknown);
  }
  if (roots.empty()) roots.insert(Unknown{});
  return roots;
}

bool matters(const Instruction& first, const Instruction& second) {
  return first.accesses_memory() && second.accesses_memory() && (first.is_store() || second.is_store());
}

}  // namespace

bool Aliasing::conflict(const Instruction& first, const Instruction& second, const BlockPath& path) {
  return matters(first, second) && may_overlap(access(first, {path.front()}), access(second, path));
}

std::optional<int> Aliasing::distance(const Instruction& first, const Instruction& second, const Block& loop) {
  if (!matters(first, second)) return std::nullopt;
  const Access& a = access(first, {loop.index});
  const Access& b = access(second, {loop.index});
  if (!a.strided || !b.strided) return 1;
  if (never_meet(a, b)) return std::nullopt;
  const std::optional<std::int64_t> ahead = (a.strided->first.address - b.strided->first.address).number();
  const std::int64_t stride = b.strided->stride;
  if (!ahead || stride != a.strided->stride || stride == 0) return 1;
  // How far b has to go to touch a, and to be past it.
  const std::int64_t touch = stride > 0 ? *ahead - b.range.bytes + 1 : -*ahead - a.range.bytes + 1;
  const std::int64_t past = touch + a.range.bytes + b.range.bytes - 1;
  const std::int64_t rounds = std::max<std::int64_t>(1, (touch + std::abs(stride) - 1) / std::abs(stride));
  if (rounds * std::abs(stride) >= past) return std::nullopt;
  return static_cast<int>(std::min<std::int64_t>(rounds, 10'000));
}

const Aliasing::Access& Aliasing::access(const Instruction& instruction, const BlockPath& path) {
  const auto [entry, is_new] = accesses_.try_emplace(path);
  if (!is_new) return entry->second.at(instruction.index);
  Values values;
  for (const std::size_t index : path) {
    const Block& block = program_.blocks[index];
    for (const Instruction& each : block.instructions) {
      if (const Operand* const address = each.find(Operand::Kind::Address); address != nullptr) {
        // These touch some bytes on one side of their address, and the byte order says which.
        const bool unaligned = among(each.mnemonic, "lwl lwr swl swr");
        const Range range{values.of(*address) - Affine{.constant = unaligned ? 3U : 0U}, unaligned ? 7 : each.bytes};
        entry->second[each.index] = {range, strided_range_of(range, path)};
      }
      values.execute(each);
    }
    if (block.ending().flow == Flow::Call || block.ending().flow == Flow::Likely) values.forget();
  }
  return entry->second.at(instruction.index);
}

std::optional<Aliasing::StridedRange> Aliasing::strided_range_of(const Range& range, const BlockPath& path) {
  const Block& loop = program_.blocks[path.front()];
  if (!loop.loops()) return std::nullopt;
  if (!loops_.contains(loop.index))
    loops_[loop.index] = {values_before(program_, loop), steps_of(loop), count_trips(program_, loop)};
  const LoopFacts& facts = loops_[loop.index];
  Affine start{.constant = range.address.constant};
  std::uint32_t advance = 0;
  for (const auto& [unknown, factor] : range.address.terms) {
    if (unknown.kind == Unknown::Kind::Label) {
      start = start + Affine{{{unknown, factor}}};
      continue;
    }
    if (unknown.kind != Unknown::Kind::Entry || !facts.steps.contains(unknown.reg())) return std::nullopt;
    start = start + (facts.before.of(unknown.reg()) * factor);
    advance += factor * static_cast<std::uint32_t>(facts.steps.at(unknown.reg()));
  }
  StridedRange strided{{start, range.bytes}, static_cast<std::int32_t>(advance)};
  if (!facts.trips && strided.stride != 0) return strided;
  // A path that goes round again cannot start in the last round.
  const std::int64_t rounds_ahead =
      std::ranges::find_if(path, [&](std::size_t each) { return each != loop.index; }) - path.begin();
  const std::int64_t travel = strided.stride * std::max<std::int64_t>(0, facts.trips.value_or(0) - rounds_ahead);
  if (std::abs(travel) < (std::int64_t{1} << 30)) {
    const Affine lowest{.constant = static_cast<std::uint32_t>(std::min<std::int64_t>(0, travel))};
    strided.whole = Range{start + lowest, range.bytes + std::abs(travel)};
  }
  return strided;
}

/// In the same round, if they are in a loop.
bool Aliasing::may_overlap(const Access& a, const Access& b) const {
  if (apart(a.range, b.range) || never_meet(a, b)) return false;
  if (!a.strided || !b.strided || a.strided->stride != b.strided->stride) return true;
  return !(a.strided->first.address - b.strided->first.address).number() || !apart(a.strided->first, b.strided->first);
}

/// In any two rounds, if they are in a loop.
bool Aliasing::never_meet(const Access& a, const Access& b) const {
  if (a.strided && b.strided && a.strided->whole && b.strided->whole && apart(*a.strided->whole, *b.strided->whole))
    return true;
  if (!program_.options.no_alias) return false;
  const auto first = roots_of(a.range.address, program_.isa);
  const auto second = roots_of(b.range.address, program_.isa);
  return first && second && std::ranges::none_of(*first, [&](const Unknown& root) { return second->contains(root); });
}

bool Aliasing::apart(const Range& a, const Range& b) const {
  if (const auto ahead = (b.address - a.address).number()) return *ahead >= a.bytes || -*ahead >= b.bytes;
  return within_its_label(a) && within_its_label(b);
}

bool Aliasing::within_its_label(const Range& range) const {
  if (range.address.terms.size() != 1) return false;
  const auto& [unknown, factor] = *range.address.terms.begin();
  const auto size = program_.data_sizes.find(unknown.label);
  return factor == 1 && size != program_.data_sizes.end() && range.address.constant + range.bytes <= size->second;
}

}  // namespace weft::hw::pipeline
