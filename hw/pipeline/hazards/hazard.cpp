#include "hw/pipeline/hazards/hazard.h"

namespace weft::hw::pipeline {
namespace {

/// From instruction `from` of one block to those of a block from `begin` on. `overwritten` has been since `from` ran.
void add_register_arcs(const Machine& machine, const Block& first, std::size_t from, Registers overwritten,
                       const Block& second, std::size_t begin, std::vector<Arc>& arcs) {
  const Instruction& earlier = first.instructions[from];
  for (std::size_t to = begin; to < second.instructions.size(); ++to) {
    const Instruction& later = second.instructions[to];
    const bool first_to_overwrite = !((earlier.reads - overwritten) & later.writes).empty();
    for (const Dependence& each : register_dependences(machine, earlier, earlier.writes - overwritten, later)) {
      if (each.kind != HazardKind::War || first_to_overwrite) arcs.push_back({from, to, each});
    }
    overwritten = overwritten | later.writes;
  }
}

std::vector<Arc> register_arcs_across(const Block& first, const Block& second, const Machine& machine) {
  std::vector<Arc> arcs;
  Registers overwritten;
  for (std::size_t from = first.instructions.size(); from-- > 0;) {
    add_register_arcs(machine, first, from, overwritten, second, 0, arcs);
    overwritten = overwritten | first.instructions[from].writes;
  }
  return arcs;
}

void add_memory_arcs(const Machine& machine, Aliasing& aliasing, const Block& first, const Block& second,
                     const BlockPath& path, std::vector<Arc>& arcs) {
  for (std::size_t from = 0; from < first.instructions.size(); ++from) {
    for (std::size_t to = path.size() == 1 ? from + 1 : 0; to < second.instructions.size(); ++to) {
      if (aliasing.conflict(first.instructions[from], second.instructions[to], path))
        arcs.push_back({from, to, memory_dependence(machine, first.instructions[from], second.instructions[to])});
    }
  }
}

}  // namespace

std::vector<Dependence> register_dependences(const Machine& machine, const Instruction& first, Registers live,
                                             const Instruction& second) {
  std::vector<Dependence> found;
  // One of each kind is enough: both halves of a pair make one hazard.
  for (const Register reg : (live & second.reads).members()) {
    const Dependence raw{HazardKind::Raw, reg, machine.read_after_write(first, second, reg)};
    if (found.empty() || raw.gap > found.front().gap) found = {raw};
  }
  if (const Registers both = live & second.writes; !both.empty())
    found.push_back({HazardKind::Waw, both.members().front(), machine.write_after_write(first, second)});
  if (const Registers both = first.reads & second.writes; !both.empty())
    found.push_back({HazardKind::War, both.members().front(), machine.overwrite_wait});
  return found;
}

Dependence memory_dependence(const Machine& machine, const Instruction& first, const Instruction& second) {
  const HazardKind after_store = second.is_store() ? HazardKind::Waw : HazardKind::Raw;
  return {first.is_store() ? after_store : HazardKind::War, std::nullopt, machine.between_accesses(first, second)};
}

std::string subject_of(const Program& program, const Dependence& dependence, const Instruction& second) {
  return dependence.reg ? name_in(program, second, *dependence.reg) : "memory";
}

std::vector<Arc> dependences_within(const Block& block, const Machine& machine, Aliasing& aliasing) {
  std::vector<Arc> arcs;
  for (std::size_t from = 0; from < block.instructions.size(); ++from)
    add_register_arcs(machine, block, from, {}, block, from + 1, arcs);
  add_memory_arcs(machine, aliasing, block, block, {block.index}, arcs);
  return arcs;
}

std::vector<Arc> dependences_across(const Block& first, const Block& second, const Machine& machine,
                                    Aliasing& aliasing) {
  std::vector<Arc> arcs = register_arcs_across(first, second, machine);
  add_memory_arcs(machine, aliasing, first, second, {first.index, second.index}, arcs);
  return arcs;
}

std::vector<Arc> dependences_carried(const Block& loop, const Machine& machine, Aliasing& aliasing) {
  std::vector<Arc> arcs = register_arcs_across(loop, loop, machine);
  for (Arc& arc : arcs) arc.distance = 1;
  const std::vector<Instruction>& body = loop.instructions;
  for (std::size_t from = 0; from < body.size(); ++from) {
    for (std::size_t to = 0; to < body.size(); ++to) {
      if (const std::optional<int> distance = aliasing.distance(body[from], body[to], loop))
        arcs.push_back({from, to, memory_dependence(machine, body[from], body[to]), *distance});
    }
  }
  return arcs;
}

}  // namespace weft::hw::pipeline
