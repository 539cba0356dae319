#include "lang/text/token.h"

#include "base/diagnostic.h"
#include "base/numbers.h"

namespace weft::text {

std::uint64_t value_of(const Token& number) {
  const bool hexadecimal = number.text.starts_with("0x");
  const std::string_view text = std::string_view(number.text).substr(hexadecimal ? 2 : 0);
  const int base = hexadecimal ? 16 : 10;
  if (const auto value = parse_integer<std::uint64_t>(text, base)) return *value;
  const std::string_view digits =
      text.substr(0, text.find_first_not_of(hexadecimal ? "0123456789abcdefABCDEF" : "0123456789"));
  const bool overflows = !digits.empty() && !parse_integer<std::uint64_t>(digits, base);
  throw InputError(number.span, overflows ? "this number does not fit in 64 bits" : "this is not a number");
}

}  // namespace weft::text
