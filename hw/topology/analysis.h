#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "explorer/control.h"
#include "hw/topology/bisection.h"
#include "hw/topology/deadlock.h"
#include "hw/topology/metrics.h"

namespace weft::hw::topology {

struct Options {
  std::string network;  ///< a DOT file, or a name and a size
  std::string routing;  ///< a name or a table's file; empty for none
  unsigned lanes = 0;   ///< the virtual channels on a link; zero for what the routing is meant for
  Buffers buffers = Buffers::PerLink;
  Switching switching = Switching::Wormhole;
  Message message;
  std::string lanes_option = "the setting";  ///< what messages call the way to set `lanes`
};

struct Analysis {
  Options options;
  Network network;
  Metrics metrics;
  Bisection bisection;
  std::array<double, 4> mean_latencies{};
  std::array<double, 4> worst_latencies{};
  std::vector<Channel> channels;
  std::optional<Deadlock> deadlock;
  explorer::Limit limit = explorer::Limit::None;

  /// Is the question answered? With a routing that is deadlock, and otherwise the bisection width.
  bool is_complete() const { return deadlock ? deadlock->is_free().has_value() : bisection.is_proven(); }
  bool deadlocks() const { return deadlock && !deadlock->configuration.empty(); }
};

/// Throws InputError.
Analysis analyse(const Options& options, const explorer::Control& control);

}  // namespace weft::hw::topology
