#pragma once

#include <fmt/format.h>

#include <utility>

#include "base/diagnostic.h"

namespace weft::weftlang {

/// The exception that is thrown in place of an error about something whose own error has been reported.
struct ErrorReported {};

/// Throws an InputError with a formatted message.
template <class... Args>
[[noreturn]] void reject(Span span, fmt::format_string<Args...> message, Args&&... arguments) {
  throw InputError(span, fmt::format(message, std::forward<Args>(arguments)...));
}

}  // namespace weft::weftlang
