#include "properties/explore/state_graph.h"

#include <algorithm>

#include "explorer/store/state_numbering.h"
#include "explorer/threads.h"
#include "properties/safety/state_checker.h"

namespace weft::properties {
namespace {

class Builder {
 public:
  Builder(const CheckContext& context, std::size_t most)
      : context_(context),
        stepper_(context.numbering().is_used() ? context.system.replayer() : context.system.stepper()),
        model_(context.system.replayer()),
        checker_(context),
        visited_(context.system.width()),
        most_(most) {}

  StateGraph build(explorer::Control& control) {
    const StateChecker::Result start = checker_.check(*stepper_, lts::States());
    graph_.failures = names_of(start.candidates);
    for (std::size_t i = 0; i < start.next.successors.size() && graph_.complete; ++i)
      node_for(start.next.successors.slice(i, 1), 0);
    for (std::size_t from = 0; from < graph_.nodes.size() && !control.stopped(); ++from) {
      expand(from);
      control.count(1, 0);
    }
    graph_.complete = graph_.complete && std::ranges::all_of(graph_.nodes, &StateGraph::Node::complete);
    return std::move(graph_);
  }

 private:
  std::vector<std::string> names_of(std::span<const Candidate> candidates) const {
    std::vector<std::string> names(candidates.size());
    std::ranges::transform(candidates, names.begin(),
                           [&](const Candidate& each) { return context_.table[each.entry].name; });
    return names;
  }

  /// Returns the node of the state, or none if there is no room for it.
  std::optional<std::size_t> node_for(lts::MutableStates one, std::size_t depth) {
    stepper_->canonicalize(one);
    const auto [number, is_new] = visited_.add(one[0]);
    graph_.complete = graph_.complete && number < most_;
    if (number >= most_) return std::nullopt;
    if (is_new) graph_.nodes.push_back({model_->describe_state(one[0]), depth});
    return number;
  }

  void expand(std::size_t from) {
    const lts::State state = lts::copy_of(visited_.states()[from]);
    const StateChecker::Result seen = checker_.check(*stepper_, state);
    bool complete = true;
    for (std::size_t i = 0; i < seen.next.edges.size(); ++i) {
      const lts::StepDescription step = model_->name_step(state, seen.next.edges[i].step);
      const std::optional<std::size_t> to = node_for(seen.next.successors.slice(i, 1), graph_.nodes[from].depth + 1);
      if (to) graph_.edges.push_back({from, *to, step});
      complete = complete && to;
    }
    graph_.nodes[from].complete = complete;
    graph_.nodes[from].failures = names_of(seen.candidates);
  }

  const CheckContext& context_;
  std::unique_ptr<explorer::Stepper> stepper_;  ///< a Replayer, if only that has a lasting order of successors
  std::unique_ptr<explorer::Replayer> model_;
  StateChecker checker_;
  explorer::StateNumbering visited_;
  std::size_t most_;
  StateGraph graph_;
};

}  // namespace

StateGraph state_graph(const CheckContext& context, std::size_t most) {
  StateGraph graph;
  explorer::on_threads(context.options.threads, [&](std::size_t /*threads*/) {
    context.until_unrefuted([&] { graph = Builder(context, most).build(context.control); });
  });
  return graph;
}

}  // namespace weft::properties
