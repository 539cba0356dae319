#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "hw/topology/deadlock.h"

namespace weft::test {

/// Every state that a network can get into, step by step.
class AllTraffic {
 public:
  AllTraffic(hw::topology::Routing& routing, hw::topology::Switching switching)
      : routing_(routing), worms_(switching == hw::topology::Switching::Wormhole) {}

  /// Whether in some state packets are left and none can ever move again; nothing if there are more than `most` states.
  std::optional<bool> can_deadlock(std::size_t most) {
    for (add({}); !open_.empty() && seen_.size() <= most;) {
      const State state = std::move(open_.back());
      open_.pop_back();
      if (!advance(state) && !state.empty()) return true;
      inject(state);
    }
    return open_.empty() ? std::optional(false) : std::nullopt;
  }

 private:
  using ChannelId = hw::topology::ChannelId;
  /// Its destination, and the channels that it holds from tail to head.
  using Packet = std::pair<hw::topology::Node, std::vector<ChannelId>>;
  using State = std::vector<Packet>;

  static bool is_free(const State& state, ChannelId channel) {
    return std::ranges::none_of(state,
                                [&](const Packet& packet) { return std::ranges::count(packet.second, channel) > 0; });
  }

  void add(State state) {
    std::ranges::sort(state);
    if (seen_.insert(state).second) open_.push_back(std::move(state));
  }

  void inject(const State& state) {
    for (const auto source : routing_.network().terminals) {
      for (const auto destination : routing_.network().terminals) {
        for (const ChannelId channel : routing_.first(source, destination)) {
          if (!is_free(state, channel)) continue;
          State next = state;
          next.push_back({destination, {channel}});
          add(std::move(next));
        }
      }
    }
  }

  /// As its head moves on, a worm's tail follows, or stays because the packet is longer. Could any head move?
  bool advance(const State& state) {
    bool moved = false;
    for (std::size_t i = 0; i < state.size(); ++i) {
      const auto& [destination, held] = state[i];
      if (routing_.channels()[held.back()].to == destination) {
        State next = state;
        next.erase(next.begin() + static_cast<std::ptrdiff_t>(i));
        add(std::move(next));
        moved = true;
      }
      for (const ChannelId channel : routing_.next(held.back(), destination)) {
        if (!is_free(state, channel)) continue;
        State next = state;
        next[i].second.push_back(channel);
        if (worms_) add(next);
        next[i].second.erase(next[i].second.begin());
        add(std::move(next));
        moved = true;
      }
    }
    return moved;
  }

  hw::topology::Routing& routing_;
  bool worms_;
  std::set<State> seen_;
  std::vector<State> open_;
};

}  // namespace weft::test
