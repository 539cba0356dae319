#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hw/pipeline/assembly/statements.h"

namespace weft::hw::pipeline {

/// The labels of a file and how they are used, and its named constants.
class Symbols {
 public:
  struct Label {
    unsigned mentions = 0;  ///< the uses as a target, an address or an entry point
    bool anchored = false;  ///< a relocation needs it to stay on its instruction
  };

  /// Throws InputError if a label is defined twice.
  explicit Symbols(std::span<const Statement> statements);

  /// Returns the statement that defines the label which statement `from` calls `name`. Knows `1b` and `1f`; a
  /// textbook's `LOOP` finds `Loop`.
  std::optional<std::size_t> find(std::string_view name, std::size_t from) const;
  Label label(std::size_t statement) const;
  std::vector<std::string> names() const;

  void define(std::string_view name, std::string_view value);
  /// Returns the text with the constants defined so far in place of their names.
  std::string expand(std::string_view text) const;

 private:
  void count_mentions(const Statement& statement, std::size_t index);

  std::map<std::string, std::vector<std::size_t>, std::less<>> definitions_;
  std::map<std::string, std::size_t> in_lower_case_;
  std::map<std::size_t, Label> labels_;
  std::map<std::string, std::string, std::less<>> constants_;
};

/// Parses decimal, `0x`, `0b` or a character, but not `010`, which is 8 to some assemblers and 10 to others.
std::optional<std::int64_t> parse_number(std::string_view text);

}  // namespace weft::hw::pipeline
