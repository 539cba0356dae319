
#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "hw/memory/machine.h"

namespace weft::hw::memory {

/// Steps a Machine. From each state it moves only a persistent set of threads: no other thread will ever touch what
/// their next steps do. Runs are finite, so every finished state is still reached.
class Machine::Runner final : public explorer::Replayer {
 public:
  explicit Runner(const Machine& machine) : machine_(machine), footprints_(machine.cores_.size()) {}

  explorer::Expansion start() override;
  explorer::Expansion expand(lts::States batch) override;
  explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch) override;

  lts::StepDescription describe_step(StateView from, lts::StepId step, StateView to) override;
  std::pair<lts::StepDescription, lts::FlawDescription> describe_fault(StateView from,
                                                                       const lts::Fault& fault) override;
  lts::FlawDescription describe_failure(lts::PropertyId property, std::uint32_t instance, StateView state) override;
  lts::Datum describe_state(StateView state) override;

 private:
  using Threads = std::uint32_t;

  struct ThreadFootprints {
    std::vector<NodeId> ready;
    Footprint next;    ///< of those
    Footprint future;  ///< of all that the thread may yet do
  };

  void look_ahead(StateView state, std::size_t thread);
  void look_below(StateView state, std::size_t thread, NodeId id);
  Threads persistent_set(Threads running) const;
  explorer::Expansion expansion();

  const Machine& machine_;
  std::vector<ThreadFootprints> footprints_;
  Successors successors_;
  std::vector<lts::Edge> edges_;
  std::vector<std::uint8_t> moved_;
  std::vector<explorer::Hit> hits_;
};

std::unique_ptr<explorer::Replayer> Machine::replayer() { return std::make_unique<Runner>(*this); }

explorer::Expansion Machine::Runner::start() {
  successors_ = machine_.start_;
  edges_.assign(1, {});
  moved_.assign(1, explorer::Moves);
  return expansion();
}

explorer::Expansion Machine::Runner::expand(lts::States batch) {
  successors_.clear();
  edges_.clear();
  moved_.assign(batch.size(), explorer::Still);
  for (std::uint32_t parent = 0; parent < batch.size(); ++parent) {
    const StateView state = batch[parent];
    Threads running = 0;
    for (std::size_t thread = 0; thread < footprints_.size(); ++thread) {
      if (machine_.tip(state, thread).is_last()) continue;
      running |= Threads{1} << thread;
      look_ahead(state, thread);
    }
    const std::size_t before = edges_.size();
    for (Threads rest = persistent_set(running); rest != 0; rest &= rest - 1) {
      const auto thread = static_cast<std::uint32_t>(std::countr_zero(rest));
      for (const NodeId id : footprints_[thread].ready) {
        machine_.perform(state, {thread, id}, successors_);
        edges_.resize(successors_.size() / state.size(), {parent, lts::StepId{(thread << 16U) | id}});
      }
    }
    if (edges_.size() > before) moved_[parent] = explorer::Moves;
  }
  return expansion();
}

explorer::Expansion Machine::Runner::expansion() {
  return {{successors_.data(), edges_.size(), machine_.width()}, edges_, {}, moved_, edges_.size()};
}

void Machine::Runner::look_ahead(StateView state, std::size_t thread) {
  const Core& core = machine_.cores_[thread];
  const Node& tip = machine_.tip(state, thread);
  ThreadFootprints& footprints = footprints_[thread];
  footprints.ready.clear();
  footprints.next = footprints.future = {};
  for (const NodeId id : tip.events) {
    const Node& event = core.tree.nodes[id];
    if (!event.is_access() || includes(done(state, thread), event.bit())) continue;
    footprints.future.add(footprint_of(event));
    if (includes(done(state, thread), core.waits[id])) footprints.ready.push_back(id);
  }
  for (const NodeId child : tip.children) look_below(state, thread, child);
  for (const NodeId id : footprints.ready) footprints.next.add(machine_.exposure(core.tree.nodes[id]));
}

void Machine::Runner::look_below(StateView state, std::size_t thread, NodeId id) {
  const Core& core = machine_.cores_[thread];
  const Node& node = core.tree.nodes[id];
  const Events past = done(state, thread);
  ThreadFootprints& footprints = footprints_[thread];
  const bool is_decided = node.kind == Node::Kind::Guard && includes(past, core.tree.terms.needs(node.term));
  if (is_decided && machine_.evaluate(state, thread, node.term) == 0) return;
  if (!includes(past, core.summary[id].gate)) {
    footprints.future.add(core.summary[id].footprint);
    return;
  }
  footprints.future.add(footprint_of(node));
  if (machine_.is_step(node) && includes(past, core.waits[id])) footprints.ready.push_back(id);
  for (const NodeId child : node.children) look_below(state, thread, child);
}

Machine::Runner::Threads Machine::Runner::persistent_set(Threads running) const {
  Threads best = running;
  for (Threads seeds = running; seeds != 0 && !std::has_single_bit(best); seeds &= seeds - 1) {
    Threads set = seeds & -seeds;
    for (Threads open = set; open != 0 && std::popcount(set) < std::popcount(best);) {
      const Footprint next = footprints_[std::countr_zero(open)].next;
      open &= open - 1;
      for (Threads others = running & ~set; others != 0; others &= others - 1) {
        if (!next.conflicts(footprints_[std::countr_zero(others)].future)) continue;
        set |= others & -others;
        open |= others & -others;
      }
    }
    if (std::popcount(set) < std::popcount(best)) best = set;
  }
  return best;
}

explorer::Evaluation Machine::Runner::evaluate(lts::PropertyId /*property*/, lts::States batch) {
  hits_.clear();
  for (std::uint32_t i = 0; i < batch.size(); ++i) {
    std::size_t ended = 0;
    while (ended < footprints_.size() && machine_.tip(batch[i], ended).is_last()) ++ended;
    if (ended == footprints_.size()) hits_.push_back({i});
  }
  return {hits_};
}

lts::StepDescription Machine::Runner::describe_step(StateView from, lts::StepId /*step*/, StateView to) {
  if (from.empty()) return {.rule = "init"};
  const Move move = machine_.move_between(from, to);
  const Node& step = machine_.node(move);
  return {.rule = step.is_last() ? "end" : step.instruction->span.quote(), .actor = fmt::format("P{}", move.thread)};
}

std::pair<lts::StepDescription, lts::FlawDescription> Machine::Runner::describe_fault(StateView /*from*/,
                                                                                      const lts::Fault& /*fault*/) {
  throw std::logic_error("no step of a litmus test faults");
}

lts::FlawDescription Machine::Runner::describe_failure(lts::PropertyId /*property*/, std::uint32_t /*instance*/,
                                                       StateView /*state*/) {
  return {lts::Flaw::Cover, machine_.property_.name, "no run comes to an end"};
}

lts::Datum Machine::Runner::describe_state(StateView state) {
  lts::Datum accesses{.kind = lts::Datum::Kind::Record};
  for (std::size_t thread = 0; thread < footprints_.size(); ++thread)
    accesses.parts.push_back(
        {.label = fmt::format("P{}", thread), .scalar = std::int64_t{std::popcount(done(state, thread))}});
  return accesses;
}

}  // namespace weft::hw::memory
