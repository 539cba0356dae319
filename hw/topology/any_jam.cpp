#include "hw/topology/any_jam.h"

#include <algorithm>
#include <map>
#include <utility>

#include "hw/topology/worm.h"
#include "smt/solver.h"

namespace weft::hw::topology {
namespace {

using Finding = Deadlock::Finding;
using Place = Routes::Place;
using Bool = smt::Solver::Bool;

constexpr std::size_t max_hops_kept = std::size_t{1} << 26;
constexpr std::size_t max_places_solved = 200'000;
constexpr int max_jams_tried = 500;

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
/// The channels of any jam survive every round. Returns how many do.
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

Finding find_any_jam(Routing& routing, Switching switching, const explorer::Control& control, Jam& jam) {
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
  bool jams_exist = false;
  for (int tried = 0; tried < max_jams_tried; ++tried) {
    const smt::Solver::Answer answer = encoding.solve(control);
    if (answer == smt::Solver::Answer::Unknown) return Finding::Stopped;
    if (answer == smt::Solver::Answer::Unsatisfiable) return jams_exist ? Finding::Unreached : Finding::Refuted;
    const std::vector<Worm> worms = essential(encoding.solution());
    if (worms.empty()) {
      encoding.exclude_bodies();
      continue;
    }
    jam = send(worms, held.size());
    if (!jam.empty()) return Finding::Jams;
    jams_exist = true;
    encoding.exclude(worms);
  }
  return Finding::Unreached;
}

}  // namespace weft::hw::topology
