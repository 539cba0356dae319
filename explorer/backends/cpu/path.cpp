#include "explorer/backends/cpu/path.h"

#include <algorithm>
#include <stdexcept>

namespace weft::explorer {
namespace {

/// An empty state stands for none.
State least_of(const std::vector<State>& candidates) {
  return *std::ranges::min_element(candidates,
                                   [](const State& a, const State& b) { return !a.empty() && (b.empty() || a < b); });
}

State least_predecessor(const Search& search, StateView target, std::size_t depth, const std::function<void()>& poll) {
  std::vector<State> least(search.threads());
  const auto look = [&](std::size_t thread, Stepper& stepper, States parents) {
    poll();
    const Expansion expansion = stepper.expand(parents);
    for (std::size_t i = 0; i < expansion.successors.size(); ++i) {
      const StateView parent = parents[expansion.edges[i].parent];
      if (!least[thread].empty() && !precedes(parent, least[thread])) continue;
      stepper.canonicalize(expansion.successors.slice(i, 1));
      if (std::ranges::equal(expansion.successors[i], target)) least[thread] = copy_of(parent);
    }
  };
  if (search.comm().size() == 1) {
    search.for_each(depth, look);
  } else {
    Control level;
    level.stop(until_limit([&] { search.for_each(depth, look); }));
    if (const Limit limit = search.comm().agree(level); limit != Limit::None) throw LimitReached(limit);
  }
  Communicator::Buffers of_ranks(search.comm().size(), least_of(least));
  search.comm().post(of_ranks);
  search.comm().collect(of_ranks);
  State overall = least_of(of_ranks);
  if (overall.empty()) throw std::logic_error("a stored state has no predecessor in the level before it");
  return overall;
}

}  // namespace

std::vector<State> path_to(const Search& search, StateView target, std::size_t depth,
                           const std::function<void()>& poll) {
  std::vector<State> path(depth + 1);
  path[depth] = copy_of(target);
  for (; depth > 0; --depth) path[depth - 1] = least_predecessor(search, path[depth], depth - 1, poll);
  return path;
}

}  // namespace weft::explorer
