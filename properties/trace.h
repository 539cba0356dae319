#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "explorer/system.h"

namespace weft::properties {

struct TraceStep {
  lts::StepDescription step;
  std::optional<lts::Datum> state;       ///< the state after the step; none if it failed
  std::vector<lts::ActorStatus> actors;  ///< the status of each actor after the step
};

/// A run as the search knows it.
struct PackedRun {
  std::vector<lts::StepId> steps;
  std::vector<lts::Word> states;               ///< the state after each step, side by side
  std::optional<lts::StepDescription> failed;  ///< one more step, which leads to no state

  void add(lts::StepId step, lts::StateView to) {
    steps.push_back(step);
    states.insert(states.end(), to.begin(), to.end());
  }
};

/// What a trace needs in order to stay packed.
struct TraceSource {
  std::shared_ptr<explorer::System> system;
  /// This is called before anything is described. It may throw, to end a report that has outgrown a limit.
  std::function<void()> poll = [] {};
};

/// A run that has been replayed: the initial step, then the rules. Copies share their content.
///
/// A described state takes a thousand times the memory. So a trace that has a source stays packed, and describes each
/// part when it is asked for; only one thread at a time may read such a trace.
class Trace {
 public:
  Trace();
  explicit Trace(std::vector<TraceStep> steps);
  Trace(PackedRun run, TraceSource source);

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  bool fails(std::size_t index) const;
  lts::StepDescription step(std::size_t index) const;
  /// Returns the state after a step, or null if the step fails.
  std::shared_ptr<const lts::Datum> state(std::size_t index) const;
  std::vector<lts::ActorStatus> actors(std::size_t index) const;

  /// These unpack the whole trace, and keep the result.
  const std::vector<TraceStep>& steps() const;
  auto begin() const { return steps().begin(); }
  auto end() const { return steps().end(); }
  auto rbegin() const { return steps().rbegin(); }
  auto rend() const { return steps().rend(); }
  const TraceStep& front() const { return steps().front(); }
  const TraceStep& back() const { return steps().back(); }
  const TraceStep& at(std::size_t index) const { return steps().at(index); }
  const TraceStep& operator[](std::size_t index) const { return steps()[index]; }
  // NOLINTNEXTLINE(google-explicit-constructor): programs may take a trace for a vector
  operator const std::vector<TraceStep>&() const { return steps(); }

 private:
  struct Content;

  std::shared_ptr<Content> content_;
  std::size_t size_ = 0;
};

}  // namespace weft::properties
