#include "hw/memory/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/diagnostic.h"
#include "hw/memory/unfolding.h"

namespace weft::hw::memory {

Machine::Machine(const Test& test, Model model)
    : test_(test), model_(model), widths_(test), start_(test.threads.size()) {
  for (Unfolding& tree : unfold(test)) {
    for (const Node& node : tree.nodes) {
      if (node.is_access() && !node.is_guessed) widths_.add(node);
    }
    Core& core = cores_.emplace_back(Core{std::move(tree)});
    core.waits = preserved_order(core.tree, model, test.architecture);
    core.inputs = allot(State(core.tree.most_reads));
    summarise_subtrees(core);
  }
  initial_values_ = widths_.initial_values();
}

void Machine::summarise_subtrees(Core& core) const {
  core.summary.resize(core.tree.nodes.size());
  for (std::size_t id = core.summary.size(); id-- > 0;) {
    const Node& node = core.tree.nodes[id];
    SubtreeSummary& summary = core.summary[id];
    if (is_step(node)) summary.gate = core.waits[id];
    summary.footprint = footprint_of(node);
    summary.needs = core.tree.terms.needs(node.term);
    for (const TermId result : node.results) summary.needs |= core.tree.terms.needs(result);
    for (const NodeId child : node.children) {
      summary.gate &= core.summary[child].gate;
      summary.needs |= core.summary[child].needs;
      summary.footprint.add(core.summary[child].footprint);
    }
  }
}

bool Machine::is_step(const Node& node) const {
  return node.is_access() || node.is_last() || (node.kind == Node::Kind::Fence && model_ == Model::Rc11);
}

Machine::Footprint Machine::footprint_of(const Node& node) {
  const std::uint64_t location = std::uint64_t{1} << node.location;
  return {node.kind == Node::Kind::Read ? location : 0, node.kind == Node::Kind::Write ? location : 0};
}

std::size_t Machine::allot(std::span<const Word> initial) {
  start_.insert(start_.end(), initial.begin(), initial.end());
  return start_.size() - initial.size();
}

std::span<Word> Machine::advance(StateView state, Move move, Value read, Successors& successors) const {
  successors.insert(successors.end(), state.begin(), state.end());
  const std::span<Word> next = std::span(successors).last(state.size());
  const Core& core = cores_[move.thread];
  const Node& step = node(move);
  const Events now_done = done(state, move.thread) | (step.is_last() ? 0 : step.bit());
  next[move.thread] = (Word{std::max(move.node, tip_id(state, move.thread))} << Unfolding::max_events) | now_done;
  if (step.kind != Node::Kind::Read) return next;

  next[core.inputs + step.input] = static_cast<Word>(read);
  for (const NodeId id : tip(next, move.thread).guards) {
    const TermId guard = core.tree.nodes[id].term;
    const Events needs = core.tree.terms.needs(guard);
    if (includes(needs, step.bit()) && includes(now_done, needs) && evaluate(next, move.thread, guard) == 0) {
      successors.resize(successors.size() - state.size());
      return {};
    }
  }
  return next;
}

Machine::Move Machine::move_between(StateView from, StateView to) const {
  const auto thread = static_cast<std::size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
  const Events event = done(from, thread) ^ done(to, thread);
  return {thread, event == 0 ? tip_id(to, thread) : tip(to, thread).events[std::countr_zero(event)]};
}

Witness::Step Machine::step_of(Move move, Value value) const {
  using Kind = Witness::Step::Kind;
  const Node& event = node(move);
  if (!event.is_access()) return {Kind::Fence, move.thread, event.instruction->span};
  const Cell& cell = test_.locations[event.location];
  return {event.kind == Node::Kind::Read ? Kind::Read : Kind::Write, move.thread, event.instruction->span, cell.name,
          test_.reading(value, cell.type)};
}

/// Only a finished run shows which guesses were right.
void Machine::check_guessed_widths(StateView state) const {
  if (std::ranges::none_of(cores_, [](const Core& core) { return core.tree.guesses; })) return;
  Widths widths = widths_;
  for (std::size_t thread = 0; thread < cores_.size(); ++thread) {
    for (const NodeId id : tip(state, thread).events) {
      if (const Node& event = node({thread, id}); event.is_guessed) widths.add(event);
    }
  }
}

std::optional<Ending> Machine::ending(StateView state) const {
  Ending ending;
  std::vector<Value> memory;
  if (!conclude(state, memory, ending.race)) return std::nullopt;
  check_guessed_widths(state);
  for (std::size_t thread = 0; thread < cores_.size(); ++thread) {
    if (const Node& last = tip(state, thread); last.kind == Node::Kind::Fault)
      throw InputError(last.instruction->span,
                       fmt::format("P{} can come here with an address that is no location", thread));
  }
  for (const Observable& observable : test_.observables) {
    const std::optional<std::size_t> thread = observable.thread;
    const Value value = thread ? evaluate(state, *thread, tip(state, *thread).results[ending.observed.size()])
                               : memory[observable.index];
    ending.observed.push_back(normalised(value, test_.cell(observable).type));
  }
  return ending;
}

}  // namespace weft::hw::memory
