#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reports/format/aligned.h"
#include "reports/hw/cache/report.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using namespace hw::cache;
using Tone = Terminal::Tone;

bool has_cores(const Analysis& analysis) { return analysis.statistics.cores.size() > 1; }

std::string percent(double ratio) { return fmt::format("{:.2f}%", 100 * ratio); }
std::string misses(std::uint64_t count) { return with_commas(count) + (count == 1 ? " miss" : " misses"); }
std::string accesses(std::uint64_t count) { return with_commas(count) + (count == 1 ? " access" : " accesses"); }

std::string size_text(std::uint64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  for (; bytes % 1024 == 0 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{} {}", bytes, units[unit]);
}

std::string geometry_text(const Geometry& geometry) {
  std::string ways = fmt::format("{}-way", geometry.ways);
  if (geometry.ways == 1) ways = "direct-mapped";
  if (geometry.sets() == 1) ways = "fully associative";
  return fmt::format("{}, {}, {}-byte lines", size_text(geometry.size), ways, geometry.line);
}

/// Rows of counts, with a column for each class of miss that can occur.
class CountTable {
 public:
  CountTable(const Analysis& analysis, const std::string& title)
      : classes_(has_cores(analysis) ? miss_classes : 3),
        rows_{{title, "accesses", "misses", "ratio", "compulsory", "capacity", "conflict", "true sharing",
               "false sharing"}} {
    rows_.front().resize(4 + classes_);
  }

  void add(const std::string& name, const Counts& counts) {
    rows_.push_back({name, with_commas(counts.accesses()), with_commas(counts.misses()), percent(counts.miss_ratio())});
    for (std::size_t i = 0; i < classes_; ++i) rows_.back().push_back(with_commas(counts.outcomes[i]));
  }
  std::string text(const Terminal& terminal) const { return "\n" + aligned(rows_, "<>>>>>>>>", terminal); }

 private:
  std::size_t classes_;
  Rows rows_;
};

std::string levels_text(const Analysis& analysis, const Terminal& terminal) {
  const Statistics& statistics = analysis.statistics;
  const bool split = analysis.options.config.instructions == Instructions::Split;
  CountTable table(analysis, "");
  table.add(split ? "L1 data" : "L1", statistics.total());
  table.add("  reads", statistics.reads);
  table.add("  writes", statistics.writes);
  for (const CoreCounts& core : statistics.cores) {
    if (has_cores(analysis)) table.add(fmt::format("  core {}", core.core), core.counts);
  }
  if (split) table.add("L1 code", statistics.fetches);
  for (std::size_t i = 0; i < statistics.lower_levels.size(); ++i)
    table.add(fmt::format("L{}", i + 2), statistics.lower_levels[i]);
  return table.text(terminal);
}

std::string offsets_text(const std::vector<Offsets>& runs) {
  constexpr std::size_t most = 6;
  std::vector<std::string> parts;
  for (const Offsets run : std::span(runs).first(std::min(most, runs.size())))
    parts.push_back(run.size() == 1 ? std::to_string(run.first) : fmt::format("{}-{}", run.first, run.last));
  if (runs.size() > most) parts.emplace_back("...");
  return runs.empty() ? "-" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string false_sharing_text(const std::vector<SharedLine>& lines, const Terminal& terminal) {
  if (lines.empty()) return "";
  Rows rows{{"false-shared line", "core", "misses", "on bytes", "writes bytes"}};
  for (const SharedLine& line : lines) {
    for (const SharedLine::User& user : line.users) {
      rows.push_back({&user == line.users.data() ? fmt::format("{:#x}", line.address) : "", std::to_string(user.core),
                      with_commas(user.false_sharing), offsets_text(user.missed), offsets_text(user.written)});
    }
  }
  return "\n" + aligned(rows, "<>><<", terminal);
}

std::string bus_text(const BusTraffic& bus) {
  constexpr std::array<std::string_view, message_kinds> nouns{"read", "exclusive read", "upgrade", "write-through",
                                                              "update"};
  std::vector<std::string> parts;
  const auto add = [&](std::uint64_t count, std::string_view noun) {
    if (count > 0) parts.push_back(counted(count, noun));
  };
  for (std::size_t i = 0; i < message_kinds; ++i) add(bus.messages[i], nouns[i]);
  add(bus.write_backs, "write-back");
  parts.push_back(counted(bus.bytes, "byte") + " in all");
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string directories_text(const Analysis& analysis) {
  std::vector<std::string> parts;
  parts.reserve(analysis.directories.size());
  for (const DirectoryCost& cost : analysis.directories)
    parts.push_back(fmt::format("{} {} ({:.1f}%)", cost.layout, counted(cost.bits, "bit"), 100 * cost.overhead));
  return fmt::format("{} a block, for {} cores and {}", fmt::join(parts, ", "), analysis.directory_cores,
                     counted(analysis.options.directory_pointers, "pointer"));
}

std::string banks_text(const Banks& banks) {
  return fmt::format("{} in {}, {}; {} of {} reached under {}-order interleaving",
                     counted(banks.conflicts(), "conflict"), counted(banks.requests(), "word"),
                     counted(banks.stall_cycles(), "stall cycle"), banks.banks_reached(),
                     counted(banks.interleaving().banks, "bank"),
                     banks.interleaving().order == Interleaving::Order::Low ? "low" : "high");
}

std::string facts_text(const Analysis& analysis, const Terminal& terminal) {
  const Statistics& statistics = analysis.statistics;
  std::string text = "\n";
  const auto add = [&](std::string_view name, const std::string& fact) {
    text += fmt::format("  {}{}{}\n", terminal.paint(Tone::Faint, name), spaces_after(name, 13), fact);
  };
  if (has_cores(analysis)) {
    add("bus", bus_text(statistics.bus));
    add("snooping", fmt::format("{}, {} from cache to cache", counted(statistics.bus.invalidations, "invalidation"),
                                counted(statistics.bus.cache_to_cache, "line")));
  }
  add("memory", counted(statistics.memory.reads, "read") + ", " + counted(statistics.memory.writes, "write"));
  if (const auto& time = analysis.access_time) {
    add("access time",
        fmt::format("{:.4g}, or {:.4g} if each level's time adds to those above", time->effective, time->additive));
  }
  if (analysis.banks) add("banks", banks_text(*analysis.banks));
  if (!analysis.directories.empty()) add("directory", directories_text(analysis));
  if (statistics.fetches_skipped > 0) {
    add("left out", fmt::format("{} instruction fetch{}; see --instructions", with_commas(statistics.fetches_skipped),
                                statistics.fetches_skipped == 1 ? "" : "es"));
  }
  return text;
}

}  // namespace

std::string summary_of(const Analysis& analysis) {
  constexpr std::array policies{"LRU", "FIFO", "LFU", "random"};
  const Config& config = analysis.options.config;
  // One core sees no more of these protocols than that they write back.
  const bool plain = !has_cores(analysis) && !config.protocol.name.starts_with("write-");
  return fmt::format(
      "{}, {}, {}{}{}", geometry_text(config.levels.front()), policies[static_cast<std::size_t>(config.replacement)],
      has_cores(analysis) ? fmt::format("{} cores under ", analysis.statistics.cores.size()) : "",
      plain ? "write-back" : config.protocol.name, config.protocol.allocates_on_write() ? "" : ", no write-allocate");
}

std::string to_text(const Analysis& analysis, const Terminal& terminal) {
  const Counts total = analysis.statistics.total();
  std::string text;
  if (analysis.limit != explorer::Limit::None) {
    text = fmt::format("{}  stopped ({}) before the end of the trace\n", terminal.paint(Tone::Warning, "incomplete"),
                       name_of(analysis.limit));
  }
  text += fmt::format("{} in {} ({})\n  L1: {}\n", terminal.paint(Tone::Strong, misses(total.misses())),
                      accesses(total.accesses()), percent(total.miss_ratio()), summary_of(analysis));
  const std::vector<Geometry>& levels = analysis.options.config.levels;
  for (std::size_t i = 1; i < levels.size(); ++i) text += fmt::format("  L{}: {}\n", i + 1, geometry_text(levels[i]));
  text += levels_text(analysis, terminal) + false_sharing_text(analysis.statistics.false_shared, terminal);
  CountTable curve(analysis, "L1 size");
  for (const CurvePoint& point : analysis.curve) curve.add(size_text(point.size), point.counts);
  if (!analysis.curve.empty()) text += curve.text(terminal);
  return text + facts_text(analysis, terminal);
}

}  // namespace weft::reports
