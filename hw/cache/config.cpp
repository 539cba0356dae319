#include "hw/cache/config.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>

#include "base/diagnostic.h"

namespace weft::hw::cache {

std::uint64_t Config::lines(std::uint64_t cores) const {
  const auto capped = [](const Geometry& level) { return std::min(level.lines(), max_lines + 1); };
  std::uint64_t total = capped(levels.front()) * (cores + (instructions == Instructions::Split ? 1 : 0));
  for (std::size_t i = 1; i < levels.size(); ++i) total += capped(levels[i]);
  return total;
}

void Config::validate() const {
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const Geometry& level = levels[i];
    const auto refuse = [&](const std::string& why) {
      throw InputError({.message = levels.size() == 1 ? why : fmt::format("L{}: {}", i + 1, why)});
    };
    if (!std::has_single_bit(level.line) || level.line > Geometry::max_line)
      refuse(fmt::format("a line is a power of two of at most {} bytes, not {}", Geometry::max_line, level.line));
    if (!level.is_whole()) {
      refuse(level.ways <= 1 ? fmt::format("{} bytes are no whole number of {}-byte lines", level.size, level.line)
                             : fmt::format("{} bytes are no whole number of sets, each of {} ways of {} bytes",
                                           level.size, level.ways, level.line));
    }
    if (i > 0 && level.line < levels[i - 1].line) refuse("its lines are shorter than those of the level above");
  }
  if (lines(1) > max_lines)
    throw InputError({.message = fmt::format("the caches have more than the limit of {} lines", max_lines)});
}

}  // namespace weft::hw::cache
