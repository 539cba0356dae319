#include "lang/ir/packed.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

namespace weft::ir {
namespace {

using explorer::Datum;

void store_least(const Type& type, Address to) {
  if (type.is_scalar() && !type.values.empty()) store(type, to, type.values.lo);
  for (const Field& field : type.fields) store_least(*field.type, to + field.offset);
  if (type.kind != Type::Kind::Array) return;
  for (std::size_t i = 0; i < type.length(); ++i) store_least(*type.element, to + type.element_offset(i));
}

Datum::Scalar scalar(const Type& type, Integer value) {
  if (!type.values.contains(value)) return {};
  switch (type.kind) {
    case Type::Kind::Boolean: return value != 0;
    case Type::Kind::Enum: return type.cases[static_cast<std::size_t>(value)];
    case Type::Kind::Scalarset: return fmt::format("{}_{}", type.name.empty() ? "scalarset" : type.name, value + 1);
    case Type::Kind::Union:
      for (const Member& member : members_of(type)) {
        if (member.values().contains(value)) return scalar(*member.type, value - member.first);
      }
      return {};
    default:
      if (Interval{value, value}.fits_int64()) return static_cast<std::int64_t>(value);
      if (value == static_cast<std::uint64_t>(value)) return static_cast<std::uint64_t>(value);
      return to_string(value);
  }
}

std::string index_label(const Type& array, std::size_t position) {
  return to_string(describe(*array.index, array.index->values.lo + position));
}

std::optional<std::string> find_path(const Type& whole, const Type& part, Bits offset) {
  if (offset >= whole.bits) return std::nullopt;
  if (offset == 0 && whole.kind == part.kind && whole.bits == part.bits) return "";
  for (const Field& field : whole.fields) {
    if (auto rest = find_path(*field.type, part, offset - field.offset)) return "." + field.name + *rest;
  }
  for (std::size_t i = 0; whole.element != nullptr && i < whole.length(); ++i) {
    const Bits inner = offset - whole.element_offset(i);
    if (whole.kind == Type::Kind::Array) {
      if (auto rest = find_path(*whole.element, part, inner)) return "[" + index_label(whole, i) + "]" + *rest;
    } else if (auto rest = find_path(*whole.slot_value().type, part, inner - whole.slot_value().offset)) {
      return "[...]" + *rest;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Word> least_value(const Type& type) {
  std::vector<Word> words(type.words());
  store_least(type, {words.data()});
  return words;
}

Datum describe(const Type& type, Integer value) { return {.scalar = scalar(type, value)}; }

Datum describe(const Type& type, ConstAddress value) {
  if (type.is_scalar()) return describe(type, load(type, value));
  Datum datum;
  const auto add = [&](std::string label, const Type& part, ConstAddress at) {
    datum.parts.emplace_back(describe(part, at)).label = std::move(label);
  };
  if (type.kind == Type::Kind::Record) {
    datum.kind = Datum::Kind::Record;
    for (const Field& field : type.fields) add(field.name, *field.type, value + field.offset);
    return datum;
  }
  datum.kind = type.kind == Type::Kind::Array ? Datum::Kind::Array : Datum::Kind::Multiset;
  for (std::size_t i = 0; i < type.length(); ++i) {
    const ConstAddress at = value + type.element_offset(i);
    if (type.kind == Type::Kind::Array) {
      add(index_label(type, i), *type.element, at);
    } else if (occupied(type, at)) {
      add("", *type.slot_value().type, at + type.slot_value().offset);
    }
  }
  return datum;
}

std::string path_to(const Type& whole, const Type& part, Bits offset) {
  return find_path(whole, part, offset).value_or("");
}

}  // namespace weft::ir
