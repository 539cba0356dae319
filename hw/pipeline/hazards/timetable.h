#pragma once

#include <vector>

#include "hw/pipeline/hazards/simulation.h"

namespace weft::hw::pipeline {

/// What issues in one cycle, in program order. It holds no nops.
using Bundle = std::vector<const Instruction*>;

/// One block, cycle by cycle, for a machine that never stalls. A delay slot is the last cycle, even if it is empty.
struct Timetable {
  int lead_in = 0;  ///< empty cycles before the block's label, which a jump to it skips
  int padding = 0;  ///< empty cycles after the label
  std::vector<Bundle> cycles;

  int length() const { return static_cast<int>(cycles.size()); }
};

/// A timetable for each block of a program.
using Schedule = std::vector<Timetable>;

/// Reads a line as a cycle, and a nop an empty one. Throws InputError.
Schedule schedule_as_written(const Program& program);

/// Returns the block's order for a machine with interlocks.
PathStep order_of(const Block& block, const Timetable& timetable);

}  // namespace weft::hw::pipeline
