#include "reports/trace/itf_reader.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "reports/trace/itf.h"

namespace weft::reports {
namespace {

using lts::Datum;
using Json = nlohmann::ordered_json;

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
  if (!file.is_object() || !file.contains("states") || file["states"].is_number())
    refuse(source, "this is not an ITF trace: it has no list of \"states\"; save one with '--trace'");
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

SavedTrace read_itf(const Source& source) {
  std::string part = "the file";
  try {
    const auto file = std::make_shared<const Json>(parse(source));
    check_version(source, *file);
    const Json& own = file->at("#meta").at("weft");
    SavedTrace saved{own.at("variant"), own.at("definitions")};
    saved.paths = {own.value("config", ""), own.value("folders", std::vector<std::string>())};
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
      const Json& written = file->at("states")[step];
      const Json& meta = written.at("#meta");
      const bool has_same_kinds = (meta.contains("strings") ? meta["strings"] : Json("")) == kinds_of_strings(state);
      return (2 * in_common(state_in_itf(state), written)) + (has_same_kinds ? 1 : 0);
    };
    return saved;
  } catch (const Json::exception& error) {
    refuse(source, fmt::format("{} is not as weft wrote it: {}", part, cause_of(error, "] ")));
  }
}

}  // namespace weft::reports
