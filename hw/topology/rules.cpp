#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "base/diagnostic.h"
#include "hw/topology/routing.h"

namespace weft::hw::topology {
namespace {

constexpr std::array names{"xy", "dimension-order", "dateline", "west-first", "adaptive", "escape", "shortest"};

/// Shortest ways through a mesh or a torus, one dimension at a time.
class Grid {
 public:
  struct Step {
    Node to = 0;
    std::size_t dimension = 0;
    bool forward = false;
  };

  explicit Grid(const Network& network) : sides_(network.sides), wraps_(network.wraps), one_way_(network.one_way) {
    for (Node node = 0; node < network.size(); ++node) {
      Node rest = node;
      for (const std::uint32_t side : sides_) coordinates_.push_back(std::exchange(rest, rest / side) % side);
    }
  }

  std::uint32_t coordinate(Node node, std::size_t dimension) const {
    return coordinates_[(node * sides_.size()) + dimension];
  }

  /// In the lowest dimension that is not yet right. Halfway round a ring, forward.
  Step step(Node at, Node destination) const {
    std::uint32_t stride = 1;
    for (std::size_t dimension = 0; dimension < sides_.size(); stride *= sides_[dimension++]) {
      const std::uint32_t side = sides_[dimension];
      const std::uint32_t here = coordinate(at, dimension);
      const std::uint32_t there = coordinate(destination, dimension);
      if (here == there) continue;
      const bool forward = one_way_ || (wraps_ ? 2 * ((there + side - here) % side) <= side : here < there);
      const std::uint32_t next = (here + (forward ? 1 : side - 1)) % side;
      return {at - (here * stride) + (next * stride), dimension, forward};
    }
    throw std::logic_error("a packet is routed from its destination");
  }

 private:
  std::vector<std::uint32_t> sides_;
  bool wraps_;
  bool one_way_;
  std::vector<std::uint32_t> coordinates_;
};

auto dimension_order(const Network& network, Lanes lanes) {
  return [grid = Grid(network), lanes](const Position& position, Node destination, std::vector<Hop>& hops) {
    hops.push_back({grid.step(position.at, destination).to, lanes});
  };
}

/// In each dimension a packet starts on the lower half of the lanes, and takes the upper once it passes through 0.
auto dateline(const Network& network, unsigned lanes) {
  const Lanes lower = (1U << std::max(1U, lanes / 2)) - 1;
  const Lanes upper = lanes == 1 ? lower : any_lane & ~lower;
  return [grid = Grid(network), lower, upper](const Position& position, Node destination, std::vector<Hop>& hops) {
    const Grid::Step step = grid.step(position.at, destination);
    const std::uint32_t here = grid.coordinate(position.at, step.dimension);
    const bool goes_on = position.from && grid.coordinate(*position.from, step.dimension) != here;
    const bool passed = goes_on && (here == 0 || ((upper >> position.lane) & 1U) != 0);
    hops.push_back({step.to, passed ? upper : lower});
  };
}

auto minimal(const Network& network, const Distances& distances, Lanes lanes, bool first_only = false) {
  return [exits = network.exits(), &distances, lanes, first_only](const Position& position, Node destination,
                                                                  std::vector<Hop>& hops) {
    for (const Arc arc : exits[position.at]) {
      if (distances(arc.to, destination) >= distances(position.at, destination)) continue;
      // Parallel links need only one hop.
      if (hops.empty() || hops.back().to != arc.to || hops.back().lanes != lanes) hops.push_back({arc.to, lanes});
      if (first_only) return;
    }
  };
}

/// West is toward a lower first coordinate.
auto west_first(const Network& network, const Distances& distances) {
  return [grid = Grid(network), any = minimal(network, distances, any_lane)](const Position& position, Node destination,
                                                                             std::vector<Hop>& hops) {
    const Grid::Step step = grid.step(position.at, destination);
    if (step.dimension == 0 && !step.forward) {
      hops.push_back({step.to});
    } else {
      any(position, destination, hops);
    }
  };
}

/// Duato's: lane 0 keeps to dimension order, and the others may take any shortest way.
auto escape(const Network& network, const Distances& distances) {
  return [ordered = dimension_order(network, 1), any = minimal(network, distances, any_lane - 1)](
             const Position& position, Node destination, std::vector<Hop>& hops) {
    ordered(position, destination, hops);
    any(position, destination, hops);
  };
}

}  // namespace

bool is_rule_name(std::string_view name) {
  return std::ranges::any_of(names, [&](std::string_view each) { return each == name; });
}

unsigned usual_lanes(std::string_view name) { return name == "dateline" || name == "escape" ? 2 : 1; }

Rule rule_named(std::string_view name, const Network& network, const Distances& distances, unsigned lanes) {
  const auto refuse = [](std::string message) { return InputError({.message = std::move(message)}); };
  if (!is_rule_name(name)) {
    const std::string hint = did_you_mean(name, std::vector<std::string>(names.begin(), names.end()));
    throw refuse(fmt::format("there is no such file, and no routing called '{}'{}", name,
                             hint.empty() ? fmt::format("; there are {}", fmt::join(names, ", ")) : hint));
  }
  Rule rule{.name = std::string(name), .looks_back = name == "dateline"};
  if (name == "adaptive" || name == "shortest") {
    rule.hops = minimal(network, distances, any_lane, name == "shortest");
  } else if (network.sides.empty()) {
    throw refuse(
        fmt::format("{} needs a line, ring, mesh, torus or hypercube; try shortest, adaptive or a table", name));
  } else if (name == "west-first") {
    if (network.sides.size() != 2) throw refuse("west-first needs a mesh or a torus of two dimensions");
    rule.hops = west_first(network, distances);
  } else if (name == "dateline") {
    rule.hops = dateline(network, lanes);
  } else if (name == "escape") {
    rule.hops = escape(network, distances);
  } else {
    rule.hops = dimension_order(network, any_lane);
  }
  return rule;
}

}  // namespace weft::hw::topology
