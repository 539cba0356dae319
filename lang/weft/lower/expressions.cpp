#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/operators.h"

namespace weft::weftlang {
namespace {

using Form = syntax::Expr::Kind;

bool is_empty_literal(const syntax::Expr& expr) {
  return expr.kind == Form::None || ((expr.kind == Form::Set || expr.kind == Form::Array) && expr.operands.empty());
}

bool is_comparison(std::string_view op) {
  return op == "==" || op == "!=" || op.starts_with('<') || op.starts_with('>');
}

/// Is it a list in brackets, or can one of its branches be?
bool yields_a_list(const syntax::Expr& expr) {
  const auto in_branch = [](const syntax::ExprPtr& branch) { return branch != nullptr && yields_a_list(*branch); };
  return expr.kind == Form::Array || std::ranges::any_of(branches_of(expr), in_branch);
}

}  // namespace

/// An expression is evaluated where it is used, which may be nowhere; but an assertion in it is reached here.
Operand Lowering::expression(const Expr& expr, Hint hint) {
  const ScopedValue at(code().here, expr.span);
  Operand result;
  const Effects effects = cx_->effects_during([&] { result = expression_itself(expr, hint); });
  return (effects & Asserts) != 0 && std::holds_alternative<ExprPtr>(result) ? code().keep(result) : result;
}

Operand Lowering::expression_itself(const Expr& expr, Hint hint) {
  const auto spanning = [&](const ExprPtr& result) { return Builder::spanning(result, expr.span); };
  switch (expr.kind) {
    case Form::Number:
      if (!types_.int64().values.contains(expr.number))
        throw InputError(expr.span, "this number does not fit in a signed 64-bit integer");
      return code().number(expr.number);
    case Form::Boolean: return code().truth(expr.number != 0);
    case Form::None:
      return code().temporary(hint.type != nullptr && is_optional(*hint.type) ? *hint.type
                                                                              : types_.optional(types_.nothing()));
    case Form::Word:
    case Form::Field:
    case Form::Index:
    case Form::Unwrap: return read(lvalue(expr, hint));
    case Form::Call: return expr.operands.empty() ? call(expr, hint) : method(expr, hint);
    case Form::Not: return spanning(code().negation(truth(expr[0])));
    case Form::Negate: return arithmetic(code(), "-", code().number(0), number(expr[0]));
    case Form::Binary: return binary(expr, hint);
    case Form::Is: {
      const ScopedPush scope(cx_->scopes);
      return is_expression(expr);
    }
    case Form::At: {
      const auto who = instance(expr[0]);
      if (!who || !who->first->is_thread()) throw InputError(expr[0].span, "only a thread can be 'at' a label");
      return threads_.query(*who->first, who->second, expr.name);
    }
    case Form::Tuple: return tuple(expr, hint);
    case Form::Array:
    case Form::Set: return literal(expr, hint);
    case Form::If: return if_expression(expr, hint, true);
    case Form::Match: return match_expression(expr, hint, true);
    case Form::Block: return block(expr, hint, true);
    case Form::Range: throw InputError(expr.span, "a range is no value; it follows 'in', or is a type");
    case Form::Generator:
      throw InputError(expr.span, "a generator stands alone in all, any, count, sum, min, max, '{ }' or '[ ]'");
    default: statement(expr); return ExprPtr{};
  }
}

Operand Lowering::value(const Expr& expr, Hint hint) {
  Operand result = expression(expr, hint);
  if (!is_unit(result)) return result;
  throw InputError(expr.span, expr.kind == Form::Call
                                  ? fmt::format("'{}' has no result; a function declares one with '-> T'", expr.word())
                                  : "this yields no value");
}

Operand Lowering::value_as(const Expr& expr, const Type& type, const std::string& subject) {
  return converted(code(), value(expr, {&type}), type, subject, expr.span);
}

Operand Lowering::assignable(const Expr& expr, const Type& type, const std::string& subject) {
  // The hint is for the innermost array that the expression could be an element of.
  const Type* hint = &type;
  while (is_array(*hint) && expr.kind != Form::Array && (needs_hint(expr) || expr.kind == Form::Call))
    hint = &element_of(*hint);
  const Operand given = value(expr, {hint});
  const std::function<Operand(const Type&)> filled = [&](const Type& whole) -> Operand {
    if (!is_array(whole) || converts(type_of(given), whole) ||
        (is_array(type_of(given)) && !is_array(element_of(whole)))) {
      return converted(code(), given, whole, subject, expr.span);
    }
    const Operand element = code().keep(filled(element_of(whole)));
    Place result = code().temporary(whole);
    for_each(code(), every(code(), index_of(whole)), [&](const Operand& key) {
      with_entry(code(), result, key, [&](const Place& entry) { code().store(entry, element); });
    });
    return result;
  };
  return filled(type);
}

ExprPtr Lowering::number(const Expr& expr) {
  const Operand result = value(expr);
  return value_of(is_integer(type_of(result)) ? result : converted(code(), result, types_.int64(), "", expr.span));
}

ExprPtr Lowering::truth(const Expr& expr) { return value_of(value_as(expr, types_.boolean(), "")); }

std::vector<Operand> Lowering::in_order(std::size_t count, const std::function<Operand(std::size_t)>& lower) {
  std::vector<Operand> operands(count);
  std::vector<std::tuple<ir::Block, std::size_t, std::optional<Taint>>> pieces;
  for (std::size_t i = 0; i < count; ++i) {
    ir::Block piece = code().capture([&] { operands[i] = lower(i); });
    pieces.emplace_back(std::move(piece), cx_->changes, cx_->taint);
  }
  for (std::size_t i = 0; i < count; ++i) {
    auto& [piece, changes, ghost] = pieces[i];
    code().append(std::move(piece));
    const ScopedValue as_it_was(cx_->taint, ghost);
    if (changes != cx_->changes) operands[i] = keep(operands[i]);
  }
  return operands;
}

/// Can its type be told only from where it stands?
bool Lowering::needs_hint(const Expr& expr) const {
  if (expr.kind != Form::Word && (expr.kind != Form::Call || !expr.operands.empty()))
    return expr.kind == Form::None || expr.kind == Form::Set || expr.kind == Form::Array;
  const std::string_view name = expr.word();
  if (!globals_.cases().contains(name)) return false;
  // A variable, a constant or a function hides a case.
  const Decl* const decl = globals_.find(name);
  if (expr.kind == Form::Word)
    return !is_variable_in(*cx_, name) && (decl == nullptr || (decl->kind > Kind::Const && decl->kind != Kind::Var));
  return member(cx_->node, name, Kind::Function) == nullptr && (decl == nullptr || decl->kind != Kind::Function);
}

/// The left is evaluated first, even if it must be lowered last, once the type of the right is known.
std::pair<Operand, Operand> Lowering::left_then_right(const Expr& expr,
                                                      const std::function<Operand(std::size_t)>& lower) {
  const bool branches_need_it = yields_a_list(expr[0]) && !yields_a_list(expr[1]) && is_comparison(expr.op);
  if (!(needs_hint(expr[0]) || branches_need_it) || needs_hint(expr[1])) {
    const std::vector<Operand> sides = in_order(2, lower);
    return {sides[0], sides[1]};
  }
  if (expr[0].operands.empty() && expr[0].arguments.empty()) {
    // There is nothing in it to evaluate, or to keep.
    Operand right = lower(1);
    return {lower(0), std::move(right)};
  }
  const std::size_t before = cx_->changes;
  Operand right;
  ir::Block later = code().capture([&] { right = lower(1); });
  const bool right_changes = cx_->changes != before;
  Operand left;
  lower_late(expr[0].span, [&] { left = lower(0); });
  if (right_changes) left = code().keep(left);
  code().append(std::move(later));
  return {std::move(left), std::move(right)};
}

std::pair<Operand, Operand> Lowering::both_sides(const Expr& expr, Hint hint) {
  return left_then_right(expr, [&](std::size_t i) {
    // What is taken from a set is only compared with its members.
    if (i == 1 && hint.type != nullptr && is_either_set(*hint.type) && (expr.op == "-" || expr.op == "&"))
      hint.is_compared = true;
    // The capacity of a set is checked when the result is stored.
    if (hint.type != nullptr && is_sparse_set(*hint.without_optional().type)) hint.is_compared = true;
    Operand side = value(expr[i], hint);
    hint.type = &type_of(side);
    return side;
  });
}

Operand Lowering::binary(const Expr& expr, Hint hint) {
  if (expr.op == "and") {
    const ScopedPush scope(cx_->scopes);
    return Builder::spanning(truth_of(code(), condition(expr)), expr.span);
  }
  if (expr.op == "or" || expr.op == "implies") return Builder::spanning(disjunction(expr), expr.span);
  if (expr.op == "in") return Builder::spanning(membership(expr), expr.span);
  if (expr.op == "++") return joined_queues(expr, hint);
  if (is_comparison(expr.op)) {
    const auto [left, right] = both_sides(expr, Hint::compared());
    if (has_ghosts(type_of(left)) && !is_empty_literal(expr[0]) && !is_empty_literal(expr[1]))
      cx_->note_comparison(type_of(right), expr.span);
    return Builder::spanning(comparison(code(), expr.name_span(), left, right), expr.span);
  }
  const auto [left, right] = both_sides(expr, hint);
  if (is_either_set(type_of(left)) && (expr.op == "|" || expr.op == "&" || expr.op == "-")) {
    if (expr.op != "|") cx_->note_comparison(type_of(right), expr.span);
    return set_operation(code(), expr.op, left, right);
  }
  if (expr.op == "|" || expr.op == "&") {
    reject(expr.name_span(), "'{}' is for sets; conditions are joined with '{}'", expr.op,
           expr.op == "|" ? "or" : "and");
  }
  const auto integer = [&](const Operand& side, const Expr& written) {
    return value_of(is_integer(type_of(side)) ? side : converted(code(), side, types_.int64(), "", written.span));
  };
  ExprPtr first = integer(left, expr[0]);
  return arithmetic(code(), expr.op, std::move(first), integer(right, expr[1]));
}

ExprPtr Lowering::membership(const Expr& expr) {
  if (network_.is_all_in_flight(expr[1])) return network_.is_in_flight(expr[0], expr[1]);
  if (expr[1].kind == Form::Range) {
    const std::vector<Operand> numbers =
        in_order(3, [&](std::size_t i) { return number(i == 0 ? expr[0] : expr[1][i - 1]); });
    const ExprPtr x = value_of(code().keep(numbers[0]));
    // Either bound may fail, whatever the answer is.
    const ExprPtr low = value_of(code().keep(numbers[1]));
    const ExprPtr high = value_of(code().keep(numbers[2]));
    return code().both(code().binary(Operator::GreaterOrEqual, x, low),
                       code().binary(expr[1].op == "..<" ? Operator::Less : Operator::LessOrEqual, x, high));
  }
  if (const Type* const range = type_named_by(expr[1]); range != nullptr && is_integer(*range))
    return fits(code(), code().keep(number(expr[0])), *range);
  const Type* hint = nullptr;
  const auto [candidate, whole] = left_then_right(expr, [&](std::size_t i) {
    Operand side = value(expr[i], Hint::compared(std::exchange(hint, nullptr)));
    const Type& type = code().storable(side);
    if (i == 1 && (is_collection(type) || is_array(type))) hint = &element_of(type);
    if (i == 0 && needs_hint(expr[1]) && !is_integer(type))
      hint = fits_a_bitmap(type) ? &types_.set(type) : &types_.sparse_set(type, 1);
    return side;
  });
  const Type& type = type_of(whole);
  if (!is_collection(type) && !is_array(type))
    reject(expr[1].span, "'in' looks in a collection, an array or a range, but this is {}", spell(type));
  const Place& collection = place_of(whole);
  const Type& element = element_of(type);
  // It may fail, whatever the answer is.
  const Operand kept = type_of(candidate).is_scalar() ? code().keep(candidate) : candidate;
  const Decl* const declared = globals_.declaration_of(type_of(kept), {});
  const bool never_sent = is_carried(element) && declared != nullptr && declared->kind == Kind::Message &&
                          !converts(type_of(kept), element);
  if (is_nothing(element) || never_sent) return code().truth(false);
  require_same_depth(type_of(kept), element, expr.span);
  require_converts(type_of(kept), element, "an element of " + expr[1].span.quote(), expr[0].span);
  if (!is_empty_literal(expr[0])) cx_->note_comparison(type_of(kept), expr.span);
  return contains_if_it_fits(code(), collection, kept);
}

Operand Lowering::tuple(const Expr& expr, Hint hint) {
  const Type* const whole = hint.without_optional().type;
  const bool hinted =
      whole != nullptr && whole->form == Type::Form::Tuple && whole->fields.size() == expr.operands.size();
  const std::vector<Operand> parts = in_order(expr.operands.size(), [&](std::size_t i) {
    return value(expr[i], hint.with(hinted ? whole->fields[i].type : nullptr));
  });
  std::vector<const Type*> types(parts.size());
  std::ranges::transform(parts, types.begin(), [&](const Operand& part) { return &code().storable(part); });
  return construct(code(), types_.tuple(types), {}, parts);
}

/// `hint` is the type of a set that a literal with such elements meets, if any.
bool Lowering::is_too_wide_for_a_set(const Type& element, Hint hint) const {
  constexpr ir::Bits most_bits = 12;
  return element.bits > most_bits && &element != hint.inner().type;
}

/// The capacity of a set in braces is only what it happens to hold, which is no bound for a variable.
void Lowering::require_declared_capacity(const Expr& initial, const Type& inferred, syntax::Name name) {
  if (initial.kind != Form::Set || !is_sparse_set(inferred)) return;
  reject(name, "say how many values it can hold, as in 'var {}: set<{}, 3>'", name.text(), spell(element_of(inferred)));
}

/// The type of a literal's elements, once it has one more.
const Type& Lowering::element_type(Hint hint, const Type& so_far, const Type& next) {
  const Type* const wider = types_.join(so_far, next);
  if (wider == nullptr) return so_far;
  // A set that is stored may yet be taken from another, so it too stays as wide as its elements need, within reason.
  if (hint.type != nullptr && is_set(*hint.type) && !hint.is_compared)
    return is_too_wide_for_a_set(*wider, hint) ? so_far : *wider;
  return hint.confines() ? so_far : *wider;
}

const Type& Lowering::type_of_literal(const Expr& expr, const Type& element, Hint hint) {
  const ir::Integer length = std::ssize(expr.operands);
  if (hint.type != nullptr && (is_bag(*hint.type) || is_queue(*hint.type)))
    return hint.confines() ? *hint.type : types_.roomier(*hint.type, element, length);
  if (expr.kind == Form::Array && length > 0) return types_.array(types_.range({0, length - 1}), element);
  const bool is_sparse = !fits_a_bitmap(element) || (hint.is_compared && is_too_wide_for_a_set(element, hint));
  return is_sparse ? types_.sparse_set(element, length) : types_.set(element);
}

/// `{a, b}` is a set or a bag, and `[a, b]` an array or a queue.
Operand Lowering::literal(const Expr& expr, Hint hint) {
  hint = hint.without_optional();
  if (const Type* const wanted = hint.type;
      wanted != nullptr &&
      (expr.kind == Form::Set ? !is_set(*wanted) && !is_bag(*wanted) : !is_array(*wanted) && !is_queue(*wanted)))
    hint.type = nullptr;
  if (expr.operands.size() == 1 && expr[0].kind == Form::Generator) return comprehension(expr, hint);

  const std::vector<Operand> parts =
      in_order(expr.operands.size(), [&](std::size_t i) { return value(expr[i], hint.inner()); });
  const Type* element = hint.type == nullptr ? &types_.nothing() : hint.inner().type;
  for (const Operand& part : parts) element = &element_type(hint, *element, code().storable(part));
  Place result = code().temporary(type_of_literal(expr, *element, hint));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!hint.is_positional()) require_same_indices(&expr[i], type_of(parts[i]), *element, expr[i].span);
    const Operand part = converted(code(), parts[i], *element, "an element", expr[i].span);
    if (is_array(*result.type)) {
      code().store(code().element(result, code().number(i)), part);
    } else {
      add(code(), result, part, {expr.span.quote()});
    }
  }
  return result;
}

}  // namespace weft::weftlang
