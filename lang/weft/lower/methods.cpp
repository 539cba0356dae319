#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"
#include "lang/weft/semantics/operators.h"
#include "lang/weft/syntax/lexer.h"

namespace weft::weftlang {
namespace {

[[noreturn]] void refuse_method(const syntax::Expr& call, const std::string& subject,
                                const std::vector<std::string>& names) {
  std::string hint = habit(call.word());
  if (hint.empty()) hint = did_you_mean(call.word(), names);
  if (call.word() == "size" || call.word() == "front" || call.word() == "back")
    hint = fmt::format("; write '.{}' without parentheses", call.word());
  reject(call.name_span(), "{} has no method '{}'{}", subject, call.word(), hint);
}

}  // namespace

Operand Lowering::method(const Expr& expr, Hint hint) {
  if (const auto owner = instance(expr[0])) {
    const Decl* const decl = member(owner->first, expr.word(), Kind::Function);
    if (decl == nullptr) refuse_method(expr, std::string(owner->first->name()), {});
    return invoke(expr, *decl, &node(*owner->first->decl), owner->second);
  }
  if (const Type* const qualifier = type_named_by(expr[0])) {
    if (const auto alternative = case_named(*qualifier, expr.word())) return build(expr, *qualifier, alternative, hint);
    refuse_case(*qualifier, expr.name_span());
  }
  const Lvalue target = lvalue(expr[0]);
  if (lock_types_.contains(*target.type)) return locks_.lock_method(expr, target, lock_types_.at(*target.type));
  const std::vector<std::string> atomic_methods{"load",      "store",     "exchange",
                                                "fetch_add", "fetch_sub", "compare_exchange"};
  if (std::ranges::count(atomic_methods, expr.word()) > 0) {
    if (!target.atomic) reject(expr.name_span(), "'{}' is for a variable declared 'atomic var'", expr.word());
    return atomic_method(expr, target);
  }
  if (!is_collection(*target.type))
    refuse_method(expr, spell(*target.type), target.atomic ? atomic_methods : std::vector<std::string>{});
  return collection_method(expr, target);
}

Operand Lowering::collection_method(const Expr& expr, const Lvalue& target) {
  const Type& type = *target.type;
  const Type& element = element_of(type);
  const std::string_view word = expr.word();
  const std::vector<std::string> names =
      is_queue(type) ? std::vector<std::string>{"push", "push_front", "pop", "pop_back", "truncate", "remove", "clear"}
                     : std::vector<std::string>{"add", "remove", "clear"};
  if (word == (is_queue(type) ? "add" : "push"))
    reject(expr.name_span(), "{} takes elements with '{}'", spell(type), names.front());
  if (std::ranges::count(names, word) == 0) refuse_method(expr, spell(type), names);
  check_arguments(expr, word.starts_with("pop") || word == "clear" ? 0 : 1);
  if (word == "clear") {
    modify(target, [&](const Place& place) { code().emit(ir::Fill{place}); });
    return ExprPtr{};
  }
  if (word.starts_with("pop")) return pop(target, word == "pop_back");

  const Expr& argument = *expr.arguments.front().value;
  if (word == "truncate") {
    truncate_queue(target, argument);
    return ExprPtr{};
  }
  const std::string subject = "an element of " + target.span.quote();
  const Operand given =
      code().keep(word == "remove" ? value(argument, Hint::compared(&element)) : value_as(argument, element, subject));
  require_converts(type_of(given), element, subject, argument.span);
  if (word == "remove") cx_->note_comparison(type_of(given), argument.span);
  modify(target, [&](const Place& place) {
    if (word == "remove") {
      code().when(fits(code(), given, element),
                  code().capture([&] { remove(code(), place, convert(code(), given, element, subject)); }));
    } else if (word == "push_front") {
      require_room(code(), place, {ir::Where{place}});
      insert_at(code(), place, code().number(0), given);
    } else {
      add(code(), place, given, {ir::Where{place}});
    }
  });
  return ExprPtr{};
}

Operand Lowering::pop(const Lvalue& queue, bool from_back) {
  Place result = code().temporary(element_of(*queue.type));
  modify(queue, [&](const Place& place) {
    code().when(code().binary(Operator::Equal, size(code(), place), code().number(0)),
                code().failure(Flaw::Error, {ir::Where{place}, " is empty, and has nothing to pop"}));
    const ExprPtr position = from_back
                                 ? value_of(code().keep(arithmetic(code(), "-", size(code(), place), code().number(1))))
                                 : code().number(0);
    code().store(result, code().element(code().field(place, 1), position));
    remove_at(code(), place, position);
  });
  note_read(queue);
  return result;
}

void Lowering::truncate_queue(const Lvalue& queue, const Expr& length) {
  const ExprPtr kept = value_of(code().keep(number(length)));
  modify(queue, [&](const Place& place) {
    code().when(code().binary(Operator::Less, kept, code().number(0)),
                code().failure(Flaw::Index, {ir::Where{place}, " cannot be cut to a size of ", kept}));
    truncate(code(), place, kept);
  });
}

Operand Lowering::atomic_method(const Expr& expr, Lvalue target) {
  const std::string_view word = expr.word();
  const Type& type = *target.type;
  const std::size_t count = word == "compare_exchange" ? 2 : static_cast<std::size_t>(word != "load");
  check_arguments(expr, count, word == "compare_exchange" ? 2 : 1);
  target.ordering = ordering(expr, count);
  if (word == "load") {
    const Operand loaded = read(target);
    return type.is_scalar() ? Builder::spanning(value_of(loaded), expr.span) : loaded;
  }
  if (word == "store") {
    overwrite(target, code().keep(value_as(*expr.arguments.front().value, type, target.span.quote())));
    return ExprPtr{};
  }
  if (takes_a_step_for_each_element(target)) {
    reject(expr.name_span(),
           "a thread takes an array an element at a time, so '{}' cannot be one "
           "step; use it on an element, or in 'atomic'",
           word);
  }
  const bool adds = word.starts_with("fetch_");
  if (adds && !is_integer(type)) reject(expr.name_span(), "'{}' is for numbers, but this is {}", word, spell(type));
  std::vector<Operand> given = in_order(count, [&](std::size_t i) -> Operand {
    const Expr& argument = *expr.arguments[i].value;
    if (adds) return number(argument);
    if (i + 1 == count) return value_as(argument, type, target.span.quote());
    Operand expected = value(argument, Hint::compared(&type));
    require_converts(type_of(expected), type, target.span.quote(), argument.span);
    cx_->note_comparison(type, argument.span);
    return expected;
  });
  for (Operand& each : given) each = code().keep(each);
  Place result = code().temporary(count == 2 ? types_.boolean() : type);
  if (count == 2) target.ordering.succeeded = value_of(result);
  modify(target, [&](const Place& place) {
    const auto is_there = [&](const Operand& expected) { return equal(code(), place, expected); };
    code().store(result, count == 2 ? Operand(if_it_fits(code(), given[0], type, is_there)) : place);
    if (!memory_.is_weakly_atomic(target)) code().emit(read_remark(place, place));
    code().when(count == 2 ? value_of(result) : code().truth(true), code().capture([&] {
      const Operand sum = adds
                              ? arithmetic(code(), word == "fetch_add" ? "+" : "-", value_of(place), value_of(given[0]))
                              : given.back();
      code().store(place, convert(code(), sum, type, target.span.quote()));
    }));
  });
  note_read(target);
  return result;
}

}  // namespace weft::weftlang
