#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "properties/liveness/product.h"
#include "properties/liveness/tarjan.h"
#include "properties/liveness/team.h"

namespace weft::properties {

/// Finds the strongly connected components of a Product, on all threads of a team.
///
/// A giant component is what both reaches a node and is reached from it, which the threads find together. Then each
/// runs Tarjan's algorithm from roots of its own, and passes by the components that any has completed.
class Components {
 public:
  using Node = Product::Node;

  /// The components that have a cycle.
  struct Partition {
    BudgetedVector<Node> members;      ///< one component after another, each ascending
    BudgetedVector<std::size_t> ends;  ///< the position after each

    std::size_t size() const { return ends.size(); }
    std::span<const Node> operator[](std::size_t component) const {
      const std::size_t begin = component == 0 ? 0 : ends[component - 1];
      return std::span(members).subspan(begin, ends[component] - begin);
    }
  };

  Components(const Product& product, const Team& team);

  /// Splits the subgraph of these nodes, which ascend. The result means nothing once the Control has stopped.
  Partition find(std::span<const Node> nodes);
  /// Is the node in that component of the last partition?
  bool contains(std::size_t component, Node node) const { return numbers_[node] == first_number_ + component; }

 private:
  /// A node is Open until its component is known. The last two are for the search of a giant one.
  enum class Status : std::uint8_t { Closed, Open, Reached, Returns };
  struct OpenNodes;

  /// Returns the number of nodes that it has closed.
  std::size_t close_component_of(Node pivot, std::span<const Node> nodes);
  bool mark_returning(std::span<const Node> nodes);
  void close(std::span<const Node> component, bool has_cycle);
  Partition sorted(std::span<const Node> nodes) const;

  const Product& product_;
  const ExploredGraph& explored_;
  const Team& team_;
  BudgetedVector<Status> status_;
  BudgetedVector<std::uint32_t> numbers_;  ///< the number of each node's component; no two partitions share one
  std::uint32_t first_number_ = 1;
  BudgetedVector<std::size_t> sizes_;
  std::vector<std::optional<Tarjan>> searches_;  ///< a search for each member of the team
  std::mutex mutex_;
};

}  // namespace weft::properties
