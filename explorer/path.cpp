#include "explorer/path.h"

#include <algorithm>
#include <stdexcept>

namespace weft::explorer {
namespace {

void keep_least(StateView& least, StateView candidate) {
  if (least.empty() || (!candidate.empty() && precedes(candidate, least))) least = candidate;
}

State least_predecessor(const Search& search, StateView target, std::size_t depth) {
  std::vector<StateView> least(search.threads());
  search.for_each(search.level(depth), [&](std::size_t thread, Stepper& stepper, Segment batch) {
    const States parents = search.store()[batch];
    const Expansion expansion = stepper.expand(parents);
    for (std::size_t i = 0; i < expansion.successors.size(); ++i) {
      const StateView parent = parents[expansion.edges[i].parent];
      if (!least[thread].empty() && !precedes(parent, least[thread])) continue;
      stepper.canonicalize(expansion.successors.slice(i, 1));
      if (std::ranges::equal(expansion.successors[i], target)) least[thread] = parent;
    }
  });
  StateView overall;
  for (const StateView candidate : least) keep_least(overall, candidate);
  if (overall.empty()) throw std::logic_error("a stored state has no predecessor in the level before it");
  return copy_of(overall);
}

}  // namespace

std::vector<State> path_to(const Search& search, StateView target, std::size_t depth) {
  std::vector<State> path(depth + 1);
  path[depth] = copy_of(target);
  for (; depth > 0; --depth) path[depth - 1] = least_predecessor(search, path[depth], depth - 1);
  return path;
}

}  // namespace weft::explorer
