#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace weft::reports {

/// Where text is going.
struct Terminal {
  enum class Tone : std::uint8_t { Good, Bad, Warning, Strong, Faint };

  bool colour = false;
  std::size_t columns = 120;

  std::string paint(Tone tone, std::string_view text) const;
};

/// A user's text, with the control characters that would act on a terminal spelt out.
std::string printable(std::string_view text);

/// `1,093`
std::string with_commas(std::uint64_t number);

/// `1 step`, `2 steps`
std::string counted(std::uint64_t count, std::string_view noun);

/// What it takes to fill `width` characters.
std::string spaces_after(std::string_view text, std::size_t width);

}  // namespace weft::reports
