#include "cli/common/resource_options.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <string>

#include "base/diagnostic.h"
#include "base/spelling.h"

namespace weft::cli {
namespace {

double parse(std::string_view option, std::string_view text, const std::map<std::string, double>& units,
             std::string_view example) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  const auto scale = units.find(lower_case(trimmed({end, text.end()})));
  if (error == std::errc() && scale != units.end() && number > 0) return number * scale->second;
  throw InputError({.message = fmt::format("{} takes a positive amount such as {}, not '{}'", option, example, text)});
}

}  // namespace

std::size_t parse_bytes(std::string_view option, std::string_view text) {
  // A bare number is refused: CMurphi's users would mean megabytes, others bytes.
  std::map<std::string, double> units{{"b", 1}};
  double scale = 1;
  for (const std::string prefix : {"k", "m", "g", "t"})
    units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = scale *= 1024;
  return static_cast<std::size_t>(std::clamp(parse(option, text, units, "512M or 8G"), 1.0, 1e18));
}

Seconds parse_duration(std::string_view option, std::string_view text) {
  const std::map<std::string, double> units{{"", 1},     {"ms", 1e-3}, {"s", 1},    {"m", 60},
                                            {"min", 60}, {"h", 3600},  {"d", 86400}};
  return Seconds(std::min(parse(option, text, units, "60s, 10m or 2h"), 1e9));
}

void add_time_limit(CLI::App& command, Seconds& limit, const std::string& description) {
  const auto read = [&limit](const std::string& text) { limit = parse_duration("--time-limit", text); };
  command.add_option_function<std::string>("--time-limit", read, description)->option_text("TIME");
}

void add_memory_limit(CLI::App& command, std::size_t& bytes, const std::string& description) {
  const auto read = [&bytes](const std::string& text) { bytes = parse_bytes("--max-memory", text); };
  command.add_option_function<std::string>("--max-memory", read, description)->option_text("SIZE");
}

void add_threads(CLI::App& command, std::size_t& threads, const std::string& description) {
  command.add_option("--threads", threads, description)->check(CLI::Range(1, 4096))->option_text("N");
}

}  // namespace weft::cli
