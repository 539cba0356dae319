#include "properties/liveness/fair_graph.h"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <deque>
#include <mutex>
#include <new>
#include <stdexcept>
#include <unordered_map>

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
        stepper_(search_.stepper(thread)),
        renamer_(stepper_.renamer()),
        reads_states_(stepper_.fairness_reads_states()) {}

  void relabel(lts::Segment ids) {
    const lts::States states = search_.read(ids, sources_);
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
    for (std::size_t i = 0; i < next.edges.size(); ++i) {
      const auto [parent, step] = next.edges[i];
      const std::span<Arc> arcs = arcs_of(ids.begin + parent);
      image_.assign(next.successors[i].begin(), next.successors[i].end());
      const std::uint32_t renaming = number_of(renamer_->canonicalize(image_));
      const std::size_t position = done_[parent]++;
      if (position >= arcs.size() || lts::StepId{arcs[position].label} != step ||
          !std::ranges::equal(image_, target_of(arcs[position])))
        throw std::logic_error("a state does not have the same steps again");
      arcs[position].label = label_of(states[parent], arcs[position], next.successors[i], renaming);
    }
    for (std::size_t i = 0; i < states.size(); ++i) {
      for (Arc& failing : arcs_of(ids.begin + i).subspan(done_[i])) failing.label = label_of(states[i], failing, {}, 0);
    }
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
  explorer::Stepper& stepper_;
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
};

FairGraph::FairGraph(const ExploredGraph& explored) : explored_(explored), graph_(explored.graph), renamings_(1) {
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
  std::ranges::sort(initial_, lts::precedes, [&](Vertex state) { return search.copy(state); });

  SharedNumbers shared;
  std::deque<Labeller> labellers;
  for (std::size_t thread = 0; thread < search.threads(); ++thread) labellers.emplace_back(*this, shared, thread);
  Team(explored, 0, search.threads())
      .for_each(batches_.size(), [&](std::size_t thread, std::size_t i) { labellers[thread].relabel(batches_[i]); }, 8);
}

bool FairGraph::owes_a_step(Vertex state) const {
  return std::ranges::any_of(arcs(state), [&](Arc arc) {
    return std::ranges::any_of(label(arc).obligations, &explorer::Obligation::is_owed);
  });
}

}  // namespace weft::properties
