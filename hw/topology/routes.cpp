#include "hw/topology/routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "base/diagnostic.h"

namespace weft::hw::topology {
namespace {

constexpr Routes::Place nowhere = ~0U;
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
  std::vector<Place> onward(size(), nowhere);
  std::vector<Place> found{place};
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] < entries_) {
      std::vector<ChannelId> way;
      for (Place at = found[i]; at != nowhere; at = onward[at]) way.push_back(channels_[at]);
      return way;
    }
    for (const Place before : previous(found[i])) {
      if (before == place || onward[before] != nowhere || taken[channels_[before]]) continue;
      onward[before] = found[i];
      found.push_back(before);
    }
  }
  return {};
}

}  // namespace weft::hw::topology
