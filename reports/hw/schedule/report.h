#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hw/schedule/reader.h"
#include "hw/schedule/schedule.h"
#include "hw/schedule/study.h"
#include "reports/format/terminal.h"

namespace weft::reports {

struct ScheduleReport {
  const hw::schedule::TaskFile& file;
  hw::schedule::Findings findings;
  std::chrono::duration<double> time{};
};

std::string to_text(const ScheduleReport& report, const Terminal& terminal);
std::string to_json(const ScheduleReport& report);
std::string to_page(const ScheduleReport& report);

struct Term {
  std::string_view key;  ///< scripts depend on it
  std::string_view phrase;
};

Term term_for(hw::schedule::Rule rule);
Term term_for(hw::schedule::Proof proof);
Term term_for(hw::schedule::FoundBy found_by);
std::string_view name_of(hw::schedule::Change::Kind kind);
std::string_view verdict_of(const hw::schedule::Findings& findings);

/// Returns a phrase such as `no edge a -> b`.
std::string describe(const hw::schedule::Change& change, std::span<const std::string> names);

/// Returns what was found and how, a sentence each.
std::vector<std::string> summary_of(const ScheduleReport& report);
/// Returns the bounds and guarantees, a sentence each.
std::vector<std::string> bounds_of(const ScheduleReport& report);
/// Returns how many changes were tried, and the range of all greedy schedules.
std::vector<std::string> notes_on_anomalies(const hw::schedule::Findings& findings);

/// Returns the ratio of a makespan to a bound, which may both be 0.
double ratio(hw::schedule::Time makespan, hw::schedule::Time bound);
/// Returns the ratio to the optimum: `1.25`, or `1.20 to 1.25` while that is open.
std::string ratio_text(hw::schedule::Time makespan, const hw::schedule::Optimum& optimum);

struct Chart {
  std::string title;
  const hw::schedule::Schedule& schedule;
};

/// Draws two charts side by side, on one scale. `|name==` is a task, `#` several too short to draw, `.` idle time.
std::string gantt(const Chart& left, const Chart& right, std::span<const std::string> names, const Terminal& terminal);

}  // namespace weft::reports
