// The data is described by the types in pages/check/data.js.

#include "reports/check/check_page.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

#include "reports/check/statistics.h"
#include "reports/check/text.h"
#include "reports/format/page.h"
#include "reports/trace/changes.h"
#include "reports/trace/chart.h"
#include "reports/trace/messages.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using lts::Datum;
using Json = nlohmann::ordered_json;

Json place_of(const lts::Origin& origin) { return {{"file", origin.file}, {"line", origin.line}}; }

/// `line 12, t = 1`, without the values that the user has no name for.
std::string thread_text(const Datum& thread) {
  std::string text = std::get<std::string>(thread.scalar);
  for (const Datum& local : thread.parts) {
    if (!local.label.empty()) text += fmt::format(", {} = {}", local.label, to_string(local));
  }
  return text;
}

bool is_leaf(const Datum& datum) {
  const bool has_name = std::holds_alternative<std::string>(datum.scalar);
  return datum.kind != Datum::Kind::Array &&
         (datum.kind != Datum::Kind::Record || (has_name && to_string(datum).size() <= 32));
}

std::string name_within(const Datum& whole, const Datum& part) {
  return whole.kind == Datum::Kind::Array ? "[" + part.label + "]" : "." + part.label;
}

/// `[name, text]` or `[name, parts]`. Paths are the names joined.
Json tree_of(const std::string& name, const Datum& datum, bool quiet) {
  if (quiet && datum.kind == Datum::Kind::Case) return Json::array({name, thread_text(datum)});
  if (is_leaf(datum)) return Json::array({name, to_string(datum)});
  Json parts = Json::array();
  for (const Datum& part : datum.parts) parts.push_back(tree_of(name_within(datum, part), part, quiet));
  return Json::array({name, parts});
}

bool have_same_paths(const Datum& a, const Datum& b) {
  if (!b.is_tla) return a.parts.size() == b.parts.size();
  return a.kind == b.kind && std::ranges::equal(a.parts, b.parts, {}, &Datum::label, &Datum::label);
}

/// The least trees to replace, each after the positions that lead to it.
class Edits {
 public:
  /// `before` is null at the start.
  Edits(const Datum* before, const Datum& after) {
    // An ALIAS may show other variables at each step.
    if (before != nullptr && !have_same_paths(*before, after)) {
      list_.push_back(Json::array({positions_, nullptr}));
      before = nullptr;
    }
    for (std::size_t i = 0; i < after.parts.size(); ++i) {
      const Datum& variable = after.parts[i];
      const Datum* const old = before == nullptr ? nullptr : &before->parts[i];
      if (old == nullptr || *old != variable) add(i, variable.label, old, variable, variable.quiet);
    }
  }

  Json take() { return std::move(list_); }

 private:
  void add(std::size_t position, const std::string& name, const Datum* before, const Datum& after, bool quiet) {
    positions_.push_back(position);
    if (before == nullptr || is_leaf(*before) || is_leaf(after) || !have_same_paths(*before, after)) {
      list_.push_back(Json::array({positions_, tree_of(name, after, quiet)}));
    } else {
      for (std::size_t i = 0; i < after.parts.size(); ++i) {
        const Datum& part = after.parts[i];
        if (before->parts[i] != part) add(i, name_within(after, part), &before->parts[i], part, quiet);
      }
    }
    positions_.pop_back();
  }

  Json list_ = Json::array();
  std::vector<std::size_t> positions_;
};

Json step_of(const properties::Trace& trace, std::size_t index) {
  const lts::StepDescription step = trace.step(index);
  Json threads = Json::array();
  for (const lts::ActorStatus& each : trace.actors(index)) {
    if (each.next.line != 0) threads.push_back({{"actor", each.actor}, {"place", place_of(each.next)}});
  }
  Json object{{"actor", step.actor},
              {"rule", step.rule},
              {"title", to_string(step)},
              {"place", place_of(step.origin)},
              {"changes", changes(trace, index)},
              {"remarks", step.remarks},
              {"output", step.output},
              {"threads", threads},
              {"edits", nullptr}};
  if (const auto state = trace.state(index))
    object["edits"] = Edits(index > 0 ? trace.state(index - 1).get() : nullptr, *state).take();
  return object;
}

