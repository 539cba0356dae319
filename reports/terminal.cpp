#include "reports/terminal.h"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/source.h"

namespace weft::reports {
namespace {

fmt::text_style style_of(Terminal::Tone tone) {
  switch (tone) {
    case Terminal::Tone::Good: return fmt::emphasis::bold | fmt::fg(fmt::terminal_color::green);
    case Terminal::Tone::Bad: return fmt::emphasis::bold | fmt::fg(fmt::terminal_color::red);
    case Terminal::Tone::Warning: return fmt::emphasis::bold | fmt::fg(fmt::terminal_color::yellow);
    case Terminal::Tone::Strong: return fmt::emphasis::bold;
    case Terminal::Tone::Faint: break;
  }
  return fmt::emphasis::faint;
}

}  // namespace

std::string Terminal::paint(Tone tone, std::string_view text) const {
  return colour ? fmt::format(style_of(tone), "{}", text) : std::string(text);
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte >= ' ' && byte != 0x7f) || c == '\t') {
      result += c;
    } else {
      result += c == '\n' ? "\\n" : fmt::format("\\x{:02x}", byte);
    }
  }
  return result;
}

std::string with_commas(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string spaces_after(std::string_view text, std::size_t width) {
  std::string spaces(width - std::min(width, count_characters(text)), ' ');
  return spaces;
}

}  // namespace weft::reports
