#include "properties/liveness/fair_components.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "properties/liveness/components.h"
#include "properties/liveness/fairness.h"
#include "properties/liveness/member_tracking.h"

namespace weft::properties {
namespace {

using Node = Product::Node;

/// What some nodes of a component enable, take and postpone, in the names of its root.
class alignas(64) Tally {
 public:
  struct Count {
    std::uint32_t enabled_in = 0;  ///< the number of nodes in which it is enabled
    Node last_node = explorer::Graph::nowhere;
    bool is_listed = false;
    bool is_taken = false;
    bool is_strong = false;
  };

  void clear() {
    for (const std::uint32_t id : listed_) counts_[id] = {};
    listed_.clear();
    always_postponed_.reset();
  }

  Count& operator[](std::uint32_t id) {
    if (id >= counts_.size()) counts_.resize(id + 1);
    if (!std::exchange(counts_[id].is_listed, true)) listed_.push_back(id);
    return counts_[id];
  }
  bool is_taken(std::uint32_t id) const { return id < counts_.size() && counts_[id].is_taken; }

  bool is_accepted() const { return always_postponed_ && always_postponed_->empty(); }
  void add_move(const Automaton::TermSet& postponed) {
    if (!always_postponed_) always_postponed_ = postponed;
    std::erase_if(*always_postponed_, [&](Terms::Id term) { return std::ranges::count(postponed, term) == 0; });
  }
  std::set<Terms::Id> always_postponed() const {
    return always_postponed_ ? std::set(always_postponed_->begin(), always_postponed_->end()) : std::set<Terms::Id>();
  }

  void add(const Tally& other) {
    for (const std::uint32_t id : other.listed_) {
      Count& count = (*this)[id];
      count.enabled_in += other.counts_[id].enabled_in;
      count.is_taken = count.is_taken || other.counts_[id].is_taken;
      count.is_strong = count.is_strong || other.counts_[id].is_strong;
    }
    if (other.always_postponed_) add_move(*other.always_postponed_);
  }

  template <class Predicate>
  std::set<std::uint32_t> those(const Predicate& is_wanted) const {
    std::set<std::uint32_t> ids;
    std::ranges::copy_if(listed_, std::inserter(ids, ids.end()),
                         [&](std::uint32_t id) { return is_wanted(counts_[id]); });
    return ids;
  }

 private:
  std::vector<Count> counts_;  ///< a count for each fairness constraint
  std::vector<std::uint32_t> listed_;
  std::optional<Automaton::TermSet> always_postponed_;
};

/// Judges one component, on the threads of a team.
class ComponentCheck {
 public:
  enum class Result : std::uint8_t { Fair, Unfair, FairInPart };

  ComponentCheck(const Product& product, const Components& components, std::size_t number,
                 std::span<const Node> members, const Team& team)
      : product_(product),
        graph_(product.graph()),
        components_(components),
        number_(number),
        members_(members),
        team_(team) {
    if (graph_.has_renamings()) tracking_.emplace(product, team.first(), members);
  }

  /// `tallies` has one for each thread.
  Result judge(std::span<Tally> tallies) const {
    const std::size_t own = team_.first();
    for (Tally& each : tallies.subspan(own, team_.size())) each.clear();
    team_.for_each(members_.size(), [&](std::size_t thread, std::size_t i) { count(thread, i, tallies[thread]); });
    Tally& tally = tallies[own];
    for (const Tally& other : tallies.subspan(own + 1, team_.size() - 1)) tally.add(other);

    const auto rename_term = [&](Terms::Id term, const lts::Renaming& renaming) {
      return product_.reader(own)->renamed_term(term, renaming);
    };
    const auto rename = [&](std::uint32_t id, const lts::Renaming& renaming) {
      return graph_.renamer(own)->rename_obligation(id, renaming);
    };
    if (has_whole_orbit(tally.always_postponed(), rename_term)) return Result::Unfair;
    if (!std::ranges::all_of(graph_.required(), [&](std::uint32_t id) { return tally.is_taken(id); }))
      return Result::Unfair;
    if (tracking_) {
      std::set<std::uint32_t> taken = tally.those([](const Tally::Count& count) { return count.is_taken; });
      tracking_->complete_orbits(taken, rename);
      for (const std::uint32_t id : taken) tally[id].is_taken = true;
    }
    if (has_whole_orbit(tally.those([&](const Tally::Count& count) {
          return !count.is_taken && count.enabled_in == members_.size();
        }),
                        rename))
      return Result::Unfair;
    return tally.those([](const Tally::Count& count) { return !count.is_taken && count.is_strong; }).empty()
               ? Result::Fair
               : Result::FairInPart;
  }

