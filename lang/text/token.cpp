#include "lang/text/token.h"

#include <charconv>

#include "base/diagnostic.h"

namespace weft::text {

std::uint64_t value_of(const Token& number) {
  const bool hexadecimal = number.text.starts_with("0x");
  const char* last = number.text.data() + number.text.size();
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(number.text.data() + (hexadecimal ? 2 : 0), last, value, hexadecimal ? 16 : 10);
  if (error == std::errc::result_out_of_range) throw InputError(number.span, "this number does not fit in 64 bits");
  if (error != std::errc() || end != last) throw InputError(number.span, "this is not a number");
  return value;
}

}  // namespace weft::text
