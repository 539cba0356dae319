#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "reports/format/aligned.h"
#include "reports/format/dot_label.h"
#include "reports/hw/topology/report.h"

namespace weft::reports {
namespace {

using namespace hw::topology;
using Tone = Terminal::Tone;

std::string channels_text(const Analysis& analysis, std::span<const ChannelId> channels, std::string_view between) {
  std::vector<std::string> names;
  for (const ChannelId channel : channels) names.push_back(printable(channel_name(analysis, channel)));
  return fmt::format("{}", fmt::join(names, between));
}

std::string configuration_text(const Analysis& analysis, const Configuration& configuration, const Terminal& terminal) {
  constexpr std::size_t most = 40;
  const std::vector<std::string>& names = analysis.network.nodes;
  const bool travels =
      std::ranges::any_of(configuration, [](const Packet& packet) { return packet.path.size() > packet.length; });
  Rows rows{{"packet", "from", "to", "passes", "holds", "waits for"}};
  for (const Packet& packet : std::span(configuration).first(std::min(most, configuration.size()))) {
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
         (configuration.size() > most ? fmt::format("  and {} more; --json has them all\n", configuration.size() - most)
                                      : "");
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

}  // namespace

std::string to_text(const Analysis& analysis, const Terminal& terminal) {
  Tone tone = analysis.deadlocks() ? Tone::Bad : Tone::Good;
  if (!analysis.is_complete()) tone = Tone::Warning;
  std::string text;
  if (analysis.deadlock || !analysis.is_complete()) text = terminal.paint(tone, verdict_of(analysis)) + "  ";
  text += terminal.paint(Tone::Strong, printable(analysis.network.name));
  if (const auto& deadlock = analysis.deadlock) {
    text += fmt::format(" with {}\n  {}\n", printable(routing_text(analysis)), reason_of(analysis, *deadlock));
    if (analysis.deadlocks()) text += configuration_text(analysis, deadlock->configuration, terminal);
  } else {
    text += "\n";
  }
  return text + figures_text(analysis, terminal) + latency_text(analysis, terminal);
}

std::string dependencies_dot(const Analysis& analysis) {
  std::string text = "digraph dependencies {\n";
  if (const auto& deadlock = analysis.deadlock) {
    for (ChannelId channel = 0; channel < deadlock->dependencies.size(); ++channel) {
      text += fmt::format("  {} [label=\"{}\"]\n", channel, dot_label(channel_name(analysis, channel)));
      for (const ChannelId next : deadlock->dependencies[channel]) text += fmt::format("  {} -> {}\n", channel, next);
    }
    for (const Packet& packet : deadlock->configuration) {
      for (const ChannelId held : std::span(packet.path).last(packet.length))
        text += fmt::format("  {} [color=red]\n", held);
    }
  }
  return text + "}\n";
}

}  // namespace weft::reports
