#include "reports/json.h"

#include <nlohmann/json.hpp>

#include "reports/words.h"

namespace weft::reports {
namespace {

using explorer::Datum;
using Json = nlohmann::ordered_json;

/// A model's strings need not be valid UTF-8.
std::string dump(const Json& object) { return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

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
  if (datum.kind != Datum::Kind::Multiset) return object_of(datum.parts);
  Json elements = Json::array();
  for (const Datum& element : datum.parts) elements.push_back(json_of(element));
  return elements;
}

Json json_of(std::span<const Diagnostic> diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& each : diagnostics) {
    list.push_back({{"file", each.file}, {"line", each.line}, {"column", each.column}, {"message", each.message}});
  }
  return list;
}

Json json_of(const properties::Trace& trace) {
  Json steps = Json::array();
  Json state = Json::object();
  for (const auto& [step, after] : trace) {
    if (after) state = json_of(*after);
    Json arguments = Json::object();
    for (const Datum& argument : step.arguments) arguments[argument.label] = json_of(argument);
    steps.push_back({{"rule", step.rule}, {"arguments", arguments}, {"line", step.origin.line}, {"state", state}});
    if (!after) steps.back()["failed"] = true;
  }
  return steps;
}

}  // namespace

std::string to_json(const CheckReport& report) {
  const properties::Verdict& verdict = report.verdict;
  Json object{{"verdict", name_of(verdict.outcome)},
              {"states", verdict.counts.states},
              {"transitions", verdict.counts.transitions},
              {"depth", verdict.counts.depth}};
  if (verdict.limit != explorer::Limit::None) object["limit"] = name_of(verdict.limit);
  if (const auto& violation = verdict.violation) {
    const explorer::FlawDescription& flaw = violation->flaw;
    object["violation"] = {
        {"kind", name_of(flaw.kind)},  {"property", flaw.name.empty() ? name_of(flaw.kind) : flaw.name},
        {"steps", violation->steps()}, {"shortest", violation->shortest},
        {"message", flaw.message},     {"file", flaw.origin.line == 0 ? report.model : flaw.origin.file},
        {"line", flaw.origin.line}};
    object["trace"] = json_of(violation->trace);
  }
  object["properties"] = Json::array();
  for (const properties::PropertyVerdict& property : verdict.properties) {
    object["properties"].push_back(
        {{"name", property.name}, {"kind", name_of(property.kind)}, {"verdict", name_of(property.outcome)}});
  }
  object["assumptions"] = verdict.assumptions;
  object["warnings"] = json_of(report.warnings);
  object["engine"] = report.native ? "native" : "interpret";
  object["seconds"] = report.time.count();
  return dump(object);
}

std::string rejection_json(std::span<const Diagnostic> errors) {
  return dump({{"verdict", "rejected"}, {"errors", json_of(errors)}});
}

std::string internal_error_json(std::string_view message) {
  return dump({{"verdict", "internal-error"}, {"message", message}});
}

}  // namespace weft::reports
