#include "hw/topology/worm.h"

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "hw/graph.h"

namespace weft::hw::topology {
namespace {

using Holders = std::map<ChannelId, graph::Vertex>;

/// All that one worm waits for, directly or not; none if that includes a channel that is free.
std::vector<Worm> closure(const std::vector<Worm>& worms, const Holders& holders, graph::Vertex first) {
  std::set<ChannelId> awaited;
  const auto expand = [&](graph::Vertex worm, std::vector<graph::Vertex>& others) {
    for (const ChannelId channel : worms[worm].waits()) {
      awaited.insert(channel);
      if (holders.contains(channel)) others.push_back(holders.at(channel));
    }
  };
  const std::vector<graph::Vertex> members = graph::breadth_first(worms.size(), {&first, 1}, expand).order;
  if (!std::ranges::all_of(awaited, [&](ChannelId channel) { return holders.contains(channel); })) return {};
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

/// A jam being undone, hop by hop, back to the empty network.
class Retreat {
 public:
  Retreat(const std::vector<Worm>& worms, std::size_t channels) : taken_(channels) {
    for (const Worm& worm : worms) {
      Mover& mover = movers_.emplace_back(Mover{&worm, worm.places.back()});
      for (const Routes::Place place : worm.places)
        taken_[mover.trail.emplace_back(worm.routes->channel(place))] = true;
    }
  }

  /// Takes out each worm that has a free way back to a source. That can only help the others. Are all out?
  bool withdraw() {
    for (std::size_t before = clock_ + 1; before != clock_;) {
      before = clock_;
      for (Mover& mover : movers_) {
        if (mover.is_out()) continue;
        const std::vector<ChannelId> way = mover.worm->routes->approach(mover.tail, taken_);
        if (way.empty()) continue;
        mover.trail.insert(mover.trail.end(), way.rbegin() + 1, way.rend());
        while (!mover.is_out()) undo_hop(mover);
      }
    }
    return std::ranges::all_of(movers_, &Mover::is_out);
  }

  /// Each way in which one worm can have stood a hop further back.
  std::vector<Retreat> steps() const {
    std::vector<Retreat> all;
    for (std::size_t i = 0; i < movers_.size(); ++i) {
      if (movers_[i].is_out()) continue;
      const Routes& routes = *movers_[i].worm->routes;
      for (const Routes::Place before : routes.previous(movers_[i].tail)) {
        if (taken_[routes.channel(before)]) continue;
        Retreat& next = all.emplace_back(*this);
        next.movers_[i].tail = before;
        next.taken_[next.movers_[i].trail.emplace_back(routes.channel(before))] = true;
        next.undo_hop(next.movers_[i]);
      }
    }
    return all;
  }

  std::vector<std::vector<ChannelId>> positions() const {
    std::vector<std::vector<ChannelId>> all;
    all.reserve(movers_.size());
    for (const Mover& mover : movers_)
      all.emplace_back(mover.trail.begin() + std::ssize(mover.times), mover.trail.end());
    return all;
  }

  /// Once all are out, the same forward.
  Jam jam() const {
    Jam packets;
    for (const auto& [worm, tail, trail, times] : movers_) {
      Packet& packet = packets.emplace_back(
          Packet{worm->routes->destination(), {trail.rbegin(), trail.rend()}, worm->places.size(), worm->waits()});
      for (const std::size_t time : times | std::views::reverse) packet.times.push_back(clock_ - 1 - time);
    }
    std::ranges::sort(packets, {}, &Packet::times);
    return packets;
  }

 private:
  struct Mover {
    const Worm* worm = nullptr;
    Routes::Place tail = 0;
    std::vector<ChannelId> trail;    ///< from where its head ends up, back to its tail
    std::vector<std::size_t> times;  ///< when its head drew back from each of these

    bool is_out() const { return times.size() == trail.size(); }
  };

  void undo_hop(Mover& mover) {
    taken_[mover.trail[mover.times.size()]] = false;
    mover.times.push_back(clock_++);
  }

  std::vector<Mover> movers_;
  std::vector<bool> taken_;
  std::size_t clock_ = 0;
};

}  // namespace

std::vector<ChannelId> Worm::waits() const {
  std::vector<ChannelId> channels;
  for (const Routes::Place next : routes->next(places.front())) channels.push_back(routes->channel(next));
  return channels;
}

std::vector<Worm> essential(const std::vector<Worm>& worms) {
  Holders holders;
  for (graph::Vertex i = 0; i < worms.size(); ++i) {
    for (const Routes::Place place : worms[i].places) holders[worms[i].routes->channel(place)] = i;
  }
  std::vector<Worm> fewest;
  for (graph::Vertex first = 0; first < worms.size(); ++first) {
    std::vector<Worm> found = closure(worms, holders, first);
    if (!found.empty() && (fewest.empty() || found.size() < fewest.size())) fewest = std::move(found);
  }
  return fewest;
}

Jam send(const std::vector<Worm>& worms, std::size_t channels) {
  // Mostly the worms can come one after the other. Where they must make way for each other, a short search follows.
  const std::size_t most_positions = 4000 / worms.size();
  std::set<std::vector<std::vector<ChannelId>>> seen;
  for (std::deque<Retreat> open{Retreat(worms, channels)}; !open.empty(); open.pop_front()) {
    if (open.front().withdraw()) return open.front().jam();
    if (seen.size() >= most_positions) continue;
    for (Retreat& step : open.front().steps()) {
      if (seen.insert(step.positions()).second) open.push_back(std::move(step));
    }
  }
  return {};
}

}  // namespace weft::hw::topology
