#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/diagnostic.h"
#include "hw/cache/trace.h"

namespace weft::hw::cache {

LineStream::LineStream(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  if (path == "-") return;
  file_ = {std::fopen(path.c_str(), "rb"), std::fclose};
  if (!file_) refuse("cannot read the file: " + std::generic_category().message(errno));
}

std::string_view LineStream::next(const explorer::Control& control) {
  std::copy(buffer_.data() + given_, buffer_.data() + filled_, buffer_.data());
  filled_ -= std::exchange(given_, 0);
  while (given_ == 0 && !ended_) {
    if (filled_ == capacity) refuse(fmt::format("a line is longer than the limit of {} KiB", capacity >> 10));
    read_more(control);
    if (control.stopped()) return {};
    // A carriage return at the very end waits, since it may be half of a line's end.
    const std::string_view text(buffer_.data(), filled_);
    given_ = text.substr(0, filled_ - (text.ends_with('\r') ? 1 : 0)).find_last_of("\r\n") + 1;
  }
  std::string_view lines(buffer_.data(), given_);
  if (std::exchange(started_, true)) return lines;
  if (lines.starts_with("\x1f\x8b")) refuse("the file is compressed; unpack it on the way: zcat FILE | weft cache -");
  if (lines.find('\0') != std::string_view::npos) refuse("the file is binary or UTF-16; a trace is UTF-8 text");
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (lines.starts_with(byte_order_mark)) lines.remove_prefix(byte_order_mark.size());
  return lines;
}

void LineStream::read_more(const explorer::Control& control) {
  constexpr int milliseconds = 50;
  pollfd input{.fd = file_ ? fileno(file_.get()) : STDIN_FILENO, .events = POLLIN};
  while (poll(&input, 1, milliseconds) <= 0) {
    if (control.stopped()) return;
  }
  const ssize_t count = read(input.fd, buffer_.data() + filled_, capacity - filled_);
  if (count < 0) refuse("cannot read the file: " + std::generic_category().message(errno));
  filled_ += count;
  ended_ = count == 0;
  if (ended_) buffer_[filled_++] = '\n';
}

void LineStream::refuse(std::string message) const { throw InputError({.file = name_, .message = std::move(message)}); }

}  // namespace weft::hw::cache
