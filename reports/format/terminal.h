#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft::reports {

/// A Terminal describes where text is going.
struct Terminal {
  enum class Tone : std::uint8_t { Good, Bad, Warning, Strong, Faint, Plain };

  bool colour = false;
  std::size_t columns = 120;

  std::string paint(Tone tone, std::string_view text) const;
};

/// Returns a user's text, with the control characters that would act on a terminal spelt out.
std::string printable(std::string_view text);

/// Returns the text with each line made printable and indented.
std::string paragraph(const std::string& text, std::string_view indent);

/// Returns text such as `1,093`.
std::string with_commas(std::uint64_t number);

/// Returns text such as `1 step` or `2 steps`.
std::string counted(std::uint64_t count, std::string_view noun);

/// Returns the spaces that pad `text` to `width` characters.
std::string spaces_after(std::string_view text, std::size_t width);

/// Joins the items with commas, on as few lines of `width` as hold them.
std::vector<std::string> fill(const std::vector<std::string>& items, std::size_t width);

/// Returns the lines of a text, made printable and broken at spaces.
std::vector<std::string> wrapped(const std::string& text, std::size_t width);

/// Returns at most `width` characters of the text, the last of them `…` if some are missing.
std::string clipped(std::string_view text, std::size_t width);

}  // namespace weft::reports
