#include "lsp/location.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <limits>
#include <system_error>

#include "base/file_identity.h"
#include "base/numbers.h"

namespace weft::lsp {
namespace {

/// Counts the UTF-16 code units of the first `characters` of UTF-8 text.
unsigned code_units(std::string_view text, std::size_t characters = std::numeric_limits<std::size_t>::max()) {
  unsigned units = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte & 0xc0U) == 0x80) continue;
    if (characters-- == 0) break;
    units += byte >= 0xf0 ? 2 : 1;
  }
  return units;
}

}  // namespace

Position position_of(const Source& source, std::size_t offset) {
  const unsigned number = source.line_of(offset);
  const std::string_view line = source.line(number);
  return {number - 1, code_units(line.substr(0, offset - (line.data() - source.text().data())))};
}

Range range_of(Span span) { return {position_of(*span.source, span.begin), position_of(*span.source, span.end)}; }

Range range_of(const Diagnostic& diagnostic) {
  if (diagnostic.line == 0) return {};
  const std::size_t before = std::max(diagnostic.column, 1U) - 1;
  return {{diagnostic.line - 1, code_units(diagnostic.source_line, before)},
          {diagnostic.line - 1, code_units(diagnostic.source_line, before + diagnostic.width)}};
}

std::string path_of(std::string_view uri) {
  for (const std::string_view prefix : {"file:///", "file://localhost/"}) {
    if (!uri.starts_with(prefix)) continue;
    std::string path = "/";
    for (std::string_view rest = uri.substr(prefix.size()); !rest.empty();) {
      const bool has_escape = rest.size() >= 3 && rest[0] == '%';
      const auto byte = has_escape ? parse_integer<unsigned char>(rest.substr(1, 2), 16) : std::nullopt;
      path += byte ? static_cast<char>(*byte) : rest[0];
      rest.remove_prefix(byte ? 3 : 1);
    }
    return path;
  }
  return std::string(uri);
}

std::string uri_of(const std::string& path) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::error_code unknown;
  const std::filesystem::path whole = std::filesystem::absolute(path, unknown);
  // Links stay as the user sees them, unless a `..` leads out of one.
  const std::string plain = whole.lexically_normal();
  std::string uri = "file://";
  for (const char c : identity_of(plain) == identity_of(whole) ? plain : identity_of(whole)) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos) {
      uri += c;
    } else {
      uri += {'%', digits[byte >> 4U], digits[byte & 0xfU]};
    }
  }
  return uri;
}

std::string identity_of(const std::string& path) { return file_identity(path); }

}  // namespace weft::lsp
