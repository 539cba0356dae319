#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft::cli {

enum class OutputKind : std::uint8_t { Trace, Page, Junit, Dependencies, Assembly };

/// Returns the name of the kind with its article, as in "a trace of weft's".
std::string_view name_of(OutputKind kind);

/// Is the file such an output, of this release or an earlier one? Assembly bears no mark of weft's, so all that
/// `weft pipeline` can read counts.
bool holds_output(const std::string& path, OutputKind kind);

}  // namespace weft::cli
