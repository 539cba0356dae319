#include <nlohmann/json.hpp>

#include "reports/format/json_parts.h"
#include "reports/format/page.h"
#include "reports/hw/schedule/report.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using Json = nlohmann::ordered_json;
using Names = std::span<const std::string>;

Json json_of(const hw::schedule::Schedule& slots, Names names) {
  Json list = Json::array();
  for (const auto& [task, processor, start, finish] : slots)
    list.push_back({{"task", names[task]}, {"processor", processor}, {"start", start}, {"finish", finish}});
  return list;
}

Json json_of(const hw::schedule::Guarantees& guarantees) {
  Json object{{"makespan", guarantees.makespan}};
  if (guarantees.ratio) object["ratio"] = *guarantees.ratio;
  if (guarantees.longest_first) object["lpt_ratio"] = *guarantees.longest_first;
  return object;
}

Json json_of(const hw::schedule::Sweep& sweep) {
  Json points = Json::array();
  for (const hw::schedule::Sweep::Point& point : sweep.points) {
    points.push_back({{"processors", point.processors},
                      {"greedy", point.list},
                      {"makespan", point.makespan},
                      {"lower_bound", point.lower_bound},
                      {"speedup", point.speedup},
                      {"efficiency", point.efficiency},
                      {"amdahl", point.amdahl},
                      {"gustafson", point.gustafson},
                      {"sun_ni", point.sun_ni}});
  }
  Json profile = Json::array();
  for (const auto& [start, finish, tasks] : sweep.profile)
    profile.push_back({{"start", start}, {"finish", finish}, {"tasks", tasks}});
  return {
      {"serial_fraction", sweep.serial_fraction}, {"growth", sweep.growth}, {"points", points}, {"profile", profile}};
}

Json json_of(const hw::schedule::Anomalies& anomalies, Names names) {
  using Kind = hw::schedule::Change::Kind;
  Json found = Json::array();
  for (const auto& [change, rule, before, after] : anomalies.found) {
    Json& entry = found.emplace_back(Json{{"change", name_of(change.kind)},
                                          {"description", describe(change, names)},
                                          {"rule", term_for(rule).key},
                                          {"before", before},
                                          {"after", after}});
    if (change.kind != Kind::AddProcessor && change.kind != Kind::ShortenAll) entry["task"] = names[change.task];
    if (change.kind == Kind::DropEdge) entry["successor"] = names[change.successor];
  }
  return {{"changes", anomalies.changes}, {"tried", anomalies.tried}, {"found", found}};
}

Json json_of(const hw::schedule::GreedyRange& range, Names names) {
  if (range.outcome != hw::schedule::GreedyRange::Outcome::Explored) return nullptr;
  return {{"best", makespan(range.best)},
          {"worst", makespan(range.worst)},
          {"states", range.states},
          {"best_schedule", json_of(range.best, names)},
          {"worst_schedule", json_of(range.worst, names)}};
}

Json json_of(const ScheduleReport& report) {
  const hw::schedule::Findings& findings = report.findings;
  const hw::schedule::Optimum& optimum = findings.optimum;
  const Names names = report.file.names;
  Json object{{"verdict", verdict_of(findings)},
              {"makespan", optimum.makespan},
              {"lower_bound", optimum.lower_bound},
              {"found_by", term_for(optimum.found_by).key},
              {"proven_by", term_for(optimum.proof).key},
              {"file", report.file.path},
              {"processors", findings.machine.processors},
              {"duplicate", findings.machine.duplicate},
              {"tasks", names.size()},
              {"work", report.file.graph.work()},
              {"bounds", {{"work", findings.work_bound}, {"critical_path", findings.critical_path}}}};
  if (findings.limit != explorer::Limit::None) object["limit"] = name_of(findings.limit);
  for (const auto& [rule, slots] : findings.greedy) {
    object["greedy"][term_for(rule).key] = makespan(slots);
    object["ratios"][term_for(rule).key] = ratio(makespan(slots), optimum.lower_bound);
  }
  object["guarantee"] = json_of(findings.guarantees);
  object["schedule"] = json_of(optimum.schedule, names);
  if (findings.sweep) object["sweep"] = json_of(*findings.sweep);
  if (findings.anomalies) object["anomalies"] = json_of(*findings.anomalies, names);
  if (findings.greedy_range) object["greedy_choices"] = json_of(*findings.greedy_range, names);
  object["warnings"] = diagnostics_json(report.file.warnings);
  object["seconds"] = report.time.count();
  return object;
}

}  // namespace

std::string to_json(const ScheduleReport& report) { return json_line(json_of(report)); }

std::string to_page(const ScheduleReport& report) {
  const hw::schedule::Findings& findings = report.findings;
  const Names names = report.file.names;
  Json data = json_of(report);
  const auto add_rival = [&](std::string_view key, std::string_view title, const hw::schedule::Schedule& slots) {
    data["rivals"].push_back({{"key", key},
                              {"title", title},
                              {"makespan", makespan(slots)},
                              {"ratio", ratio_text(makespan(slots), findings.optimum)},
                              {"schedule", json_of(slots, names)}});
  };
  for (const auto& [rule, slots] : findings.greedy) add_rival(term_for(rule).key, term_for(rule).phrase, slots);
  if (const auto& range = findings.greedy_range;
      range && range->outcome == hw::schedule::GreedyRange::Outcome::Explored) {
    add_rival("best", "the best choices", range->best);
    add_rival("worst", "the worst choices", range->worst);
  }
  data["names"] = report.file.names;
  data["edges"] = Json::array();
  for (const auto& [from, to, delay] : report.file.graph.edges()) data["edges"].push_back({from, to, delay});
  data["sentences"] = {
      {"summary", summary_of(report)}, {"bounds", bounds_of(report)}, {"anomalies", notes_on_anomalies(findings)}};
  return page("schedule", report.file.path, data);
}

}  // namespace weft::reports
