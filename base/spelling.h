#pragma once

// What every reader does to the words of its input. Only ASCII letters have a case.

#include <string>
#include <string_view>

namespace weft {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool in_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

/// Returns the longest start of `text` whose characters all belong.
std::string_view leading(std::string_view text, bool (*belongs)(char));
/// Is `word` one of the blank-separated `words`?
bool among(std::string_view word, std::string_view words);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\n");

}  // namespace weft
