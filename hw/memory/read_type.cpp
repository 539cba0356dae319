#include <fmt/format.h>

#include <map>
#include <set>

#include "base/diagnostic.h"
#include "hw/memory/sections.h"

namespace weft::hw::memory {
namespace {

/// As on the 64-bit Linux that herd7 assumes.
std::optional<Type> type_named(std::string_view name) {
  using enum Width;
  static const std::map<std::string_view, Type> types{
      {"int8_t", {Bits8, true}},          {"uint8_t", {Bits8, false}},       {"int16_t", {Bits16, true}},
      {"uint16_t", {Bits16, false}},      {"int32_t", {Bits32, true}},       {"uint32_t", {Bits32, false}},
      {"int64_t", {Bits64, true}},        {"uint64_t", {Bits64, false}},     {"intptr_t", {Bits64, true}},
      {"uintptr_t", {Bits64, false}},     {"ptrdiff_t", {Bits64, true}},     {"size_t", {Bits64, false}},
      {"atomic_schar", {Bits8, true}},    {"atomic_uchar", {Bits8, false}},  {"atomic_short", {Bits16, true}},
      {"atomic_ushort", {Bits16, false}}, {"atomic_int", {Bits32, true}},    {"atomic_uint", {Bits32, false}},
      {"atomic_long", {Bits64, true}},    {"atomic_ulong", {Bits64, false}}, {"atomic_llong", {Bits64, true}},
      {"atomic_ullong", {Bits64, false}}};
  constexpr std::string_view atomic = "atomic_";
  if (name.starts_with(atomic) && name.ends_with("_t")) name.remove_prefix(atomic.size());
  const auto found = types.find(name);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

/// Of words such as `unsigned long`.
Type type_of(std::multiset<std::string_view> words, Span span) {
  const bool is_signed = words.erase("unsigned") == 0;
  const bool has_sign = !is_signed || words.erase("signed") > 0;
  if (words.contains("char") && !has_sign)
    throw InputError(span, "'char' is signed on some machines and unsigned on others; write which it is");
  if (words.count("int") == 1 && !words.contains("char")) words.erase("int");
  static const std::map<std::multiset<std::string_view>, Width> widths{{{}, Width::Bits32},
                                                                       {{"char"}, Width::Bits8},
                                                                       {{"short"}, Width::Bits16},
                                                                       {{"long"}, Width::Bits64},
                                                                       {{"long", "long"}, Width::Bits64}};
  const auto found = widths.find(words);
  if (found == widths.end()) refuse_type(span);
  return {found->second, is_signed};
}

bool accept_qualifier(Scanner& scanner) {
  return scanner.accept_name("const") || scanner.accept_name("volatile") || scanner.accept_name("_Atomic");
}

}  // namespace

void refuse_type(Span name) {
  throw InputError(name, fmt::format("the type '{}' is not supported; weft knows the widths of C's integer types only",
                                     name.quote()));
}

std::optional<CType> accept_type(Scanner& scanner) {
  static const std::set<std::string_view> specifiers{"signed", "unsigned", "char", "short", "int", "long"};
  const std::uint32_t begin = scanner.mark();
  std::multiset<std::string_view> words;
  std::optional<Type> named;
  bool in_parentheses = false;
  while (true) {
    const std::string_view word = scanner.peek_name();
    if (accept_qualifier(scanner)) {
      if (word == "_Atomic" && !in_parentheses) in_parentheses = scanner.accept("(");
    } else if (!named && specifiers.contains(word)) {
      words.insert(scanner.name("").text());
    } else if (!named && words.empty() && type_named(word)) {
      named = type_named(scanner.name("").text());
    } else {
      break;
    }
  }
  if (!named && words.empty()) {
    if (scanner.mark() == begin) return std::nullopt;
    refuse_type(scanner.here());
  }
  CType type{named ? *named : type_of(words, scanner.since(begin))};
  while (true) {
    if (scanner.accept("*")) {
      ++type.pointers;
    } else if (in_parentheses) {
      scanner.expect(")");
      in_parentheses = false;
    } else if (!accept_qualifier(scanner)) {
      return type;
    }
  }
}

}  // namespace weft::hw::memory
