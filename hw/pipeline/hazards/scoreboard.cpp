#include "hw/pipeline/hazards/scoreboard.h"

#include <map>
#include <ranges>

namespace weft::hw::pipeline {

void Scoreboard::enter(const Block& block) {
  block_ = block.index;
  for (Member& member : members_) {
    if (!member.path.empty()) member.path.push_back(block_);
  }
}

void Scoreboard::issue(const Instruction& instruction) {
  for (Member& member : members_) member.live = member.live - instruction.writes;
  members_.push_back(
      {&instruction, 0, instruction.writes, instruction.accesses_memory() ? BlockPath{block_} : BlockPath{}});
}

void Scoreboard::advance(const Machine& machine, int cycles) {
  for (Member& member : members_) member.age += cycles;
  std::erase_if(members_, [&](const Member& member) { return member.age >= machine.lifetime(*member.instruction); });
}

void Scoreboard::forget_harmless(const Machine& machine) {
  std::erase_if(members_, [&](const Member& member) { return member.age >= machine.reach(*member.instruction); });
  for (Member& member : members_) {
    if (!member.instruction->is_store() && member.age >= machine.overwrite_wait) member.path.clear();
  }
}

std::vector<Scoreboard::Obstacle> Scoreboard::dependences(const Machine& machine, Aliasing& aliasing,
                                                          const Instruction& next) const {
  std::vector<Obstacle> obstacles;
  for (const Member& member : std::views::reverse(members_)) {
    const Instruction& first = *member.instruction;
    std::vector<Dependence> found = register_dependences(machine, first, member.live, next);
    if (!member.path.empty() && aliasing.conflict(first, next, member.path))
      found.push_back(memory_dependence(machine, first, next));
    for (const Dependence& each : found) obstacles.push_back({&first, member.age, each, each.gap - member.age});
  }
  return obstacles;
}

std::optional<Scoreboard::Obstacle> Scoreboard::holder(const Machine& machine, const Use& use) const {
  for (int cycle = use.offset; cycle < use.offset + use.cycles; ++cycle) {
    int taken = use.amount;
    std::optional<Obstacle> soonest;
    for (const Member& member : members_) {
      for (const Use& held : machine.uses(*member.instruction)) {
        const int begin = held.offset - member.age;
        if (held.unit != use.unit || cycle < begin || cycle >= begin + held.cycles) continue;
        taken += held.amount;
        const int wait = begin + held.cycles - use.offset;
        if (!soonest || wait < soonest->wait)
          soonest = {member.instruction, member.age, {HazardKind::Structural, {}, member.age + wait}, wait, use.unit};
      }
    }
    if (taken > machine.units[use.unit].count) return soonest;
  }
  return std::nullopt;
}

std::vector<Scoreboard> Scoreboard::parts(const Machine& machine) const {
  if (members_.size() < 2) return {*this};
  std::vector<Scoreboard> parts;
  std::map<std::size_t, Scoreboard> holders;
  for (const Member& member : members_) {
    parts.emplace_back().members_ = {member};
    for (const Use& use : machine.uses(*member.instruction)) {
      if (machine.units[use.unit].count > 1 && use.offset + use.cycles > member.age)
        holders[use.unit].members_.push_back(member);
    }
  }
  for (const auto& [unit, part] : holders) parts.push_back(part);
  for (Scoreboard& part : parts) part.block_ = block_;
  return parts;
}

}  // namespace weft::hw::pipeline
