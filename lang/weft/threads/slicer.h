#pragma once

// A thread is lowered as sequential code with an ir::Placeholder wherever a step ends. This cuts it into steps.

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "lang/ir/build.h"

namespace weft::weftlang {

/// What a thread needs in order to go on from a stop.
struct Resumption {
  std::vector<const ir::Variable*> live;  ///< the live variables, in the order of their first mention
  std::vector<const ir::Loop*> loops;     ///< the loops that it stands in
  bool is_in_while = false;
};

/// Returns the Resumption of each placeholder. `body` must outlive the result.
std::map<std::size_t, Resumption> resumptions(const ir::Block& body);

/// Returns the code from a placeholder, or from the start, up to the next ones, which are replaced by what `stop`
/// gives.
ir::Block slice(const ir::Block& body, std::optional<std::size_t> from, const ir::Builder& build,
                const std::function<ir::Block(std::size_t)>& stop);

/// Declares the locals that the step writes a part of although they were not saved, as nothing reads them again.
ir::Block with_dead_locals(ir::Block step);

/// Returns the placeholder that the block comes to before it has touched the state, if there is one.
std::optional<std::size_t> opening_stop(const ir::Block& block);

}  // namespace weft::weftlang
