#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "reports/aligned.h"
#include "reports/topology/report.h"

namespace weft::reports {
namespace {

using namespace hw::topology;
using Tone = Terminal::Tone;

std::string_view why_stopped(const Analysis& analysis) {
  return analysis.limit == explorer::Limit::Interrupt ? "interrupted" : "time ran out; see --time-limit";
}

std::string channels_text(const Analysis& analysis, std::span<const ChannelId> channels, std::string_view between) {
  std::vector<std::string> names;
  for (const ChannelId channel : channels) names.push_back(printable(channel_name(analysis, channel)));
  return fmt::format("{}", fmt::join(names, between));
}

std::string jam_reason(const Jam& jam) {
  if (jam.size() == 1) return "a packet waits for its own tail";
  std::vector<std::size_t> moves = moves_of(jam);
  for (std::size_t& packet : moves) ++packet;
  return fmt::format("{}, {}, wait for each other for ever", counted(jam.size(), "packet"),
                     std::ranges::is_sorted(moves)
                         ? "sent in this order"
                         : fmt::format("making their hops in the order {}", fmt::join(moves, " ")));
}

std::string jam_text(const Analysis& analysis, const Jam& jam, const Terminal& terminal) {
  constexpr std::size_t most = 40;
  const std::vector<std::string>& names = analysis.network.nodes;
  const bool travels =
      std::ranges::any_of(jam, [](const Packet& packet) { return packet.path.size() > packet.length; });
  Rows rows{{"packet", "from", "to", "passes", "holds", "waits for"}};
  for (const Packet& packet : std::span(jam).first(std::min(most, jam.size()))) {
    const std::span<const ChannelId> path = packet.path;
    rows.push_back(
        {std::to_string(rows.size()), printable(names[analysis.channels[path.front()].from]),
         printable(names[packet.destination]), channels_text(analysis, path.first(path.size() - packet.length), " "),
         channels_text(analysis, path.last(packet.length), " "), channels_text(analysis, packet.waits, " or ")});
  }
  for (auto& row : rows) {
    if (!travels) row.erase(row.begin() + 3);
  }
  return "\n" + aligned(rows, "><<<<<", terminal) +
         (jam.size() > most ? fmt::format("  and {} more; --json has them all\n", jam.size() - most) : "");
}

std::string figures_text(const Analysis& analysis, const Terminal& terminal) {
  const Network& network = analysis.network;
  const Metrics& metrics = analysis.metrics;
  std::string text = "\n";
  const auto add = [&](std::string_view name, const std::string& figure) {
    text += fmt::format("  {}{}{}\n", terminal.paint(Tone::Faint, name), spaces_after(name, 16), figure);
  };
  const bool has_switches = network.terminals.size() < network.size();
  add("nodes", with_commas(network.size()) +
                   (has_switches ? fmt::format(", of which {} send and receive", network.terminals.size()) : ""));
  add("links", with_commas(network.links.size()) + (network.one_way ? ", one-way" : ""));
  add("degree",
      with_commas(metrics.degree) +
          (metrics.least_degree < metrics.degree ? fmt::format(" at most, {} at least", metrics.least_degree) : ""));
  add("diameter", with_commas(metrics.diameter));
  add("mean distance", fmt::format("{:.4g}", metrics.mean_distance));
  add("bisection", bisection_text(analysis));
  return text;
}

std::string latency_text(const Analysis& analysis, const Terminal& terminal) {
  const Message& message = analysis.options.message;
  Rows rows{{fmt::format("latency at length {:g}", message.length), "mean", "worst"}};
  for (std::size_t i = 0; i < switching_names.size(); ++i) {
    rows.push_back({std::string(switching_names[i]), fmt::format("{:.6g}", analysis.mean_latencies[i]),
                    fmt::format("{:.6g}", analysis.worst_latencies[i])});
  }
  return "\n" + aligned(rows, "<>>", terminal);
}

std::string quoted_for_dot(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c;
  }
  return result + '"';
}

}  // namespace

std::string_view verdict_of(const Analysis& analysis) {
  if (!analysis.is_complete()) return "incomplete";
  if (!analysis.deadlock) return "finished";
  return analysis.jams() ? "deadlock" : "deadlock-free";
}

std::string reason_of(const Analysis& analysis, const Deadlock& deadlock) {
  const std::string graph =
      fmt::format("the channel dependency graph ({}, {})", counted(analysis.channels.size(), "channel"),
                  counted(deadlock.count_dependencies(), "edge"));
  switch (deadlock.finding) {
    case Deadlock::Finding::Acyclic: return graph + " has no cycle";
    case Deadlock::Finding::Drains: return graph + " has cycles, but some packet always has a way out of them";
    case Deadlock::Finding::Refuted: return graph + " has cycles, but Z3 shows that no packets can close one";
    case Deadlock::Finding::Jams: return jam_reason(deadlock.jam);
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

std::string to_text(const Analysis& analysis, const Terminal& terminal) {
  Tone tone = analysis.jams() ? Tone::Bad : Tone::Good;
  if (!analysis.is_complete()) tone = Tone::Warning;
  std::string text;
  if (analysis.deadlock || !analysis.is_complete()) text = terminal.paint(tone, verdict_of(analysis)) + "  ";
  text += terminal.paint(Tone::Strong, printable(analysis.network.name));
  if (const auto& deadlock = analysis.deadlock) {
    text += fmt::format(" with {}\n  {}\n", printable(routing_text(analysis)), reason_of(analysis, *deadlock));
    if (analysis.jams()) text += jam_text(analysis, deadlock->jam, terminal);
  } else {
    text += "\n";
  }
  return text + figures_text(analysis, terminal) + latency_text(analysis, terminal);
}

std::string dependencies_dot(const Analysis& analysis) {
  std::string text = "digraph dependencies {\n";
  if (const auto& deadlock = analysis.deadlock) {
    for (ChannelId channel = 0; channel < deadlock->dependencies.size(); ++channel) {
      text += fmt::format("  {} [label={}]\n", channel, quoted_for_dot(channel_name(analysis, channel)));
      for (const ChannelId next : deadlock->dependencies[channel]) text += fmt::format("  {} -> {}\n", channel, next);
    }
    for (const Packet& packet : deadlock->jam) {
      for (const ChannelId held : std::span(packet.path).last(packet.length))
        text += fmt::format("  {} [color=red]\n", held);
    }
  }
  return text + "}\n";
}

}  // namespace weft::reports
