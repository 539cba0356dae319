#include "properties/liveness/components.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

namespace weft::properties {

struct Components::OpenNodes {
  bool is_open(Node node) const {
    return std::atomic_ref(owner.status_[node]).load(std::memory_order_acquire) == Status::Open;
  }
  void prefetch(Node node) const { owner.explored_.graph.prefetch(owner.product_.vertex(node)); }
  template <class Action>
  void for_each_successor(Node node, const Action& action) const {
    owner.product_.for_each_successor(thread, node, action);
  }

  Components& owner;
  std::size_t thread;
};

Components::Components(const Product& product, const Team& team)
    : product_(product),
      explored_(product.graph().explored()),
      team_(team),
      status_(explored_.make_vector<Status>(product.size(), Status::Closed)),
      numbers_(explored_.make_vector<std::uint32_t>(product.size())),
      sizes_(explored_.make_vector<std::size_t>()),
      searches_(team.size()) {}

Components::Partition Components::find(std::span<const Node> nodes) {
  first_number_ += static_cast<std::uint32_t>(sizes_.size());
  sizes_.clear();
  for (const Node node : nodes) status_[node] = Status::Open;

  constexpr std::size_t worth_sharing = 10'000;
  for (std::size_t left = nodes.size(); team_.size() > 1 && left > worth_sharing && !explored_.control.stopped();) {
    const auto is_open = [&](Node node) { return status_[node] == Status::Open; };
    const auto pivot = std::find_if(nodes.begin() + (std::ssize(nodes) / 2), nodes.end(), is_open);
    const std::size_t closed = pivot == nodes.end() ? 0 : close_component_of(*pivot, nodes);
    if (closed < left / (4 * team_.size())) break;
    left -= closed;
  }

  // From the far end, where searches are short and stay in the cache.
  team_.for_each(nodes.size(), [&](std::size_t thread, std::size_t i) {
    OpenNodes open{*this, thread};
    const Node root = nodes[nodes.size() - 1 - i];
    if (!open.is_open(root)) return;
    std::optional<Tarjan>& own = searches_[thread - team_.first()];
    (own ? *own : own.emplace(explored_, product_.size()))
        .search(open, root, [&](std::span<const Node> component, bool has_cycle) { close(component, has_cycle); });
  });
  return sorted(nodes);
}

/// While one thread closes a component, another may find what is left of it. That one then finds it closed, here.
void Components::close(std::span<const Node> component, bool has_cycle) {
  const auto set_closed = [&](Node node) {
    std::atomic_ref(status_[node]).store(Status::Closed, std::memory_order_release);
  };
  if (!has_cycle) {
    set_closed(component.front());
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (numbers_[component.front()] >= first_number_) return;
  const auto number = static_cast<std::uint32_t>(first_number_ + sizes_.size());
  sizes_.push_back(component.size());
  for (const Node member : component) {
    numbers_[member] = number;
    set_closed(member);
  }
}

std::size_t Components::close_component_of(Node pivot, std::span<const Node> nodes) {
  status_[pivot] = Status::Returns;
  team_.spread(explored_.make_vector<Node>(1, pivot), [&](std::size_t thread, Node node, BudgetedVector<Node>& found) {
    product_.for_each_successor(thread, node, [&](Node next) {
      // Two threads may both find it, which only costs a second visit.
      if (load_shared(status_[next]) != Status::Open) return;
      store_shared(status_[next], Status::Reached);
      found.push_back(next);
    });
  });
  const bool is_known = mark_returning(nodes);
  BudgetedVector<Node> component = explored_.make_vector<Node>();
  for (const Node node : nodes) {
    if (status_[node] == Status::Returns) component.push_back(node);
    if (status_[node] != Status::Closed) status_[node] = Status::Open;
  }
  if (!is_known || component.size() == 1) return 0;
  close(component, true);
  return component.size();
}

/// No arcs are kept backwards, so it sweeps up and down until nothing changes. Returns false if that takes too long.
bool Components::mark_returning(std::span<const Node> nodes) {
  constexpr std::size_t most_sweeps = 32;
  for (std::size_t sweep = 0; sweep < most_sweeps; ++sweep) {
    bool has_grown = false;
    team_.for_each(nodes.size(), [&](std::size_t thread, std::size_t i) {
      const Node node = nodes[sweep % 2 == 0 ? nodes.size() - 1 - i : i];
      if (load_shared(status_[node]) != Status::Reached) return;
      bool returns = false;
      product_.for_each_successor(
          thread, node, [&](Node next) { returns = returns || load_shared(status_[next]) == Status::Returns; });
      if (!returns) return;
      store_shared(status_[node], Status::Returns);
      if (!load_shared(has_grown)) store_shared(has_grown, true);
    });
    if (!has_grown) return true;
  }
  return false;
}

Components::Partition Components::sorted(std::span<const Node> nodes) const {
  Partition partition{explored_.make_vector<Node>(std::reduce(sizes_.begin(), sizes_.end())), sizes_};
  std::exclusive_scan(sizes_.begin(), sizes_.end(), partition.ends.begin(), std::size_t{0});
  for (const Node node : nodes) {
    if (numbers_[node] >= first_number_) partition.members[partition.ends[numbers_[node] - first_number_]++] = node;
  }
  return partition;
}

}  // namespace weft::properties
