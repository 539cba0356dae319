#include "lang/ir/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace weft::ir {
namespace {

using lts::Datum;
using Form = Type::Form;

Datum::Scalar scalar(const Type& type, Integer value) {
  if (!type.values.contains(value)) return {};
  if (type.kind == Type::Kind::Boolean) return value != 0;
  if (type.kind == Type::Kind::Enum) return type.cases[static_cast<std::size_t>(value)];
  if (type.kind == Type::Kind::Scalarset && type.form != Form::Numbered) {
    return fmt::format("{}_{}", type.name.empty() ? "scalarset" : type.name, value + 1);
  }
  for (const Member& member : members_of(type)) {
    if (member.type != &type && member.values().contains(value)) return scalar(*member.type, value - member.first);
  }
  if (Interval{value, value}.fits_int64()) return static_cast<std::int64_t>(value);
  if (value >= 0 && value <= Integer{~Word{0}}) return static_cast<std::uint64_t>(value);
  return to_string(value);
}

/// A record or a case of one, with its parts still to be added.
Datum shell(const Type& type, const Case* alternative) {
  if (alternative != nullptr) {
    return {.kind = alternative->parts.empty() ? Datum::Kind::Scalar : Datum::Kind::Case,
            .scalar = alternative->name,
            .is_case = type.form == Form::Tagged};
  }
  if (type.form == Form::Struct) return {.kind = Datum::Kind::Record, .scalar = type.name};
  return {.kind = type.form == Form::Tuple ? Datum::Kind::Tuple : Datum::Kind::Record};
}

Datum completed(const Type& type, Datum whole) {
  if (type.form == Form::Instance && !whole.parts.empty())
    return {.scalar = fmt::format("{}[{}]", std::get<std::string>(whole.scalar), to_string(whole.parts.front()))};
  if (type.form != Form::Optional) return whole;
  if (whole.parts.empty()) return {.kind = Datum::Kind::None, .is_mutex = type.is_mutex};
  whole.parts.front().label.clear();
  whole.parts.front().is_mutex = type.is_mutex;
  ++whole.parts.front().somes;
  return whole.parts.front();
}

std::vector<Case::Part> parts_of(const Type& record, const Case* alternative) {
  if (alternative != nullptr) return alternative->parts;
  std::vector<Case::Part> parts(record.fields.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = {record.fields[i].name, i};
  return parts;
}

/// Gets a key, and the rest of the table that it selects.
using EntryAction = std::function<void(Datum, const Type&, Bits)>;
void for_each_entry(const Type& key, const Type& table, Bits offset, const EntryAction& action);

void for_each_product(const Type& key, std::span<const Case::Part> parts, const Datum& so_far, const Type& table,
                      Bits offset, const EntryAction& action) {
  if (parts.empty()) {
    action(completed(key, so_far), table, offset);
    return;
  }
  for_each_entry(*key.fields[parts.front().field].type, table, offset, [&](Datum part, const Type& rest, Bits at) {
    Datum longer = so_far;
    longer.parts.emplace_back(std::move(part)).label = parts.front().name;
    for_each_product(key, parts.subspan(1), longer, rest, at, action);
  });
}

void for_each_entry(const Type& key, const Type& table, Bits offset, const EntryAction& action) {
  if (key.is_scalar()) {
    for (std::size_t i = 0; i < table.length(); ++i)
      action(describe(key, key.values.lo + i), *table.element, offset + table.element_offset(i));
  } else if (!key.is_tagged()) {
    for_each_product(key, parts_of(key, nullptr), shell(key, nullptr), table, offset, action);
  }
  for (std::size_t i = 0; i < key.alternatives.size(); ++i) {
    const Case& alternative = key.alternatives[i];
    for_each_product(key, alternative.parts, shell(key, &alternative), *table.fields[i].type,
                     offset + table.fields[i].offset, action);
  }
}

/// Visits the entries of an array or a map.
void for_each_element(const Type& type, const EntryAction& action) {
  const bool is_map = type.key != nullptr;
  for_each_entry(is_map ? *type.key : *type.index, is_map ? *type.fields[0].type : type, 0, action);
}

Datum describe_record(const Type& type, ConstAddress value) {
  const Case* alternative = nullptr;
  if (type.is_tagged())
    alternative = &type.alternatives[(value + type.fields[0].offset).read(type.fields[0].type->bits)];
  Datum whole = shell(type, alternative);
  for (const Case::Part& part : parts_of(type, alternative)) {
    const Field& field = type.fields[part.field];
    Datum& added = whole.parts.emplace_back(describe(*field.type, value + field.offset));
    added.label = part.name;
    added.quiet = field.quiet;
  }
  return completed(type, std::move(whole));
}

Datum describe_queue(const Type& type, ConstAddress value) {
  const Field& size = type.fields[0];
  const Field& items = type.fields[1];
  Datum whole{.kind = Datum::Kind::Queue};
  for (std::size_t i = 0; i < load(*size.type, value + size.offset); ++i) {
    whole.parts.push_back(describe(*items.type->element, value + items.offset + items.type->element_offset(i)));
  }
  return whole;
}

bool is_shown_before(const Datum& a, const Datum& b) {
  if (a.scalar != b.scalar) return a.scalar < b.scalar;
  if (a.somes != b.somes) return a.somes < b.somes;
  return std::ranges::lexicographical_compare(a.parts, b.parts, is_shown_before);
}

Datum describe_multiset(const Type& type, ConstAddress value) {
  Datum whole{.kind = Datum::Kind::Multiset, .is_set = type.form == Form::SparseSet};
  for (std::size_t i = 0; i < type.length(); ++i) {
    const ConstAddress slot = value + type.element_offset(i);
    if (occupied(type, slot)) whole.parts.push_back(describe(*type.slot_value().type, slot + type.slot_value().offset));
  }
  // Within a step the slots are not sorted, and a message must read the same when it is sent and when it is received.
  if (whole.is_set) std::ranges::sort(whole.parts, is_shown_before);
  return whole;
}

bool is_opaque(const Type& type) { return type.is_tagged() || type.form == Form::Set || type.form == Form::Queue; }

void list_variables(const std::string& name, const Type& type, const std::vector<Bits>& offsets,
                    std::vector<lts::VariableDescription>& out) {
  if (type.bits == 0) return;
  const auto shifted = [&](Bits by, std::vector<Bits> list = {}) {
    for (const Bits offset : offsets) list.push_back(offset + by);
    return list;
  };
  if (type.is_scalar() || is_opaque(type) || type.kind == Type::Kind::Multiset || type.form == Form::Tuple) {
    out.push_back({name, type.bits, offsets, [&type](lts::StateView state, Bits offset) {
                     return describe(type, ConstAddress{state.data()} + offset);
                   }});
  } else if (type.kind == Type::Kind::Array || type.key != nullptr) {
    std::vector<Bits> all;
    for_each_element(
        type, [&](const Datum& /*key*/, const Type& /*element*/, Bits at) { all = shifted(at, std::move(all)); });
    list_variables(name + "[*]", type.key == nullptr ? *type.element : *type.mapped, all, out);
  } else {
    for (const Field& field : type.fields)
      list_variables(name.empty() ? field.name : name + "." + field.name, *field.type, shifted(field.offset), out);
  }
}

}  // namespace

std::vector<lts::VariableDescription> variables_of(const Type& state) {
  std::vector<lts::VariableDescription> list;
  list_variables("", state, {0}, list);
  return list;
}

Datum describe(const Type& type, Integer value) { return {.scalar = scalar(type, value)}; }

Datum describe(const Type& type, ConstAddress value) {
  if (type.is_scalar()) return describe(type, load(type, value));
  if (type.kind == Type::Kind::Multiset) return describe_multiset(type, value);
  if (type.form == Form::Queue) return describe_queue(type, value);
  if (type.kind == Type::Kind::Record && type.key == nullptr) return describe_record(type, value);
  Datum whole{.kind = type.form == Form::Set ? Datum::Kind::Multiset : Datum::Kind::Array,
              .is_set = type.form == Form::Set};
  for_each_element(type, [&](Datum key, const Type& element, Bits at) {
    if (type.form != Form::Set) {
      whole.parts.emplace_back(describe(element, value + at)).label = to_string(key);
      whole.keys.push_back(std::move(key));
    } else if ((value + at).read(1) != 0) {
      whole.parts.push_back(std::move(key));
    }
  });
  return whole;
}

Located locate(const Type& whole, const Type& part, Bits offset, bool proper) {
  Located found{"", &whole, 0};
  if (is_opaque(whole) || (!proper && offset == 0 && whole.kind == part.kind && whole.bits == part.bits)) return found;
  const auto enter = [&](const std::string& step, const Type& inner, Bits at) {
    if (offset - at >= inner.bits) return;
    const Located rest = locate(inner, part, offset - at);
    found = {step + rest.path, rest.type, at + rest.offset};
  };
  if (whole.kind == Type::Kind::Multiset) {
    for (std::size_t i = 0; i < whole.length(); ++i)
      enter("[...]", *whole.slot_value().type, whole.element_offset(i) + whole.slot_value().offset);
  } else if (whole.kind == Type::Kind::Array || whole.key != nullptr) {
    for_each_element(
        whole, [&](const Datum& key, const Type& element, Bits at) { enter("[" + to_string(key) + "]", element, at); });
  } else {
    for (const Field& field : whole.fields) enter("." + field.name, *field.type, field.offset);
  }
  return found;
}

}  // namespace weft::ir
