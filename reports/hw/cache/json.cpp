#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

#include "reports/format/json_parts.h"
#include "reports/format/page.h"
#include "reports/hw/cache/report.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using namespace hw::cache;
using Json = nlohmann::ordered_json;

/// Adds the counts to `object`.
Json with_counts(Json object, const Counts& counts) {
  constexpr std::array<const char*, miss_classes> names{"compulsory", "capacity", "conflict", "true_sharing",
                                                        "false_sharing"};
  object["accesses"] = counts.accesses();
  object["hits"] = counts.hits();
  for (std::size_t i = 0; i < miss_classes; ++i) object["misses"][names[i]] = counts.outcomes[i];
  object["miss_ratio"] = counts.miss_ratio();
  return object;
}

Json levels_json(const Analysis& analysis) {
  Json levels = Json::array();
  for (const Geometry& level : analysis.options.config.levels) {
    const Counts counts =
        levels.empty() ? analysis.statistics.total() : analysis.statistics.lower_levels[levels.size() - 1];
    levels.push_back(with_counts(
        {{"size", level.size}, {"ways", level.associativity()}, {"line", level.line}, {"sets", level.sets()}}, counts));
  }
  return levels;
}

Json json_of(const BusTraffic& bus) {
  return {{"reads", bus[Message::Read]},
          {"exclusive_reads", bus[Message::ReadExclusive]},
          {"upgrades", bus[Message::Upgrade]},
          {"write_throughs", bus[Message::WriteThrough]},
          {"updates", bus[Message::Update]},
          {"write_backs", bus.write_backs},
          {"cache_to_cache", bus.cache_to_cache},
          {"invalidations", bus.invalidations},
          {"bytes", bus.bytes}};
}

Json json_of(const std::vector<Offsets>& runs) {
  Json list = Json::array();
  for (const Offsets run : runs) list.push_back({run.first, run.last});
  return list;
}

Json json_of(const SharedLine& line) {
  Json cores = Json::array();
  for (const SharedLine::User& user : line.users) {
    cores.push_back({{"core", user.core},
                     {"false_sharing", user.false_sharing},
                     {"missed", json_of(user.missed)},
                     {"written", json_of(user.written)}});
  }
  // As text, since a double cannot hold every address.
  return {{"address", fmt::format("{:#x}", line.address)},
          {"false_sharing", line.false_sharing},
          {"true_sharing", line.true_sharing},
          {"cores", cores}};
}

Json json_of(const Banks& banks) {
  return {{"interleaving", banks.interleaving().order == Interleaving::Order::Low ? "low" : "high"},
          {"requests", banks.requests()},
          {"conflicts", banks.conflicts()},
          {"stall_cycles", banks.stall_cycles()},
          {"reached", banks.banks_reached()},
          {"by_bank", banks.requests_by_bank()}};
}

Json directories_json(const Analysis& analysis) {
  Json layouts = Json::array();
  for (const DirectoryCost& cost : analysis.directories) {
    layouts.push_back({{"layout", cost.layout},
                       {"bits", cost.bits},
                       {"bits_per_cached_line", cost.bits_per_cached_line},
                       {"overhead", cost.overhead}});
  }
  return {{"cores", analysis.directory_cores}, {"pointers", analysis.options.directory_pointers}, {"layouts", layouts}};
}

Json json_of(const Analysis& analysis) {
  const Statistics& statistics = analysis.statistics;
  const bool finished = analysis.limit == explorer::Limit::None;
  Json object = with_counts({{"verdict", finished ? "finished" : "incomplete"}}, statistics.total());
  if (!finished) object["limit"] = name_of(analysis.limit);
  object["format"] = analysis.format ? Json(name_of(*analysis.format)) : Json();
  object["protocol"] = analysis.options.config.protocol.name;
  object["reads"] = with_counts({}, statistics.reads);
  object["writes"] = with_counts({}, statistics.writes);
  if (analysis.options.config.instructions == Instructions::Split)
    object["fetches"] = with_counts({}, statistics.fetches);
  object["fetches_skipped"] = statistics.fetches_skipped;
  object["levels"] = levels_json(analysis);
  object["cores"] = object["false_shared"] = Json::array();
  for (const CoreCounts& core : statistics.cores)
    object["cores"].push_back(with_counts({{"core", core.core}}, core.counts));
  for (const SharedLine& line : statistics.false_shared) object["false_shared"].push_back(json_of(line));
  object["bus"] = json_of(statistics.bus);
  object["memory"] = {{"reads", statistics.memory.reads}, {"writes", statistics.memory.writes}};
  if (const auto& time = analysis.access_time) {
    object["access_time"] = {
        {"effective", time->effective}, {"additive", time->additive}, {"times", time->times}, {"shares", time->shares}};
  }
  if (analysis.banks) object["banks"] = json_of(*analysis.banks);
  if (!analysis.directories.empty()) object["directory"] = directories_json(analysis);
  for (const CurvePoint& point : analysis.curve)
    object["curve"].push_back(with_counts({{"size", point.size}}, point.counts));
  object["warnings"] = analysis.warnings;
  return object;
}

}  // namespace

std::string to_json(const Analysis& analysis) { return json_line(json_of(analysis)); }

std::string to_page(const Analysis& analysis) {
  const std::string name = analysis.options.trace == "-" ? "standard input" : analysis.options.trace;
  Json data = json_of(analysis);
  data["name"] = name;
  data["summary"] = summary_of(analysis);
  return page("cache", name + " - weft cache", data);
}

}  // namespace weft::reports
