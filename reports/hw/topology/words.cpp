#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reports/format/terminal.h"
#include "reports/hw/topology/report.h"

namespace weft::reports {
namespace {

using namespace hw::topology;

std::string_view why_stopped(const Analysis& analysis) {
  return analysis.limit == explorer::Limit::Interrupt ? "interrupted" : "time ran out; see --time-limit";
}

std::string deadlock_reason(const Configuration& configuration) {
  if (configuration.size() == 1) return "a packet waits for its own tail";
  std::vector<std::size_t> moves = moves_of(configuration);
  for (std::size_t& packet : moves) ++packet;
  return fmt::format("{}, {}, wait for each other for ever", counted(configuration.size(), "packet"),
                     std::ranges::is_sorted(moves)
                         ? "sent in this order"
                         : fmt::format("making their hops in the order {}", fmt::join(moves, " ")));
}

}  // namespace

std::string_view verdict_of(const Analysis& analysis) {
  if (!analysis.is_complete()) return "incomplete";
  if (!analysis.deadlock) return "finished";
  return analysis.deadlocks() ? "deadlock" : "deadlock-free";
}

std::string reason_of(const Analysis& analysis, const Deadlock& deadlock) {
  const std::string graph =
      fmt::format("the channel dependency graph ({}, {})", counted(analysis.channels.size(), "channel"),
                  counted(deadlock.count_dependencies(), "edge"));
  switch (deadlock.finding) {
    case Deadlock::Finding::Acyclic: return graph + " has no cycle";
    case Deadlock::Finding::Drains: return graph + " has cycles, but some packet always has a way out of them";
    case Deadlock::Finding::Refuted: return graph + " has cycles, but Z3 shows that no packets can close one";
    case Deadlock::Finding::Deadlocks: return deadlock_reason(deadlock.configuration);
    case Deadlock::Finding::Unreached:
      return graph + " has cycles that packets could jam, but no way into a jam was found";
    case Deadlock::Finding::TooLarge:
      return deadlock.dependencies.empty() ? "the channel dependency graph is too large"
                                           : graph + " has cycles, and is too large to search for a jam";
    case Deadlock::Finding::Stopped: break;
  }
  return (deadlock.dependencies.empty() ? "" : graph + " has cycles; ") + std::string(why_stopped(analysis));
}

std::string bisection_text(const Analysis& analysis) {
  constexpr std::array proofs{"a flow between all pairs", "dynamic programming on the tree", "Z3"};
  const Bisection& bisection = analysis.bisection;
  if (!bisection.is_proven())
    return fmt::format("from {} to {}; {}", bisection.lower_bound, bisection.cut.width, why_stopped(analysis));
  return fmt::format("{}, proven by {}", with_commas(bisection.cut.width),
                     proofs[static_cast<std::size_t>(bisection.proof)]);
}

std::string routing_text(const Analysis& analysis) {
  const Options& options = analysis.options;
  return fmt::format("{} routing, {}{}, {} switching", options.routing, counted(options.lanes, "virtual channel"),
                     options.buffers == Buffers::PerNode ? " shared in each node" : "",
                     options.switching == Switching::Wormhole ? "wormhole" : "whole-packet");
}

std::string channel_name(const Analysis& analysis, ChannelId id) {
  const Channel& channel = analysis.channels[id];
  const std::vector<std::string>& names = analysis.network.nodes;
  return (channel.from == channel.to ? "" : names[channel.from] + "->") + names[channel.to] +
         (analysis.options.lanes > 1 ? fmt::format(":{}", channel.lane) : "");
}

}  // namespace weft::reports
