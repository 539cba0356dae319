#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "hw/graph.h"
#include "hw/topology/bisection.h"

namespace weft::hw::topology {
namespace {

class Search {
 public:
  explicit Search(const Network& network)
      : network_(network),
        neighbours_(network.neighbours()),
        is_terminal_(network.size()),
        smaller_half_(std::ssize(network.terminals) / 2),
        larger_half_(std::ssize(network.terminals) - smaller_half_) {
    for (const Node terminal : network.terminals) is_terminal_[terminal] = true;
  }

  /// Slices across each dimension of a grid come first, then balls around random nodes, and random halves.
  Cut start(std::size_t attempt) {
    std::vector<Node> order(network_.size());
    std::iota(order.begin(), order.end(), 0);
    if (attempt < network_.sides.size()) {
      std::uint32_t stride = 1;
      for (std::size_t i = 0; i < attempt; ++i) stride *= network_.sides[i];
      std::ranges::stable_sort(order, {}, [&](Node node) { return node / stride % network_.sides[attempt]; });
    } else if (attempt > network_.sides.size() && attempt % 4 != 0) {
      order = graph::breadth_first(neighbours_, network_.terminals[random_() % network_.terminals.size()]).order;
    } else if (attempt > network_.sides.size()) {
      std::ranges::shuffle(order, random_);
    }
    std::vector<bool> side(network_.size());
    for (std::ptrdiff_t i = 0, taken = 0; taken < smaller_half_; ++i) {
      side[order[i]] = true;
      taken += is_terminal_[order[i]] ? 1 : 0;
    }
    return cut_of(network_, std::move(side));
  }

  /// Moves every node once, the most useful first, and keeps the moves up to the narrowest cut on the way.
  Cut pass(const Cut& cut) {
    side_ = cut.side;
    count_ = std::ranges::count_if(network_.terminals, [&](Node terminal) { return side_[terminal]; });
    queues_ = {};
    entries_.resize(network_.size());
    for (Node node = 0; node < network_.size(); ++node) {
      std::int64_t loss = 0;
      for (const Arc arc : neighbours_[node]) loss += side_[arc.to] == side_[node] ? 1 : -1;
      queue_of(node).insert(entries_[node] = {loss, 0, node});
    }
    std::vector<Node> moves;
    std::pair<std::int64_t, std::size_t> best{0, 0};
    std::int64_t change = 0;
    while (const std::optional<Node> node = most_useful()) {
      change += std::get<0>(entries_[*node]);
      moves.push_back(*node);
      move(*node, std::ssize(moves));
      if (count_ >= smaller_half_ && count_ <= larger_half_) best = std::min(best, {change, moves.size()});
    }
    for (; moves.size() > best.second; moves.pop_back()) side_[moves.back()].flip();
    return cut_of(network_, side_);
  }

 private:
  /// How much wider the cut gets if the node moves. Among equals, the one last touched goes first.
  using Entry = std::tuple<std::int64_t, std::int64_t, Node>;

  std::set<Entry>& queue_of(Node node) {
    return queues_[is_terminal_[node] ? static_cast<std::size_t>(side_[node]) : 2];
  }

  std::optional<Node> most_useful() const {
    const std::array allowed{count_ <= larger_half_, count_ >= smaller_half_, true};
    std::optional<Entry> best;
    for (std::size_t i = 0; i < queues_.size(); ++i) {
      if (allowed[i] && !queues_[i].empty() && (!best || *queues_[i].begin() < *best)) best = *queues_[i].begin();
    }
    return best ? std::optional(std::get<Node>(*best)) : std::nullopt;
  }

  void move(Node node, std::int64_t time) {
    queue_of(node).erase(entries_[node]);
    side_[node].flip();
    if (is_terminal_[node]) count_ += side_[node] ? 1 : -1;
    for (const Arc arc : neighbours_[node]) {
      Entry& entry = entries_[arc.to];
      if (queue_of(arc.to).erase(entry) == 0) continue;
      entry = {std::get<0>(entry) + (side_[arc.to] == side_[node] ? 2 : -2), -time, arc.to};
      queue_of(arc.to).insert(entry);
    }
  }

  const Network& network_;
  Adjacency neighbours_;
  std::vector<bool> is_terminal_;
  std::ptrdiff_t smaller_half_;
  std::ptrdiff_t larger_half_;
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): the same network gives the same cut
  std::vector<bool> side_;
  std::ptrdiff_t count_ = 0;               ///< of terminals on the side `true`
  std::array<std::set<Entry>, 3> queues_;  ///< the terminals of each side that have not moved, and the switches
  std::vector<Entry> entries_;
};

}  // namespace

Cut cut_of(const Network& network, std::vector<bool> side) {
  const auto count = std::ranges::count_if(network.terminals, [&](Node terminal) { return side[terminal]; });
  if (std::abs((2 * count) - std::ssize(network.terminals)) > 1) throw std::logic_error("a cut is no bisection");
  const auto width = std::ranges::count_if(network.links, [&](Link link) { return side[link.from] != side[link.to]; });
  return {std::move(side), static_cast<std::uint32_t>(width)};
}

Cut search_cut(const Network& network, std::uint32_t goal, const explorer::Control& control) {
  constexpr std::size_t work = 500'000;
  const std::size_t attempts = std::clamp<std::size_t>(work / network.links.size(), 16, 200);
  Search search(network);
  Cut best = search.start(0);
  for (std::size_t attempt = 0; attempt < attempts && best.width > goal && !control.stopped(); ++attempt) {
    Cut cut = search.start(attempt);
    for (std::uint32_t before = cut.width + 1; cut.width < before && cut.width > goal && !control.stopped();) {
      before = cut.width;
      cut = search.pass(cut);
    }
    if (cut.width < best.width) best = std::move(cut);
  }
  return best;
}

}  // namespace weft::hw::topology
