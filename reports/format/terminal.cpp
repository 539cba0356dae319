#include "reports/format/terminal.h"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/source.h"

namespace weft::reports {
namespace {

fmt::text_style style_of(Terminal::Tone tone) {
  switch (tone) {
    case Terminal::Tone::Good: return fmt::emphasis::bold | fmt::fg(fmt::terminal_color::green);
    case Terminal::Tone::Bad: return fmt::emphasis::bold | fmt::fg(fmt::terminal_color::red);
    case Terminal::Tone::Warning: return fmt::emphasis::bold | fmt::fg(fmt::terminal_color::yellow);
    case Terminal::Tone::Strong: return fmt::emphasis::bold;
    case Terminal::Tone::Faint:
    case Terminal::Tone::Plain: break;
  }
  return fmt::emphasis::faint;
}

}  // namespace

std::string Terminal::paint(Tone tone, std::string_view text) const {
  return colour && tone != Tone::Plain ? fmt::format(style_of(tone), "{}", text) : std::string(text);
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

std::string paragraph(const std::string& text, std::string_view indent) {
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) result += fmt::format("{}{}\n", indent, printable(line));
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

std::vector<std::string> fill(const std::vector<std::string>& items, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (lines.empty() || count_characters(lines.back()) + 2 + count_characters(item) > width) {
      lines.push_back(item);
    } else {
      lines.back() += ", " + item;
    }
  }
  return lines;
}

std::vector<std::string> wrapped(const std::string& text, std::size_t width) {
  std::vector<std::string> lines;
  std::istringstream paragraphs(text);
  for (std::string paragraph; std::getline(paragraphs, paragraph);) {
    std::istringstream words(printable(paragraph));
    lines.emplace_back();
    for (std::string word; words >> word;) {
      if (!lines.back().empty() && count_characters(lines.back()) + 1 + count_characters(word) > width)
        lines.emplace_back();
      lines.back() += (lines.back().empty() ? "" : " ") + word;
    }
  }
  return lines;
}

std::string clipped(std::string_view text, std::size_t width) {
  if (count_characters(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (std::size_t count = 0; (count += count_characters(text.substr(end, 1))) < width;) ++end;
  return std::string(text.substr(0, end)) + "…";
}

}  // namespace weft::reports
