#include "properties/liveness/possibility.h"

#include <algorithm>
#include <set>
#include <vector>

#include "explorer/store/state_numbering.h"
#include "properties/liveness/tarjan.h"

namespace weft::properties {
namespace {

/// The states of which it is not yet known whether they can reach a goal.
struct UndecidedStates {
  bool is_open(Vertex state) const { return open[state]; }
  void prefetch(Vertex state) const { graph.prefetch(state); }
  template <class Action>
  void for_each_successor(Vertex state, const Action& action) const {
    for (const Arc arc : graph.arcs(state)) {
      if (arc.to != explorer::Graph::nowhere) action(arc.to);
    }
  }

  const explorer::Graph& graph;
  std::vector<bool> open;
};

/// Marks the states from which one with the label can be reached. A truncated run might have gone on to one.
std::vector<bool> states_that_can_reach(const ExploredGraph& explored, std::size_t label) {
  const explorer::Graph& graph = explored.graph;
  std::vector<bool> can_reach(graph.id_bound());
  for (Vertex state = 0; state < graph.id_bound(); ++state)
    can_reach[state] = !graph.contains(state) || explored.labels.has(state, label);
  UndecidedStates undecided{graph, can_reach};
  undecided.open.flip();
  const auto leads_on = [&](Vertex state) {
    return std::ranges::any_of(graph.arcs(state),
                               [&](auto arc) { return arc.to == explorer::Graph::nowhere || can_reach[arc.to]; });
  };
  Tarjan tarjan(explored, graph.id_bound());
  for (Vertex root = 0; root < graph.id_bound(); ++root) {
    tarjan.search(undecided, root, [&](std::span<const Vertex> component, bool /*has_cycle*/) {
      const bool reaches = std::ranges::any_of(component, leads_on);
      for (const Vertex member : component) {
        can_reach[member] = reaches;
        undecided.open[member] = false;
      }
    });
  }
  return can_reach;
}

bool meets_a_bound(const explorer::System& system, explorer::Stepper& stepper, lts::States batch) {
  for (std::size_t i = 0; i < system.properties().size(); ++i) {
    if (system.properties()[i].kind != lts::Property::Kind::Bound) continue;
    const explorer::Evaluation evaluation = stepper.evaluate(static_cast<lts::PropertyId>(i), batch);
    if (!evaluation.hits.empty() || !evaluation.faults.empty()) return true;
  }
  return false;
}

}  // namespace

std::optional<Candidate> find_trap(const ExploredGraph& explored, std::size_t property, std::uint32_t instances) {
  const explorer::StateSpace& search = explored.search;
  std::optional<Candidate> nearest;
  for (std::uint32_t instance = 0; instance < instances; ++instance) {
    const std::vector<bool> can_reach = states_that_can_reach(explored, explored.labels.bit(property, instance));
    if (explored.control.stopped()) break;
    for (std::size_t depth = 0; depth < search.levels() && (!nearest || depth <= nearest->depth); ++depth) {
      for (const lts::Segment batch : search.level(depth)) {
        for (lts::StateId id = batch.begin; id < batch.end; ++id) {
          if (can_reach[id]) continue;
          keep_first(nearest, {Candidate::Kind::Trap, property, depth, instance, {}, search.copy(id)});
        }
      }
    }
    if (nearest) explored.found(*nearest);
  }
  return nearest;
}

std::optional<std::uint32_t> out_of_reach(explorer::System& system, std::size_t property, const lts::State& from,
                                          std::size_t max_memory, explorer::Control& control) {
  const std::size_t most_bytes = max_memory == 0 ? explorer::available_memory() : max_memory;
  const std::unique_ptr<explorer::Stepper> stepper = system.stepper();
  std::set<std::uint32_t> unmet;
  for (std::uint32_t i = 0; i < system.properties()[property].instances; ++i) unmet.insert(i);
  explorer::StateNumbering visited(system.width());
  visited.add(from);
  for (std::size_t first = 0; first < visited.size();) {
    const lts::States batch = visited.states().slice(first, system.batch_size());
    first += batch.size();
    control.count(batch.size(), 0);
    for (const explorer::Hit hit : stepper->evaluate(static_cast<lts::PropertyId>(property), batch).hits)
      unmet.erase(hit.instance);
    if (meets_a_bound(system, *stepper, batch)) return std::nullopt;
    const explorer::Expansion next = stepper->expand(batch);
    if (visited.bytes() > most_bytes / 2) control.stop(explorer::Limit::Memory);
    const auto cuts = [](const lts::Fault& fault) { return !fault.property; };
    if (unmet.empty() || control.stopped() || std::ranges::any_of(next.faults, cuts)) return std::nullopt;
    for (std::size_t i = 0; i < next.successors.size(); ++i) visited.add(next.successors[i]);
  }
  return *unmet.begin();
}

}  // namespace weft::properties
