#include "properties/liveness/fair_graph.h"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <new>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "properties/liveness/bits.h"
#include "properties/liveness/fairness.h"
#include "properties/liveness/team.h"

namespace weft::properties {
namespace {

/// Numbers of labels or of renamings, by their contents.
using Numbers = std::unordered_map<std::vector<std::uint32_t>, std::uint32_t, boost::hash<std::vector<std::uint32_t>>>;

}  // namespace

struct FairGraph::SharedNumbers {
  std::mutex mutex;
  Numbers labels;
  Numbers renamings;
};

/// Labels arcs for one thread.
class FairGraph::Labeller {
 public:
  Labeller(FairGraph& graph, SharedNumbers& shared, std::size_t thread)
      : graph_(graph),
        search_(graph.explored_.search),
        shared_(shared),
        thread_(thread),
        stepper_(search_.stepper(thread)),
        judge_(stepper_.action_judge()),
        renamer_(stepper_.renamer()),
        reads_states_(stepper_.fairness_reads_states()) {}

  void relabel(lts::Segment ids) {
    const lts::States states = search_.read(ids, sources_);
    if (judge_ != nullptr) {
      relabel_with_actions(ids, states);
      return;
    }
    if (renamer_ != nullptr) {
      relabel_with_renamings(ids, states);
      return;
    }
    for (std::size_t i = 0; i < states.size(); ++i) {
      for (Arc& arc : arcs_of(ids.begin + i))
        arc.label = reads_states_ ? label_of(states[i], arc, target_of(arc), 0) : label_of_step(states[i], arc);
    }
  }

 private:
  static constexpr std::uint32_t unknown = ~std::uint32_t{0};

  std::span<Arc> arcs_of(lts::StateId state) const {
    return graph_.explored_.graph.arcs_to_relabel(static_cast<Vertex>(state));
  }
  lts::StateView target_of(Arc arc) {
    return arc.to == explorer::Graph::nowhere ? lts::StateView() : search_.read({arc.to, arc.to + 1}, target_)[0];
  }

  /// The search keeps no renamings, since that would slow down every check of safety. So the steps are taken again.
  void relabel_with_renamings(lts::Segment ids, lts::States states) {
    const explorer::Expansion next = stepper_.expand(states);
    done_.assign(states.size(), 0);
    image_.assign(next.successors.words().begin(), next.successors.words().end());
    const lts::MutableStates images(image_.data(), next.successors.size(), next.successors.width());
    const std::vector<lts::Renaming> renamings = renamer_->canonicalize_all(images);
    for (std::size_t i = 0; i < next.edges.size(); ++i) {
      const auto [parent, step] = next.edges[i];
      const std::span<Arc> arcs = arcs_of(ids.begin + parent);
      const std::uint32_t renaming = number_of(renamings[i]);
      const std::size_t position = done_[parent]++;
      if (position >= arcs.size() || lts::StepId{arcs[position].label} != step ||
          !std::ranges::equal(images[i], target_of(arcs[position])))
        throw std::logic_error("a state does not have the same steps again");
      arcs[position].label = label_of(states[parent], arcs[position], next.successors[i], renaming);
    }
    for (std::size_t i = 0; i < states.size(); ++i) {
      for (Arc& failing : arcs_of(ids.begin + i).subspan(done_[i])) failing.label = label_of(states[i], failing, {}, 0);
    }
  }

  explorer::ActionJudge::Judgement judge(lts::Segment ids, lts::States states) {
    edges_.clear();
    targets_.clear();
    for (std::uint32_t parent = 0; parent < states.size(); ++parent) {
      for (const Arc arc : arcs_of(ids.begin + parent)) {
        if (arc.to == explorer::Graph::nowhere) continue;
        edges_.push_back({parent, lts::StepId{arc.label}});
        const lts::StateView target = target_of(arc);
        targets_.insert(targets_.end(), target.begin(), target.end());
      }
    }
    return judge_->judge(states, edges_, {targets_.data(), edges_.size(), states.width()});
  }

