#include "reports/check/json.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "reports/check/statistics.h"
#include "reports/format/json_parts.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using lts::Datum;
using Json = nlohmann::ordered_json;

Json json_of(const Datum& datum);

Json object_of(std::span<const Datum> parts) {
  Json::object_t object;
  // Labels are distinct, so the search for duplicates that emplace() makes is spared.
  for (const Datum& part : parts) object.emplace_back(part.label, json_of(part));
  return object;
}

struct ScalarJson {
  Json operator()(std::monostate /*undefined*/) const { return nullptr; }
  Json operator()(const auto& value) const { return value; }
};

Json json_of(const Datum& datum) {
  if (datum.kind == Datum::Kind::Scalar) return std::visit(ScalarJson{}, datum.scalar);
  if (datum.kind == Datum::Kind::None) return nullptr;
  if (datum.kind == Datum::Kind::Case)
    return {{"tag", std::visit(ScalarJson{}, datum.scalar)}, {"value", object_of(datum.parts)}};
  if (datum.has_paths()) return object_of(datum.parts);
  Json elements = Json::array();
  for (const Datum& element : datum.parts) elements.push_back(json_of(element));
  return elements;
}

Json step_json(const properties::Trace& trace, std::size_t index) {
  const lts::StepDescription step = trace.step(index);
  const bool fails = trace.fails(index);
  const auto state = trace.state(fails && index > 0 ? index - 1 : index);
  Json arguments = Json::object();
  for (const Datum& argument : step.arguments) arguments[argument.label] = json_of(argument);
  Json object{{"rule", step.rule}, {"arguments", arguments}, {"line", step.origin.line}};
  object["state"] = state ? json_of(*state) : Json::object();
  if (!step.actor.empty()) object["actor"] = step.actor;
  if (!step.title.empty()) object["title"] = step.title;
  if (!step.remarks.empty()) object["remarks"] = step.remarks;
  for (const auto& [kind, from, to, message, position] : step.transfers)
    object["messages"].push_back({{"event", name_of(kind)}, {"from", from}, {"to", to}, {"message", message}});
  for (const auto& [kind, actor, text] : step.operations) {
    constexpr std::array events{"invoke", "respond", "crash"};
    object["operations"].push_back(
        {{"event", events[static_cast<std::size_t>(kind)]}, {"actor", actor}, {"text", text}});
  }
  for (const lts::ActorStatus& actor : trace.actors(index)) {
    if (!actor.locks.empty()) object["locks"][actor.actor] = actor.locks;
  }
  if (fails) object["failed"] = true;
  return object;
}

/// Writes the steps as the value of "trace", one at a time: as a tree they would take twenty times the memory.
std::string line_with_trace(const Json& object, const properties::Trace& trace) {
  std::string text;
  for (const auto& [key, value] : object.items()) {
    text += (text.empty() ? "{" : ",") + json_text(key) + ":";
    if (key != "trace") {
      text += json_text(value);
      continue;
    }
    text += '[';
    for (std::size_t i = 0; i < trace.size(); ++i) {
      if (i > 0) text += ',';
      append_one_of(trace.size() - i, json_text(step_json(trace, i)), text);
    }
    text += ']';
  }
  text += "}\n";
  return text;
}

Json steps_json(const properties::Violation& violation) {
  return violation.missing && !violation.missing->steps ? Json() : Json(violation.steps());
}

/// How far the verdict goes.
void add_extent(const properties::Verdict& verdict, Json& object) {
  if (verdict.limit != explorer::Limit::None) object["limit"] = name_of(verdict.limit);
  if (verdict.limit == explorer::Limit::Vacuous)
    object["reason"] = fmt::format("{}", fmt::join(vacuities(verdict), "; "));
  if (verdict.bounded) object["bounded"] = true;
}

Json json_of(const properties::Violation& violation, const std::string& model) {
  const lts::FlawDescription& flaw = violation.flaw;
  Json object{{"kind", name_of(flaw.kind)},     {"property", flaw.name.empty() ? name_of(flaw.kind) : flaw.name},
              {"steps", steps_json(violation)}, {"shortest", violation.shortest},
              {"message", flaw.message},        {"file", flaw.origin.line == 0 ? model : flaw.origin.file},
              {"line", flaw.origin.line}};
  if (violation.missing) object["no_trace"] = name_of(violation.missing->limit);
  if (violation.loop) object["loop"] = *violation.loop;
  return object;
}

Json properties_of(const CheckReport& report) {
  Json list = Json::array();
  for (const properties::PropertyVerdict& property : report.verdict.properties) {
    list.push_back({{"name", property.name}, {"kind", name_of(property.kind)}, {"verdict", name_of(property.outcome)}});
    if (property.violation) list.back()["steps"] = steps_json(*property.violation);
    if (!property.vacuous.empty()) list.back()["vacuous"] = property.vacuous;
    if (property.outcome == properties::Outcome::Verified && report.verdict.runs_cut) list.back()["runs_cut"] = true;
  }
  return list;
}

