#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The text of one input file.
class Source {
 public:
  static constexpr std::size_t max_bytes = std::size_t{64} << 20;

  Source(std::string path, std::string text);

  /// Throws InputError if the file cannot be read, is too large or is not text.
  static std::shared_ptr<const Source> read(const std::string& path);

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }

  /// Lines and columns count from 1, columns in characters.
  unsigned line_of(std::size_t offset) const;
  unsigned column_of(std::size_t offset) const;
  std::string_view line(unsigned number) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

/// A stretch of a Source, which must outlive it.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  Span through(Span last) const { return {source, begin, last.end}; }
  unsigned line() const { return source->line_of(begin); }
  std::string_view text() const { return source->text().substr(begin, end - begin); }
  /// Returns the text on one line, shortened if long, for use in a message.
  std::string quote() const;
};

/// Is it the first byte of a UTF-8 character?
inline bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U; }
/// Returns the number of UTF-8 characters in `text`.
std::size_t count_characters(std::string_view text);

}  // namespace weft
