#include "explorer/backends/cpu/search.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <vector>

#include "support/random_graph.h"

namespace weft::explorer {
namespace {

RC_GTEST_PROP(Search, FindsEachStateOnceAtItsDistanceAndTheLeastPathToIt, ()) {
  test::GraphSystem graph = test::random_graph();
  Observer blind;
  const std::vector<Observer*> observers(test::between(1, 4), &blind);
  Budget budget(std::size_t{1} << test::one_of({13U, 20U}));
  Control control;
  const std::unique_ptr<StateSpace> search = search_on_cpus(graph, observers, budget, control);
  while (search->advance()) continue;

  std::map<Word, std::size_t> found;
  for (std::size_t depth = 0; depth < search->levels(); ++depth) {
    for (const Segment batch : search->level(depth)) {
      for (StateId id = batch.begin; id < batch.end; ++id)
        RC_ASSERT(found.emplace(search->copy(id).front(), depth).second);
    }
  }
  RC_ASSERT(found == test::distances(graph, graph.initial));
  RC_ASSERT(control.counts().states == found.size());

  const auto [target, depth] = *found.rbegin();
  const std::vector<State> path = search->path_to(State{target}, depth);
  RC_ASSERT(path.size() == depth + 1);
  for (std::size_t i = 0; i < depth; ++i) {
    const auto least = std::ranges::find_if(found, [&](const auto& entry) {
      return entry.second == i && std::ranges::count(graph.successors[entry.first], path[i + 1].front()) > 0;
    });
    RC_ASSERT(path[i].front() == least->first);
  }
}

}  // namespace
}  // namespace weft::explorer
