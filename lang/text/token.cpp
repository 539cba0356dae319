#include "lang/text/token.h"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "base/diagnostic.h"

namespace weft::text {

bool Scanner::take(std::string_view text) {
  if (!rest_.starts_with(text)) return false;
  skip(text.size());
  return true;
}

bool Scanner::take_blank() {
  // With the no-break space of pasted text, the mark of concatenated files, and DOS's end of file.
  constexpr auto blanks =
      std::to_array<std::string_view>({" ", "\t", "\n", "\r", "\f", "\v", "\u00a0", "\ufeff", "\x1a"});
  return std::ranges::any_of(blanks, [&](std::string_view blank) { return take(blank); });
}

void Scanner::refuse_character() {
  const auto byte = static_cast<unsigned char>(rest_.front());
  skip(1);
  while (!rest_.empty() && count_characters(rest_.substr(0, 1)) == 0) skip(1);
  if (std::isprint(byte) != 0 || span().text().size() > 1)
    throw InputError(span(), fmt::format("unexpected character '{}'", span().text()));
  throw InputError(span(), fmt::format("unexpected byte 0x{:02x}; save the file as UTF-8 text", byte));
}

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
