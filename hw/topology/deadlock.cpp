#include "hw/topology/deadlock.h"

#include <algorithm>
#include <stdexcept>

#include "hw/graph.h"
#include "hw/topology/routes.h"

namespace weft::hw::topology {
namespace {

using Finding = Deadlock::Finding;

constexpr std::size_t max_dependencies = std::size_t{1} << 26;

/// Returns how many were new.
std::size_t add_dependencies(const Routes& routes, Dependencies& dependencies) {
  std::size_t added = 0;
  for (Routes::Place place = 0; place < routes.size(); ++place) {
    std::vector<ChannelId>& wanted = dependencies[routes.channel(place)];
    for (const Routes::Place next : routes.next(place)) {
      const auto at = std::ranges::lower_bound(wanted, routes.channel(next));
      if (at != wanted.end() && *at == routes.channel(next)) continue;
      wanted.insert(at, routes.channel(next));
      ++added;
    }
  }
  return added;
}

/// Sends the packets through an empty network, by the routing alone.
bool replays(Routing& routing, const Configuration& configuration) {
  std::vector<bool> taken(routing.channels().size());
  std::vector<std::size_t> hops(configuration.size());
  for (const std::size_t mover : moves_of(configuration)) {
    const auto& [destination, path, length, waits, times] = configuration[mover];
    const std::size_t hop = hops[mover]++;
    const Node source = routing.channels()[path.front()].from;
    const auto& choices = hop == 0 ? routing.first(source, destination) : routing.next(path[hop - 1], destination);
    if (!std::ranges::binary_search(routing.network().terminals, source)) return false;
    if (taken[path[hop]] || !std::ranges::binary_search(choices, path[hop])) return false;
    taken[path[hop]] = true;
    if (hop >= length) taken[path[hop - length]] = false;
  }
  return !configuration.empty() && std::ranges::all_of(configuration, [&](const Packet& packet) {
    return packet.times.size() == packet.path.size() && !packet.waits.empty() &&
           packet.waits == routing.next(packet.path.back(), packet.destination) &&
           std::ranges::all_of(packet.waits, [&](ChannelId channel) { return taken[channel]; });
  });
}

}  // namespace

std::vector<std::size_t> moves_of(const Configuration& configuration) {
  std::vector<std::size_t> moves;
  for (std::size_t mover = 0; mover < configuration.size(); ++mover) {
    for (const std::size_t time : configuration[mover].times) {
      moves.resize(std::max(moves.size(), time + 1));
      moves[time] = mover;
    }
  }
  return moves;
}

std::size_t Deadlock::count_dependencies() const {
  std::size_t count = 0;
  for (const std::vector<ChannelId>& wanted : dependencies) count += wanted.size();
  return count;
}

Deadlock find_deadlock(Routing& routing, Switching switching, const explorer::Control& control) {
  Deadlock result{.dependencies = Dependencies(routing.channels().size())};
  std::size_t count = 0;
  for (const Node destination : routing.network().terminals) {
    if (control.stopped()) return {Finding::Stopped};
    try {
      count += add_dependencies(Routes(routing, destination), result.dependencies);
    } catch (const std::length_error&) {
      return {Finding::TooLarge};
    }
    if (count > max_dependencies) return {Finding::TooLarge};
  }
  if (graph::find_cycle(result.dependencies).empty()) {
    result.finding = Finding::Acyclic;
    return result;
  }
  result.configuration = find_simple_deadlock(routing, control);
  result.finding = result.configuration.empty() ? find_any_deadlock(routing, switching, control, result.configuration)
                                                : Finding::Deadlocks;
  if (result.finding == Finding::Deadlocks && !replays(routing, result.configuration))
    throw std::logic_error("a jam does not replay");
  return result;
}

}  // namespace weft::hw::topology
