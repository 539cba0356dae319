// RC11: each location keeps all its writes, in modification order. A thread runs in program order, and may read any
// write, or put its own after any write, that is no older than the last one it knows of through happens-before.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/diagnostic.h"
#include "hw/memory/execution.h"
#include "hw/memory/machine.h"

namespace weft::hw::memory {
namespace {

constexpr std::size_t max_events = 64;

class Rc11Machine final : public Machine {
 public:
  explicit Rc11Machine(const Test& test) : Machine(test, Model::Rc11) {
    for (const Core& core : cores()) {
      firsts_.push_back(threads_.size());
      threads_.resize(threads_.size() + core.tree.most_events, firsts_.size() - 1);
    }
    if (threads_.size() > max_events) {
      throw InputError({.file = test.source->path(),
                        .message = fmt::format("under rc11 a test can make {} accesses and fences", max_events)});
    }
    ranks_ = allot(State(threads_.size()));
    happens_before_ = allot(State(threads_.size()));
    released_ = allot(State(threads_.size()));
  }

  std::size_t inversions(StateView state) const override { return linearise(execution(state)).inversions; }

  std::vector<Witness::Step> explain(std::span<const State> path) const override {
    const StateView state = path.back();
    const Execution graph = execution(state);
    const std::vector<std::size_t> order = linearise(graph).events;
    const auto race = find_race(graph);
    std::vector<Witness::Step> steps;
    for (const std::size_t index : order) {
      const Event& event = graph[index];
      const auto source = event.node->is_access() ? source_of(graph, index) : std::nullopt;
      Witness::Step step =
          step_of(move_of(state, index), event.node->is_access() ? value_of(state, event.node->location, source) : 0);
      if (source && *source != index) step.source = std::ranges::find(order, *source) - order.begin();
      const Events inherited = event.program_order == 0 ? 0 : graph[index - 1].happens_before | bit(index - 1);
      step.synchronises = event.happens_before != inherited;
      step.races = race && (index == race->first || index == race->second);
      for (std::size_t earlier = 0; earlier < steps.size(); ++earlier) {
        const Event& other = graph[order[earlier]];
        if (other.is(Node::Kind::Write) && other.shares_location(event) && other.rank > event.rank)
          step.newer = earlier;
      }
      steps.push_back(std::move(step));
    }
    return steps;
  }

 private:
  /// The accesses to one location.
  struct History {
    Events writes = 0;
    Events reads = 0;
    Events claimed = 0;      ///< ranks: an atomic update has read that write
    Events glued = 0;        ///< ranks: and has put its own directly after
    std::size_t oldest = 0;  ///< the rank that the thread at hand knows of
  };

  /// A write can be put anywhere in modification order, so it gains nothing by waiting for other threads.
  Footprint exposure(const Node& step) const override { return {footprint_of(step).reads, 0}; }

  void perform(StateView state, Move move, Successors& successors) const override {
    const Node& step = node(move);
    if (step.is_last()) {
      advance(state, move, 0, successors);
      return;
    }
    const std::size_t index = index_of(move);
    const Events known = step.position == 0 ? 0 : state[happens_before_ + index - 1] | bit(index - 1);
    if (step.kind == Node::Kind::Fence) {
      advance(state, move, 0, successors)[happens_before_ + index] = known | acquired_by_fence(state, move);
    } else if (step.kind == Node::Kind::Read) {
      read(state, move, known, successors);
    } else {
      write(state, move, known, successors);
    }
  }

  void read(StateView state, Move move, Events known, Successors& successors) const {
    const Node& step = node(move);
    const History past = history(state, step.location, known);
    for (std::size_t rank = past.oldest; std::cmp_less_equal(rank, std::popcount(past.writes)); ++rank) {
      if (step.claims && includes(past.claimed, bit(rank))) continue;
      const std::optional<std::size_t> source = write_at(state, past, rank);
      const std::span<Word> next = advance(state, move, value_of(state, step.location, source), successors);
      if (next.empty()) continue;
      const Events offered = source && has(step.order, Atomic) ? state[released_ + *source] : 0;
      next[ranks_ + index_of(move)] = rank;
      next[released_ + index_of(move)] = offered;
      next[happens_before_ + index_of(move)] = known | (has(step.order, Acquire) ? offered : 0);
    }
  }

