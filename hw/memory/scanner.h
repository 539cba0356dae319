#pragma once

#include <cstdint>
#include <string_view>

#include "base/char_cursor.h"
#include "hw/memory/value.h"

namespace weft::hw::memory {

/// Reads a litmus file piece by piece. It has no tokens, since each section of a file has its own lexical rules.
/// Blanks and comments are skipped before each piece. What does not fit throws InputError.
class Scanner {
 public:
  explicit Scanner(const Source& source) : cursor_(source) {}

  /// In a C body `(*` is code.
  void set_in_c_body(bool inside) { in_c_body_ = inside; }

  bool at_end() { return rest().empty(); }
  bool at(std::string_view symbol) { return rest().starts_with(symbol); }
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);

  /// Returns the name that comes next, or nothing.
  std::string_view peek_name();
  bool accept_name(std::string_view name);
  /// `what` is the thing expected, for the message.
  Span name(std::string_view what);

  bool at_number();
  /// Reads a decimal or hexadecimal number, perhaps negative. It may end in any of `suffixes`.
  Value number(std::string_view suffixes = "");

  /// Reads the characters up to the next blank on this line.
  Span word();
  /// Skips past `closing`, or to the end.
  void skip_past(std::string_view closing) { cursor_.take_through(closing); }

  /// Returns where the next piece begins.
  std::uint32_t mark();
  void rewind(std::uint32_t mark) { cursor_.seek(last_end_ = mark); }
  /// Returns the text from `begin` to the end of the last piece.
  Span since(std::uint32_t begin) const { return cursor_.span(begin, last_end_); }
  /// Returns the next piece.
  Span here();

  [[noreturn]] void refuse_expecting(std::string_view what);

 private:
  std::string_view rest();
  void skip_nested_comment();
  Span take(std::size_t length);

  CharCursor cursor_;
  std::uint32_t last_end_ = 0;
  bool in_c_body_ = false;
};

}  // namespace weft::hw::memory
