#include <algorithm>
#include <ranges>
#include <utility>

#include "hw/graph.h"
#include "hw/topology/deadlock.h"
#include "hw/topology/routes.h"

namespace weft::hw::topology {
namespace {

/// A packet that could be injected into a channel.
struct Candidate {
  Node destination = 0;
  std::vector<ChannelId> waits;
  bool is_last_but_one = false;  ///< its next hop may deliver it, which makes a deadlock easiest to follow
};
using Candidates = std::vector<std::vector<Candidate>>;  ///< by channel

/// A packet that has all of another's choices, and more, is harder to block and so of no use.
void offer(std::vector<Candidate>& kept, const Candidate& candidate) {
  for (Candidate& other : kept) {
    if (!std::ranges::includes(candidate.waits, other.waits)) continue;
    if (candidate.is_last_but_one && candidate.waits == other.waits) other = candidate;
    return;
  }
  std::erase_if(kept, [&](const Candidate& other) { return std::ranges::includes(other.waits, candidate.waits); });
  kept.push_back(candidate);
}

void gather(const Routes& routes, Candidates& candidates) {
  Candidate candidate{routes.destination()};
  for (Routes::Place place = 0; place < routes.entries(); ++place) {
    if (routes.next(place).empty()) continue;
    candidate.waits.clear();
    for (const Routes::Place next : routes.next(place)) candidate.waits.push_back(routes.channel(next));
    candidate.is_last_but_one = routes.next(routes.next(place).front()).empty();
    offer(candidates[routes.channel(place)], candidate);
  }
}

/// A set of channels, each of which has a candidate that waits only for channels of the set.
class BlockedSet {
 public:
  /// The largest.
  explicit BlockedSet(const Candidates& candidates)
      : candidates_(candidates),
        dependents_(candidates.size()),
        in_(candidates.size(), true),
        size_(candidates.size()) {
    for (ChannelId channel = 0; channel < candidates.size(); ++channel) {
      for (const Candidate& candidate : candidates[channel]) {
        for (const ChannelId wanted : candidate.waits) {
          if (dependents_[wanted].empty() || dependents_[wanted].back() != channel)
            dependents_[wanted].push_back(channel);
        }
      }
    }
    for (ChannelId channel = 0; channel < candidates.size(); ++channel) {
      if (candidates[channel].empty()) remove(channel);
    }
  }

  std::vector<ChannelId> channels() const {
    std::vector<ChannelId> all;
    for (ChannelId channel = 0; channel < in_.size(); ++channel) {
      if (in_[channel]) all.push_back(channel);
    }
    return all;
  }

  /// Drops every channel that can go without the whole coming undone, those far from `seed` first.
  void tighten(ChannelId seed, const explorer::Control& control) {
    const std::vector<ChannelId> near = reached_from(seed);
    in_.assign(in_.size(), false);
    for (const ChannelId channel : near) in_[channel] = true;
    size_ = near.size();
    for (const ChannelId channel : near | std::views::reverse) {
      if (control.stopped()) return;
      const std::vector<ChannelId> removed = remove(channel);
      if (size_ > 0) continue;
      for (const ChannelId back : removed) in_[back] = true;
      size_ = removed.size();
    }
  }

  /// Each packet is followed by one that it waits for, where that is not listed already.
  Configuration configuration() const {
    const std::vector<ChannelId> members = channels();
    Dependencies waits(in_.size());
    for (const ChannelId channel : members) waits[channel] = blocked_in(channel)->waits;
    Configuration packets;
    for (const ChannelId channel : graph::depth_first(waits, members.front()))
      packets.push_back({blocked_in(channel)->destination, {channel}, 1, waits[channel], {packets.size()}});
    return packets;
  }

 private:
  bool is_blocked(const Candidate& candidate) const {
    return std::ranges::all_of(candidate.waits, [&](ChannelId wanted) { return in_[wanted]; });
  }
  const Candidate* blocked_in(ChannelId channel) const {
    for (const Candidate& candidate : candidates_[channel]) {
      if (is_blocked(candidate)) return &candidate;
    }
    return nullptr;
  }

  std::vector<ChannelId> reached_from(ChannelId seed) const {
    const auto expand = [&](ChannelId channel, std::vector<ChannelId>& wanted) {
      for (const Candidate& candidate : candidates_[channel]) {
        if (is_blocked(candidate)) wanted.insert(wanted.end(), candidate.waits.begin(), candidate.waits.end());
      }
    };
    return graph::breadth_first(in_.size(), {&seed, 1}, expand).order;
  }

  /// Returns all that had to go. This is a fixed point and no graph search: a channel stays while any candidate does.
  std::vector<ChannelId> remove(ChannelId channel) {
    if (!in_[channel]) return {};
    in_[channel] = false;
    std::vector<ChannelId> removed{channel};
    for (std::size_t i = 0; i < removed.size(); ++i) {
      for (const ChannelId dependent : dependents_[removed[i]]) {
        if (!in_[dependent] || blocked_in(dependent) != nullptr) continue;
        in_[dependent] = false;
        removed.push_back(dependent);
      }
    }
    size_ -= removed.size();
    return removed;
  }

  const Candidates& candidates_;
  Dependencies dependents_;
  std::vector<bool> in_;
  std::size_t size_;
};

}  // namespace

Configuration find_simple_deadlock(Routing& routing, const explorer::Control& control) {
  Candidates candidates(routing.channels().size());
  for (const Node destination : routing.network().terminals) {
    if (control.stopped()) return {};
    gather(Routes(routing, destination), candidates);
  }
  const BlockedSet largest(candidates);
  const std::vector<ChannelId> channels = largest.channels();
  // A deadlock that nobody would read to its end is not worth making smaller.
  constexpr std::size_t seeds = 16;
  constexpr std::size_t readable = 100;
  Configuration smallest;
  for (std::size_t i = 0; i < channels.size() && smallest.size() <= readable; i += (channels.size() / seeds) + 1) {
    BlockedSet blocked = largest;
    blocked.tighten(channels[i], control);
    if (Configuration configuration = blocked.configuration();
        smallest.empty() || configuration.size() < smallest.size())
      smallest = std::move(configuration);
  }
  return smallest;
}

}  // namespace weft::hw::topology
