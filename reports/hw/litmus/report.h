#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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
  std::vector<Diagnostic> errors;  ///< the errors of the files that were refused
  explorer::Limit limit = explorer::Limit::None;
  std::vector<std::string> unfinished;  ///< the files that the limit left without their whole answer
};

/// Returns a line for each test; or, `in_full`, its final states and its witness too.
std::string to_text(const LitmusReport& report, bool in_full, const Terminal& terminal);
/// Returns what a limit left undone, if it did.
std::string unfinished_text(const LitmusReport& report, const Terminal& terminal);
/// Returns the results as herd7 prints them.
std::string herd_text(const LitmusReport& report);
std::string to_json(const LitmusReport& report);
std::string to_page(const LitmusReport& report);

// The sentences that the text, the JSON and the page of `weft litmus` share.

std::string_view name_of(hw::memory::Observation observation);
std::string to_string(const hw::memory::Reading& reading);

/// Returns text such as `exists (0:EAX=0 /\ [x]=1)`.
std::string condition_of(const hw::memory::Test& test);
/// Returns text such as `0:EAX=0; [x]=1;`.
std::string state_of(const hw::memory::Test& test, std::span<const hw::memory::Reading> values);

/// Returns text such as `How the outcome comes about`.
std::string_view witness_title(const LitmusResult& result);
/// Returns text such as `reads y = 0, the initial value, while x is still in the buffer`.
std::string account_of(const hw::memory::Witness& witness, std::size_t position);
std::string account_of(const hw::memory::Race& race);
/// Returns text such as `2 changes forbid the outcome`.
std::string repair_title(const LitmusResult& result, const hw::memory::Repair& repair);
/// Returns text such as `put MFENCE before`, which the instruction follows.
std::string account_of(const hw::memory::Edit& edit);

}  // namespace weft::reports
