#include "reports/itf.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "reports/words.h"

namespace weft::reports {
namespace {

using explorer::Datum;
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
  std::string description = fmt::format("{}", fmt::join(circumstances(report), "; "));
  if (const auto& violation = report.verdict.violation) {
    const explorer::FlawDescription& flaw = violation->flaw;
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

/// The leaves that two values have in the same places.
std::size_t in_common(const Json& a, const Json& b) {
  if (a.type() != b.type() || a.is_primitive()) return a.is_primitive() && a == b ? 1 : 0;
  std::size_t count = a.size() == b.size() ? 1 : 0;
  for (std::size_t i = 0; a.is_array() && i < std::min(a.size(), b.size()); ++i) count += in_common(a[i], b[i]);
  if (a.is_array()) return count;
  for (const auto& [key, value] : a.items()) count += b.contains(key) ? in_common(value, b[key]) : 0;
  return count;
}

[[noreturn]] void refuse(const Source& source, const std::string& message) {
  throw InputError({.file = source.path(), .message = message});
}

/// Without the library's own prefix, such as `[json.exception.type_error.302] `.
std::string cause_of(const Json::exception& error, std::string_view prefix_end) {
  const std::string_view text = error.what();
  return std::string(text.substr(text.find(prefix_end) + prefix_end.size()));
}

Json parse(const Source& source) {
  constexpr int deepest = 10'000;
  try {
    return Json::parse(source.text(), [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      if (depth > deepest) refuse(source, fmt::format("values nest deeper than the limit of {}", deepest));
      return true;
    });
  } catch (const Json::parse_error& error) {
    const auto at =
        static_cast<std::uint32_t>(std::min(std::max<std::size_t>(error.byte, 1) - 1, source.text().size()));
    throw InputError({&source, at, at}, "a saved trace is JSON, but this is not: " + cause_of(error, ": "));
  }
}

void check_version(const Source& source, const Json& file) {
  const Json::json_pointer where("/#meta/weft/version");
  if (!file.is_object() || !file.contains("states")) refuse(source, "this is not an ITF trace: it has no \"states\"");
  if (!file.contains(where))
    refuse(source, "weft did not write this trace, so it does not say which steps were taken; save one with '--trace'");
  const Json& version = file[where];
  if (!version.is_number_unsigned() || version == 0)
    refuse(source, "the version of the trace must be written as a whole number, such as 1");
  if (version > trace_version) {
    refuse(source,
           fmt::format("the trace is of format version {}, and this weft reads up to version {}; use a later weft",
                       version.dump(), trace_version));
  }
}

}  // namespace

std::string to_itf(const CheckReport& report) {
  const auto dump = [](const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); };
  Json values = Json::object();
  std::vector<std::string> states;
  for (const properties::TraceStep& each : report.trace()) {
    if (each.state) values = record_of(each.state->parts);
    Json meta{{"index", states.size()},
              {"actor", each.step.actor},
              {"rule", each.step.rule},
              {"action", to_string(each.step)}};
    if (!each.state) meta["failed"] = true;
    Json state{{"#meta", meta}};
    state.update(values);
    states.push_back(dump(state));
  }
  Json names = Json::array();
  for (const auto& [name, value] : values.items()) names.push_back(name);
  const std::optional<std::size_t> loop = report.verdict.violation ? report.verdict.violation->loop : std::nullopt;
  // A line for each state, so that two traces can be compared with diff.
  return fmt::format("{{\"#meta\":{},\n\"vars\":{},\n{}\"states\":[\n{}\n]}}\n", dump(meta_of(report)), dump(names),
                     loop ? fmt::format("\"loop\":{},\n", *loop) : "", fmt::join(states, ",\n"));
}

SavedTrace read_itf(const Source& source) {
  std::string part = "the file";
  try {
    const auto file = std::make_shared<const Json>(parse(source));
    check_version(source, *file);
    const Json& own = file->at("#meta").at("weft");
    SavedTrace saved{own.at("variant"), own.at("definitions")};
    properties::SavedRun& run = saved.run;
    if (own.contains("violation")) {
      run.kind = own["violation"].at("kind");
      run.property = own["violation"].at("property");
    }
    if (!file->at("states").is_array() || file->at("states").empty()) refuse(source, "the trace has no states");
    if (file->contains("loop")) run.loop = file->at("loop").get<std::size_t>();
    if (run.loop >= file->at("states").size()) refuse(source, "the loop begins past the last state");
    for (const Json& state : file->at("states")) {
      part = fmt::format("state {}", run.steps.size());
      const Json& meta = state.at("#meta");
      run.steps.push_back({meta.at("actor"), meta.at("rule"), meta.at("action")});
    }
    run.likeness = [file](std::size_t step, const Datum& state) {
      return in_common(record_of(state.parts), file->at("states")[step]);
    };
    return saved;
  } catch (const Json::exception& error) {
    refuse(source, fmt::format("{} is not as weft wrote it: {}", part, cause_of(error, "] ")));
  }
}

}  // namespace weft::reports
