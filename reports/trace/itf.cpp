#include "reports/trace/itf.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "reports/format/json_parts.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using lts::Datum;
using Json = nlohmann::ordered_json;

Json variant(const std::string& tag, Json value) { return {{"tag", tag}, {"value", std::move(value)}}; }
Json unit() { return {{"#tup", Json::array()}}; }
Json integer(const auto& number) { return {{"#bigint", std::to_string(number)}}; }

struct ScalarItf {
  Json operator()(std::monostate /*undefined*/) const { return variant("Undefined", unit()); }
  Json operator()(bool truth) const { return truth; }
  Json operator()(const std::string& name) const { return name; }
  Json operator()(const auto& number) const { return integer(number); }
};

Json itf_of(const Datum& datum);

Json list_of(std::span<const Datum> parts) {
  Json list = Json::array();
  for (const Datum& part : parts) list.push_back(itf_of(part));
  return list;
}

Json record_of(std::span<const Datum> parts) {
  Json record = Json::object();
  for (const Datum& part : parts) {
    // A thread keeps values that have no name, or the same as another.
    const bool needs_number = part.label.empty() || record.contains(part.label);
    record[needs_number ? fmt::format("{} {}", part.label, record.size()) : part.label] = itf_of(part);
  }
  return record;
}

/// A set of ITF has no element twice, so a multiset is a map from its elements to how often they occur.
Json bag_of(std::span<const Datum> parts) {
  Json entries = Json::array();
  for (const Datum& part : parts) {
    if (&*std::ranges::find(parts, part) == &part)
      entries.push_back(Json::array({itf_of(part), integer(std::ranges::count(parts, part))}));
  }
  return {{"#map", entries}};
}

Json bare_itf_of(const Datum& datum) {
  switch (datum.kind) {
    case Datum::Kind::Scalar:
      return datum.is_case ? variant(to_string(datum), unit()) : std::visit(ScalarItf{}, datum.scalar);
    case Datum::Kind::None: return variant("None", unit());
    case Datum::Kind::Record: return record_of(datum.parts);
    case Datum::Kind::Tuple: return {{"#tup", list_of(datum.parts)}};
    case Datum::Kind::Case: return variant(std::get<std::string>(datum.scalar), record_of(datum.parts));
    case Datum::Kind::Queue: return list_of(datum.parts);
    case Datum::Kind::Multiset: return datum.is_set ? Json{{"#set", list_of(datum.parts)}} : bag_of(datum.parts);
    case Datum::Kind::Array: break;
  }
  Json entries = Json::array();
  for (std::size_t i = 0; i < datum.parts.size(); ++i)
    entries.push_back(Json::array({itf_of(datum.keys[i]), itf_of(datum.parts[i])}));
  return {{"#map", entries}};
}

Json itf_of(const Datum& datum) {
  Json value = bare_itf_of(datum);
  for (unsigned i = 0; i < datum.somes; ++i) value = variant("Some", std::move(value));
  return value;
}

Json meta_of(const CheckReport& report) {
  Json own{{"version", trace_version}, {"variant", report.variant}, {"definitions", report.definitions}};
  if (!report.paths.config.empty()) own["config"] = report.paths.config;
  if (!report.paths.folders.empty()) own["folders"] = report.paths.folders;
  std::string description = fmt::format("{}", fmt::join(circumstances(report), "; "));
  if (const auto& violation = report.verdict.violation) {
    const lts::FlawDescription& flaw = violation->flaw;
    own["violation"] = {{"kind", name_of(flaw.kind)}, {"property", flaw.name}, {"message", flaw.message}};
    description = fmt::format("violated {}; {}", subject_of(flaw), description);
  }
  return {{"format", "ITF"},
          {"format-description", "https://apalache-mc.org/docs/adr/015adr-trace.html"},
          {"source", report.model},
          {"status", report.verdict.violation ? "violation" : "ok"},
          {"description", description},
          {"weft", own}};
}

void add_kinds_of_strings(const Datum& datum, std::string& kinds) {
  if (datum.kind == Datum::Kind::Scalar && std::holds_alternative<std::string>(datum.scalar))
    kinds += datum.is_string ? 's' : 'm';
  for (std::size_t i = 0; i < datum.parts.size(); ++i) {
    if (datum.kind == Datum::Kind::Array) add_kinds_of_strings(datum.keys[i], kinds);
    add_kinds_of_strings(datum.parts[i], kinds);
  }
}

}  // namespace

std::string kinds_of_strings(const Datum& state) {
  std::string kinds;
  if (state.is_tla) add_kinds_of_strings(state, kinds);
  return kinds.find('m') == std::string::npos ? "" : kinds;
}

Json state_in_itf(const Datum& state) { return record_of(state.parts); }

std::string to_itf(const CheckReport& report) {
  const properties::Trace& trace = report.trace();
  Json values = trace.empty() || trace.fails(0) ? Json::object() : state_in_itf(*trace.state(0));
  Json names = Json::array();
  for (const auto& [name, value] : values.items()) names.push_back(name);
  const std::optional<std::size_t> loop = report.loop();
  std::string text = fmt::format("{{\"#meta\":{},\n\"vars\":{},\n{}\"states\":[\n", json_text(meta_of(report)),
                                 json_text(names), loop ? fmt::format("\"loop\":{},\n", *loop) : "");
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const lts::StepDescription step = trace.step(i);
    Json meta{{"index", i}, {"actor", step.actor}, {"rule", step.rule}, {"action", to_string(step)}};
    if (trace.fails(i)) meta["failed"] = true;
    if (const auto state = trace.state(i)) {
      values = state_in_itf(*state);
      if (const std::string kinds = kinds_of_strings(*state); !kinds.empty()) meta["strings"] = kinds;
    }
    // A line for each state, so that two traces can be compared with diff.
    const std::string line =
        "{\"#meta\":" + json_text(meta) + (values.empty() ? "" : ",") + json_text(values).substr(1);
    if (i > 0) text += ",\n";
    append_one_of(trace.size() - i, line, text);
  }
  text += "\n]}\n";
  return text;
}

}  // namespace weft::reports