  void relabel_with_actions(lts::Segment ids, lts::States states) {
    const std::size_t words = words_for(graph_.actions_);
    const auto [enabled, taken] = words == 0 ? explorer::ActionJudge::Judgement() : judge(ids, states);
    if (enabled.size() < states.size() * words || taken.size() < edges_.size() * words)
      throw std::logic_error("an action was not judged");
    for (std::size_t parent = 0, edge = 0; parent < states.size(); ++parent) {
      const auto own = enabled.subspan(parent * words, words);
      untaken_.assign(own.begin(), own.end());
      for (Arc& arc : arcs_of(ids.begin + parent)) {
        const auto row = arc.to == explorer::Graph::nowhere ? taken.first(0) : taken.subspan(words * edge++, words);
        arc.label = label_of_actions(arc.label, row, own);
        for (std::size_t i = 0; i < row.size(); ++i) untaken_[i] &= ~row[i];
      }
      if (std::ranges::all_of(untaken_, [](lts::Word word) { return word == 0; })) continue;
      graph_.explored_.graph.add_arc(thread_, static_cast<Vertex>(ids.begin + parent),
                                     {explorer::Graph::nowhere, label_of_actions(0, untaken_, own)});
    }
  }

  std::uint32_t label_of_actions(std::uint32_t step, std::span<const lts::Word> taken,
                                 std::span<const lts::Word> enabled) {
    key_.assign(1, step);
    for_each_bit(taken,
                 [&](std::uint32_t action) { key_.push_back((2 * action) + (has_bit(enabled, action) ? 1 : 0)); });
    // Most steps always take the same actions.
    auto& [recent_key, label] = recent_[step % recent_.size()];
    if (recent_key == key_) return label;
    label = number(key_, labels_, shared_.labels, [&] {
      graph_.labels_.push_back({lts::StepId{step}});
      std::vector<Taken>& actions = graph_.taken_.emplace_back();
      for (const std::uint32_t each : std::span(key_).subspan(1)) actions.push_back({each / 2, each % 2 != 0});
    });
    recent_key = key_;
    return label;
  }

  std::uint32_t label_of_step(lts::StateView from, Arc arc) {
    if (arc.label >= by_step_.size()) by_step_.resize(arc.label + 1, unknown);
    if (by_step_[arc.label] == unknown) by_step_[arc.label] = label_of(from, arc, target_of(arc), 0);
    return by_step_[arc.label];
  }

  std::uint32_t label_of(lts::StateView from, Arc arc, lts::StateView to, std::uint32_t renaming) {
    const lts::StepId step{arc.label};
    const explorer::Obligations obligations = stepper_.obligations(from, step, to);
    key_ = {arc.label, renaming};
    for (const explorer::Obligation each : obligations)
      key_.insert(key_.end(), {each.id, static_cast<std::uint32_t>(each.strength)});
    return number(key_, labels_, shared_.labels,
                  [&] { graph_.labels_.push_back({step, renaming, {obligations.begin(), obligations.end()}}); });
  }

  std::uint32_t number_of(const lts::Renaming& renaming) {
    if (std::ranges::is_sorted(renaming)) return 0;
    return 1 + number(renaming, renamings_, shared_.renamings, [&] { graph_.renamings_.push_back(renaming); });
  }

  template <class Add>
  std::uint32_t number(const std::vector<std::uint32_t>& key, Numbers& own, Numbers& shared, const Add& add) {
    if (const auto known = own.find(key); known != own.end()) return known->second;
    if (!graph_.explored_.budget.try_spend(3 * (64 + (key.size() * sizeof(std::uint32_t))))) throw std::bad_alloc();
    const std::scoped_lock lock(shared_.mutex);
    const auto [entry, is_new] = shared.try_emplace(key, shared.size());
    if (is_new) add();
    return own[key] = entry->second;
  }

