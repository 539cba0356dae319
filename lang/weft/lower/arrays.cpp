// Arrays as wholes. No processor reads or writes one at once, so neither does a thread.

#include <algorithm>

#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {
namespace {

bool is_or_holds_array(const Type& type) {
  return is_array(type) || (is_product(type) && std::ranges::any_of(type.fields, [](const ir::Field& field) {
                              return is_or_holds_array(*field.type);
                            }));
}

Lvalue element_in(Lvalue array, const Operand& key) {
  array.steps.push_back({Lvalue::Step::Kind::Key, 0, key, array.span});
  array.type = &element_of(*array.type);
  return array;
}

Lvalue field_in(Lvalue record, std::size_t field) {
  record.steps.push_back({.kind = Lvalue::Step::Kind::Field, .field = field, .span = record.span});
  record.ghost = record.type->fields[field].role == ir::Role::Ghost;
  record.type = record.type->fields[field].type;
  return record;
}

/// `written` is the expression of the value, if it has one. A list has no indices of its own, but what is in it may.
bool renumbers(const syntax::Expr* written, const Type& from, const Type& to) {
  using enum syntax::Expr::Kind;
  if (&from == &to) return false;
  if (is_optional(to)) return renumbers(written, is_optional(from) ? element_of(from) : from, element_of(to));
  const auto is = [&](syntax::Expr::Kind kind) { return written != nullptr && written->kind == kind; };
  const auto in_branch = [&](const syntax::ExprPtr& branch) { return renumbers(branch.get(), from, to); };
  if (written != nullptr) {
    if (const auto branches = branches_of(*written); !branches.empty()) return std::ranges::any_of(branches, in_branch);
  }
  if (is_product(from) && is_product(to)) {
    for (std::size_t i = 0; i < from.fields.size(); ++i) {
      if (renumbers(is(Tuple) ? &(*written)[i] : nullptr, *from.fields[i].type, *to.fields[i].type)) return true;
    }
    return false;
  }
  const bool arrays = is_array(from) && is_array(to);
  if (!arrays && (!is_collection(from) || !is_collection(to))) return false;
  const auto in_element = [&](const syntax::ExprPtr& each) {
    return renumbers(each.get(), element_of(from), element_of(to));
  };
  const bool is_list = is(Array) && std::ranges::count(written->operands, Generator, &syntax::Expr::kind) == 0;
  if (is_list) return std::ranges::any_of(written->operands, in_element);
  return (arrays && &index_of(from) != &index_of(to)) || in_element(nullptr);
}

}  // namespace

void Lowering::require_same_indices(const Expr* written, const Type& own, const Type& joined, Span span) const {
  if (!renumbers(written, own, joined)) return;
  reject(span, "{} and {} do not go together, since their indices differ", spell(own), spell(joined));
}

/// An atomic struct is one value, as in C++; and so is an optional or a queue, whatever it holds.
bool Lowering::takes_a_step_for_each_element(const Lvalue& target) const {
  const auto is_direct = [](const Lvalue::Step& step) { return step.kind <= Lvalue::Step::Kind::Key; };
  return cx_->stepping && target.in_state && !target.ghost && std::ranges::all_of(target.steps, is_direct) &&
         (target.atomic ? is_array(*target.type) : is_or_holds_array(*target.type));
}

Place Lowering::read_elements(const Lvalue& whole) {
  const Type& type = *whole.type;
  Place result = code().temporary(type, whole.span.quote());
  if (!is_array(type)) {
    // As in a copy of the whole, a ghost field taints nothing until it is picked out.
    const ScopedValue untouched(cx_->taint, cx_->taint);
    for (std::size_t i = 0; i < type.fields.size(); ++i)
      code().store(code().field(result, i), read(field_in(whole, i)));
    return result;
  }
  for_each(code(), every(code(), index_of(type)), [&](const Operand& key) {
    const Operand element = read(element_in(whole, key));
    with_entry(code(), result, key, [&](const Place& entry) { code().store(entry, element); });
  });
  return result;
}

/// The value must not change meanwhile.
void Lowering::overwrite(Lvalue target, const Operand& value) {
  const Type& type = *target.type;
  target.ordering.overwrites = true;
  if (!takes_a_step_for_each_element(target)) {
    modify(target, [&](const Place& place) { code().store(place, value); });
  } else if (is_array(type)) {
    for_each(code(), every(code(), index_of(type)),
             [&](const Operand& key) { overwrite(element_in(target, key), entry(code(), place_of(value), key)); });
  } else {
    for (std::size_t i = 0; i < type.fields.size(); ++i)
      overwrite(field_in(target, i), code().field(place_of(value), i));
  }
}

/// Each is read when the loop comes to it.
Domain Lowering::shared_elements(const Lvalue& array) {
  Domain domain = every(code(), index_of(*array.type));
  for (Branch& branch : domain) {
    branch.clauses.push_back(
        {.setup = code().capture([&] { branch.element = read(element_in(array, branch.element)); })});
  }
  return domain;
}

}  // namespace weft::weftlang