Json json_of(const properties::Storage& storage) {
  Json object = Json::object();
  if (storage.compressed) object["compressed"] = true;
  if (storage.spilled) object["spilled"] = true;
  if (storage.ranks > 1) object["ranks"] = storage.ranks;
  if (storage.resumed > 0) object["resumed"] = storage.resumed;
  if (storage.restarted) object["restarted"] = true;
  if (storage.saved) object["saved"] = *storage.saved;
  if (!storage.troubles.empty()) object["troubles"] = storage.troubles;
  return object;
}

/// Its trace is left to line_with_trace().
Json json_of(const CheckReport& report) {
  const properties::Verdict& verdict = report.verdict;
  Json object{{"verdict", verdict_of(report)},
              {"states", verdict.counts.states},
              {"transitions", verdict.counts.transitions},
              {"depth", verdict.counts.depth}};
  add_extent(verdict, object);
  if (!report.variant.empty()) object["variant"] = report.variant;
  if (!report.settings.empty()) object["settings"] = report.settings;
  if (verdict.violation) object["violation"] = json_of(*verdict.violation, report.model);
  if (verdict.violation || report.replay) object["trace"] = nullptr;
  if (report.simulation) {
    object["seed"] = report.simulation->seed;
    object["runs"] = report.simulation->runs;
    if (verdict.violation) object["violation"]["steps_before_shortening"] = report.simulation->steps_at_first;
  }
  if (report.replay) {
    object["reproduced"] = report.replay->ending == properties::Replay::Ending::Reproduced;
    object["adapted"] = report.replay->adapted;
    if (report.replay->ending == properties::Replay::Ending::Stuck) object["stuck_at"] = report.replay->followed;
  }
  if (!verdict.statistics.levels.empty()) object["stats"] = statistics_json(verdict);
  object["properties"] = properties_of(report);
  object["assumptions"] = verdict.assumptions;
  if (!verdict.never_fired.empty()) object["never_fired"] = verdict.never_fired;
  object["warnings"] = diagnostics_json(report.warnings);
  if (const Json storage = json_of(verdict.storage); !storage.empty()) object["storage"] = storage;
  object["engine"] = report.engine;
  object["seconds"] = report.time.count();
  return object;
}

}  // namespace

std::string to_json(const CheckReport& report) { return line_with_trace(json_of(report), report.trace()); }

std::string sweep_json(std::span<const CheckReport> reports) {
  Json object = json_of(reports.back());
  for (const CheckReport& each : reports) {
    object["sweep"].push_back({{"settings", each.settings},
                               {"verdict", name_of(each.verdict.outcome)},
                               {"states", each.verdict.counts.states}});
    add_extent(each.verdict, object["sweep"].back());
  }
  return line_with_trace(object, reports.back().trace());
}

std::string comparison_json(std::span<const CheckReport> reports) {
  Json variants = Json::array();
  for (const CheckReport& each : reports) {
    variants.push_back({{"variant", each.variant},
                        {"verdict", name_of(each.verdict.outcome)},
                        {"states", each.verdict.counts.states},
                        {"properties", properties_of(each)}});
    add_extent(each.verdict, variants.back());
  }
  return json_line({{"model", reports.front().model}, {"variants", variants}});
}

std::string to_json(std::span<const TestResult> results) {
  Json list = Json::array();
  for (const TestResult& each : results) {
    list.push_back({{"model", each.model},
                    {"variant", each.variant},
                    {"verdict", each.verdict},
                    {"property", nullptr},
                    {"ok", each.ok()}});
    if (!each.property.empty()) list.back()["property"] = each.property;
    if (!each.ok()) list.back()["mismatches"] = each.mismatches;
    if (!each.errors.empty()) list.back()["errors"] = diagnostics_json(each.errors);
  }
  return json_line({{"results", list}});
}

std::string to_json(std::span<const LibraryEntry> library) {
  Json list = Json::array();
  for (const LibraryEntry& each : library) {
    list.push_back({{"model", each.name},
                    {"subject", each.subject},
                    {"file", each.path},
                    {"summary", each.summary},
                    {"properties", each.properties},
                    {"variants", each.other_variants()}});
  }
  return json_line({{"models", list}});
}

std::string to_json(const properties::StateGraph& graph) {
  Json nodes = Json::array();
  for (const auto& [state, depth, complete, failures] : graph.nodes)
    nodes.push_back({{"depth", depth}, {"complete", complete}, {"failures", failures}, {"state", json_of(state)}});
  Json edges = Json::array();
  for (const auto& [from, to, step] : graph.edges) {
    edges.push_back({{"from", from}, {"to", to}, {"rule", step.rule}, {"title", to_string(step)}});
    if (!step.actor.empty()) edges.back()["actor"] = step.actor;
  }
  return json_line({{"verdict", graph.complete ? "complete" : "incomplete"},
                    {"states", nodes.size()},
                    {"failures", graph.failures},
                    {"nodes", nodes},
                    {"edges", edges}});
}

std::string new_files_json(std::span<const std::string> files) { return json_line({{"files", files}}); }

std::string rejection_json(std::span<const Diagnostic> errors) {
  return json_line({{"verdict", "rejected"}, {"errors", diagnostics_json(errors)}});
}

std::string internal_error_json(std::string_view message) {
  return json_line({{"verdict", "internal-error"}, {"message", message}});
}

}  // namespace weft::reports
