#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "lang/interpreter/evaluator.h"

namespace weft::interpreter {

/// An Interpreter runs rules for one thread.
class Interpreter {
 public:
  /// The record of one run of an instance with one sequence of choices, from which a trace is written.
  struct RunRecord {
    lts::StepDescription step;
    lts::State state;  ///< the state that the run left
    bool fired = false;
    std::vector<Failure> failures;                   ///< the failures, of which all but the last refute a property
    std::vector<const ir::Variable*> open_searches;  ///< the exhaustive loops that it failed in
  };

  struct Instances {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::size_t most_runs = std::numeric_limits<std::size_t>::max();
  };

  Interpreter(const ir::Model& model, const analysis::LoopOrderChecks& order_checks)
      : evaluator_(model, order_checks), work_(model.width()) {}

  /// Tries every instance of `rule` on the state at position `parent` of its batch. For a start rule `state` is
  /// empty, which stands for zeros but equals no successor. Throws std::bad_alloc if `out` has no more room.
  void fire(const ir::Rule& rule, lts::StateView state, std::uint32_t parent, ir::Firings& out) {
    fire_some(rule, {.end = rule.instances}, state, parent, out);
  }
  /// Returns false if it has stopped after `most_runs`.
  bool fire_some(const ir::Rule& rule, Instances instances, lts::StateView state, std::uint32_t parent,
                 ir::Firings& out);

  // These change only the marks in `effects`.

  /// Runs the instance with each sequence of choices, and returns the first run that is `wanted`.
  std::optional<RunRecord> find_run(const ir::Rule& rule, std::uint32_t instance, lts::StateView state,
                                    ir::Firings& effects, const std::function<bool(RunRecord&)>& wanted);
  /// Runs `notes`, which stand inside the rule's binders, and returns what they say of an instance.
  lts::StepDescription describe_step(const ir::Rule& rule, std::uint32_t instance, lts::StateView state,
                                     ir::Firings& effects, const ir::Block& notes);
  /// Writes to `flaw` why the guard of an instance has its value.
  void explain(const ir::Rule& test, std::uint32_t instance, lts::StateView state, ir::Firings& effects,
               lts::FlawDescription& flaw);
  /// Returns the offset, in any state, of the element that the instance's `parameter`, a slot, stands for.
  ir::Bits slot_offset(const ir::Rule& rule, std::uint32_t instance, const ir::Loop& parameter, ir::Firings& effects);

 private:
  enum class Stage : std::uint8_t { Disabled, Guard, Body, Fired };

  /// Failures are left in the evaluator.
  Stage attempt(const ir::Rule& rule, std::uint32_t instance, ir::Firings& effects);
  void load(lts::StateView state);
  std::vector<lts::Datum> arguments(const ir::Rule& rule);

  Evaluator evaluator_;
  lts::State work_;
};

}  // namespace weft::interpreter
