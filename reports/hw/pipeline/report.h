#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hw/pipeline/study.h"
#include "reports/format/terminal.h"

namespace weft::reports {

/// Returns the text, which with `show_assembly` ends with the code that was unrolled or optimized.
std::string to_text(const hw::pipeline::Study& study, bool show_assembly, const Terminal& terminal);
std::string to_json(const hw::pipeline::Study& study);
std::string to_page(const hw::pipeline::Study& study);

// What the text, the JSON and the page say alike about a pipeline.

std::string_view name_of(hw::pipeline::HazardKind kind);
std::string_view name_of(hw::pipeline::Outcome outcome);

/// Returns text such as `9 cycles, 5 instructions, 0 stalls, CPI 1.80`, or the like for a verdict.
std::string headline_of(const hw::pipeline::Study& study);
std::string describe(const hw::pipeline::Machine& machine);
/// Returns the figures and assumptions beyond the headline, a sentence each.
std::vector<std::string> notes_of(const hw::pipeline::Study& study);

/// Returns text such as `MEM to EX`.
std::string describe(const hw::pipeline::ResolvedHazard::Bypass& bypass, const hw::pipeline::Machine& machine);
/// Returns what gets the machine past a hazard, or what would spare it the stall.
std::string cure_of(const hw::pipeline::ResolvedHazard& resolved, const hw::pipeline::Machine& machine);
std::string explain(const hw::pipeline::Violation& violation);
std::string path_of(const hw::pipeline::Violation& violation);
/// Returns what sets the initiation interval.
std::string limit_of(const hw::pipeline::ModuloSchedule& overlap);

/// Returns its label, or else its line.
std::string title_of(const hw::pipeline::Block& block);
double cpi_of(const hw::pipeline::Run& run);

}  // namespace weft::reports
