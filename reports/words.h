#pragma once

// The names that scripts depend on, and the phrases that all forms of a report share.

#include <string>
#include <string_view>
#include <vector>

#include "reports/results.h"

namespace weft::reports {

std::string_view name_of(properties::Outcome outcome);

std::string_view name_of(explorer::Limit limit);

std::string_view name_of(lts::Transfer::Kind kind);

/// Returns what holds, for a reader: `mutual_exclusion`, `no deadlock`.
std::string title_of(const properties::PropertyVerdict& property);

/// Returns the outcome's name, or `not-reproduced`.
std::string_view verdict_of(const CheckReport& report);

/// Returns the verdict for a reader: `verified within bounds`.
std::string headline_of(const CheckReport& report);

/// Returns a clause such as `memory ran out before it was ready`.
std::string_view why_no_trace(explorer::Limit limit);

/// Returns sentences on what could not have failed, and why.
std::vector<std::string> vacuities(const properties::Verdict& verdict);

/// Returns the length of a counterexample: `in 8 steps`, `never true`.
std::string length_of(const properties::Violation& violation);

/// Returns what failed: `mutual_exclusion`, `assertion: has_item`.
std::string subject_of(const lts::FlawDescription& flaw);

/// Returns the settings, and how far the answer goes: `variant own_value`, `shortest trace, 8 steps`.
std::vector<std::string> circumstances(const CheckReport& report);

/// Returns sentences on what the verdict rests on.
std::vector<std::string> provisos(const CheckReport& report);

/// Returns one property's outcome: `holds`, `fails in 8 steps`.
std::string outcome_text(const properties::PropertyVerdict& property, const properties::Verdict& verdict);

}  // namespace weft::reports
