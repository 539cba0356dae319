#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "properties/explore/state_graph.h"
#include "reports/results.h"

namespace weft::reports {

std::string to_json(const CheckReport& report);
/// Returns the last report of a sweep, with a summary of each.
std::string sweep_json(std::span<const CheckReport> reports);
std::string comparison_json(std::span<const CheckReport> reports);
std::string to_json(std::span<const TestResult> results);
std::string to_json(std::span<const LibraryEntry> library);
std::string to_json(const properties::StateGraph& graph);
/// Returns the answer of `weft new`, whose first file is the model.
std::string new_files_json(std::span<const std::string> files);
std::string rejection_json(std::span<const Diagnostic> errors);
std::string internal_error_json(std::string_view message);

}  // namespace weft::reports
