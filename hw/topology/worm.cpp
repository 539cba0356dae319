#include "hw/topology/worm.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace weft::hw::topology {
namespace {

using Holders = std::map<ChannelId, std::size_t>;

/// All that one worm waits for, directly or not; none if that includes a channel that is free.
std::vector<Worm> closure(const std::vector<Worm>& worms, const Holders& holders, std::size_t first) {
  std::vector<std::size_t> members{first};
  std::set<std::size_t> seen{first};
  std::set<ChannelId> awaited;
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const ChannelId channel : worms[members[i]].waits()) {
      const auto holder = holders.find(channel);
      if (holder == holders.end()) return {};
      awaited.insert(channel);
      if (seen.insert(holder->second).second) members.push_back(holder->second);
    }
  }
  std::vector<Worm> kept;
  for (const std::size_t member : members) {
    Worm& worm = kept.emplace_back(worms[member]);
    while (worm.places.size() > 1 && !awaited.contains(worm.routes->channel(worm.places.back()))) {
      worm.places.pop_back();
      worm.choices.pop_back();
    }
  }
  return kept;
}

void mark(const Worm& worm, std::vector<bool>& taken, bool value) {
  for (const Routes::Place place : worm.places) taken[worm.routes->channel(place)] = value;
}

}  // namespace

std::vector<ChannelId> Worm::waits() const {
  std::vector<ChannelId> channels;
  for (const Routes::Place next : routes->next(places.front())) channels.push_back(routes->channel(next));
  return channels;
}

std::vector<Worm> essential(const std::vector<Worm>& worms) {
  Holders holders;
  for (std::size_t i = 0; i < worms.size(); ++i) {
    for (const Routes::Place place : worms[i].places) holders[worms[i].routes->channel(place)] = i;
  }
  std::vector<Worm> fewest;
  for (std::size_t first = 0; first < worms.size(); ++first) {
    std::vector<Worm> found = closure(worms, holders, first);
    if (!found.empty() && (fewest.empty() || found.size() < fewest.size())) fewest = std::move(found);
  }
  return fewest;
}

Jam send(std::vector<Worm> worms, std::size_t channels) {
  std::vector<bool> taken(channels);
  for (const Worm& worm : worms) mark(worm, taken, true);
  // Backward: any worm that can pass all the others may come last, and to take it away hinders none of them.
  Jam jam;
  const auto comes_last = [&](const Worm& worm) {
    std::vector<ChannelId> path = worm.routes->approach(worm.places.back(), taken);
    if (path.empty()) return false;
    for (const Routes::Place place : worm.places | std::views::reverse | std::views::drop(1))
      path.push_back(worm.routes->channel(place));
    jam.push_back({worm.routes->destination(), std::move(path), worm.places.size(), worm.waits()});
    mark(worm, taken, false);
    return true;
  };
  while (!worms.empty()) {
    if (std::erase_if(worms, comes_last) == 0) return {};
  }
  std::ranges::reverse(jam);
  return jam;
}

}  // namespace weft::hw::topology
