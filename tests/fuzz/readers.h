#pragma once

#include <string>
#include <string_view>

namespace weft::test {

/// One of weft's file formats.
struct Reader {
  std::string_view name;
  /// Reads the file, does a little with it, and tells what came out. Throws InputError, and nothing else.
  std::string (*read)(const std::string& path);
};

/// Throws std::invalid_argument.
const Reader& reader_named(std::string_view name);

}  // namespace weft::test
