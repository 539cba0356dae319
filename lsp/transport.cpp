#include "lsp/transport.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <limits>
#include <system_error>

#include "base/diagnostic.h"
#include "base/numbers.h"
#include "base/spelling.h"

namespace weft::lsp {
namespace {

constexpr std::size_t max_headers = std::size_t{1} << 20U;

/// It is looked for anywhere, since what a message of the wrong length left over comes before it.
std::size_t content_length(std::string_view written) {
  constexpr std::string_view name = "content-length:";
  const std::string headers = lower_case(written);
  const std::size_t at = headers.rfind(name);
  if (at == std::string::npos) return 0;
  const std::size_t digits = std::min(headers.find_first_not_of(" \t", at + name.size()), headers.size());
  const std::string number = headers.substr(digits, headers.find_first_not_of("0123456789", digits) - digits);
  return number.empty() ? 0 : parse_integer<std::size_t>(number).value_or(std::numeric_limits<std::size_t>::max());
}

}  // namespace

std::string read_some(int descriptor) {
  std::array<char, 1U << 16U> block{};
  const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, block.data(), block.size()));
  return {block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot write a message");
    bytes.remove_prefix(count);
  }
}

std::optional<std::string> Frames::next() {
  constexpr std::string_view empty_line = "\r\n\r\n";
  const std::size_t end = pending_.find(empty_line);
  if (std::min(end, pending_.size()) > max_headers)
    throw InputError({.message = "the input is not the Language Server Protocol: it has no 'Content-Length' header"});
  if (end == std::string::npos) return std::nullopt;
  const std::size_t length = content_length(pending_.substr(0, end));
  if (length > Source::max_bytes)
    throw InputError(
        {.message = "a message is larger than the limit of " + std::to_string(Source::max_bytes >> 20U) + " MiB"});
  const std::size_t start = end + empty_line.size();
  if (pending_.size() - start < length) return std::nullopt;
  std::string content = pending_.substr(start, length);
  pending_.erase(0, start + length);
  return content;
}

}  // namespace weft::lsp
