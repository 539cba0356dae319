#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "explorer/control.h"

namespace weft::hw::cache {

constexpr bool ends_line(char c) { return c == '\n' || c == '\r'; }

/// The text of a file or a pipe, through a buffer of fixed size.
class LineStream {
 public:
  static constexpr std::size_t capacity = std::size_t{256} << 10;

  /// `-` is standard input. Throws InputError.
  explicit LineStream(const std::string& path);

  const std::string& name() const { return name_; }

  /// Some whole lines, the last with its end too; none at the end of the text, or once stopped. Valid until the next
  /// call. Throws InputError.
  std::string_view next(const explorer::Control& control);

 private:
  /// Waits for input, but not beyond a stop.
  void read_more(const explorer::Control& control);
  [[noreturn]] void refuse(std::string message) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::vector<char> buffer_ = std::vector<char>(capacity);
  std::size_t given_ = 0;
  std::size_t filled_ = 0;
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace weft::hw::cache
