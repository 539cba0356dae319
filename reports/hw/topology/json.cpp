#include <nlohmann/json.hpp>

#include <array>
#include <span>

#include "reports/format/json_parts.h"
#include "reports/format/page.h"
#include "reports/hw/topology/report.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using namespace hw::topology;
using Json = nlohmann::ordered_json;

Json channels_json(const Analysis& analysis, std::span<const ChannelId> ids) {
  Json list = Json::array();
  for (const ChannelId id : ids) {
    const Channel& channel = analysis.channels[id];
    list.push_back({{"name", channel_name(analysis, id)},
                    {"from", analysis.network.nodes[channel.from]},
                    {"to", analysis.network.nodes[channel.to]},
                    {"virtual_channel", channel.lane}});
  }
  return list;
}

void add_routing(Json& object, const Analysis& analysis, const Deadlock& deadlock) {
  const std::optional<bool> free = deadlock.is_free();
  object["routing"] = analysis.options.routing;
  object["virtual_channels"] = analysis.options.lanes;
  object["deadlock_free"] = free ? Json(*free) : Json();
  object["reason"] = reason_of(analysis, deadlock);
  object["channels"] = analysis.channels.size();
  object["dependencies"] = deadlock.dependencies.empty() ? Json() : Json(deadlock.count_dependencies());
  for (const Packet& packet : deadlock.configuration) {
    const std::span<const ChannelId> path = packet.path;
    object["jam"].push_back({{"source", analysis.network.nodes[analysis.channels[path.front()].from]},
                             {"destination", analysis.network.nodes[packet.destination]},
                             {"passes", channels_json(analysis, path.first(path.size() - packet.length))},
                             {"holds", channels_json(analysis, path.last(packet.length))},
                             {"waits_for", channels_json(analysis, packet.waits)}});
  }
  if (analysis.deadlocks()) object["moves"] = moves_of(deadlock.configuration);
}

Json json_of(const Analysis& analysis) {
  constexpr std::array proofs{"flow", "tree", "z3"};
  const Network& network = analysis.network;
  const Bisection& bisection = analysis.bisection;
  Json object{{"verdict", verdict_of(analysis)},
              {"network", network.name},
              {"nodes", network.size()},
              {"terminals", network.terminals.size()},
              {"links", network.links.size()},
              {"degree", analysis.metrics.degree},
              {"diameter", analysis.metrics.diameter},
              {"mean_distance", analysis.metrics.mean_distance},
              {"bisection", bisection.is_proven() ? Json(bisection.cut.width) : Json()},
              {"bisection_bounds", {{"lower", bisection.lower_bound}, {"upper", bisection.cut.width}}},
              {"bisection_proof", proofs[static_cast<std::size_t>(bisection.proof)]}};
  for (Node node = 0; node < network.size(); ++node) {
    if (bisection.cut.side[node] == bisection.cut.side[0]) object["half"].push_back(network.nodes[node]);
  }
  for (std::size_t i = 0; i < switching_names.size(); ++i) {
    object["latency"][std::string(switching_names[i])] = {{"mean", analysis.mean_latencies[i]},
                                                          {"worst", analysis.worst_latencies[i]}};
  }
  if (analysis.deadlock) add_routing(object, analysis, *analysis.deadlock);
  const bool cut_short = !analysis.is_complete() || !bisection.is_proven();
  if (cut_short && analysis.limit != explorer::Limit::None) object["limit"] = name_of(analysis.limit);
  return object;
}

}  // namespace

std::string to_json(const Analysis& analysis) { return json_line(json_of(analysis)); }

std::string to_page(const Analysis& analysis) {
  constexpr std::array shapes{"any", "grid", "circle", "star", "tree", "cycles"};
  const Network& network = analysis.network;
  Json links = Json::array();
  for (const Link link : network.links) links.push_back({link.from, link.to});
  Json data = json_of(analysis);
  data["bisection_text"] = bisection_text(analysis);
  data["message"] = {{"length", analysis.options.message.length}, {"bandwidth", analysis.options.message.bandwidth}};
  if (analysis.deadlock) data["routing_text"] = routing_text(analysis);
  data["graph"] = {{"names", network.nodes},
                   {"links", links},
                   {"terminals", network.terminals},
                   {"one_way", network.one_way},
                   {"shape", shapes[static_cast<std::size_t>(network.shape)]},
                   {"sides", network.sides}};
  return page("topology", network.name + " - weft topology", data);
}

}  // namespace weft::reports
