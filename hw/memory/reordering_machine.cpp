// SC, TSO, PSO and Armv8 have one memory, which all other threads see a store reach at once. They differ only in which
// of a thread's accesses may take effect out of order. A store that has been overtaken is in the store buffer.

#include <map>
#include <utility>

#include "hw/memory/machine.h"

namespace weft::hw::memory {
namespace {

using Step = Witness::Step;

class ReorderingMachine final : public Machine {
 public:
  ReorderingMachine(const Test& test, Model model, bool explains)
      : Machine(test, model),
        memory_(allot(State(initial_values().begin(), initial_values().end()))),
        inversions_(explains ? std::optional(allot(State(1))) : std::nullopt) {}

  std::size_t inversions(StateView state) const override { return inversions_ ? state[*inversions_] : 0; }

  std::vector<Step> explain(std::span<const State> path) const override {
    WitnessBuilder builder{.last_write = std::vector<std::optional<std::size_t>>(test().locations.size())};
    for (std::size_t i = 1; i < path.size(); ++i) {
      const Move move = move_between(path[i - 1], path[i]);
      if (node(move).is_access()) add_step(builder, path[i - 1], move);
    }
    // A step can overtake one that is added later.
    for (std::size_t i = 0; i < builder.steps.size(); ++i) {
      Step& step = builder.steps[i];
      for (std::size_t& overtaken : step.overtakes) overtaken = builder.first_steps.at({step.thread, overtaken});
      if (step.is_forwarded && step.source) step.source = builder.first_steps.at({step.thread, *step.source});
    }
    return std::move(builder.steps);
  }

 private:
  struct WitnessBuilder {
    std::vector<Step> steps;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> first_steps;  ///< the first step, by thread and node
    std::vector<std::optional<std::size_t>> last_write;                      ///< by location
  };

  void perform(StateView state, Move move, Successors& successors) const override {
    const Node& step = node(move);
    if (step.is_access() && is_held_up(state, move)) return;
    const Value value = step.is_access() ? value_of(state, move) : 0;
    const std::span<Word> next = advance(state, move, value, successors);
    if (next.empty()) return;
    if (step.kind == Node::Kind::Write) next[memory_ + step.location] = static_cast<Word>(value);
    if (inversions_ && step.is_access()) next[*inversions_] += overtaken_by(state, move).size();
    forget(next, move.thread);
  }

  bool is_pending(StateView state, Move move) const {
    return move.node != 0 && !includes(done(state, move.thread), node(move).bit());
  }

  /// A load takes its value from its own thread's last store, until that has reached memory.
  Value value_of(StateView state, Move move) const {
    const Node& access = node(move);
    if (access.kind == Node::Kind::Write) return evaluate(state, move.thread, access.term);
    const Move stored{move.thread, access.previous_write};
    return is_pending(state, stored) ? value_of(state, stored) : static_cast<Value>(state[memory_ + access.location]);
  }

  bool is_held_up(StateView state, Move move) const {
    const Node& access = node(move);
    const bool writes = access.kind == Node::Kind::Write;
    if (!writes && (!access.claims || is_pending(state, {move.thread, access.previous_write}))) return false;
    for (std::size_t other = 0; other < cores().size(); ++other) {
      if (other != move.thread && holds(state, other, access.location, writes)) return true;
    }
    return false;
  }

  /// A thread keeps others from writing a location between the two halves of an atomic update, and while a load has
  /// overtaken another of the same location, since that one must not see a newer value.
  bool holds(StateView state, std::size_t thread, Location location, bool counts_overtaking) const {
    Events claims = 0;
    bool read_is_pending = false;
    for (const NodeId id : tip(state, thread).events) {
      const Node& event = node({thread, id});
      if (!event.is_access() || event.location != location) continue;
      const bool pending = is_pending(state, {thread, id});
      if (event.kind == Node::Kind::Write) {
        // The loads after a pending store have their value from it.
        if (pending) break;
        if (event.paired_read != 0) claims &= ~node({thread, event.paired_read}).bit();
      } else if (pending) {
        read_is_pending = true;
      } else {
        if (read_is_pending && counts_overtaking) return true;
        if (event.claims) claims |= event.bit();
      }
    }
    return claims != 0;
  }

  /// Clears the values that the thread has no more use for, so that states which differ only in those are one.
  void forget(std::span<Word> state, std::size_t thread) const {
    const Core& core = cores()[thread];
    const Node& furthest = tip(state, thread);
    Events needed = furthest.is_last() ? core.summary[tip_id(state, thread)].needs : 0;
    for (const NodeId child : furthest.children) needed |= core.summary[child].needs;
    for (const NodeId id : furthest.guards) {
      const Events needs = core.tree.terms.needs(core.tree.nodes[id].term);
      if (!includes(done(state, thread), needs)) needed |= needs;
    }
    for (const NodeId id : furthest.events) {
      if (is_pending(state, {thread, id})) needed |= core.tree.terms.needs(core.tree.nodes[id].term);
    }
    for (const NodeId id : furthest.events) {
      const Node& event = core.tree.nodes[id];
      if (event.kind == Node::Kind::Read && !includes(needed, event.bit())) state[core.inputs + event.input] = 0;
    }
  }

  bool conclude(StateView state, std::vector<Value>& memory, std::optional<Race>& /*race*/) const override {
    const StateView words = state.subspan(memory_, test().locations.size());
    memory.assign(words.begin(), words.end());
    return true;
  }

  std::vector<std::size_t> overtaken_by(StateView state, Move move) const {
    std::vector<std::size_t> overtaken;
    for (const NodeId id : node(move).events) {
      if (id != move.node && node({move.thread, id}).is_access() && is_pending(state, {move.thread, id}))
        overtaken.push_back(id);
    }
    return overtaken;
  }

  /// Leaves nodes in `overtakes`, and in the source of a forwarded read.
  void add_step(WitnessBuilder& builder, StateView state, Move move) const {
    const Node& access = node(move);
    Step step = step_of(move, value_of(state, move));
    step.overtakes = overtaken_by(state, move);
    for (const std::size_t id : step.overtakes) {
      if (!has_store_buffers(model()) ||
          !builder.first_steps.try_emplace({move.thread, id}, builder.steps.size()).second)
        continue;
      const Move store{move.thread, static_cast<NodeId>(id)};
      builder.steps.emplace_back(step_of(store, value_of(state, store))).kind = Step::Kind::Buffer;
    }
    const auto [first, is_new] = builder.first_steps.try_emplace({move.thread, move.node}, builder.steps.size());
    if (access.kind == Node::Kind::Read) {
      step.is_forwarded = is_pending(state, {move.thread, access.previous_write});
      step.source = step.is_forwarded ? access.previous_write : builder.last_write[access.location];
    } else {
      builder.last_write[access.location] = builder.steps.size();
      if (!is_new) {
        step.kind = Step::Kind::Drain;
        step.source = first->second;
      }
    }
    builder.steps.push_back(std::move(step));
  }

  std::size_t memory_;
  std::optional<std::size_t> inversions_;
};

}  // namespace

std::unique_ptr<Machine> reordering_machine(const Test& test, Model model, bool explains) {
  return std::make_unique<ReorderingMachine>(test, model, explains);
}

}  // namespace weft::hw::memory
