#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/hw/schedule/report.h"

namespace weft::reports {

struct Term {
  std::string_view key;  ///< scripts depend on it
  std::string_view phrase;
};

Term term_for(hw::schedule::Rule rule);
Term term_for(hw::schedule::Proof proof);
Term term_for(hw::schedule::Maker maker);
std::string_view name_of(hw::schedule::Change::Kind kind);
std::string_view verdict_of(const hw::schedule::Findings& findings);

/// `dropping the edge a -> b`
std::string describe(const hw::schedule::Change& change, std::span<const std::string> names);

/// What was found and how, a sentence each.
std::vector<std::string> summary_of(const ScheduleReport& report);
/// The bounds and guarantees, a sentence each.
std::vector<std::string> bounds_of(const ScheduleReport& report);
/// How many changes were tried, and the range of all greedy schedules.
std::vector<std::string> notes_on_anomalies(const hw::schedule::Findings& findings);

/// Of a makespan to a bound, which may both be 0.
double ratio(hw::schedule::Time makespan, hw::schedule::Time bound);
/// To the optimum: `1.25`, or `1.20 to 1.25` while that is open.
std::string ratio_text(hw::schedule::Time makespan, const hw::schedule::Optimum& optimum);

}  // namespace weft::reports
