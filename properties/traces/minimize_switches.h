#pragma once

#include <functional>
#include <optional>

#include "explorer/system.h"
#include "properties/candidate.h"

namespace weft::properties {

/// Interleaves the same steps, to the same last state, with fewer switches between actors: the fewest, unless the path
/// is too long for a fixed amount of work. `then` is a step that will follow it. `poll` may end the work by throwing.
void minimize_switches(
    explorer::Replayer& model, Path& path, std::optional<lts::StepId> then, const std::function<void()>& poll = [] {});

}  // namespace weft::properties
