#pragma once

#include <cstdint>
#include <string_view>

namespace weft::tla::syntax {

enum class Fixity : std::uint8_t { Prefix, Infix, Postfix };

/// An operator that is written as a symbol. Two whose ranges of precedence overlap need parentheses.
struct Operator {
  Fixity fixity{};
  int low = 0;
  int high = 0;
  bool associates = false;  ///< to the left
};

/// Returns the operator of that name, or null. The minus of `-x` is named `-.`.
const Operator* find_operator(std::string_view name);

/// Returns the one name that the parser knows for a spelling of an operator or a mark, or nothing if it is neither.
std::string_view name_of_symbol(std::string_view spelling);

}  // namespace weft::tla::syntax
