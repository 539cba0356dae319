#pragma once

// The protocol's framing: headers, an empty line, and as many bytes as `Content-Length` says.

#include <optional>
#include <string>
#include <string_view>

namespace weft::lsp {

/// Blocks until there is something; empty at the end of the stream.
std::string read_some(int descriptor);
/// Throws std::system_error.
void write_all(int descriptor, std::string_view bytes);

std::string framed(std::string_view content);

/// Cuts a stream into the contents of its messages.
class Frames {
 public:
  void add(std::string_view bytes) { pending_ += bytes; }
  /// Nothing until one is complete. Headers without a length give an empty one. Throws InputError past a limit on size.
  std::optional<std::string> next();

 private:
  std::string pending_;
};

}  // namespace weft::lsp
