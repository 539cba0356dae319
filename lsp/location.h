#pragma once

// Places in files, as the Language Server Protocol gives them.

#include <compare>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/source.h"

namespace weft::lsp {

/// Both members count from 0, and `character` in UTF-16 code units.
struct Position {
  unsigned line = 0;
  unsigned character = 0;

  auto operator<=>(const Position&) const = default;
};

struct Range {
  Position start;
  Position end;

  auto operator<=>(const Range&) const = default;
};

struct Location {
  std::string uri;
  Range range;
};

Position position_of(const Source& source, std::size_t offset);
Range range_of(Span span);
Range range_of(const Diagnostic& diagnostic);

/// A URI that names no local file, as that of a new buffer, is its own path.
std::string path_of(std::string_view uri);
std::string uri_of(const std::string& path);
/// Returns a key that is the same for all the paths of one file, which need not exist.
std::string identity_of(const std::string& path);

}  // namespace weft::lsp
