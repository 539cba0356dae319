#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "explorer/state.h"

namespace weft::properties {

/// Something wrong at a stored state, before it has a trace.
struct Finding {
  /// In the order of precedence, among findings of equally many steps.
  enum class Kind : std::uint8_t { Property, FailingStep, FailingGuard, Deadlock, Trap };

  Kind kind{};
  std::size_t depth = 0;    ///< of the state
  std::uint32_t which = 0;  ///< the PropertyId or the StepId
  std::uint32_t instance = 0;
  explorer::State state;  ///< empty if an initial step fails

  std::size_t steps() const { return kind == Kind::FailingStep && !state.empty() ? depth + 1 : depth; }
};

/// Keeps the finding that is to be reported, whatever the order in which they come.
inline void keep_first(std::optional<Finding>& first, Finding other) {
  const auto rank = [](const Finding& f) { return std::tuple(f.steps(), f.kind, f.which, f.instance); };
  if (!first || rank(other) < rank(*first) || (rank(other) == rank(*first) && other.state < first->state))
    first = std::move(other);
}

}  // namespace weft::properties
