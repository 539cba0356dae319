#include "explorer/state_space.h"

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "explorer/threads.h"

namespace weft::explorer {
namespace {

/// An empty state stands for none.
State least_of(const std::vector<State>& candidates, const Numbering& numbering) {
  return *std::ranges::min_element(candidates, [&](const State& a, const State& b) {
    return !a.empty() && (b.empty() || (a != b && numbering.precedes(a, b)));
  });
}

}  // namespace

std::vector<std::uint64_t> StateSpace::level_sizes() const {
  std::vector<std::uint64_t> sizes(levels());
  for (std::size_t depth = 0; depth < sizes.size(); ++depth) sizes[depth] = states_in(level(depth));
  return comm_.sum(sizes);
}

State StateSpace::copy(StateId id) const {
  std::vector<Word> buffer;
  return copy_of(read({id, id + 1}, buffer)[0]);
}

void StateSpace::for_each(std::size_t depth, const std::function<void(std::size_t, States)>& action) const {
  const std::vector<Segment> segments = level(depth);
  std::atomic<std::size_t> next = 0;
  on_each_thread(std::clamp<std::size_t>(segments.size(), 1, threads()), [&](std::size_t thread) {
    std::vector<Word> buffer;
    for (std::size_t i = next++; i < segments.size(); i = next++) {
      const States states = read(segments[i], buffer);
      for (std::size_t first = 0; first < states.size(); first += batch_size_)
        action(thread, states.slice(first, batch_size_));
    }
  });
}

std::vector<State> StateSpace::path_to(StateView target, std::size_t depth, const std::function<void()>& poll) const {
  std::vector<State> path(depth + 1);
  path[depth] = copy_of(target);
  const View& view = capabilities_.view;
  // The target may come from a checkpoint, and another release may have stored another state of its orbit.
  if (!view.depends_on_order()) stepper(0).canonicalize(MutableStates(std::span(path[depth])));
  for (; depth > 0; --depth) {
    path[depth - 1] =
        view.depends_on_order() ? view.predecessor(path[depth]) : least_predecessor(path[depth], depth - 1, poll);
    if (path[depth - 1].empty()) throw std::logic_error("a stored state has no predecessor in the level before it");
  }
  return path;
}

State StateSpace::least_predecessor(StateView target, std::size_t depth, const std::function<void()>& poll) const {
  std::vector<State> least(threads());
  // The order of words costs less than an expansion, and that of a Numbering more.
  const bool is_numbered = numbering().is_used();
  const auto look = [&](std::size_t thread, States parents) {
    poll();
    State& best = least[thread];
    bool may_improve = is_numbered || best.empty();
    for (std::size_t i = 0; i < parents.size() && !may_improve; ++i) may_improve = precedes(parents[i], best);
    if (!may_improve) return;
    Stepper& own = stepper(thread);
    const Expansion expansion = own.expand(parents);
    own.canonicalize(expansion.successors);
    for (std::size_t i = 0; i < expansion.successors.size(); ++i) {
      const StateView parent = parents[expansion.edges[i].parent];
      if (!std::ranges::equal(expansion.successors[i], target)) continue;
      if (best.empty() || (!std::ranges::equal(parent, best) && numbering().precedes(parent, best)))
        best = copy_of(parent);
    }
  };
  if (comm_.size() == 1) {
    for_each(depth, look);
  } else {
    Control own;
    own.stop(until_limit([&] { for_each(depth, look); }));
    if (const Limit limit = comm_.agree(own); limit != Limit::None) throw LimitReached(limit);
  }
  return least_of(comm_.all_gather(least_of(least, numbering())), numbering());
}

}  // namespace weft::explorer
