#include "properties/liveness/pruning.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "properties/liveness/team.h"

namespace weft::properties {
namespace {

/// For each label, a bit for each subgraph.
using LabelBits = std::vector<lts::Word>;

lts::Word any_of_them(const LabelBits& bits, const std::vector<StepSummary::Label>& labels) {
  lts::Word any = 0;
  for (const StepSummary::Label label : labels) any |= bits[label];
  return any;
}

LabelBits steps_that_may_repeat(const FairGraph& graph) {
  LabelBits bits(graph.labels());
  for (std::uint32_t label = 0; label < graph.labels(); ++label)
    bits[label] = graph.may_repeat(label) ? ~lts::Word{0} : 0;
  return bits;
}

void drop_steps_that_nothing_undoes(const StepSummary& summary, LabelBits& on_cycles) {
  for (LabelBits before; std::exchange(before, on_cycles) != on_cycles;) {
    for (const StepSummary::Change& change : summary.changes())
      on_cycles[change.label] &= any_of_them(on_cycles, change.before) & any_of_them(on_cycles, change.after);
  }
}

/// Returns where a state that enables the step is on no fair cycle.
LabelBits starved_steps(const FairGraph& graph, const StepSummary& summary, const LabelBits& on_cycles) {
  std::map<std::uint32_t, lts::Word> taken;
  for (std::uint32_t label = 0; label < graph.labels(); ++label) {
    for (const explorer::Obligation each : graph.label({0, label}).obligations) taken[each.id] |= on_cycles[label];
  }
  lts::Word lacks_required = 0;
  for (const std::uint32_t id : graph.required()) lacks_required |= ~taken[id];
  LabelBits starved(graph.labels(), lacks_required);
  for (std::uint32_t label = 0; label < graph.labels(); ++label) {
    for (const explorer::Obligation each : graph.label({0, label}).obligations) {
      if (!each.is_owed()) continue;
      const bool is_weak = each.strength == explorer::Obligation::Strength::Weak;
      starved[label] |= ~(taken[each.id] | (is_weak ? any_of_them(on_cycles, summary.disablers(label)) : 0));
    }
  }
  return starved;
}

}  // namespace

void prune_unfair_states(const FairGraph& graph, const StepSummary& summary, BudgetedVector<lts::Word>& subgraphs) {
  const ExploredGraph& explored = graph.explored();
  const Team team(explored, 0, explored.search.threads());
  // From the far end, so that one sweep removes most of what only leads out of a subgraph.
  BudgetedVector<Vertex> left = explored.make_vector<Vertex>();
  for (auto vertex = static_cast<Vertex>(subgraphs.size()); vertex-- > 0;) {
    if (subgraphs[vertex] != 0) left.push_back(vertex);
  }
  LabelBits on_cycles = steps_that_may_repeat(graph);
  LabelBits starved(graph.labels());
  // The first round only finds the steps. From then on, each must remove enough to pay for itself.
  std::size_t before = std::numeric_limits<std::size_t>::max();
  while (!left.empty()) {
    std::vector<LabelBits> seen(team.size(), LabelBits(graph.labels() + 8));
    team.for_each(left.size(), [&](std::size_t thread, std::size_t i) {
      const std::span<const Arc> arcs = graph.arcs(left[i]);
      lts::Word here = load_shared(subgraphs[left[i]]);
      for (const Arc arc : arcs) here &= ~starved[arc.label];
      lts::Word goes_on = 0;
      lts::Word* const own = seen[thread].data();
      for (const Arc arc : here == 0 ? std::span<const Arc>() : arcs) {
        if (arc.to == explorer::Graph::nowhere) continue;
        const lts::Word within = here & on_cycles[arc.label] & load_shared(subgraphs[arc.to]);
        own[arc.label] |= within;
        goes_on |= within;
      }
      store_shared(subgraphs[left[i]], goes_on);
    });
    if (explored.control.stopped()) return;
    LabelBits fewer(graph.labels());
    for (const LabelBits& each : seen) std::ranges::transform(fewer, each, fewer.begin(), std::bit_or{});
    drop_steps_that_nothing_undoes(summary, fewer);
    if (std::exchange(on_cycles, fewer) == fewer) return;
    starved = starved_steps(graph, summary, on_cycles);
    std::erase_if(left, [&](Vertex vertex) { return subgraphs[vertex] == 0; });
    std::size_t nodes = 0;
    for (const Vertex vertex : left) nodes += std::popcount(subgraphs[vertex]);
    if (std::exchange(before, nodes) - nodes < left.size() / 8) return;
  }
}

}  // namespace weft::properties