  void write(StateView state, Move move, Events known, Successors& successors) const {
    const Node& step = node(move);
    const std::size_t index = index_of(move);
    const History past = history(state, step.location, known);
    const std::size_t last = step.paired_read != 0 ? past.oldest : std::popcount(past.writes);
    for (std::size_t after = past.oldest; after <= last; ++after) {
      if (includes(past.glued, bit(after))) continue;
      const std::span<Word> next = advance(state, move, 0, successors);
      for (Events rest = past.writes | past.reads; rest != 0; rest &= rest - 1) {
        Word& rank = next[ranks_ + std::countr_zero(rest)];
        if (rank > after) ++rank;
      }
      next[ranks_ + index] = after + 1;
      next[happens_before_ + index] = known;
      if (has(step.order, Atomic)) next[released_ + index] = released_by_write(next, move);
    }
  }

  /// What an acquire learns from the write: it may head a release sequence, continue one, or follow a release fence.
  Events released_by_write(StateView state, Move move) const {
    const Node& step = node(move);
    Events released = step.paired_read != 0 ? state[released_ + index_of({move.thread, step.paired_read})] : 0;
    for (const NodeId id : step.events) {
      const Node& event = node({move.thread, id});
      const std::size_t index = index_of({move.thread, id});
      if (has(event.order, Release) && (!event.is_access() || event.location == step.location))
        released |= state[happens_before_ + index] | bit(index);
    }
    return released;
  }

  Events acquired_by_fence(StateView state, Move move) const {
    Events acquired = 0;
    for (const NodeId id : node(move).events) {
      if (node({move.thread, id}).kind == Node::Kind::Read) acquired |= state[released_ + index_of({move.thread, id})];
    }
    return has(node(move).order, Acquire) ? acquired : 0;
  }

  History history(StateView state, Location location, Events known) const {
    History past;
    for (std::size_t thread = 0; thread < firsts_.size(); ++thread) {
      for (const NodeId id : tip(state, thread).events) {
        const Node& event = node({thread, id});
        if (!event.is_access() || event.location != location) continue;
        const std::size_t index = index_of({thread, id});
        const std::size_t rank = state[ranks_ + index];
        (event.kind == Node::Kind::Read ? past.reads : past.writes) |= bit(index);
        if (event.claims) past.claimed |= bit(rank);
        if (event.paired_read != 0) past.glued |= bit(rank - 1);
        if (includes(known, bit(index))) past.oldest = std::max(past.oldest, rank);
      }
    }
    return past;
  }

  std::optional<std::size_t> write_at(StateView state, const History& past, std::size_t rank) const {
    for (Events rest = past.writes; rest != 0; rest &= rest - 1) {
      if (state[ranks_ + std::countr_zero(rest)] == rank) return std::countr_zero(rest);
    }
    return std::nullopt;
  }

  Value value_of(StateView state, Location location, std::optional<std::size_t> write) const {
    if (!write) return initial_values()[location];
    return evaluate(state, threads_[*write], node(move_of(state, *write)).term);
  }

  bool conclude(StateView state, std::vector<Value>& memory, std::optional<Race>& race) const override {
    const Execution graph = execution(state);
    if (!has_sequential_order(graph)) return false;
    while (memory.size() < test().locations.size()) {
      const auto location = static_cast<Location>(memory.size());
      const History past = history(state, location, 0);
      memory.push_back(value_of(state, location, write_at(state, past, std::popcount(past.writes))));
    }
    if (const auto pair = find_race(graph)) {
      const auto access = [](const Event& event) {
        return Race::Access{event.thread, event.node->instruction->span, event.is(Node::Kind::Write)};
      };
      race = {test().locations[graph[pair->first].node->location].name, access(graph[pair->first]),
              access(graph[pair->second])};
    }
    return true;
  }

  Execution execution(StateView state) const {
    Execution graph(threads_.size());
    for (std::size_t thread = 0; thread < firsts_.size(); ++thread) {
      for (const NodeId id : tip(state, thread).events) {
        const std::size_t index = index_of({thread, id});
        graph[index] = {&node({thread, id}), thread, bit(index) - bit(firsts_[thread]), state[happens_before_ + index],
                        state[ranks_ + index]};
      }
    }
    return graph;
  }

  std::size_t index_of(Move move) const { return firsts_[move.thread] + node(move).position; }
  Move move_of(StateView state, std::size_t index) const {
    const std::size_t thread = threads_[index];
    return {thread, tip(state, thread).events[index - firsts_[thread]]};
  }

  // Events are numbered through all threads.
  std::vector<std::size_t> firsts_;   ///< by thread
  std::vector<std::size_t> threads_;  ///< by event

  // Where a state has a word for each event.
  std::size_t ranks_ = 0;
  std::size_t happens_before_ = 0;
  std::size_t released_ = 0;  ///< what an acquire gains from the write that it is or reads
};

}  // namespace

std::unique_ptr<Machine> rc11_machine(const Test& test) { return std::make_unique<Rc11Machine>(test); }

}  // namespace weft::hw::memory
