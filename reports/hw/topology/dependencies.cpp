#include <fmt/format.h>

#include <span>

#include "reports/format/dot_label.h"
#include "reports/hw/topology/report.h"
#include "reports/hw/topology/words.h"

namespace weft::reports {

using namespace hw::topology;

std::string dependencies_dot(const Analysis& analysis) {
  std::string text = "digraph dependencies {\n";
  if (const auto& deadlock = analysis.deadlock) {
    for (ChannelId channel = 0; channel < deadlock->dependencies.size(); ++channel) {
      text += fmt::format("  {} [label=\"{}\"]\n", channel, dot_label(channel_name(analysis, channel)));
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
