#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "explorer/control.h"
#include "hw/cache/access.h"

namespace weft::hw::cache {

constexpr bool ends_line(char c) { return c == '\n' || c == '\r'; }

/// The text of a file or a pipe, through a buffer of fixed size.
class LineStream {
 public:
  static constexpr std::size_t capacity = std::size_t{256} << 10;

  /// Opens the file; `-` is standard input. Throws InputError.
  explicit LineStream(const std::string& path);

  const std::string& name() const { return name_; }

  /// Returns whole lines with their ends; none at the end of the text, or once stopped. Valid until the next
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

enum class Format : std::uint8_t { Din, ExtendedDin, Lackey, MultiCore };

std::string_view name_of(Format format);

/// Streams a trace. Its first record tells its format.
class TraceReader {
 public:
  /// `-` is standard input. An address without `0x` is hexadecimal unless `decimal`. Throws InputError.
  TraceReader(const std::string& path, bool decimal, const explorer::Control& control);

  /// Returns the next records, valid until the next call; none at the end, or once stopped. Throws InputError.
  std::span<const Access> next();

  /// Returns the format, which is known once there has been a record.
  std::optional<Format> format() const { return format_; }
  /// Is it a trace without a standard, in which nothing so far shows that the addresses are hexadecimal?
  bool radix_in_doubt() const { return format_ == Format::MultiCore && !decimal_ && !seen_hex_ && seen_ten_; }

 private:
  class Fields;

  void read(Fields& fields);
  Format recognise(Fields fields) const;
  Access::Kind label(Fields& fields) const;
  Address address(Fields& fields);

  LineStream stream_;
  const explorer::Control& control_;
  bool decimal_;
  bool seen_hex_ = false;
  bool seen_ten_ = false;
  std::optional<Format> format_;
  std::string_view unread_;
  std::uint64_t line_ = 0;
  std::vector<Access> batch_;
};

}  // namespace weft::hw::cache
