#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "lang/murphi/lowering.h"

namespace weft::murphi {

using syntax::Expr;

Term Lowering::term(const Expr& expr, Undefined undefined) {
  switch (expr.kind) {
    case Expr::Kind::Identifier: return identifier(expr);
    case Expr::Kind::Field: return field(expr);
    case Expr::Kind::Index: return element(expr);
    case Expr::Kind::Call: return function_result(expr);
    case Expr::Kind::Conditional: return conditional(expr, undefined);
    case Expr::Kind::Unary: return {unary(expr)};
    case Expr::Kind::Binary: return {binary(expr)};
    case Expr::Kind::IsUndefined: return {is_undefined(expr)};
    case Expr::Kind::IsMember: return {is_member(expr)};
    case Expr::Kind::Forall:
    case Expr::Kind::Exists:
    case Expr::Kind::MultisetCount: return {quantified(expr, 0)};
    default: return {literal(expr)};
  }
}

Term Lowering::identifier(const Expr& expr) const {
  if (is_undefined_literal(expr)) {
    throw InputError(expr.span, "'undefined' can only be assigned or passed; test for it with isundefined()");
  }
  if (as_slot(expr) != nullptr) {
    throw InputError(expr.span,
                     fmt::format("'{}' is a position in a multiset, and can only index it", expr.span.text()));
  }
  Term result = std::get<Term>(scopes_.get(expr.name, Scopes::Kind::Value));
  if (auto* place = std::get_if<ir::Place>(&result.operand)) {
    place->span = expr.span;
  } else {
    result.operand = ir::Builder::spanning(result.computed(), expr.span);
  }
  return result;
}

Term Lowering::field(const Expr& expr) {
  Term result = term(*expr.operands[0]);
  const ir::Type& record = result.type();
  if (record.kind != ir::Type::Kind::Record) {
    throw InputError(expr.name,
                     fmt::format("'{}' is not a record, but of type {}", result.span().quote(), to_string(record)));
  }
  const auto found = std::ranges::find(record.fields, expr.name.text(), &ir::Field::name);
  if (found == record.fields.end()) {
    std::vector<std::string> names;
    names.reserve(record.fields.size());
    for (const ir::Field& each : record.fields) names.push_back(each.name);
    throw InputError(expr.name, fmt::format("'{}' has no field '{}'{}", result.span().quote(), expr.name.text(),
                                            did_you_mean(expr.name.text(), names)));
  }
  if (text::References* const references = scopes_.references())
    references->uses.push_back({expr.name, field_names_.at(&record)[found - record.fields.begin()]});
  result.operand = ir::field_of(*result.place(), found - record.fields.begin(), expr.span);
  return result;
}

Term Lowering::element(const Expr& expr) {
  Term result = term(*expr.operands[0]);
  const ir::Type& array = result.type();
  if (array.kind == ir::Type::Kind::Multiset) {
    result.operand = ir::field_of(slot(*result.place(), *expr.operands[1], expr.span), 0, expr.span);
    return result;
  }
  if (array.kind != ir::Type::Kind::Array) {
    throw InputError(result.span(),
                     fmt::format("'{}' is not an array, but of type {}", result.span().quote(), to_string(array)));
  }
  const Term index = term(*expr.operands[1]);
  if (!compatible(index.type(), *array.index, index.span())) {
    throw InputError(index.span(), fmt::format("'{}' is indexed by {}, but this is of type {}", result.span().quote(),
                                               to_string(*array.index), to_string(index.type())));
  }
  ir::ExprPtr position = ir::Builder::convert(value(index), *array.index, ir::Flaw::Index, result.span().quote());
  result.operand = ir::element_of(*result.place(), std::move(position), expr.span);
  return result;
}

ir::Place Lowering::slot(ir::Place multiset, const Expr& index, Span span) {
  const SlotSymbol* symbol = as_slot(index);
  if (symbol == nullptr) term(index);  // an unknown name is the likelier mistake
  if (symbol == nullptr || !equivalent(*symbol->multiset, *multiset.type, index.span)) {
    throw InputError(index.span,
                     fmt::format("expected a position in '{}', from choose, multisetcount or multisetremovepred",
                                 multiset.span.quote()));
  }
  return ir::element_of(std::move(multiset),
                        ir::Builder::name(*symbol->variable, symbol->variable->type->values, index.span), span);
}

const SlotSymbol* Lowering::as_slot(const Expr& expr) const {
  if (expr.kind != Expr::Kind::Identifier) return nullptr;
  return std::get_if<SlotSymbol>(scopes_.find(expr.name, Scopes::Kind::Value));
}

Term Lowering::function_result(const Expr& expr) {
  const RoutineSymbol& routine = *std::get<RoutineSymbol*>(scopes_.get(expr.name, Scopes::Kind::Routine));
  if (routine.result == nullptr) {
    throw InputError(expr.name, fmt::format("'{}' is a procedure and has no value", expr.name.text()));
  }
  ir::Call lowered = call(expr, routine);
  ir::Place result = temporary(*routine.result, expr.span);
  lowered.arguments.emplace_back(result);
  return {.operand = prepared(std::move(result), {{std::move(lowered), expr.span}}), .is_result = true};
}

ir::Call Lowering::call(const Expr& expr, const RoutineSymbol& routine) {
  const ir::Function& function = *routine.function;
  const std::size_t count = function.parameters.size() - (routine.result == nullptr ? 0 : 1);
  if (expr.operands.size() != count) {
    throw InputError(expr.span, fmt::format("'{}' takes {} argument{}, not {}", function.name, count,
                                            count == 1 ? "" : "s", expr.operands.size()));
  }
  recurses_ = recurses_ || &routine == routine_;
  ir::Call result{&function};
  for (std::size_t i = 0; i < count; ++i) {
    result.arguments.push_back(argument(*expr.operands[i], *function.parameters[i], routine));
  }
  std::ranges::copy_if(routine.writes, std::back_inserter(writes_),
                       [](const ir::Variable* owner) { return owner->storage == Storage::Global; });
  return result;
}

ir::Operand Lowering::argument(const Expr& expr, const ir::Variable& parameter, const RoutineSymbol& routine) {
  const ir::Type& type = *parameter.type;
  const std::string subject = fmt::format("parameter {} of {}", parameter.name, routine.function->name);
  if (parameter.read_only && is_undefined_literal(expr)) return source(expr, type, subject, Undefined::Passes);

  const Term given = term(expr, Undefined::Passes);
  if (!parameter.read_only) {
    if (!given.fixed.empty()) {
      throw InputError(expr.span, fmt::format("{} is 'var', but '{}' {}", subject, expr.span.quote(), given.fixed));
    }
    if (!equivalent(given.type(), type, expr.span)) {
      throw InputError(expr.span, fmt::format("{} is 'var', so this must be of type {}, not {}", subject,
                                              to_string(type), to_string(given.type())));
    }
    if (std::ranges::count(routine.writes, &parameter) > 0) writes_.push_back(given.owner);
    return given.operand;
  }
  if (given.place() != nullptr && &given.type() == &type) return given.operand;
  ir::Operand converted = source(given, type, subject, Undefined::Passes);
  if (type.is_scalar()) return converted;
  const ir::Place copy = temporary(type, expr.span);
  return prepared(copy, {{ir::Assign{copy, std::move(converted)}, expr.span}});
}

ir::Operand Lowering::source(const Expr& expr, const ir::Type& type, std::string subject, Undefined undefined) {
  if (!is_undefined_literal(expr)) return source(term(expr, undefined), type, std::move(subject), undefined);
  if (type.is_scalar()) return ir::Builder::constant(type, type.base(), expr.span);
  return prepared(temporary(type, expr.span), {});
}

/// What to store in a place of `type`.
ir::Operand Lowering::source(const Term& from, const ir::Type& type, std::string subject, Undefined undefined) {
  if (!compatible(from.type(), type, from.span())) {
    throw InputError(from.span(), fmt::format("{} is of type {}, but this is of type {}", subject, to_string(type),
                                              to_string(from.type())));
  }
  if (!type.is_scalar()) return from.operand;
  return ir::Builder::convert(value(from, undefined), type, ir::Flaw::Range, std::move(subject));
}

bool Lowering::is_undefined_literal(const Expr& expr) const {
  return expr.kind == Expr::Kind::Identifier && lower_case(expr.name.text()) == "undefined" &&
         scopes_.find(expr.name, Scopes::Kind::Value) == nullptr;
}

ir::Place Lowering::target(const Term& term) {
  if (!term.fixed.empty()) {
    throw InputError(term.span(), fmt::format("cannot change '{}', which {}", term.span().quote(), term.fixed));
  }
  writes_.push_back(term.owner);
  return *term.place();
}

ir::Place Lowering::multiset(const ir::Operand& operand, Span span) {
  const auto* place = std::get_if<ir::Place>(&operand);
  if (place == nullptr || place->type->kind != ir::Type::Kind::Multiset) {
    throw InputError(span, fmt::format("'{}' is not a multiset", span.quote()));
  }
  return *place;
}

ir::Place Lowering::temporary(const ir::Type& type, Span span) {
  return ir::place_of(model_.add_variable(span.quote(), type, Storage::Local, frame_), span);
}

/// The temporary, filled by `steps` whenever it is used.
ir::Place Lowering::prepared(ir::Place temporary, ir::Block steps) {
  steps.insert(steps.begin(), {ir::Declare{temporary.root}, temporary.span});
  temporary.setup = std::make_shared<const ir::Block>(std::move(steps));
  return temporary;
}

}  // namespace weft::murphi
