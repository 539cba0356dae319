#include "lang/murphi/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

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

}  // namespace

void Scopes::declare(Span name, Symbol symbol) {
  const auto [entry, added] = scopes_.back().try_emplace(name.text(), Entry{name, std::move(symbol)});
  if (added) return;
  throw InputError(name, fmt::format("'{}' is already declared, on line {}", name.text(), entry->second.name.line()));
}

const Symbol* Scopes::find(std::string_view name, Kind kind) const {
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    const auto entry = scopes_[depth].find(name);
    if (entry != scopes_[depth].end() && kind_of(entry->second.symbol) == kind) return &entry->second.symbol;
  }
  return nullptr;
}

const Symbol& Scopes::get(Span name, Kind kind) const {
  if (const Symbol* symbol = find(name.text(), kind)) return *symbol;
  for (const Kind other : {Kind::Value, Kind::Type, Kind::Routine}) {
    if (find(name.text(), other) == nullptr) continue;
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
