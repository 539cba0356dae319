#include "base/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"

namespace weft {

Source::Source(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
  for (std::size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\r' && text_[at + 1] != '\n') text_[at] = '\n';
    if (text_[at] == '\n') line_starts_.push_back(at + 1);
  }
}

std::shared_ptr<const Source> Source::read(const std::string& path) {
  const auto refuse = [&](std::string message) { return InputError({.file = path, .message = std::move(message)}); };
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1U << 16U> block{};
  while (file && text.size() <= max_bytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (text.size() > max_bytes)
    throw refuse(fmt::format("the file is larger than the limit of {} MiB", max_bytes >> 20));
  if (!file.eof()) throw refuse("cannot read the file: " + std::generic_category().message(errno));
  if (text.find('\0') != std::string::npos) throw refuse("the file is binary or UTF-16; save it as UTF-8 text");
  return std::make_shared<const Source>(path, std::move(text));
}

unsigned Source::line_of(std::size_t offset) const {
  return static_cast<unsigned>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

unsigned Source::column_of(std::size_t offset) const {
  const std::size_t start = line_starts_[line_of(offset) - 1];
  return static_cast<unsigned>(count_characters(text().substr(start, offset - start))) + 1;
}

std::string_view Source::line(unsigned number) const {
  const std::string_view rest = text().substr(line_starts_[number - 1]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string Span::quote() const {
  constexpr std::size_t longest = 160;
  std::string result;
  for (const char c : text()) {
    if (result.size() >= longest && starts_character(c)) return result + "...";
    if (!is_blank(c)) {
      result += c;
    } else if (!result.ends_with(' ')) {
      result += ' ';
    }
  }
  return result;
}

std::size_t count_characters(std::string_view text) { return std::ranges::count_if(text, starts_character); }

}  // namespace weft
