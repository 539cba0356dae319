#pragma once

#include <optional>
#include <span>

#include "explorer/system.h"
#include "properties/finding.h"
#include "properties/verdict.h"

namespace weft::properties {

/// Runs the model from a real initial state through states equivalent to `path`, the stored states that lead to the
/// finding. That proves the finding, and undoes the renaming by symmetry. Nothing if it cannot be done.
/// The steps are put in an order with few switches between actors.
std::optional<Violation> replay(explorer::System& system, std::span<const explorer::State> path,
                                const Finding& finding);

/// The same for steps that the model really takes, in the order given.
std::optional<Violation> replay(explorer::System& system, const Path& path, const Finding& finding);

/// Of a run that was seen to fail, and is not known to be the shortest. Throws std::logic_error if it did not replay.
Violation as_witnessed(std::optional<Violation> replayed);

/// `from` is empty for an initial step.
TraceStep describe(explorer::Replayer& model, explorer::StateView from, const Move& move);
Trace describe(explorer::Replayer& model, const Path& path);

}  // namespace weft::properties
