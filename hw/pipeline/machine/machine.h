#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {

/// Something of which a machine has only so many.
struct Unit {
  std::string name;
  int count = 1;
};

/// A line of a reservation table.
struct Use {
  std::size_t unit = 0;
  int offset = 0;  ///< cycles after issue
  int cycles = 1;
  int amount = 1;
};

/// An in-order pipeline. An instruction issues in the cycle in which it enters the execute stage, and all times here
/// count from that.
struct Machine {
  struct Timing {
    int latency = 1;  ///< the cycles until a consumer may issue, given forwarding
    int repeat = 1;   ///< how long it holds the last of its units
    std::vector<std::size_t> units;
  };
  /// The units that every machine has.
  static constexpr std::size_t issue_slots = 0;
  static constexpr std::size_t memory_port = 1;
  static constexpr std::size_t integer_write_port = 2;
  static constexpr std::size_t float_write_port = 3;

  std::string name;
  std::vector<std::string> stages;  ///< the first fetches, the last writes registers
  int read = 0;
  int execute = 0;
  int memory = 0;
  int branch = 0;

  bool forwarding = true;
  bool split_register_file = true;  ///< a read sees a write of the same cycle
  bool one_memory_port = false;     ///< shared by fetches and data
  bool predict_not_taken = false;
  bool limited_write_ports = false;
  bool counts_issue_only = false;
  int overwrite_wait = 0;  ///< the cycles from the last read of a register to the issue of what overwrites it

  std::vector<Unit> units{{"issue slot"}, {"memory port"}, {"integer write port"}, {"floating-point write port"}};
  std::array<Timing, static_cast<std::size_t>(Class::Nop) + 1> timings;

  /// The clock periods in nanoseconds; 0 if not known.
  double clock = 0;
  double single_cycle_clock = 0;
  std::optional<double> multi_cycle_cpi;

  bool has_clocks() const { return clock > 0 && single_cycle_clock > 0; }
  int width() const { return units[issue_slots].count; }
  int last_stage() const { return static_cast<int>(stages.size()) - 1; }
  const Timing& timing(const Instruction& instruction) const {
    return timings[static_cast<std::size_t>(instruction.type)];
  }

  /// Returns the instruction's cycles in the execute stage.
  int executing(const Instruction& instruction) const;
  /// Returns when it enters a stage, if nothing holds it up.
  int enters(const Instruction& instruction, int stage) const;
  /// Returns when it needs the value of `reg`, if that is forwarded.
  int needs(const Instruction& consumer, Register reg) const;
  /// Returns its reservation table. A fetch has a negative offset.
  std::vector<Use> uses(const Instruction& instruction) const;

  // The least cycles from the issue of one instruction to that of a later one.
  int read_after_write(const Instruction& producer, const Instruction& consumer, Register reg) const;
  int through_register_file(const Instruction& producer, bool split) const;
  int with_forwarding(const Instruction& producer, const Instruction& consumer, Register reg) const;
  int write_after_write(const Instruction& first, const Instruction& second) const;
  /// Returns the gap where both may touch the same bytes, and one of them stores.
  int between_accesses(const Instruction& first, const Instruction& second) const;
  /// Returns the cycles after which an instruction is in the way of no other.
  int reach(const Instruction& instruction) const;
  /// Returns the cycles after which, too, its result is in the register file, so that nothing is forwarded from it.
  int lifetime(const Instruction& instruction) const;

  /// Returns the empty cycles after a block, beyond its delay slot.
  int bubbles(const Block& block, bool taken) const;
  /// Returns the empty cycles on the way to the block that is written next.
  int bubbles(const Block& block) const { return bubbles(block, !block.falls_through()); }
};

/// Throws InputError.
Machine read_machine(const Source& source);

/// Returns the place of a stage, in either case.
std::optional<int> find_stage(const Machine& machine, std::string_view name);

/// Returns why the settings do not go together; empty if they do.
std::string contradiction(const Machine& machine);

}  // namespace weft::hw::pipeline
