#include "lang/builders/values.h"

#include <algorithm>

#include "lang/builders/collections.h"
#include "lang/builders/domains.h"
#include "lang/builders/sparse_sets.h"

namespace weft::builders {
namespace {

/// A message is a struct by itself, and a case of the contents of a channel.
std::optional<std::size_t> as_case_of(const Type& message, const Type& contents) {
  return message.form == Type::Form::Struct && is_carried(contents) ? case_named(contents, message.name) : std::nullopt;
}

/// Is it the type of `none` or `some(none)`, which is as deep as it is written?
bool holds_nothing(const Type& type) { return is_optional(type) ? holds_nothing(element_of(type)) : is_nothing(type); }

Operand convert_optional(Code& code, const Operand& value, const Type& to, const std::string& subject, Flaw flaw) {
  const auto wrapped = [&](const Operand& inner) {
    return construct(code, to, 1, {convert(code, inner, element_of(to), subject, flaw)});
  };
  const Type& from = type_of(value);
  if (!is_optional(from) || (!holds_nothing(from) && converts(from, element_of(to)))) return wrapped(value);
  Place result = code.temporary(to);
  if (is_nothing(element_of(from))) return result;
  code.when(is_case(code, value, 1),
            code.capture([&] { code.store(result, wrapped(unpack(code, value, 1).front())); }));
  return result;
}

Operand convert_array(Code& code, const Place& value, const Type& to, const std::string& subject, Flaw flaw) {
  Place result = code.temporary(to);
  for_each(code, every(code, index_of(*value.type)), [&](const Operand& key) {
    const Operand element = convert(code, entry(code, value, key), element_of(to), subject, flaw);
    const bool renumbers = &index_of(to) != &index_of(*value.type);
    const Operand position =
        renumbers ? Builder::reinterpret(code.binary(Operator::Add, value_of(key), code.number(to.index->values.lo)),
                                         *to.index)
                  : key;
    with_entry(code, result, position, [&](const Place& target) { code.store(target, element); });
  });
  return result;
}

ExprPtr case_fits(Code& code, const Operand& value, const Type& to, std::optional<std::size_t> alternative) {
  const std::vector<Operand> parts = unpack(code, value, alternative);
  const std::vector<ir::Case::Part> wanted = parts_of(to, alternative);
  ExprPtr result = code.truth(true);
  for (std::size_t i = 0; i < parts.size(); ++i)
    result = code.both(result, fits(code, parts[i], *to.fields[wanted[i].field].type));
  return result;
}

ExprPtr all_equal(Code& code, const std::vector<Operand>& a, const std::vector<Operand>& b) {
  ExprPtr result = code.truth(true);
  for (std::size_t i = 0; i < a.size(); ++i) result = code.both(result, equal(code, a[i], b[i]));
  return result;
}

/// Lexicographic.
ExprPtr all_less(Code& code, const std::vector<Operand>& a, const std::vector<Operand>& b) {
  ExprPtr result = code.truth(false);
  for (std::size_t i = a.size(); i-- > 0;) {
    result =
        code.either(less(code, a[i], b[i]), known(result) == 0 ? result : code.both(equal(code, a[i], b[i]), result));
  }
  return result;
}

}  // namespace

ExprPtr tag_of(const Code& code, const Operand& value) {
  return value_of(type_of(value).is_scalar() ? value : code.field(place_of(value), 0));
}

ExprPtr is_case(const Code& code, const Operand& value, std::size_t alternative) {
  return code.binary(Operator::Equal, tag_of(code, value), code.number(alternative));
}

std::vector<Operand> unpack(const Code& code, const Operand& value, std::optional<std::size_t> alternative) {
  std::vector<Operand> parts;
  for (const ir::Case::Part& part : parts_of(type_of(value), alternative))
    parts.emplace_back(code.field(place_of(value), part.field));
  return parts;
}

Operand construct(Code& code, const Type& type, std::optional<std::size_t> alternative,
                  const std::vector<Operand>& parts) {
  if (type.is_scalar()) return Builder::constant(type, alternative.value_or(0), code.here);
  Place result = code.temporary(type);
  if (alternative) code.store(code.field(result, 0), code.number(*alternative));
  const std::vector<Operand> fields = unpack(code, result, alternative);
  for (std::size_t i = 0; i < parts.size(); ++i) code.store(place_of(fields[i]), parts[i]);
  return result;
}

Operand zero_of(Code& code, const Type& type) {
  if (type.is_scalar() && !type.undefinable) return Builder::constant(type, type.values.lo, code.here);
  return code.temporary(type);
}

bool converts(const Type& from, const Type& to) {
  if (&from == &to || (is_integer(from) && is_integer(to)) || as_case_of(from, to) || same_declaration(from, to))
    return true;
  if (is_optional(to))
    return converts(from, element_of(to)) ||
           (is_optional(from) && (is_nothing(element_of(from)) || converts(element_of(from), element_of(to))));
  if (from.form == Type::Form::Tuple && to.form == Type::Form::Tuple) {
    return std::ranges::equal(from.fields, to.fields,
                              [](const ir::Field& a, const ir::Field& b) { return converts(*a.type, *b.type); });
  }
  if (is_collection(from) && is_collection(to)) {
    const bool alike = from.form == to.form || (is_either_set(from) && is_either_set(to));
    return is_nothing(element_of(from)) || (alike && converts(element_of(from), element_of(to)));
  }
  return is_array(from) && is_array(to) && (&index_of(from) == &index_of(to) || same_length(from, to)) &&
         converts(element_of(from), element_of(to));
}

Operand convert(Code& code, const Operand& value, const Type& to, const std::string& subject, Flaw flaw) {
  const Type& from = type_of(value);
  if (&from == &to) return value;
  if (to.is_scalar()) return Builder::convert(value_of(value), to, flaw, subject);
  if (is_optional(to)) return convert_optional(code, value, to, subject, flaw);
  if (is_array(to)) return convert_array(code, place_of(value), to, subject, flaw);
  if (is_collection(to)) {
    Place result = code.temporary(to);
    add_all(code, result, place_of(value), subject, flaw);
    return result;
  }
  const auto convert_case = [&](std::optional<std::size_t> alternative) {
    std::vector<Operand> parts = unpack(code, value, alternative);
    const std::vector<ir::Case::Part> wanted = parts_of(to, alternative);
    for (std::size_t i = 0; i < parts.size(); ++i)
      parts[i] = convert(code, parts[i], *to.fields[wanted[i].field].type, subject, flaw);
    return construct(code, to, alternative, parts);
  };
  if (!from.is_tagged()) return convert_case(as_case_of(from, to));
  Place result = code.temporary(to);
  for (std::size_t i = 0; i < from.alternatives.size(); ++i)
    code.when(is_case(code, value, i), code.capture([&] { code.store(result, convert_case(i)); }));
  return result;
}

ExprPtr fits(Code& code, const Operand& value, const Type& to) {
  const Type& from = type_of(value);
  if (&from == &to) return code.truth(true);
  if (is_integer(to))
    return to.values.contains(value_of(value)->range) ? code.truth(true)
                                                      : code.build().within(value_of(value), to.values, code.here);
  if (to.is_scalar() || (is_optional(to) && is_optional(from) && is_nothing(element_of(from)))) return code.truth(true);
  if (is_optional(to) && (!is_optional(from) || converts(from, element_of(to))))
    return fits(code, value, element_of(to));
  if (is_optional(to))
    return code.either(is_case(code, value, 0), fits(code, unpack(code, value, 1).front(), element_of(to)));
  if (is_array(to) || is_collection(to)) {
    if (code.types().join(to, from) == &to || is_nothing(element_of(from))) return code.truth(true);
    ExprPtr each_fits = all_of(code, elements(code, place_of(value), Order::Any),
                               [&](const Operand& each) { return fits(code, each, element_of(to)); });
    if (is_array(to) || is_set(to)) return each_fits;
    return code.both(code.binary(Operator::LessOrEqual, size(code, place_of(value)), code.number(capacity(to))),
                     each_fits);
  }
  if (!from.is_tagged()) return case_fits(code, value, to, as_case_of(from, to));
  ExprPtr result = code.truth(true);
  for (std::size_t i = 0; i < from.alternatives.size(); ++i)
    result = code.both(result, code.either(code.negation(is_case(code, value, i)), case_fits(code, value, to, i)));
  return result;
}

ExprPtr if_it_fits(Code& code, const Operand& value, const Type& to,
                   const std::function<ExprPtr(const Operand&)>& test) {
  ExprPtr result;
  ir::Block setup = code.capture([&] { result = test(convert(code, value, to, "")); });
  return code.both(fits(code, value, to), Builder::after(std::move(setup), result));
}

ExprPtr equal(Code& code, const Operand& a, const Operand& b) {
  const Type& type = type_of(a);
  if (type.is_scalar()) return code.binary(Operator::Equal, value_of(a), value_of(b));
  // Bags are sorted only between steps, so their bits say nothing.
  if (!has_multiset(type)) return code.build().same(place_of(a), place_of(b), code.here);
  if (is_sparse_set(type)) return have_same_members(code, place_of(a), place_of(b));
  if (is_bag(type)) {
    const ExprPtr counts_agree = all_of(code, elements(code, place_of(a), Order::Any), [&](const Operand& each) {
      return code.binary(Operator::Equal, copies(code, place_of(a), each), copies(code, place_of(b), each));
    });
    return code.both(code.binary(Operator::Equal, size(code, place_of(a)), size(code, place_of(b))), counts_agree);
  }
  if (type.is_tagged()) {
    // The fields of the other cases hold no values.
    ExprPtr result = code.binary(Operator::Equal, tag_of(code, a), tag_of(code, b));
    for (std::size_t i = 0; i < type.alternatives.size(); ++i) {
      const ExprPtr alike = all_equal(code, unpack(code, a, i), unpack(code, b, i));
      if (known(alike) != 1) result = code.both(result, code.either(code.negation(is_case(code, a, i)), alike));
    }
    return result;
  }
  if (is_queue(type)) {
    // Nor do the unused slots.
    const ExprPtr alike = all_of(code, elements(code, place_of(a), Order::Any), [&](const Operand& each) {
      return equal(code, each, item(code, place_of(b), place_of(each).path.back().index));
    });
    return code.both(code.binary(Operator::Equal, size(code, place_of(a)), size(code, place_of(b))), alike);
  }
  if (type.kind != Type::Kind::Array) return all_equal(code, unpack(code, a), unpack(code, b));
  return all_of(code, every(code, *type.index), [&](const Operand& index) {
    return equal(code, code.element(place_of(a), value_of(index)), code.element(place_of(b), value_of(index)));
  });
}

bool is_ordered(const Type& type) {
  if (type.is_scalar()) return type.kind != Type::Kind::Scalarset;
  return (is_product(type) || type.is_tagged()) &&
         std::ranges::all_of(type.fields, [](const ir::Field& f) { return is_ordered(*f.type); });
}

ExprPtr less(Code& code, const Operand& a, const Operand& b) {
  const Type& type = type_of(a);
  if (type.is_scalar()) return code.binary(Operator::Less, value_of(a), value_of(b));
  if (!type.is_tagged()) return all_less(code, unpack(code, a), unpack(code, b));
  ExprPtr result = code.binary(Operator::Less, tag_of(code, a), tag_of(code, b));
  for (std::size_t i = 0; i < type.alternatives.size(); ++i) {
    if (type.alternatives[i].parts.empty()) continue;
    const ExprPtr both_are = code.both(is_case(code, a, i), is_case(code, b, i));
    result = code.either(result, code.both(both_are, all_less(code, unpack(code, a, i), unpack(code, b, i))));
  }
  return result;
}

}  // namespace weft::builders