  FairGraph& graph_;
  const explorer::StateSpace& search_;
  SharedNumbers& shared_;
  std::size_t thread_;
  explorer::Stepper& stepper_;
  explorer::ActionJudge* judge_;
  explorer::Renamer* renamer_;
  bool reads_states_;
  Numbers labels_;
  Numbers renamings_;
  std::vector<std::uint32_t> by_step_;
  std::vector<std::uint32_t> key_;
  std::vector<std::size_t> done_;  ///< for each state of the batch, the number of its arcs that have a label
  std::vector<lts::Word> sources_;
  std::vector<lts::Word> target_;
  lts::State image_;
  std::vector<lts::Edge> edges_;
  std::vector<lts::Word> targets_;
  std::vector<lts::Word> untaken_;  ///< the enabled actions that no arc of a state has taken so far
  std::array<std::pair<std::vector<std::uint32_t>, std::uint32_t>, 256> recent_;  ///< keys and labels, by step
};

FairGraph::FairGraph(const ExploredGraph& explored, std::size_t actions)
    : explored_(explored),
      graph_(explored.graph),
      actions_(actions),
      has_actions_(explored.search.stepper(0).action_judge() != nullptr),
      renamings_(1) {
  const explorer::StateSpace& search = explored.search;
  if (const explorer::Renamer* const symmetry = renamer(0))
    renamings_.front() = lts::no_renaming(symmetry->generators().front().size());
  for (std::size_t depth = 0; depth < search.levels(); ++depth) {
    std::ranges::copy(lts::split_into(search.level(depth), search.batch_size()), std::back_inserter(batches_));
    if (depth > 0) continue;
    for (const lts::Segment batch : batches_) {
      for (lts::StateId id = batch.begin; id < batch.end; ++id) initial_.push_back(static_cast<Vertex>(id));
    }
  }

  SharedNumbers shared;
  std::deque<Labeller> labellers;
  for (std::size_t thread = 0; thread < search.threads(); ++thread) labellers.emplace_back(*this, shared, thread);
  Team(explored, 0, search.threads())
      .for_each(batches_.size(), [&](std::size_t thread, std::size_t i) { labellers[thread].relabel(batches_[i]); }, 8);
}

void FairGraph::assume(std::span<const lts::ActionCondition> conditions) {
  using enum lts::ActionCondition::Kind;
  std::vector<Strength> fairness(actions_, Strength::None);
  std::vector<bool> is_required(actions_);
  std::vector<bool> is_forbidden(actions_);
  required_.clear();
  is_forbidden_.clear();
  for (const auto [kind, action] : conditions) {
    if (kind == WeakFairness && fairness.at(action) == Strength::None) fairness[action] = Strength::Weak;
    if (kind == StrongFairness) fairness.at(action) = Strength::Strong;
    if (kind == InfinitelyOften) {
      is_required.at(action) = true;
      required_.push_back(action);
    }
    if (kind == FinitelyOften) {
      is_forbidden.at(action) = true;
      is_forbidden_.resize(labels_.size());
    }
  }
  for (std::size_t label = 0; label < taken_.size(); ++label) {
    auto& obligations = labels_[label].obligations;
    obligations.clear();
    for (const auto [action, is_enabled] : taken_[label]) {
      const bool is_fair = fairness[action] != Strength::None;
      if (is_fair || is_required[action])
        obligations.push_back({is_fair && is_enabled ? fairness[action] : Strength::Voluntary, action});
      if (is_forbidden[action]) is_forbidden_[label] = 1;
    }
  }
}

bool FairGraph::precedes(Vertex a, Vertex b) const {
  if (a == b) return false;
  std::vector<lts::Word> first;
  std::vector<lts::Word> second;
  const explorer::StateSpace& search = explored_.search;
  return search.numbering().precedes(search.read({a, a + 1}, first)[0], search.read({b, b + 1}, second)[0]);
}

bool FairGraph::owes_a_step(Vertex state) const {
  return std::ranges::any_of(arcs(state), [&](Arc arc) {
    return std::ranges::any_of(label(arc).obligations, &explorer::Obligation::is_owed);
  });
}

}  // namespace weft::properties
