#include "properties/liveness/fair_loop.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <tuple>

#include "properties/liveness/fairness.h"

namespace weft::properties {
namespace {

/// The names of the members are those that they have at `home`, where the loop begins.
class LoopBuilder {
 public:
  LoopBuilder(const Product& product, std::span<const Product::Node> component, Product::Node home)
      : product_(product),
        graph_(product.graph()),
        renamer_(graph_.has_renamings() ? graph_.renamer(0) : nullptr),
        reader_(*product.reader(0)),
        home_(home),
        is_member_(product.size()) {
    for (const Product::Node node : component) is_member_[node] = true;
  }

  /// Extends the loop to meet one demand after another, until the shortest way home leaves none unmet.
  std::vector<Arc> build() {
    for (Walk out;;) {
      const Walk cycle = closed(out);
      const std::optional<Demand> demand = first_unmet(cycle);
      if (demand || cycle.empty()) {
        std::ranges::copy(demand ? way_to_meet(*demand, out) : way_home(home_), std::back_inserter(out));
        continue;
      }
      std::vector<Arc> arcs(cycle.size());
      std::ranges::transform(cycle, arcs.begin(), &Hop::arc);
      return arcs;
    }
  }

 private:
  /// An arc of the product.
  struct Hop {
    Arc arc{};
    Product::Node to = 0;
    const Automaton::Move* move = nullptr;
  };
  using Walk = std::vector<Hop>;
  /// A fairness constraint, or a term that must not be postponed for ever.
  struct Demand {
    Strength strength{};  ///< None for a term
    std::uint32_t id = 0;
  };

  struct Visit {
    Hop hop;
    std::uint32_t name = 0;  ///< what the demand that is followed is called there
    std::size_t previous = 0;
  };
  using IsWanted = std::function<bool(const Hop&, std::uint32_t, std::uint32_t)>;

  Product::Node end_of(const Walk& walk) const { return walk.empty() ? home_ : walk.back().to; }
  const lts::Renaming& renaming_of(Arc arc) const { return graph_.renaming(graph_.label(arc).renaming); }

  /// Returns the renaming from the names at home to those at the end of the walk.
  lts::Renaming renaming_along(const Walk& walk) const {
    lts::Renaming names = graph_.renaming(0);
    for (const Hop& hop : walk) names = lts::compose(names, renaming_of(hop.arc));
    return names;
  }

  std::uint32_t renamed(Demand demand, const lts::Renaming& renaming) const {
    if (std::ranges::is_sorted(renaming)) return demand.id;
    return demand.strength == Strength::None ? reader_.renamed_term(demand.id, renaming)
                                             : renamer_->rename_obligation(demand.id, renaming);
  }

  /// Goes home, and round again until everyone is back in place.
  Walk closed(Walk walk) {
    if (end_of(walk) != home_) std::ranges::copy(way_home(end_of(walk)), std::back_inserter(walk));
    if (renamer_ == nullptr) return walk;
    const Walk round = walk;
    const lts::State start = graph_.explored().search.copy(product_.vertex(home_));
    const auto is_back = [&](const lts::Renaming& names) {
      return renamer_->rename_state(start, names) == start &&
             reader_.renamed(product_.state(home_), names) == product_.state(home_);
    };
    while (!is_back(renaming_along(walk))) walk.insert(walk.end(), round.begin(), round.end());
    return walk;
  }

  LoopState turn(Product::Node node, const lts::Renaming& to_home) const {
    LoopState result;
    for (const Arc arc : graph_.arcs(product_.vertex(node))) {
      for (const explorer::Obligation owed : graph_.label(arc).obligations) {
        if (owed.is_owed()) result.enabled.push_back({{owed.strength, renamed({owed.strength, owed.id}, to_home)}});
      }
    }
    if (graph_.is_numbered())
      std::ranges::sort(result.enabled, {}, [](const LoopState::Enabled& each) { return each.obligation.id; });
    return result;
  }

  std::optional<Demand> first_unmet(const Walk& cycle) const {
    lts::Renaming to_home = graph_.renaming(0);
    std::vector<LoopState> turns{turn(home_, to_home)};
    std::map<Terms::Id, std::size_t> times_postponed;
    for (const Hop& hop : cycle) {
      for (const Terms::Id term : hop.move->postponed) ++times_postponed[renamed({Strength::None, term}, to_home)];
      for (const explorer::Obligation owed : graph_.label(hop.arc).obligations)
        turns.back().taken.push_back({owed.strength, renamed({owed.strength, owed.id}, to_home)});
      to_home = lts::compose(lts::inverse(renaming_of(hop.arc)), to_home);
      turns.push_back(turn(hop.to, to_home));
    }
    for (const auto& [term, times] : times_postponed) {
      if (times == cycle.size()) return Demand{Strength::None, term};
    }
    const std::set<std::uint32_t> taken = taken_on(turns);
    for (const std::uint32_t id : graph_.required()) {
      if (!taken.contains(id)) return Demand{Strength::Strong, id};
    }
    for (const IgnoredStep& each : ignored_steps(turns)) {
      if (!each.excuse) return Demand{each.step.obligation.strength, each.step.obligation.id};
    }
    return std::nullopt;
  }