  /// Marks the members in which no strongly fair step is enabled that the component never takes.
  void mark_fair_part(const Tally& tally, std::span<std::uint8_t> marks) const {
    team_.for_each(members_.size(), [&](std::size_t thread, std::size_t i) {
      const lts::Renaming names = to_root(i);
      for (const Arc arc : graph_.arcs(product_.vertex(members_[i]))) {
        for (const explorer::Obligation owed : graph_.label(arc).obligations) {
          if (owed.strength == Strength::Strong && !tally.is_taken(at_root(thread, owed, names))) return;
        }
      }
      marks[members_[i]] = 1;
    });
  }

 private:
  /// Returns nothing where no name changes.
  lts::Renaming to_root(std::size_t position) const {
    lts::Renaming names = tracking_ ? tracking_->to_root(position) : lts::Renaming();
    if (std::ranges::is_sorted(names)) names.clear();
    return names;
  }
  std::uint32_t at_root(std::size_t thread, explorer::Obligation owed, const lts::Renaming& names) const {
    return names.empty() ? owed.id : graph_.renamer(thread)->rename_obligation(owed.id, names);
  }
  bool has_whole_orbit(const std::set<std::uint32_t>& things, const MemberTracking::Rename& rename) const {
    return tracking_ ? tracking_->has_whole_orbit(things, rename) : !things.empty();
  }

  void count(std::size_t thread, std::size_t position, Tally& tally) const {
    const Node node = members_[position];
    const lts::Renaming names = to_root(position);
    for (const Arc arc : graph_.arcs(product_.vertex(node))) {
      for (const explorer::Obligation owed : graph_.label(arc).obligations) {
        Tally::Count& count = tally[at_root(thread, owed, names)];
        if (!count.is_taken)
          product_.for_each_target(thread, node, arc, [&](Node to) {
            count.is_taken = count.is_taken || components_.contains(number_, to);
          });
        if (owed.is_owed() && std::exchange(count.last_node, node) != node) ++count.enabled_in;
        count.is_strong = count.is_strong || owed.strength == Strength::Strong;
      }
    }
    if (!tally.is_accepted()) count_moves(thread, node, names, tally);
  }

  void count_moves(std::size_t thread, Node node, const lts::Renaming& names, Tally& tally) const {
    const Automaton::Move* last = nullptr;
    for (const Arc arc : graph_.arcs(product_.vertex(node))) {
      product_.follow(thread, node, arc, [&](Node to, const Automaton::Move& move) {
        if (!components_.contains(number_, to) || std::exchange(last, &move) == &move) return;
        if (names.empty()) {
          tally.add_move(move.postponed);
          return;
        }
        Automaton::TermSet postponed = move.postponed;
        for (Terms::Id& term : postponed) term = product_.reader(thread)->renamed_term(term, names);
        tally.add_move(postponed);
      });
    }
  }

  const Product& product_;
  const FairGraph& graph_;
  const Components& components_;
  std::size_t number_;
  std::span<const Node> members_;
  const Team& team_;
  std::optional<MemberTracking> tracking_;
};

}  // namespace

void find_fair_components(const Product& product, const Team& team, BudgetedVector<Node> nodes,
                          const std::function<void(std::span<const Node>)>& accept) {
  if (nodes.empty()) return;
  const ExploredGraph& explored = product.graph().explored();
  Components components(product, team);
  std::vector<Tally> tallies(explored.search.threads());
  BudgetedVector<std::uint8_t> is_left = explored.make_vector<std::uint8_t>(product.size());
  // No cycle runs through two components, so what is left of all of them can be searched at once.
  while (!nodes.empty()) {
    const Components::Partition partition = components.find(nodes);
    const auto examine = [&](std::size_t number, const Team& judges) {
      const ComponentCheck check(product, components, number, partition[number], judges);
      const ComponentCheck::Result result = check.judge(tallies);
      if (explored.control.stopped()) return;
      if (result == ComponentCheck::Result::Fair) accept(partition[number]);
      if (result == ComponentCheck::Result::FairInPart) check.mark_fair_part(tallies[judges.first()], is_left);
    };
    const auto is_large = [&](std::size_t number) {
      return partition[number].size() * 2 * team.size() > partition.members.size();
    };
    for (std::size_t number = 0; number < partition.size() && !explored.control.stopped(); ++number) {
      if (is_large(number)) examine(number, team);
    }
    team.for_each(
        partition.size(),
        [&](std::size_t thread, std::size_t number) {
          if (!is_large(number)) examine(number, Team(explored, thread, 1));
        },
        1 + (partition.size() / 1024));
    std::erase_if(nodes, [&](Node node) { return std::exchange(is_left[node], 0) == 0; });
  }
}

}  // namespace weft::properties
