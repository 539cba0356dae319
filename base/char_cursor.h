#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "base/spelling.h"

namespace weft {

/// A position in a Source, which must outlive it. No move goes past the end of the text.
class CharCursor {
 public:
  explicit CharCursor(const Source& source) : source_(source), rest_(source.text()) {}

  std::uint32_t offset() const { return static_cast<std::uint32_t>(source_.text().size() - rest_.size()); }
  std::string_view rest() const { return rest_; }
  std::string_view rest_of_line() const { return rest_.substr(0, rest_.find('\n')); }
  bool at_end() const { return rest_.empty(); }
  bool at(std::string_view text) const { return rest_.starts_with(text); }
  /// Returns the byte that lies `distance` ahead, or 0 past the end.
  char peek(std::size_t distance = 0) const { return distance < rest_.size() ? rest_[distance] : '\0'; }

  Span span(std::uint32_t begin, std::uint32_t end) const { return {&source_, begin, end}; }
  Span since(std::uint32_t begin) const { return span(begin, offset()); }
  Span ahead(std::size_t bytes) const {
    return span(offset(), offset() + static_cast<std::uint32_t>(std::min(bytes, rest_.size())));
  }

  void seek(std::uint32_t offset) { rest_ = source_.text().substr(offset); }
  /// The three `skip` functions return the text that they pass.
  Span skip(std::size_t bytes) {
    const Span passed = ahead(bytes);
    seek(passed.end);
    return passed;
  }
  Span skip_while(bool (*belongs)(char)) { return skip(leading(rest_, belongs).size()); }
  Span skip_until(std::string_view any_of) { return skip(rest_.find_first_of(any_of)); }
  /// Passes `text` if it comes next.
  bool take(std::string_view text) {
    if (!at(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  /// Passes the next `closing`. If there is none, it goes to the end and returns false.
  bool take_through(std::string_view closing) {
    skip(rest_.find(closing));
    return take(closing);
  }

 private:
  const Source& source_;
  std::string_view rest_;
};

/// Returns the blank-separated words of each line that has any. A `#` starts a comment.
std::vector<std::vector<Span>> words_by_line(const Source& source);

}  // namespace weft
