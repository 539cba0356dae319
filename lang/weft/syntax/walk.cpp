#include "lang/weft/syntax/walk.h"

#include <algorithm>
#include <vector>

namespace weft::weftlang {
namespace {

bool any_part(const syntax::Type* type, const ExprTest& test) {
  return type != nullptr &&
         (std::ranges::any_of(type->parts, [&](const syntax::TypePtr& part) { return any_part(part.get(), test); }) ||
          std::ranges::any_of(type->arguments, [&](const syntax::Argument& each) { return test(*each.value); }));
}

}  // namespace

bool any_part(const syntax::Expr& expr, const ExprTest& test) {
  std::vector<syntax::ExprPtr> parts = expr.operands;
  parts.push_back(expr.as_response);
  for (const syntax::Argument& argument : expr.arguments) parts.push_back(argument.value);
  for (const syntax::Source& source : expr.sources) parts.insert(parts.end(), {source.domain, source.filter});
  for (const syntax::Arm& arm : expr.arms) parts.insert(parts.end(), {arm.guard, arm.body});
  return std::ranges::any_of(parts, [&](const syntax::ExprPtr& part) { return part && test(*part); }) ||
         any_part(expr.type.get(), test);
}

bool any_part(const syntax::Decl& decl, const ExprTest& test) {
  std::vector<syntax::Typed> typed = decl.parameters;
  for (const syntax::Case& each : decl.cases) typed.insert(typed.end(), each.fields.begin(), each.fields.end());
  const auto in_reading = [&](const auto& reading) {
    const auto* const formula = std::get_if<syntax::ExprPtr>(&reading);
    return formula != nullptr && test(**formula);
  };
  return std::ranges::any_of(decl.readings, in_reading) ||
         std::ranges::any_of(decl.mapping, [&](const syntax::Argument& each) { return test(*each.value); }) ||
         (decl.value && test(*decl.value)) || (decl.guard && test(*decl.guard)) || (decl.body && test(*decl.body)) ||
         (decl.implements && test(*decl.implements)) || any_part(decl.type.get(), test) ||
         (decl.replaced && any_part(*decl.replaced, test)) ||
         std::ranges::any_of(typed, [&](const syntax::Typed& each) { return any_part(each.type.get(), test); });
}

bool occurs_in(const syntax::Expr& expr, const ExprTest& test) {
  return test(expr) || any_part(expr, [&](const syntax::Expr& part) { return occurs_in(part, test); });
}

}  // namespace weft::weftlang
