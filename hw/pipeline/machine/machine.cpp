#include "hw/pipeline/machine/machine.h"

#include <algorithm>

#include "base/spelling.h"

namespace weft::hw::pipeline {

int Machine::executing(const Instruction& instruction) const {
  return std::max(1, timing(instruction).latency - (instruction.accesses_memory() ? memory - execute : 0));
}

int Machine::enters(const Instruction& instruction, int stage) const {
  return stage - execute + (stage > execute ? executing(instruction) - 1 : 0);
}

int Machine::needs(const Instruction& consumer, Register reg) const {
  if (consumer.stored.has(reg)) return memory - execute;
  return consumer.transfers() ? std::min(0, branch - execute) : 0;
}

std::vector<Use> Machine::uses(const Instruction& instruction) const {
  std::vector<Use> table{{issue_slots}};
  const Timing& own = timing(instruction);
  for (const std::size_t& unit : own.units) table.push_back({unit, 0, &unit == &own.units.back() ? own.repeat : 1});
  if (one_memory_port) {
    table.push_back({memory_port, -execute});
    if (instruction.accesses_memory()) table.push_back({memory_port, enters(instruction, memory)});
  }
  if (limited_write_ports) {
    const std::vector<Register> written = instruction.writes.members();
    const int cycle = executing(instruction) - 1 + last_stage() - execute;
    if (std::ranges::any_of(written, is_integer)) table.push_back({integer_write_port, cycle});
    if (std::ranges::any_of(written, is_float)) table.push_back({float_write_port, cycle});
  }
  return table;
}

int Machine::read_after_write(const Instruction& producer, const Instruction& consumer, Register reg) const {
  return forwarding ? with_forwarding(producer, consumer, reg) : through_register_file(producer, split_register_file);
}

int Machine::through_register_file(const Instruction& producer, bool split) const {
  return std::max(timing(producer).latency, executing(producer) - 1 + last_stage() - read + (split ? 0 : 1));
}

int Machine::with_forwarding(const Instruction& producer, const Instruction& consumer, Register reg) const {
  return std::clamp(timing(producer).latency - needs(consumer, reg), 1,
                    through_register_file(producer, split_register_file));
}

int Machine::write_after_write(const Instruction& first, const Instruction& second) const {
  return std::max(0, executing(first) - executing(second) + 1);
}

int Machine::between_accesses(const Instruction& first, const Instruction& second) const {
  if (!first.is_store()) return overwrite_wait;
  return second.is_store() ? std::max(1, write_after_write(first, second)) : timing(first).latency;
}

int Machine::reach(const Instruction& instruction) const {
  int cycles = std::max(overwrite_wait, instruction.is_store() ? timing(instruction).latency : 0);
  if (!instruction.writes.empty()) {
    const int unforwarded = through_register_file(instruction, split_register_file);
    const int to_a_branch = timing(instruction).latency + std::max(0, execute - branch);
    cycles = std::max(cycles, forwarding ? std::min(to_a_branch, unforwarded) : unforwarded);
  }
  for (const Use& use : uses(instruction)) {
    // Only what issues before the result is ready can want its write port.
    if (use.unit == integer_write_port || use.unit == float_write_port) continue;
    cycles = std::max(cycles, use.offset + use.cycles + (use.unit == memory_port ? execute : 0));
  }
  return cycles;
}

int Machine::lifetime(const Instruction& instruction) const {
  return std::max(reach(instruction), through_register_file(instruction, false));
}

int Machine::bubbles(const Block& block, bool taken) const {
  if (!block.ending().transfers() || (predict_not_taken && !taken)) return 0;
  return std::max(0, branch - (block.delayed ? 1 : 0));
}

std::optional<int> find_stage(const Machine& machine, std::string_view name) {
  const auto found = std::ranges::find(machine.stages, lower_case(name), lower_case);
  return found == machine.stages.end() ? std::nullopt : std::optional<int>(found - machine.stages.begin());
}

std::string contradiction(const Machine& machine) {
  if (machine.read > machine.execute || machine.execute > machine.memory)
    return "the stages that read registers, execute and access memory must come in that order";
  if (machine.branch < machine.read) return "a branch cannot be resolved before the stage that reads registers";
  if (machine.read == machine.last_stage() && !(machine.forwarding && machine.split_register_file))
    return "the machine reads and writes registers in one stage, so only its latencies say when a result is ready";
  if (machine.one_memory_port && (machine.execute == 0 || machine.width() > 1))
    return "one memory port needs a stage for fetching, and a width of 1";
  return "";
}

}  // namespace weft::hw::pipeline
