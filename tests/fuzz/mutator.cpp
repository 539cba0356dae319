// Changes of single bytes seldom get past a parser, so most of ours change whole words and lines.

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

constexpr auto edge_numbers =
    std::to_array<std::string_view>({"0", "1", "-1", "63", "64", "65", "65536", "2147483648", "4294967296",
                                     "9223372036854775807", "-9223372036854775808", "18446744073709551615"});

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool in_line(char c) { return c != '\n'; }

/// The first stretch of such characters that ends after `at`. It may be empty.
std::string_view stretch(std::string_view text, std::size_t at, bool (*is_inside)(char)) {
  while (at < text.size() && !is_inside(text[at])) ++at;
  std::size_t end = at;
  while (at > 0 && is_inside(text[at - 1])) --at;
  while (end < text.size() && is_inside(text[end])) ++end;
  return text.substr(at, end - at);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  std::mt19937 random(seed);
  if (size == 0 || random() % 3 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::string before(data, data + size);
  const auto unit = random() % 4 == 0 ? in_line : in_word;
  const std::string_view old = stretch(before, random() % size, unit);
  std::string other(stretch(before, random() % size, unit));
  if (old.find_first_not_of("0123456789") == std::string_view::npos && random() % 2 == 0)
    other = edge_numbers[random() % edge_numbers.size()];
  if (unit == in_line) other = random() % 2 == 0 ? "" : other + '\n' + std::string(old);
  const std::string after = std::string(before).replace(old.data() - before.data(), old.size(), other);
  return std::copy_n(after.begin(), std::min(after.size(), room), data) - data;
}
