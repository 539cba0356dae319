#include "properties/liveness/member_tracking.h"

#include <algorithm>
#include <limits>
#include <new>

namespace weft::properties {

MemberTracking::MemberTracking(const Product& product, std::size_t thread, std::span<const Product::Node> members)
    : names_(product.graph().renaming(0).size()),
      to_root_(product.graph().explored().make_vector<std::uint16_t>(members.size() * names_)) {
  if (names_ > std::numeric_limits<std::uint16_t>::max()) throw std::bad_alloc();
  const FairGraph& graph = product.graph();
  std::vector<bool> is_named(members.size());
  BudgetedVector<std::uint32_t> queue = graph.explored().make_vector<std::uint32_t>(1, 0);
  std::ranges::copy(graph.renaming(0), to_root_.begin());
  is_named[0] = true;
  std::vector<std::uint16_t> along(names_);
  for (std::size_t head = 0; head < queue.size() && !graph.explored().control.stopped(); ++head) {
    const std::size_t from = queue[head];
    for (const Arc arc : graph.arcs(product.vertex(members[from]))) {
      product.for_each_target(thread, members[from], arc, [&](Product::Node node) {
        const auto found = std::ranges::lower_bound(members, node);
        if (found == members.end() || *found != node) return;
        const auto to = static_cast<std::uint32_t>(found - members.begin());
        const lts::Renaming& renaming = graph.renaming(graph.label(arc).renaming);
        for (std::size_t i = 0; i < names_; ++i) along[renaming[i]] = to_root_[(from * names_) + i];
        const auto known = std::span(to_root_).subspan(to * names_, names_);
        if (!is_named[to]) {
          is_named[to] = true;
          std::ranges::copy(along, known.begin());
          queue.push_back(to);
        } else if (!std::ranges::equal(along, known)) {
          lts::Renaming cycle(names_);
          for (std::size_t i = 0; i < names_; ++i) cycle[known[i]] = along[i];
          add_cycle(std::move(cycle));
        }
      });
    }
  }
}

void MemberTracking::add_cycle(lts::Renaming permutation) {
  for (std::uint32_t first = 0; first < names_; ++first) {
    if (permutation[first] == first) continue;
    const auto known = cycles_.find({permutation[first], first});
    if (known == cycles_.end()) {
      cycles_.emplace(std::pair(permutation[first], first), lts::inverse(permutation));
      return;
    }
    // The known one takes that member back, and with it the rest generates as much.
    for (std::uint32_t& name : permutation) name = known->second[name];
  }
}

lts::Renaming MemberTracking::to_root(std::size_t position) const {
  const auto names = std::span(to_root_).subspan(position * names_, names_);
  return {names.begin(), names.end()};
}

void MemberTracking::complete_orbits(std::set<std::uint32_t>& things, const Rename& rename) const {
  for (std::vector<std::uint32_t> fresh(things.begin(), things.end()); !fresh.empty();) {
    const std::uint32_t thing = fresh.back();
    fresh.pop_back();
    for (const auto& [key, cycle] : cycles_) {
      if (const std::uint32_t image = rename(thing, cycle); things.insert(image).second) fresh.push_back(image);
    }
  }
}

bool MemberTracking::has_whole_orbit(std::set<std::uint32_t> things, const Rename& rename) const {
  const auto leaves = [&](std::uint32_t thing) {
    return std::ranges::any_of(cycles_, [&](const auto& each) { return !things.contains(rename(thing, each.second)); });
  };
  while (std::erase_if(things, leaves) > 0) continue;
  return !things.empty();
}

}  // namespace weft::properties
