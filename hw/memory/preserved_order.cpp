#include <ranges>

#include "hw/memory/unfolding.h"

namespace weft::hw::memory {
namespace {

bool is_read(const Node& node) { return node.kind == Node::Kind::Read; }
bool is_write(const Node& node) { return node.kind == Node::Kind::Write; }

/// Two accesses in program order, and the fences between them.
struct Pair {
  const Node& earlier;
  const Node& later;
  Order fences;

  bool overwrites() const { return is_write(later) && earlier.location == later.location; }
};

/// A store waits in a buffer while loads pass it; under PSO, so do stores to other locations.
bool buffers_keep(const Pair& pair, Model model, Architecture architecture) {
  const auto& [earlier, later, fences] = pair;
  if (is_read(earlier) || earlier.is_locked || later.is_locked || has(fences, Sequential)) return true;
  // Compilers put a fence after a seq_cst store.
  if (architecture == Architecture::C && has(earlier.order, Sequential)) return true;
  return is_write(later) && (model == Model::Tso || pair.overwrites() || has(later.order | fences, Release));
}

/// Arm's barrier-ordered-before, and the local write successor.
bool barriers_keep(const Pair& pair, const Unfolding& thread) {
  const auto& [earlier, later, fences] = pair;
  if (has(fences, Sequential) || pair.overwrites() || has(later.order, Release)) return true;
  if (is_read(earlier)) return has(earlier.order, Acquire) || (has(fences, Acquire) && !earlier.is_discarded);
  if (is_write(later) && has(fences, Release)) return true;
  if (!has(earlier.order, Release)) return false;
  const bool is_acquiring_atomic = earlier.instruction->kind != Instruction::Kind::StoreExclusive &&
                                   has(thread.nodes[earlier.paired_read].order, Acquire);
  return is_acquiring_atomic || has(later.order, Sequential);
}

/// Arm's dependency-, pick- and atomic-ordered-before, and what an ISB adds.
Events dependencies_keep(const Node& access, const Unfolding& thread) {
  Events addresses = 0;  // of the accesses so far
  Events before = access.address.flows;
  for (const NodeId id : access.events) {
    const Node& event = thread.nodes[id];
    addresses |= event.address.picks;
    if (has(event.order, Refetch)) before |= event.control.picks | addresses;
  }
  if (is_write(access)) return before | addresses | access.data.picks | access.control.picks;

  const Node& stored = thread.nodes[access.previous_write];
  if (stored.paired_read != 0 && has(access.order, Acquire)) before |= thread.nodes[stored.paired_read].bit();
  return before | stored.address.flows | stored.data.flows;
}

/// A read that only picked an operand of `access` does not hold it up, but does hold up the writes ordered after it.
Events picked_for(const Node& access, const Unfolding& thread) {
  const Node& stored = is_read(access) ? thread.nodes[access.previous_write] : access;
  return (access.address | stored.address | stored.data).picks;
}

Events directly_before(const Node& access, const Unfolding& thread, Model model, Architecture architecture) {
  const bool is_arm = architecture == Architecture::AArch64;
  Events before = is_arm ? dependencies_keep(access, thread) : 0;
  Order fences = Plain;
  for (const NodeId id : access.events | std::views::reverse | std::views::drop(1)) {
    const Node& earlier = thread.nodes[id];
    const Pair pair{earlier, access, fences};
    if (!earlier.is_access()) {
      fences |= earlier.order;
    } else if ((is_arm && barriers_keep(pair, thread)) ||
               (has_store_buffers(model) && buffers_keep(pair, model, architecture))) {
      before |= earlier.bit();
    }
  }
  return before;
}

}  // namespace

std::vector<Events> preserved_order(const Unfolding& thread, Model model, Architecture architecture) {
  std::vector<Events> order(thread.nodes.size());
  for (std::size_t id = 0; id < order.size(); ++id) {
    const Node& node = thread.nodes[id];
    const bool keeps_all = !node.is_access() || model == Model::Sc || model == Model::Rc11;
    if (!keeps_all) order[id] = directly_before(node, thread, model, architecture);
    for (const NodeId earlier : node.events | std::views::reverse) {
      const Node& event = thread.nodes[earlier];
      if (earlier == id || (!event.is_access() && model != Model::Rc11)) continue;
      if (keeps_all) order[id] |= event.bit();
      if (!includes(order[id], event.bit())) continue;
      order[id] |= order[earlier] | (is_write(node) ? picked_for(event, thread) : 0);
    }
  }
  return order;
}

}  // namespace weft::hw::memory
