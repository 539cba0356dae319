#pragma once

#include <functional>
#include <optional>
#include <span>

#include "properties/context.h"

namespace weft::properties {

/// What making a trace takes.
struct Tracing {
  const CheckContext& context;
  std::function<void()> poll = [] {};  ///< a call before each step of the work, which may end it by throwing
};

/// Runs the model from a real initial state through states equivalent to `path`, the stored states that lead to the
/// candidate. That proves the violation, and undoes the renaming by symmetry. Returns nothing if it cannot be done.
/// The steps are put in an order with few switches between actors.
std::optional<Violation> validate(const Tracing& tracing, std::span<const lts::State> path, const Candidate& candidate);

/// Does the same for steps that the model really takes, in the order given.
std::optional<Violation> validate(const Tracing& tracing, const Path& path, const Candidate& candidate);

/// Marks the violation of a run seen to fail as not known to be shortest. Throws std::logic_error if it did not replay.
Violation as_witnessed(std::optional<Violation> replayed);

/// Returns a violation that says why it has no trace, and what is wrong as far as the candidate's own state shows it.
Violation without_trace(const CheckContext& context, const Candidate& candidate, explorer::Limit limit);

Trace trace_of(const Tracing& tracing, const Path& path, std::optional<lts::StepDescription> failed = {});

}  // namespace weft::properties
