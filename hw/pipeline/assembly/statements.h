#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/spelling.h"

namespace weft::hw::pipeline {

constexpr bool is_name_character(char c) { return in_word(c) || c == '.' || c == '$'; }

struct Statement {
  enum class Kind : std::uint8_t {
    Label,       ///< `word:`, or `word = .`
    Assignment,  ///< `word = rest`
    Directive,
    Instruction,
    Comment,  ///< on a line of its own
  };

  Kind kind = Kind::Comment;
  Span whole;
  Span word;
  Span rest;
  Span comment;  ///< the comment that follows on the line, with its mark
};

/// Comments start with `#`, `//` or `;`, or stand in `/* */`. But `#8` after a comma is an immediate, and a `;` before
/// an instruction separates the two, as `|` does, unless the file has `;` comments elsewhere.
std::vector<Statement> split_statements(const Source& source, std::vector<Diagnostic>& warnings);

/// Splits the operands at commas, or at blanks as MARS allows.
std::vector<std::string> split_operands(std::string_view text);

}  // namespace weft::hw::pipeline