  Walk way_home(Product::Node from) {
    return nearest(from, std::nullopt,
                   [&](const Hop& hop, std::uint32_t /*before*/, std::uint32_t /*after*/) { return hop.to == home_; });
  }

  Walk way_to_meet(Demand demand, const Walk& so_far) {
    demand.id = renamed(demand, renaming_along(so_far));
    return nearest(end_of(so_far), demand, [&](const Hop& hop, std::uint32_t before, std::uint32_t after) {
      if (demand.strength == Strength::None) return std::ranges::count(hop.move->postponed, before) == 0;
      return std::ranges::count(graph_.label(hop.arc).obligations, before, &explorer::Obligation::id) > 0 ||
             (demand.strength == Strength::Weak && !turn(hop.to, {}).enables(after));
    });
  }

  /// Calls `action` with each visit within the component that follows the one `at` a place in the queue.
  template <class Action>
  void for_each_next(const Visit& from, std::size_t at, std::optional<Demand> followed, const Action& action) const {
    for (const Arc arc : graph_.arcs(product_.vertex(from.hop.to))) {
      product_.follow(0, from.hop.to, arc, [&](Product::Node to, const Automaton::Move& move) {
        if (!is_member_[to]) return;
        action(Visit{{arc, to, &move}, followed ? renamed({followed->strength, from.name}, renaming_of(arc)) : 0, at});
      });
    }
  }

  /// Returns the shortest walk whose last hop is wanted. That is told what the `followed` is called at both its ends.
  Walk nearest(Product::Node start, std::optional<Demand> followed, const IsWanted& is_wanted) {
    const ExploredGraph& explored = graph_.explored();
    BudgetedVector<Visit> queue = explored.make_vector<Visit>(1, {{.to = start}, followed ? followed->id : 0});
    std::map<std::uint32_t, std::vector<bool>> seen;
    std::vector<std::size_t> bounds{0};  // of the levels that were begun
    std::optional<Visit> last;
    for (std::size_t at = 0; at < queue.size() && !last; ++at) {
      explored.poll();
      if (at == bounds.back()) bounds.push_back(queue.size());
      const Visit from = queue[at];
      for_each_next(from, at, followed, [&](const Visit& next) {
        if (!last && is_wanted(next.hop, from.name, next.name)) last = next;
        auto is_seen = seen.try_emplace(next.name, product_.size()).first->second[next.hop.to];
        if (!is_seen) queue.push_back(next);
        is_seen = true;
      });
    }
    if (!last) throw std::logic_error("a fair component has no fair cycle");
    Walk walk = graph_.is_numbered() ? least_way_back(queue, bounds, followed, is_wanted) : way_back(queue, *last);
    std::ranges::reverse(walk);
    return walk;
  }

  static Walk way_back(std::span<const Visit> queue, const Visit& last) {
    Walk walk{last.hop};
    for (std::size_t back = last.previous; back != 0; back = queue[back].previous) walk.push_back(queue[back].hop);
    return walk;
  }

  /// The order of the queue depends on timing, but its levels do not. So this takes the least hop out of each.
  Walk least_way_back(std::span<const Visit> queue, std::span<const std::size_t> bounds, std::optional<Demand> followed,
                      IsWanted is_wanted) const {
    Walk walk;
    for (std::size_t level = bounds.size() - 1; level-- > 0;) {
      Visit least;
      for (std::size_t at = bounds[level]; at < bounds[level + 1]; ++at) {
        graph_.explored().poll();
        for_each_next(queue[at], at, followed, [&](const Visit& next) {
          if (!is_wanted(next.hop, queue[at].name, next.name)) return;
          if (least.hop.move == nullptr || precedes(queue, next, least)) least = next;
        });
      }
      walk.push_back(least.hop);
      is_wanted = [from = queue[least.previous]](const Hop& hop, std::uint32_t /*before*/, std::uint32_t after) {
        return hop.to == from.hop.to && after == from.name;
      };
    }
    return walk;
  }

  bool precedes(std::span<const Visit> queue, const Visit& a, const Visit& b) const {
    const auto source = [&](const Visit& visit) { return queue[visit.previous].hop.to; };
    const auto terms = [&](Product::Node node) -> const Automaton::TermSet& {
      return reader_.terms_of(product_.state(node));
    };
    const auto rank = [&](const Visit& each) {
      return std::tie(graph_.label(each.hop.arc).step, terms(source(each)), terms(each.hop.to),
                      each.hop.move->postponed);
    };
    if (rank(a) != rank(b)) return rank(a) < rank(b);
    if (source(a) != source(b)) return graph_.precedes(product_.vertex(source(a)), product_.vertex(source(b)));
    return graph_.precedes(a.hop.arc.to, b.hop.arc.to);
  }

  const Product& product_;
  const FairGraph& graph_;
  explorer::Renamer* renamer_;
  AutomatonReader& reader_;
  Product::Node home_;
  std::vector<bool> is_member_;
};

}  // namespace

std::vector<Arc> fair_loop(const Product& product, std::span<const Product::Node> component, Product::Node home) {
  return LoopBuilder(product, component, home).build();
}

}  // namespace weft::properties
