#include <algorithm>
#include <bit>
#include <span>

#include "hw/schedule/optimum/windows.h"

namespace weft::hw::schedule {
namespace {

/// The least cost of giving each row a column of its own, by the Hungarian method. There are no fewer columns than
/// rows. Boost.Graph has only a matching for general graphs, and this runs at each node of a search.
Time cheapest_assignment(std::span<const Time> costs, std::size_t columns) {
  const std::size_t rows = costs.size() / columns;
  const std::size_t start = columns;  // a column that holds the row being added
  std::vector<Time> row_price(rows);
  std::vector<Time> column_price(columns + 1);
  std::vector<std::size_t> owner(columns + 1, rows);
  std::vector<std::size_t> came_from(columns);
  std::vector<Time> distance;
  std::vector<char> reached;
  for (std::size_t added = 0; added < rows; ++added) {
    distance.assign(columns + 1, never);
    reached.assign(columns + 1, 0);
    owner[start] = added;
    std::size_t at = start;
    while (owner[at] != rows) {
      reached[at] = 1;
      const std::size_t row = owner[at];
      std::size_t nearest = start;
      for (std::size_t column = 0; column < columns; ++column) {
        if (reached[column] != 0) continue;
        const Time reduced = costs[(row * columns) + column] - row_price[row] - column_price[column];
        if (reduced < distance[column]) came_from[column] = at;
        distance[column] = std::min(distance[column], reduced);
        if (distance[column] < distance[nearest]) nearest = column;
      }
      const Time step = distance[nearest];
      for (std::size_t column = 0; column <= columns; ++column) {
        distance[column] -= step;
        if (reached[column] == 0) continue;
        row_price[owner[column]] += step;
        column_price[column] -= step;
      }
      at = nearest;
    }
    for (; at != start; at = came_from[at]) owner[at] = owner[came_from[at]];
  }
  return -column_price[start];
}

}  // namespace

bool Packing::fits(const Windows& windows) {
  Time room = 0;
  for (Processor column = 0; column < windows.columns(); ++column) {
    const Time most = std::min(capacity(windows, column, Front), capacity(windows, column, Back));
    if (most < 0) return false;
    room += most * static_cast<Time>(windows.copies(column));
  }
  if (room < graph_.work()) return false;
  const Time slack = (static_cast<Time>(windows.processors) * windows.target) - graph_.work();
  // With this much room the second test hardly ever fails.
  return room > graph_.work() + windows.target || idle_at_edge(windows, Front) + idle_at_edge(windows, Back) <= slack;
}

/// Lawler and Moore: if all were released together, those chosen would run by deadline.
Time Packing::capacity(const Windows& windows, Processor column, Side side) {
  items_.clear();
  Time release = windows.target;
  for (Task task = 0; task < windows.tasks; ++task) {
    if (graph_.duration(task) == 0 || !windows.allows(task, column)) continue;
    release = std::min(release, windows.margin(side, task, column));
    items_.push_back({windows.target - windows.margin(opposite(side), task, column), graph_.duration(task),
                      windows.homes[task] == column});
  }
  std::ranges::sort(items_, {}, &Item::deadline);
  Time load = 0;
  for (Item& item : items_) {
    item.deadline -= release;
    load = std::min(load + item.duration, item.deadline);
  }
  constexpr Time widest = 4096;
  return load > widest ? load : largest_sum(load);
}

Time Packing::largest_sum(Time limit) {
  sums_.assign((limit / 64) + 1, 0);
  sums_[0] = 1;
  for (const Item& item : items_) {
    const Time most = std::min(limit, item.deadline);
    const Time words = item.duration / 64;
    const Time bits = item.duration % 64;
    for (Time at = most / 64; at >= 0; --at) {
      std::uint64_t added = at >= words ? sums_[at - words] << bits : 0;
      if (at > words && bits > 0) added |= sums_[at - words - 1] >> (64 - bits);
      sums_[at] = item.assigned ? added : sums_[at] | added;
    }
    sums_[most / 64] &= ~std::uint64_t{0} >> (63 - (most % 64));
  }
  while (!sums_.empty() && sums_.back() == 0) sums_.pop_back();
  return sums_.empty() ? -1 : (64 * std::ssize(sums_)) - 1 - std::countl_zero(sums_.back());
}

Time Packing::idle_at_edge(const Windows& windows, Side side) {
  const Time unused = windows.target / 2;  // a processor without work wastes the rest at the other edge
  costs_.clear();
  for (std::size_t processor = 0; processor < windows.processors; ++processor) {
    const auto column = static_cast<Processor>(std::min(processor, windows.columns() - 1));
    for (Task task = 0; task < windows.tasks; ++task)
      costs_.push_back(graph_.duration(task) == 0 ? unused : std::min(unused, windows.margin(side, task, column)));
  }
  return cheapest_assignment(costs_, windows.tasks);
}

}  // namespace weft::hw::schedule
