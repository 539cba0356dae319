#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hw/topology/routing.h"

namespace weft::hw::topology {

/// All that packets for one destination can do in an empty network, as a graph on the channels that they can get into.
class Routes {
 public:
  /// A channel's number in this graph.
  using Place = std::uint32_t;

  /// Throws InputError if a packet can get to where it can never arrive, and std::length_error if the graph
  /// would not fit in memory.
  Routes(Routing& routing, Node destination);

  Node destination() const { return destination_; }
  Place size() const { return static_cast<Place>(channels_.size()); }
  std::size_t hops() const { return next_.size(); }
  /// Returns the number of places, the first ones, into which a packet can be injected.
  Place entries() const { return entries_; }
  ChannelId channel(Place place) const { return channels_[place]; }

  /// Returns the next places, in the order of their channels; none at the destination.
  std::span<const Place> next(Place place) const { return part(next_, next_starts_, place); }
  std::span<const Place> previous(Place place) const { return part(previous_, previous_starts_, place); }

  /// Returns the places that are goals, or lead to one by places that are passable.
  std::vector<bool> leading_to(auto is_goal, auto is_passable) const {
    std::vector<bool> found(size());
    // This is the inner loop of a fixed point, which takes half as long again with graph::breadth_first.
    std::vector<Place> open;
    for (Place place = 0; place < size(); ++place) {
      if (!is_goal(place)) continue;
      found[place] = true;
      open.push_back(place);
    }
    while (!open.empty()) {
      const Place place = open.back();
      open.pop_back();
      for (const Place before : previous(place)) {
        if (found[before] || !is_passable(before)) continue;
        found[before] = true;
        open.push_back(before);
      }
    }
    return found;
  }

  /// Returns a shortest way from injection to `place`, through no channel that is `taken` but its own, if any.
  std::vector<ChannelId> approach(Place place, const std::vector<bool>& taken) const;

 private:
  static std::span<const Place> part(const std::vector<Place>& all, const std::vector<std::uint32_t>& starts,
                                     Place of) {
    return {all.data() + starts[of], all.data() + starts[of + 1]};
  }
  void reverse();

  Node destination_;
  Place entries_ = 0;
  std::vector<ChannelId> channels_;
  std::vector<Place> next_;
  std::vector<std::uint32_t> next_starts_{0};
  std::vector<Place> previous_;
  std::vector<std::uint32_t> previous_starts_;
};

}  // namespace weft::hw::topology
