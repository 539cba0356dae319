#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "hw/graph.h"
#include "hw/topology/deadlock.h"
#include "hw/topology/routes.h"
#include "smt/solver.h"

namespace weft::hw::topology {
namespace {

/// A blocked packet, as a solver has placed it.
struct Worm {
  const Routes* routes = nullptr;
  std::vector<Routes::Place> places;       ///< from the head back
  std::vector<smt::Solver::Bool> choices;  ///< that put it in each

  std::vector<ChannelId> waits() const {
    std::vector<ChannelId> channels;
    for (const Routes::Place next : routes->next(places.front())) channels.push_back(routes->channel(next));
    return channels;
  }
};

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

/// A deadlock being undone, hop by hop, back to the empty network.
class BackwardRun {
 public:
  BackwardRun(const std::vector<Worm>& worms, std::size_t channels) : taken_(channels) {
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
  std::vector<BackwardRun> steps() const {
    std::vector<BackwardRun> all;
    for (std::size_t i = 0; i < movers_.size(); ++i) {
      if (movers_[i].is_out()) continue;
      const Routes& routes = *movers_[i].worm->routes;
      for (const Routes::Place before : routes.previous(movers_[i].tail)) {
        if (taken_[routes.channel(before)]) continue;
        BackwardRun& next = all.emplace_back(*this);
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
  Configuration configuration() const {
    Configuration packets;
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

/// A few of the worms that wait only for each other, without the tails that none waits for; none if there are none.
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

/// A way for all to get to their places; empty if none is found.
Configuration send(const std::vector<Worm>& worms, std::size_t channels) {
  // Mostly the worms can come one after the other. Where they must make way for each other, a short search follows.
  const std::size_t most_positions = 4000 / worms.size();
  std::set<std::vector<std::vector<ChannelId>>> seen;
  for (std::deque<BackwardRun> open{BackwardRun(worms, channels)}; !open.empty(); open.pop_front()) {
    if (open.front().withdraw()) return open.front().configuration();
    if (seen.size() >= most_positions) continue;
    for (BackwardRun& step : open.front().steps()) {
      if (seen.insert(step.positions()).second) open.push_back(std::move(step));
    }
  }
  return {};
}

using Finding = Deadlock::Finding;
using Place = Routes::Place;
using Bool = smt::Solver::Bool;

constexpr std::size_t max_hops_kept = std::size_t{1} << 26;
constexpr std::size_t max_places_solved = 200'000;
constexpr int max_configurations_tried = 500;

/// The packets for one destination.
struct Flow {
  Routes routes;
  std::vector<bool> stuck;  ///< the places that one may hold for ever, for all that is known

  bool may_block(Place place, const std::vector<bool>& held) const {
    return held[routes.channel(place)] && !routes.next(place).empty() &&
           std::ranges::all_of(routes.next(place), [&](Place next) { return held[routes.channel(next)]; });
  }
};

/// Narrows the channels that may be held for ever: by a head all of whose choices may be, or by the body behind one.
/// The channels of any deadlock survive every round. Returns how many do.
std::size_t narrow(std::vector<Flow>& flows, Switching switching, std::vector<bool>& held) {
  std::vector<bool> still(held.size());
  for (Flow& flow : flows) {
    flow.stuck = flow.routes.leading_to(
        [&](Place place) { return flow.stuck[place] && flow.may_block(place, held); },
        [&](Place place) { return switching == Switching::Wormhole && held[flow.routes.channel(place)]; });
    for (Place place = 0; place < flow.routes.size(); ++place) {
      if (flow.stuck[place]) still[flow.routes.channel(place)] = true;
    }
  }
  held = std::move(still);
  return std::ranges::count(held, true);
}

/// Worms that do not overlap, and wait only for each other.
class Encoding {
 public:
  Encoding(const std::vector<Flow>& flows, const std::vector<bool>& held, Switching switching) {
    for (const bool may : held) taken_.push_back(may ? solver_.boolean() : smt::Solver::never);
    std::vector<std::vector<Bool>> uses(held.size());
    for (const Flow& flow : flows) add(flow, held, switching, uses);
    for (ChannelId channel = 0; channel < held.size(); ++channel) {
      at_most_one(uses[channel]);
      uses[channel].push_back(!taken_[channel]);
      solver_.require_any(uses[channel]);
    }
    std::vector<Bool> any_head;
    any_head.reserve(heads_.size());
    for (const Worm& head : heads_) any_head.push_back(head.choices.front());
    solver_.require_any(any_head);
  }

  smt::Solver::Answer solve(const explorer::Control& control) {
    return solver_.solve([&] { return control.stopped(); });
  }

  std::vector<Worm> solution() const {
    std::vector<Worm> worms;
    for (const Worm& head : heads_) {
      if (solver_.value(head.choices.front())) worms.push_back(with_body(head));
    }
    return worms;
  }

  /// Rules out these worms together, and so all that contains them.
  void exclude(const std::vector<Worm>& worms) {
    std::vector<Bool> clause;
    for (const Worm& worm : worms) {
      for (const Bool choice : worm.choices) clause.push_back(!choice);
    }
    solver_.require_any(clause);
  }

  /// Where routes loop, a solution may fill channels with a body that follows itself and has no head.
  void exclude_bodies() {
    std::vector<Bool> clause;
    for (const auto& [place, followers] : followers_) {
      for (const Follower& follower : followers) {
        if (solver_.value(follower.choice)) clause.push_back(!follower.choice);
      }
    }
    solver_.require_any(clause);
  }

 private:
  struct Follower {
    Place place = 0;
    Bool choice;
  };

  /// A channel is used by a head, or by a piece of body that follows one in a place next to it.
  void add(const Flow& flow, const std::vector<bool>& held, Switching switching, std::vector<std::vector<Bool>>& uses) {
    const Routes& routes = flow.routes;
    std::map<Place, std::vector<Bool>> own;
    for (Place place = 0; place < routes.size(); ++place) {
      if (!flow.stuck[place]) continue;
      if (flow.may_block(place, held)) {
        const Bool head = own[place].emplace_back(solver_.boolean());
        heads_.push_back({&routes, {place}, {head}});
        for (const Place next : routes.next(place)) solver_.require_any({!head, taken_[routes.channel(next)]});
      }
      for (const Place next : routes.next(place)) {
        if (switching == Switching::Wormhole && flow.stuck[next])
          followers_[{routes.destination(), next}].push_back({place, own[place].emplace_back(solver_.boolean())});
      }
    }
    for (const auto& [place, choices] : own) {
      uses[routes.channel(place)].insert(uses[routes.channel(place)].end(), choices.begin(), choices.end());
      std::vector<Bool> behind;
      for (const Follower& follower : followers_[{routes.destination(), place}]) {
        std::vector<Bool> clause = choices;
        clause.push_back(!behind.emplace_back(follower.choice));
        solver_.require_any(clause);
      }
      at_most_one(behind);
    }
  }

  void at_most_one(const std::vector<Bool>& choices) {
    std::vector<smt::Solver::Term> terms;
    terms.reserve(choices.size());
    for (const Bool choice : choices) terms.push_back({choice});
    solver_.require_at_most(terms, 1);
  }

  Worm with_body(Worm worm) const {
    for (;;) {
      const std::vector<Follower>& followers = followers_.at({worm.routes->destination(), worm.places.back()});
      const auto chosen = std::ranges::find_if(followers, [&](const Follower& f) { return solver_.value(f.choice); });
      if (chosen == followers.end()) return worm;
      worm.places.push_back(chosen->place);
      worm.choices.push_back(chosen->choice);
    }
  }

  smt::Solver solver_{smt::Solver::Logic::Boolean};
  std::vector<Bool> taken_;
  std::vector<Worm> heads_;
  std::map<std::pair<Node, Place>, std::vector<Follower>> followers_;
};

}  // namespace

Finding find_any_deadlock(Routing& routing, Switching switching, const explorer::Control& control,
                          Configuration& configuration) {
  std::vector<Flow> flows;
  std::size_t hops = 0;
  for (const Node destination : routing.network().terminals) {
    if (control.stopped()) return Finding::Stopped;
    Flow& flow = flows.emplace_back(Flow{Routes(routing, destination)});
    flow.stuck.assign(flow.routes.size(), true);
    hops += flow.routes.hops() + flow.routes.size();
    if (hops > max_hops_kept) return Finding::TooLarge;
  }
  std::vector<bool> held(routing.channels().size(), true);
  for (std::size_t before = 0, left = held.size(); left != before;) {
    if (control.stopped()) return Finding::Stopped;
    before = std::exchange(left, narrow(flows, switching, held));
    if (left == 0) return Finding::Drains;
  }
  std::size_t places = 0;
  for (const Flow& flow : flows) places += std::ranges::count(flow.stuck, true);
  if (places > max_places_solved) return Finding::TooLarge;

  Encoding encoding(flows, held, switching);
  bool configurations_exist = false;
  for (int tried = 0; tried < max_configurations_tried; ++tried) {
    const smt::Solver::Answer answer = encoding.solve(control);
    if (answer == smt::Solver::Answer::Unknown) return Finding::Stopped;
    if (answer == smt::Solver::Answer::Unsatisfiable)
      return configurations_exist ? Finding::Unreached : Finding::Refuted;
    const std::vector<Worm> worms = essential(encoding.solution());
    if (worms.empty()) {
      encoding.exclude_bodies();
      continue;
    }
    configuration = send(worms, held.size());
    if (!configuration.empty()) return Finding::Deadlocks;
    configurations_exist = true;
    encoding.exclude(worms);
  }
  return Finding::Unreached;
}

}  // namespace weft::hw::topology
