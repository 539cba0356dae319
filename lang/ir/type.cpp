#include "lang/ir/type.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <functional>
#include <limits>
#include <utility>

namespace weft::ir {
namespace {

[[noreturn]] void refuse_size() {
  throw TypeTooLarge(fmt::format("this takes more than the limit of {} KiB in a state", Types::max_bits / 8 / 1024));
}

/// Parts with only one value take no bits, but every pass over a type visits them, and recurses to get there.
std::size_t count_parts(const Type& type, std::size_t depth) {
  constexpr std::size_t deepest = 4000;
  if (depth > deepest) throw TypeTooLarge(fmt::format("this type nests deeper than the limit of {}", deepest));
  std::size_t parts = type.element == nullptr ? 0 : type.length() * count_parts(*type.element, depth + 1);
  for (const Field& field : type.fields) {
    if (parts <= Types::max_bits) parts += count_parts(*field.type, depth + 1);
  }
  return std::max<std::size_t>(parts, 1);
}

/// Places the widest fields first, and each narrow one in the fullest word that has room. Returns the extent.
Bits pack(std::vector<Field>& fields) {
  std::vector<Field*> order;
  order.reserve(fields.size());
  for (Field& field : fields) order.push_back(&field);
  std::ranges::stable_sort(order, std::greater(), [](const Field* field) { return field->type->bits; });

  std::array<std::vector<Bits>, word_bits> gaps;  // their offsets, by size
  Bits words = 0;
  Bits extent = 0;
  for (Field* field : order) {
    const Bits bits = field->type->bits;
    if (bits == 0) continue;
    auto* const gap =
        std::find_if(gaps.begin() + std::min(bits, word_bits), gaps.end(), [](const auto& g) { return !g.empty(); });
    if (gap == gaps.end()) {
      field->offset = std::exchange(words, words + field->type->words()) * word_bits;
    } else {
      field->offset = gap->back();
      gap->pop_back();
    }
    const Bits end = field->offset + bits;
    if (end % word_bits != 0) gaps[word_bits - (end % word_bits)].push_back(end);
    extent = std::max(extent, end);
  }
  return extent;
}

}  // namespace

Bits Type::element_offset(std::size_t position) const {
  assert(position < length());
  if (element->is_wide()) return position * element->words() * word_bits;
  if ((position + 1) * element->bits <= word_bits) return position * element->bits;
  const std::size_t per_word = elements_per_word();
  return (position / per_word * word_bits) + (position % per_word * element->bits);
}

std::vector<Member> members_of(const Type& type) {
  if (type.kind != Type::Kind::Union) return {{&type, type.values.lo}};
  std::vector<Member> members;
  Integer first = 0;
  for (const Type* member : type.members) {
    members.push_back({member, first});
    first += member->values.size();
  }
  return members;
}

std::string to_string(const Type& type) {
  if (!type.name.empty()) return type.name;
  std::vector<std::string> parts;
  switch (type.kind) {
    case Type::Kind::Boolean: return "boolean";
    case Type::Kind::Range: return fmt::format("{}..{}", type.values.lo, type.values.hi);
    case Type::Kind::Enum: return fmt::format("enum {{{}}}", fmt::join(type.cases, ", "));
    case Type::Kind::Scalarset: return fmt::format("scalarset({})", type.values.size());
    case Type::Kind::Union:
      for (const Type* member : type.members) parts.push_back(to_string(*member));
      return fmt::format("union {{{}}}", fmt::join(parts, ", "));
    case Type::Kind::Record:
      for (const Field& field : type.fields) parts.push_back(field.name + ": " + to_string(*field.type));
      return fmt::format("record {} end", fmt::join(parts, "; "));
    case Type::Kind::Array: return fmt::format("array [{}] of {}", to_string(*type.index), to_string(*type.element));
    case Type::Kind::Multiset:
      return fmt::format("multiset [{}] of {}", type.length(), to_string(*type.slot_value().type));
  }
  return {};
}

bool has_ghosts(const Type& type) {
  if (type.form == Type::Form::Set) return has_ghosts(*type.key);
  const auto has_ghost_part = [](const Case& each) {
    return std::ranges::count(each.parts, Role::Ghost, &Case::Part::role) > 0;
  };
  const auto is_or_has_ghost = [](const Field& field) { return field.role == Role::Ghost || has_ghosts(*field.type); };
  return (type.element != nullptr && has_ghosts(*type.element)) || std::ranges::any_of(type.fields, is_or_has_ghost) ||
         std::ranges::any_of(type.alternatives, has_ghost_part);
}

bool has_multiset(const Type& type) {
  if (type.kind == Type::Kind::Array) return has_multiset(*type.element);
  return type.kind == Type::Kind::Multiset ||
         std::ranges::any_of(type.fields, [](const Field& field) { return has_multiset(*field.type); });
}

Types::Types(bool undefinable)
    : undefinable_(undefinable),
      boolean_(&scalar(Type::Kind::Boolean, {0, 1}, undefinable)),
      integer_(&add({.name = "integer", .values = Interval::everything()})),
      flag_(&scalar(Type::Kind::Boolean, {0, 1}, false)) {}

Type& Types::add(Type type) {
  if (type.bits > max_bits) refuse_size();
  if (count_parts(type, 0) > max_bits)
    throw TypeTooLarge(fmt::format("this type has more than the limit of {} parts", max_bits));
  type.serial = types_.size();
  return types_.emplace_back(std::move(type));
}

Type& Types::scalar(Type::Kind kind, Interval values, bool undefinable) {
  constexpr Interval storable{std::numeric_limits<std::int64_t>::min(), std::numeric_limits<Word>::max()};
  Type type{.kind = kind, .values = values, .undefinable = undefinable};
  if (!storable.contains(values) || values.hi - type.base() > storable.hi) {
    throw TypeTooLarge("the values of this type do not fit in 64 bits");
  }
  type.bits = std::bit_width(static_cast<Word>(std::max<Integer>(values.hi - type.base(), 0)));
  return add(std::move(type));
}

Type& Types::range(Interval values) { return scalar(Type::Kind::Range, values, undefinable_); }

Type& Types::enumeration(std::vector<std::string> cases) {
  Type& type = scalar(Type::Kind::Enum, {0, static_cast<Integer>(cases.size()) - 1}, undefinable_);
  type.cases = std::move(cases);
  return type;
}

Type& Types::scalarset(Integer size) { return scalar(Type::Kind::Scalarset, {0, size - 1}, true); }

Type& Types::union_of(std::vector<const Type*> members) {
  std::ranges::sort(members, {}, &Type::serial);
  members.erase(std::ranges::unique(members).begin(), members.end());
  Integer size = 0;
  for (const Type* member : members) size += member->values.size();
  Type& type = scalar(Type::Kind::Union, {0, size - 1}, undefinable_);
  type.members = std::move(members);
  return type;
}

Type& Types::record(std::vector<Field> fields) {
  const Bits bits = pack(fields);
  return add({.kind = Type::Kind::Record, .bits = bits, .fields = std::move(fields)});
}

Type& Types::appended(const Type& record, Field field) {
  const auto whole_words = [](const Type& type) { return std::max<Bits>(type.words(), 1) * word_bits; };
  field.offset = whole_words(record);
  Type longer{.kind = Type::Kind::Record, .bits = field.offset + whole_words(*field.type), .fields = record.fields};
  longer.fields.push_back(std::move(field));
  return add(std::move(longer));
}

Type& Types::array(const Type& index, const Type& element) {
  if (index.values.size() > max_bits) refuse_size();
  Type type{.kind = Type::Kind::Array, .index = &index, .element = &element};
  if (type.length() > 0) type.bits = type.element_offset(type.length() - 1) + element.bits;
  return add(std::move(type));
}

Type& Types::multiset(Integer capacity, const Type& element) {
  Type& slot_number = scalar(Type::Kind::Range, {0, capacity - 1}, false);
  Type& type = array(slot_number, record({{"value", &element}, {"occupied", flag_}}));
  type.kind = Type::Kind::Multiset;
  return type;
}

}  // namespace weft::ir
