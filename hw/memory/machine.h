#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "explorer/system.h"
#include "hw/memory/test.h"
#include "hw/memory/unfolding.h"
#include "hw/memory/witness.h"

namespace weft::hw::memory {

using lts::State;
using lts::StateView;
using lts::Word;

/// What a finished run comes to.
struct Ending {
  std::vector<Value> observed;  ///< the value for each of the test's observables
  std::optional<Race> race;
};

/// Threads that move through their unfoldings, in any order that the model does not forbid, over a memory that a
/// subclass supplies. A thread that runs ahead of a branch guesses the way; if a guard then fails, that run just ends.
///
/// A state has a word for each thread, with the furthest node that it has reached and the events that are done; then
/// the values that the threads have read; then the memory.
class Machine : public explorer::System {
 public:
  /// The one property, which the states meet in which all threads have ended.
  static constexpr lts::PropertyId finished{};

  std::size_t width() const final { return start_.size(); }
  std::span<const lts::Property> properties() const final { return {&property_, 1}; }
  bool must_move() const final { return false; }
  std::unique_ptr<explorer::Stepper> stepper() final { return replayer(); }
  std::unique_ptr<explorer::Replayer> replayer() final;

  /// Returns a finished state's result, unless the model rejects it. Throws InputError if it accessed what is no
  /// location, or mixed sizes.
  std::optional<Ending> ending(StateView state) const;
  /// Returns how far the run to a finished state departs from an interleaving. The least makes the plainest witness.
  virtual std::size_t inversions(StateView state) const = 0;
  /// `path` leads from the initial state to a finished one.
  virtual std::vector<Witness::Step> explain(std::span<const State> path) const = 0;

 protected:
  /// The sets of locations that are read and written.
  struct Footprint {
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;

    void add(Footprint other) {
      reads |= other.reads;
      writes |= other.writes;
    }
    bool conflicts(Footprint other) const {
      return ((reads & other.writes) | (writes & (other.reads | other.writes))) != 0;
    }
  };
  /// A summary of a node and all below it.
  struct SubtreeSummary {
    Events gate = ~Events{0};  ///< what every step there waits for
    Events needs = 0;          ///< the reads whose values are used there
    Footprint footprint;
  };
  struct Core {
    Unfolding tree;
    std::vector<Events> waits;            ///< the events that each node waits for
    std::vector<SubtreeSummary> summary;  ///< the summary of each node's subtree
    std::size_t inputs = 0;               ///< where in a state its values start
  };
  struct Move {
    std::size_t thread = 0;
    NodeId node = 0;
  };

  /// The successors of one state, side by side.
  using Successors = std::vector<Word>;

  Machine(const Test& test, Model model);

  /// Adds a successor for each way to make the move, whose thread is ready for it.
  virtual void perform(StateView state, Move move, Successors& successors) const = 0;
  /// Returns what another thread must not touch, if the move is to have the same effect before and after it.
  virtual Footprint exposure(const Node& node) const { return footprint_of(node); }
  /// Adds the locations' values and any race. False if the model rejects the run.
  virtual bool conclude(StateView state, std::vector<Value>& memory, std::optional<Race>& race) const = 0;

  /// Adds a copy of the state in which the move is done, and returns it; or nothing, if `read` refutes a guess.
  std::span<Word> advance(StateView state, Move move, Value read, Successors& successors) const;
  /// Returns the move that leads from one state to the next.
  Move move_between(StateView from, StateView to) const;
  Witness::Step step_of(Move move, Value value) const;

  static Events done(StateView state, std::size_t thread) {
    return state[thread] & ((Events{1} << Unfolding::max_events) - 1);
  }
  static NodeId tip_id(StateView state, std::size_t thread) {
    return static_cast<NodeId>(state[thread] >> Unfolding::max_events);
  }
  const Node& tip(StateView state, std::size_t thread) const { return node({thread, tip_id(state, thread)}); }
  const Node& node(Move move) const { return cores_[move.thread].tree.nodes[move.node]; }
  Value evaluate(StateView state, std::size_t thread, TermId term) const {
    return cores_[thread].tree.terms.evaluate(term, state.subspan(cores_[thread].inputs));
  }
  static Footprint footprint_of(const Node& node);

  const Test& test() const { return test_; }
  Model model() const { return model_; }
  const std::vector<Core>& cores() const { return cores_; }
  const std::vector<Value>& initial_values() const { return initial_values_; }
  /// Adds words to the state, and returns where they start.
  std::size_t allot(std::span<const Word> initial);

 private:
  class Runner;

  bool is_step(const Node& node) const;
  void summarise_subtrees(Core& core) const;
  void check_guessed_widths(StateView state) const;

  const Test& test_;
  Model model_;
  lts::Property property_{.kind = lts::Property::Kind::Reachable, .flaw = lts::Flaw::Cover, .name = "finished"};
  std::vector<Core> cores_;
  Widths widths_;  ///< the widths of the accesses whose location is not guessed
  std::vector<Value> initial_values_;
  State start_;
};

/// The test must outlive the machine, which unless it `explains` may not count inversions. Throws InputError.
std::unique_ptr<Machine> reordering_machine(const Test& test, Model model, bool explains);
std::unique_ptr<Machine> rc11_machine(const Test& test);

}  // namespace weft::hw::memory
