#include "lang/murphi/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lang/ir/describe.h"

namespace weft::murphi {
namespace {

using Kind = Scopes::Kind;

Kind kind_of(const Symbol& symbol) {
  if (std::holds_alternative<const ir::Type*>(symbol)) return Kind::Type;
  return std::holds_alternative<RoutineSymbol*>(symbol) ? Kind::Routine : Kind::Value;
}

std::string_view noun(Kind kind) {
  if (kind == Kind::Type) return "a type";
  return kind == Kind::Routine ? "a procedure or function" : "a variable or constant";
}

text::References::Declaration described(Span name, const Symbol& symbol) {
  const Term* const term = std::get_if<Term>(&symbol);
  if (term == nullptr) return {name};
  const bool is_constant = term->place() == nullptr && term->computed()->as<ir::Constant>() != nullptr;
  return {name, to_string(term->type()),
          is_constant ? to_string(describe(term->type(), term->computed()->range.lo)) : ""};
}

}  // namespace

void Scopes::declare(Span name, Symbol symbol) {
  if (references_ != nullptr) references_->declarations.push_back(described(name, symbol));
  const auto [entry, added] = scopes_.back().try_emplace(name.text(), Entry{name, std::move(symbol)});
  if (added) return;
  throw InputError(name, fmt::format("'{}' is already declared, on line {}", name.text(), entry->second.name.line()));
}

const Symbol* Scopes::find(Span name, Kind kind) const {
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    const auto entry = scopes_[depth].find(name.text());
    if (entry == scopes_[depth].end() || kind_of(entry->second.symbol) != kind) continue;
    if (references_ != nullptr) references_->uses.push_back({name, entry->second.name});
    return &entry->second.symbol;
  }
  return nullptr;
}

const Symbol& Scopes::get(Span name, Kind kind) const {
  if (const Symbol* symbol = find(name, kind)) return *symbol;
  for (const Kind other : {Kind::Value, Kind::Type, Kind::Routine}) {
    if (find(name, other) == nullptr) continue;
    throw InputError(name, fmt::format("'{}' is {}, but {} is expected here", name.text(), noun(other), noun(kind)));
  }
  std::vector<std::string> candidates;
  if (kind == Kind::Type) candidates = {"boolean"};
  if (kind == Kind::Value) candidates = {"true", "false"};
  if (kind == Kind::Routine) candidates = {"isundefined", "ismember", "multisetadd", "multisetcount", "multisetremove"};
  for (const auto& scope : scopes_) {
    for (const auto& [text, entry] : scope) {
      if (kind_of(entry.symbol) == kind) candidates.emplace_back(text);
    }
  }
  std::ranges::sort(candidates);
  std::string hint = did_you_mean(name.text(), candidates);
  if (kind == Kind::Type && (name.text() == "int" || name.text() == "integer")) hint = "; write a range, such as 0..7";
  constexpr auto real_functions =
      std::to_array<std::string_view>({"ceil", "exp", "fabs", "floor", "log", "pow", "sqrt"});
  if (kind == Kind::Routine && std::ranges::count(real_functions, name.text()) > 0)
    hint = "; real numbers are not supported";
  throw InputError(name, fmt::format("'{}' is not declared before this point{}", name.text(), hint));
}

}  // namespace weft::murphi
