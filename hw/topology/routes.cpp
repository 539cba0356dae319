#include "hw/topology/routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <stdexcept>

#include "base/diagnostic.h"
#include "hw/graph.h"

namespace weft::hw::topology {
namespace {

constexpr Routes::Place nowhere = graph::no_vertex;
constexpr std::size_t max_hops = std::size_t{1} << 24;

}  // namespace

Routes::Routes(Routing& routing, Node destination) : destination_(destination) {
  std::vector<Place> places(routing.channels().size(), nowhere);
  const auto place_of = [&](ChannelId channel) {
    if (places[channel] == nowhere) {
      places[channel] = size();
      channels_.push_back(channel);
    }
    return places[channel];
  };
  for (const Node source : routing.network().terminals) {
    for (const ChannelId channel : routing.first(source, destination)) place_of(channel);
  }
  entries_ = size();
  for (Place place = 0; place < size(); ++place) {
    for (const ChannelId channel : routing.next(channels_[place], destination)) next_.push_back(place_of(channel));
    if (next_.size() > max_hops) throw std::length_error("a routing has too many choices");
    next_starts_.push_back(static_cast<std::uint32_t>(next_.size()));
  }
  reverse();

  const auto arrives = leading_to([&](Place place) { return next(place).empty(); }, [](Place) { return true; });
  if (const auto lost = std::ranges::find(arrives, false); lost != arrives.end()) {
    const std::vector<std::string>& names = routing.network().nodes;
    const Channel& channel = routing.channels()[channels_[lost - arrives.begin()]];
    throw InputError({.file = routing.name(),
                      .message = fmt::format("a packet for '{}' that is sent to '{}' goes round for ever",
                                             names[destination], names[channel.to])});
  }
}

void Routes::reverse() {
  previous_starts_.assign(size() + 1, 0);
  for (const Place place : next_) ++previous_starts_[place];
  std::partial_sum(previous_starts_.begin(), previous_starts_.end(), previous_starts_.begin());
  previous_.resize(next_.size());
  for (Place place = 0; place < size(); ++place) {
    for (const Place after : next(place)) previous_[--previous_starts_[after]] = place;
  }
}

std::vector<ChannelId> Routes::approach(Place place, const std::vector<bool>& taken) const {
  Place entry = nowhere;
  const graph::BfsTree tree = graph::breadth_first(size(), {&place, 1}, [&](Place at, std::vector<Place>& earlier) {
    if (entry == nowhere && at < entries_) entry = at;
    const auto is_free = [&](Place before) { return !taken[channels_[before]]; };
    if (entry == nowhere) std::ranges::copy_if(previous(at), std::back_inserter(earlier), is_free);
  });
  std::vector<ChannelId> way;
  for (Place at = entry; at != nowhere; at = tree.parent[at]) way.push_back(channels_[at]);
  return way;
}

}  // namespace weft::hw::topology
