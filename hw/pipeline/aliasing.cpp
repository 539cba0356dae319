#include "hw/pipeline/aliasing.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "hw/pipeline/opcodes.h"

namespace weft::hw::pipeline {
namespace {

/// The unknowns that could be the pointer from which an address is made; nothing if that could be any pointer.
std::optional<std::set<Unknown>> roots_of(const Affine& address, Isa isa) {
  const auto stack = static_cast<std::size_t>(isa == Isa::Mips ? 29 : 2);
  const auto frame = static_cast<std::size_t>(isa == Isa::Mips ? 30 : 8);
  std::set<Unknown> roots;
  for (const auto& [unknown, factor] : address.terms) {
    if (factor != 1 || unknown.kind == Unknown::Kind::Product) continue;
    if (unknown.kind == Unknown::Kind::Result) return std::nullopt;
    roots.insert(unknown.kind == Unknown::Kind::Entry && unknown.id == frame ? Unknown{.id = stack} : unknown);
  }
  if (roots.empty()) roots.insert(Unknown{});
  return roots;
}

bool matters(const Instruction& first, const Instruction& second) {
  return first.accesses_memory() && second.accesses_memory() && (first.is_store() || second.is_store());
}

}  // namespace

bool Aliasing::conflict(const Instruction& first, const Instruction& second, const Trail& trail) {
  return matters(first, second) && may_overlap(access(first, {trail.front()}), access(second, trail));
}

std::optional<int> Aliasing::distance(const Instruction& first, const Instruction& second, const Block& loop) {
  if (!matters(first, second)) return std::nullopt;
  if (!steps_.contains(loop.index)) steps_[loop.index] = steps_of(loop);
  const std::map<Register, std::int64_t>& steps = steps_[loop.index];
  const Access& a = access(first, {loop.index});
  const Access& b = access(second, {loop.index});
  std::uint32_t advance = 0;
  for (const auto& [unknown, factor] : b.address.terms) {
    if (unknown.kind == Unknown::Kind::Label) continue;
    if (unknown.kind != Unknown::Kind::Entry || !steps.contains(unknown.reg())) return 1;
    advance += factor * static_cast<std::uint32_t>(steps.at(unknown.reg()));
  }
  const std::optional<std::int64_t> apart = (a.address - b.address).number();
  const std::int64_t stride = static_cast<std::int32_t>(advance);
  if (!apart || stride == 0) return may_overlap(a, b) ? std::optional(1) : std::nullopt;
  // How far b has to go to touch a, and to be past it.
  const std::int64_t touch = stride > 0 ? *apart - b.bytes + 1 : -*apart - a.bytes + 1;
  const std::int64_t past = touch + a.bytes + b.bytes - 1;
  const std::int64_t rounds = std::max<std::int64_t>(1, (touch + std::abs(stride) - 1) / std::abs(stride));
  if (rounds * std::abs(stride) >= past) return std::nullopt;
  return static_cast<int>(std::min<std::int64_t>(rounds, 10'000));
}

const Aliasing::Access& Aliasing::access(const Instruction& instruction, const Trail& trail) {
  const auto [entry, is_new] = accesses_.try_emplace(trail);
  if (!is_new) return entry->second.at(instruction.index);
  Values values;
  for (std::size_t step = 0; step < trail.size(); ++step) {
    const Block& block = program_.blocks[trail[step]];
    for (const Instruction& each : block.instructions) {
      if (const Operand* const address = each.find(Operand::Kind::Address); address != nullptr) {
        // These touch some bytes on one side of their address, and the byte order says which.
        const bool unaligned = among(each.mnemonic, "lwl lwr swl swr");
        entry->second[each.index] = {values.of(*address) - Affine{.constant = unaligned ? 3U : 0U},
                                     unaligned ? 7 : each.bytes};
      }
      values.execute(each);
    }
    if (block.ending().flow == Flow::Call || block.ending().flow == Flow::Likely) values.forget();
  }
  return entry->second.at(instruction.index);
}

bool Aliasing::may_overlap(const Access& a, const Access& b) const {
  if (const auto apart = (b.address - a.address).number()) return *apart < a.bytes && -*apart < b.bytes;
  if (within_its_label(a) && within_its_label(b)) return false;
  if (!program_.options.no_alias) return true;
  const auto first = roots_of(a.address, program_.isa);
  const auto second = roots_of(b.address, program_.isa);
  return !first || !second || std::ranges::any_of(*first, [&](const Unknown& root) { return second->contains(root); });
}

bool Aliasing::within_its_label(const Access& access) const {
  if (access.address.terms.size() != 1) return false;
  const auto& [unknown, factor] = *access.address.terms.begin();
  const auto size = program_.data_sizes.find(unknown.label);
  return factor == 1 && size != program_.data_sizes.end() && access.address.constant + access.bytes <= size->second;
}

}  // namespace weft::hw::pipeline