Json trace_of(const properties::Trace& trace, const properties::Violation* violation) {
  const std::optional<std::size_t> loop = violation == nullptr ? std::nullopt : violation->loop;
  Json object{{"lanes", participants_of(trace)}, {"quiet", Json::array()}, {"steps", Json::array()}};
  for (std::size_t i = 0; i < trace.size(); ++i) object["steps"].push_back(step_of(trace, i));
  if (const auto first = trace.empty() ? nullptr : trace.state(0)) {
    if (first->is_tla) object["reshapes"] = true;
    for (const Datum& variable : first->parts) {
      if (variable.quiet) object["quiet"].push_back(variable.label);
    }
  }
  if (!object["lanes"].empty()) object["chart"] = chart_json(trace, loop);
  if (loop) object["loop"] = *loop;
  if (violation == nullptr) return object;
  const lts::FlawDescription& flaw = violation->flaw;
  object["flaw"] = {{"subject", subject_of(flaw)},
                    {"message", flaw.message},
                    {"place", place_of(flaw.kind == lts::Flaw::Deadlock ? lts::Origin{} : flaw.origin)},
                    {"clause", place_of(flaw.clause)},
                    {"evidence", flaw.evidence}};
  return object;
}

/// The first trace is that of the verdict.
Json check_of(const CheckReport& report) {
  const properties::Verdict& verdict = report.verdict;
  Json traces = Json::array();
  if (verdict.violation || !report.run.empty())
    traces.push_back(trace_of(report.trace(), verdict.violation ? &*verdict.violation : nullptr));
  Json properties = Json::array();
  for (const properties::PropertyVerdict& each : verdict.properties) {
    properties.push_back(
        {{"title", title_of(each)}, {"standing", outcome_text(each, verdict)}, {"verdict", name_of(each.outcome)}});
    if (!each.vacuous.empty()) properties.back()["vacuous"] = true;
    if (!each.violation) continue;
    Json trace = trace_of(each.violation->trace, &*each.violation);
    properties.back()["trace"] = std::ranges::find(traces, trace) - traces.begin();
    if (properties.back()["trace"] == traces.size()) traces.push_back(std::move(trace));
  }
  Json rules = Json::array();
  for (const auto& [name, origin, steps] : verdict.statistics.rules)
    rules.push_back({{"name", name}, {"place", place_of(origin)}, {"steps", steps}});
  std::vector<std::string> sentences = provisos(report);
  for (const Diagnostic& warning : report.warnings)
    sentences.push_back(fmt::format("warning, line {}{}: {}", warning.line,
                                    warning.file == report.model ? "" : " of " + warning.file, warning.message));
  Json object{{"variant", report.variant},       {"verdict", verdict_of(report)},
              {"headline", headline_of(report)}, {"circumstances", circumstances(report)},
              {"provisos", sentences},           {"effort", effort_of(report)},
              {"properties", properties},        {"rules", rules},
              {"traces", std::move(traces)}};
  if (!verdict.statistics.levels.empty()) object["variables"] = statistics_json(verdict)["variables"];
  return object;
}

std::string page_of(std::span<const CheckReport> reports, bool compares, const std::string& headline) {
  Json sources = Json::object();
  Json checks = Json::array();
  for (const CheckReport& report : reports) {
    for (const auto& source : report.sources) sources[source->path()] = source->text();
    checks.push_back(check_of(report));
  }
  const std::string& model = reports.front().model;
  return page("check", fmt::format("{}: {}", std::filesystem::path(model).filename().string(), headline),
              {{"model", model}, {"compares", compares}, {"sources", sources}, {"checks", std::move(checks)}});
}

}  // namespace

std::string check_page(const CheckReport& report) {
  const std::optional<properties::Violation>& violation = report.verdict.violation;
  return page_of({&report, 1}, false, headline_of(report) + (violation ? " " + subject_of(violation->flaw) : ""));
}

std::string comparison_page(std::span<const CheckReport> reports) { return page_of(reports, true, "variants"); }

}  // namespace weft::reports
