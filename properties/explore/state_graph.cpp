#include "properties/explore/state_graph.h"

#include <algorithm>

#include "explorer/store/state_numbering.h"
#include "explorer/threads.h"
#include "properties/safety/state_checker.h"

namespace weft::properties {
namespace {

class Builder {
 public:
  Builder(explorer::System& system, const CheckOptions& options, std::size_t most)
      : stepper_(system.stepper()),
        model_(system.replayer()),
        judge_(system, options),
        visited_(system.width()),
        most_(most) {}

  StateGraph build(explorer::Control& control) {
    const Judge::Look start = judge_.look(*stepper_, explorer::States());
    graph_.failures = names_of(start.findings);
    for (std::size_t i = 0; i < start.next.successors.size(); ++i) node_for(start.next.successors.slice(i, 1), 0);
    for (std::size_t from = 0; from < graph_.nodes.size() && !control.stopped(); ++from) {
      expand(from);
      control.count(1, 0);
    }
    graph_.complete = graph_.complete && std::ranges::all_of(graph_.nodes, &StateGraph::Node::complete);
    return std::move(graph_);
  }

 private:
  std::vector<std::string> names_of(std::span<const Finding> findings) const {
    std::vector<std::string> names(findings.size());
    std::ranges::transform(findings, names.begin(),
                           [&](const Finding& each) { return judge_.docket()[each.subject].name; });
    return names;
  }

  /// None if there is no room for it.
  std::optional<std::size_t> node_for(explorer::MutableStates one, std::size_t depth) {
    stepper_->canonicalize(one);
    const auto [number, is_new] = visited_.add(one[0]);
    graph_.complete = graph_.complete && number < most_;
    if (number >= most_) return std::nullopt;
    if (is_new) graph_.nodes.push_back({model_->describe_state(one[0]), depth});
    return number;
  }

  void expand(std::size_t from) {
    const explorer::State state = explorer::copy_of(visited_.states()[from]);
    const Judge::Look seen = judge_.look(*stepper_, state);
    bool complete = true;
    for (std::size_t i = 0; i < seen.next.edges.size(); ++i) {
      const explorer::StepDescription step = model_->name_step(state, seen.next.edges[i].step);
      const std::optional<std::size_t> to = node_for(seen.next.successors.slice(i, 1), graph_.nodes[from].depth + 1);
      if (to) graph_.edges.push_back({from, *to, step});
      complete = complete && to;
    }
    graph_.nodes[from].complete = complete;
    graph_.nodes[from].failures = names_of(seen.findings);
  }

  std::unique_ptr<explorer::Stepper> stepper_;
  std::unique_ptr<explorer::Replayer> model_;
  Judge judge_;
  Visited visited_;
  std::size_t most_;
  StateGraph graph_;
};

}  // namespace

StateGraph state_graph(explorer::System& system, const CheckOptions& options, std::size_t most,
                       explorer::Control& control) {
  StateGraph graph;
  on_threads(options.threads, [&](std::size_t /*threads*/) {
    for (graph = Builder(system, options, most).build(control); system.reduction_failed();) {
      system.abandon_failed_reduction();
      graph = Builder(system, options, most).build(control);
    }
  });
  return graph;
}

}  // namespace weft::properties
