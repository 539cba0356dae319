#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "hw/memory/fences.h"
#include "hw/memory/outcomes.h"
#include "reports/format/terminal.h"

namespace weft::reports {

struct LitmusResult {
  hw::memory::Test test;
  hw::memory::Model model{};
  hw::memory::Outcomes outcomes;
  std::optional<hw::memory::Repair> repair;
  std::chrono::duration<double> time{};
};

struct LitmusReport {
  std::vector<LitmusResult> results;
  std::vector<Diagnostic> errors;  ///< of the files that were refused
  explorer::Limit limit = explorer::Limit::None;
  std::vector<std::string> unfinished;  ///< the files that the limit left without their whole answer
};

/// A line for each test; or, `in_full`, its final states and its witness too.
std::string to_text(const LitmusReport& report, bool in_full, const Terminal& terminal);
/// What a limit left undone, if it did.
std::string unfinished_text(const LitmusReport& report, const Terminal& terminal);
/// As herd7 prints them.
std::string herd_text(const LitmusReport& report);
std::string to_json(const LitmusReport& report);
std::string to_page(const LitmusReport& report);

}  // namespace weft::reports
