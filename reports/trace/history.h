#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "properties/trace.h"

namespace weft::reports {

/// One operation of a linearizable object in a trace.
struct OperationSpan {
  /// A step, and the position among all invocations and responses of the trace.
  struct Moment {
    std::size_t step = 0;
    std::size_t event = 0;
  };

  std::string actor;
  std::string call;
  std::string result;
  Moment invoked;
  std::optional<Moment> responded;
  std::optional<std::size_t> crashed_in;  ///< the step in which its node crashed; it stays open

  /// Returns `pop() = 2`.
  std::string text() const { return result.empty() ? call : call + " = " + result; }
};

/// Lists the operations in the order of their invocation.
std::vector<OperationSpan> history_of(const properties::Trace& trace);

/// Returns a line for each, with a bar from its invocation to its response.
std::vector<std::string> history_lines(const std::vector<OperationSpan>& history);

}  // namespace weft::reports
