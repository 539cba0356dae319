#include "hw/topology/analysis.h"

#include <filesystem>

#include "hw/topology/routing.h"

namespace weft::hw::topology {
namespace {

/// A word that names no file, but looks as if it were meant to, is better answered by the file's error.
bool is_file(const std::string& word) {
  std::error_code unknown;
  return std::filesystem::exists(word, unknown) ||
         (word.find(':') == std::string::npos && word.find_first_of("./") != std::string::npos);
}

}  // namespace

Analysis analyse(const Options& options, const explorer::Control& control) {
  Analysis analysis{options, is_file(options.network) ? read_network(*Source::read(options.network))
                                                      : build_network(options.network)};
  const Network& network = analysis.network;
  const Distances distances(network);
  analysis.metrics = measure(network, distances);
  analysis.mean_latencies = latencies(options.message, analysis.metrics.mean_distance);
  analysis.worst_latencies = latencies(options.message, analysis.metrics.diameter);

  if (const std::string& name = options.routing; !name.empty()) {
    const unsigned lanes = analysis.options.lanes = options.lanes > 0 ? options.lanes : usual_lanes(name);
    const bool is_table = !is_rule_name(name) && is_file(name);
    Routing routing(network,
                    is_table ? read_table(*Source::read(name), network, lanes, options.lanes_option)
                             : rule_named(name, network, distances, lanes),
                    lanes, options.buffers);
    analysis.deadlock = find_deadlock(routing, options.switching, control);
    analysis.channels = routing.channels();
  }
  analysis.bisection = bisect(network, control);
  analysis.limit = control.limit();
  return analysis;
}

}  // namespace weft::hw::topology
