#include "hw/pipeline/hazards/hazard.h"

namespace weft::hw::pipeline {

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

}  // namespace weft::hw::pipeline
