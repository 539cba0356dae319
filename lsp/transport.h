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

inline std::string framed(const std::string& content) {
  return "Content-Length: " + std::to_string(content.size()) + "\r\n\r\n" + content;
}

/// Cuts a stream into the contents of its messages.
class Frames {
 public:
  void add(std::string_view bytes) { pending_ += bytes; }
  /// Returns a complete message, if any; an empty one for headers without a length. Throws InputError if too large.
  std::optional<std::string> next();

 private:
  std::string pending_;
};

}  // namespace weft::lsp
