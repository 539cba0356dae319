#pragma once

// From instructions back to assembly.

#include <cstdint>
#include <string>
#include <string_view>

#include "hw/pipeline/hazards/timetable.h"

namespace weft::hw::pipeline {

enum class Nops : std::uint8_t { EveryEmptyCycle, DelaySlotsOnly };

/// Returns the program's source, with the instructions of each block as scheduled.
std::string write_assembly(const Program& program, const Machine& machine, const Schedule& schedule, Nops nops);

/// Returns the source between two blocks, without the rest of the line of one or the indentation of the other.
std::string whole_lines(std::string_view text);

/// These return the block's comments and directives, and the instruction's labels, as lines of assembly.
std::string asides_of(const Block& block);
std::string labels_of(const Instruction& instruction);

/// Returns one line of assembly.
std::string line_of(const Instruction& instruction, const std::string& comment = "");

}  // namespace weft::hw::pipeline
