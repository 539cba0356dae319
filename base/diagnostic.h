#pragma once

#include <cstddef>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/source.h"

namespace weft {

/// An error in, or a warning about, the input. It keeps its own copy of the source line.
struct Diagnostic {
  std::string file;     ///< the path; empty for the command line
  unsigned line = 0;    ///< the line's number; 0 for the file as a whole
  unsigned column = 0;  ///< the position in characters
  std::string message;
  std::string source_line;
  std::size_t width = 0;  ///< characters to underline

  static Diagnostic at(Span span, std::string message);
};

/// Bad input: the user can mend it.
class InputError : public std::exception {
 public:
  explicit InputError(std::vector<Diagnostic> errors) : errors_(std::move(errors)) {}
  explicit InputError(Diagnostic error) : errors_{std::move(error)} {}
  InputError(Span span, std::string message) : InputError(Diagnostic::at(span, std::move(message))) {}

  const char* what() const noexcept override { return errors_.front().message.c_str(); }
  const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  std::vector<Diagnostic> errors_;
};

/// Returns "; did you mean 'x'?" for the candidate nearest to `word`, or nothing if none is near.
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

}  // namespace weft
