#include "cli/quantities.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <string>

#include "base/diagnostic.h"

namespace weft::cli {
namespace {

double parse(std::string_view option, std::string_view text, const std::map<std::string, double>& units,
             std::string_view example) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  std::string unit;
  for (const char c : std::string_view(end, text.end())) {
    if (c != ' ') unit += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  const auto scale = units.find(unit);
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

std::chrono::duration<double> parse_duration(std::string_view option, std::string_view text) {
  const std::map<std::string, double> units{{"", 1},     {"ms", 1e-3}, {"s", 1},    {"m", 60},
                                            {"min", 60}, {"h", 3600},  {"d", 86400}};
  return std::chrono::duration<double>(std::min(parse(option, text, units, "60s, 10m or 2h"), 1e9));
}

}  // namespace weft::cli
