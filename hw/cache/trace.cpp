#include "hw/cache/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/numbers.h"

namespace weft::hw::cache {
namespace {

using Kind = Access::Kind;

constexpr std::size_t batch_size = 4096;

/// It may take as long as a batch of others, and a stop is noticed only between batches.
bool is_slow(const Access& access) { return access.kind == Kind::Flush || access.size > batch_size; }

/// What a byte is, if not the value of a digit.
enum ByteClass : std::uint8_t { Other = 16, Separator, End };

constexpr std::array<std::uint8_t, 256> byte_classes = [] {
  std::array<std::uint8_t, 256> classes{};
  classes.fill(Other);
  for (std::uint8_t digit = 0; digit < 16; ++digit)
    classes["0123456789abcdef"[digit]] = classes["0123456789ABCDEF"[digit]] = digit;
  classes[' '] = classes['\t'] = classes[','] = Separator;
  classes['\n'] = classes['\r'] = classes['#'] = End;
  return classes;
}();

unsigned class_of(char c) { return byte_classes[static_cast<unsigned char>(c)]; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string_view name_of(Format format) {
  switch (format) {
    case Format::Din: return "din";
    case Format::ExtendedDin: return "extended-din";
    case Format::Lackey: return "lackey";
    case Format::MultiCore: break;
  }
  return "multi-core";
}

/// A cursor on one line. The line's end is in the buffer, so nothing here needs to check a bound.
class TraceReader::Fields {
 public:
  Fields(const TraceReader& reader, const char* line) : reader_(&reader), line_(line), at_(line) { advance(line); }

  bool at_end() const { return class_of(*at_) == End; }
  /// Valgrind marks its own messages `==PID==`, `--PID--` or `**PID**`, and superblocks `SB`.
  bool is_valgrinds() const {
    return ((*at_ == '=' || *at_ == '-' || *at_ == '*') && at_[1] == *at_) || (*at_ == 'S' && at_[1] == 'B');
  }

  std::string_view field() const {
    const char* end = at_;
    while (class_of(*end) < Separator) ++end;
    return {at_, end};
  }
  void skip() { advance(field().end()); }
  /// The field in lower case, if it is one character.
  char letter() const { return !at_end() && class_of(at_[1]) >= Separator ? lower(*at_) : '\0'; }
  bool has_hex_prefix() const { return *at_ == '0' && lower(at_[1]) == 'x'; }

  template <unsigned Radix>
  std::uint64_t number(std::string_view what, std::uint64_t least, std::uint64_t most) {
    const char* const first = Radix == 16 && has_hex_prefix() ? at_ + 2 : at_;
    const char* end = first;
    std::uint64_t value = 0;
    for (unsigned digit = class_of(*end); digit < Radix; digit = class_of(*++end)) value = (value * Radix) + digit;
    const bool overflows = end - first > 16 && !parse_integer<std::uint64_t>({first, end}, Radix);
    if (end == first || class_of(*end) < Separator || overflows || value < least || value > most) expected(what);
    advance(end);
    return value;
  }

  /// Where the next line starts.
  const char* after_line(const char* limit) const {
    const char* end = at_;
    while (!ends_line(*end)) ++end;
    return end + (*end == '\r' && end + 1 != limit && end[1] == '\n' ? 2 : 1);
  }
  std::string_view line() const {
    const char* end = at_;
    while (!ends_line(*end)) ++end;
    return {line_, end};
  }

  [[noreturn, gnu::noinline]] void refuse(std::string message) const {
    constexpr std::uint64_t last_line = std::numeric_limits<unsigned>::max();
    throw InputError({.file = reader_->stream_.name(),
                      .line = static_cast<unsigned>(std::min(reader_->line_, last_line)),
                      .column = static_cast<unsigned>(count_characters({line_, at_})) + 1,
                      .message = std::move(message),
                      .source_line = std::string(line()),
                      .width = count_characters(field())});
  }
  [[noreturn, gnu::noinline]] void expected(std::string_view what) const {
    refuse(at_end() ? fmt::format("expected {}, but the line ends", what)
                    : fmt::format("expected {}, found '{:.40}'", what, field()));
  }

 private:
  void advance(const char* to) {
    while (class_of(*to) == Separator) ++to;
    at_ = to;
  }

  const TraceReader* reader_;
  const char* line_;
  const char* at_;
};

TraceReader::TraceReader(const std::string& path, bool decimal, const explorer::Control& control)
    : stream_(path), control_(control), decimal_(decimal) {}

// Flattened, so that the cursor stays in a register.
[[gnu::flatten]] std::span<const Access> TraceReader::next() {
  batch_.clear();
  while (batch_.empty()) {
    if (unread_.empty()) unread_ = stream_.next(control_);
    if (unread_.empty()) break;
    const char* at = unread_.begin();
    for (bool full = false; at != unread_.end() && !full;) {
      ++line_;
      Fields fields(*this, at);
      if (!fields.at_end() && !fields.is_valgrinds()) {
        read(fields);
        full = batch_.size() == batch_size || is_slow(batch_.back());
      }
      at = fields.after_line(unread_.end());
    }
    unread_ = {at, unread_.end()};
  }
  if (!format_ && !control_.stopped()) {
    throw InputError({.file = stream_.name(),
                      .message = "the trace has no accesses; lackey gives them with --trace-mem=yes, on standard error "
                                 "or to its --log-file"});
  }
  return batch_;
}

void TraceReader::read(Fields& fields) {
  static_assert(max_cores == 1024 && Access::max_size == 65536, "the messages name these");
  if (!format_) format_ = recognise(fields);
  const Format format = *format_;
  Access& access = batch_.emplace_back();
  if (format == Format::MultiCore)
    access.core = static_cast<Core>(fields.number<10>("a core from 0 to 1023", 0, max_cores - 1));
  access.kind = label(fields);
  fields.skip();
  if (access.kind == Kind::Flush) return;
  access.address = address(fields);
  if (format == Format::Din) return;  // the rest of the line is a comment
  if (format != Format::Lackey && fields.at_end()) return;
  const Fields at_size = fields;
  access.size = static_cast<std::uint32_t>(
      format == Format::ExtendedDin ? fields.number<16>("a hexadecimal size from 1 to 10000", 1, Access::max_size)
                                    : fields.number<10>("a size from 1 to 65536", 1, Access::max_size));
  if (access.last_byte() < access.address) at_size.refuse("the access runs past the last 64-bit address");
  if (format != Format::ExtendedDin && !fields.at_end()) fields.expected("the end of the line");
}

Format TraceReader::recognise(Fields fields) const {
  const auto among = [](char letter, std::string_view letters) { return letters.find(letter) != std::string::npos; };
  const Fields first = fields;
  fields.skip();
  if (class_of(*first.field().data()) < 10) {
    const bool is_address = !fields.at_end() && class_of(fields.field().front()) < 16;
    return is_address ? Format::Din : Format::MultiCore;
  }
  if (among(first.letter(), "ls") || (among(first.letter(), "im") && *fields.field().end() == ','))
    return Format::Lackey;
  if (among(first.letter(), "rwimcv")) return Format::ExtendedDin;
  first.expected("a record of din ('0 7ffc'), of lackey (' L 7ffc,8') or of several cores ('1 W 0x7ffc 8')");
}

Kind TraceReader::label(Fields& fields) const {
  const char letter = fields.letter();
  if (format_ == Format::Lackey) {
    if (letter == 'i') return Kind::Fetch;
    if (letter == 'l') return Kind::Read;
    if (letter == 's') return Kind::Write;
    if (letter == 'm') return Kind::Modify;
    fields.expected("lackey's I, L, S or M (valgrind's --log-file keeps the program's own output apart)");
  }
  if (format_ == Format::Din) {
    constexpr std::array kinds{Kind::Read, Kind::Write, Kind::Fetch, Kind::Read, Kind::Flush};
    if (letter < '0' || letter > '4') fields.expected("a din label from 0 to 4");
    return kinds[letter - '0'];
  }
  if (letter == 'r') return Kind::Read;
  if (letter == 'w') return Kind::Write;
  if (format_ == Format::MultiCore) fields.expected("R or W");
  if (letter == 'i') return Kind::Fetch;
  if (letter == 'm') return Kind::Read;
  if (letter == 'c' || letter == 'v') fields.refuse("copy-back and invalidate records are not supported");
  fields.expected("a din label: r, w, i or m");
}

Address TraceReader::address(Fields& fields) {
  constexpr Address most = std::numeric_limits<Address>::max();
  if (decimal_ && !fields.has_hex_prefix()) return fields.number<10>("a decimal address of 64 bits", 0, most);
  if (format_ == Format::MultiCore && !seen_hex_) {
    seen_hex_ = std::ranges::any_of(fields.field(), [](char c) { return class_of(c) >= 10; });
    seen_ten_ |= fields.field().size() > 1;
  }
  return fields.number<16>("a hexadecimal address of 64 bits", 0, most);
}

}  // namespace weft::hw::cache
