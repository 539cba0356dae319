#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "base/diagnostic.h"

namespace weft::hw {

/// A DOT file on its way to libcgraph, which keeps no places. It gets the text a word at a time, so whatever it has
/// just read stands a little before the point that the text has reached.
class DotInput {
 public:
  explicit DotInput(const Source& source) : source_(source), text_(source.text()) {}

  /// Copies the next piece, and returns its size; 0 at the end.
  std::size_t read(std::span<char> buffer);
  bool at_end() const { return position_ == text_.size(); }

  /// Returns the last character that was read.
  Span here() const;
  /// Returns the place of the name that was read last.
  Span place_of(std::string_view name);
  /// Returns the place of the value that the attribute was given last.
  Span place_of(std::string_view attribute, std::string_view value);

  /// Returns the error that a message of libcgraph's stands for.
  InputError error_for(std::string_view complaint, bool in_graph, bool directed) const;

 private:
  Span span(std::size_t begin, std::size_t size) const;
  std::optional<std::size_t> find_last(std::string_view word) const;
  std::size_t start_of_line_in(std::string_view complaint) const;
  InputError error_at_end(std::string_view complaint) const;

  const Source& source_;
  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t last_placed_ = 0;  ///< the position when a place was last asked for
};

}  // namespace weft::hw
