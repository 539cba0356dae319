#include <algorithm>
#include <span>
#include <utility>
#include <variant>

#include "base/spelling.h"
#include "lang/murphi/parser.h"
#include "lang/murphi/reader.h"

namespace weft::murphi {
namespace {

using text::DocumentSymbol;
using text::SymbolKind;

std::vector<DocumentSymbol> symbols_of(std::span<const syntax::Item> items);

/// Adds the symbols of one item.
struct ItemSymbols {
  const syntax::Item& item;
  std::vector<DocumentSymbol>& symbols;

  DocumentSymbol& add(std::string name, SymbolKind kind, std::string detail, Span selection) const {
    return symbols.emplace_back(DocumentSymbol{std::move(name), kind, std::move(detail), item.whole, selection});
  }

  /// A rule or a property, which need not have a name.
  void add_quoted(const std::string& name, SymbolKind kind) const {
    const bool is_named = !trimmed(name).empty();
    add(is_named ? name : item.span.quote(), kind, is_named ? item.span.quote() : "", item.span);
  }

  static void add_typed(const syntax::Typed& typed, SymbolKind kind, std::string_view prefix,
                        std::vector<DocumentSymbol>& to) {
    const Span whole = typed.names.front().through(typed.type->span);
    std::vector<DocumentSymbol> parts;
    const syntax::Type* inner = typed.type.get();
    while (!inner->parts.empty()) inner = inner->parts.back().get();
    for (const syntax::Typed& field : inner->fields) add_typed(field, SymbolKind::Field, "", parts);
    for (const Span name : inner->cases) parts.push_back({name.quote(), SymbolKind::Constant, "", name, name});
    const std::string detail = parts.empty() ? typed.type->span.quote() : "";
    for (const Span name : typed.names)
      to.push_back(
          {name.quote(), kind, detail, whole, name, text::excerpt(whole, "--", prefix), std::exchange(parts, {})});
  }

  void operator()(const syntax::Constants& constants) const {
    for (const Span name : constants.names)
      add(name.quote(), SymbolKind::Constant, constants.value->span.quote(), name).summary =
          text::excerpt(item.whole, "--", "const ");
  }
  void operator()(const syntax::Types& types) const { add_typed(types, SymbolKind::Interface, "type ", symbols); }
  void operator()(const syntax::Variables& variables) const {
    add_typed(variables, SymbolKind::Variable, "var ", symbols);
  }
  void operator()(const syntax::Property& property) const { add_quoted(property.name, SymbolKind::Property); }

  void operator()(const syntax::Routine& routine) const {
    const Span last = routine.parameters.empty() ? routine.name : routine.parameters.back().type->span;
    const Span head =
        routine.result ? item.span.through(routine.result->span) : text::through_next(item.span, last, ')');
    DocumentSymbol& made = add(routine.name.quote(), SymbolKind::Function, item.span.quote(), routine.name);
    made.summary = text::excerpt(head, "--");
    made.children = symbols_of(routine.declarations);
  }

  void operator()(const syntax::Rule& rule) const {
    add_quoted(rule.name, rule.is_start ? SymbolKind::Constructor : SymbolKind::Method);
    symbols.back().children = symbols_of(rule.declarations);
  }

  void operator()(const syntax::RuleGroup& group) const {
    std::string names;
    const auto list = [&](Span name) { names += (names.empty() ? " " : ", ") + name.quote(); };
    for (const syntax::Quantifier& quantifier : group.quantifiers) list(quantifier.name);
    for (const syntax::Defined& alias : group.aliases) std::ranges::for_each(alias.names, list);
    add(item.span.quote() + names, SymbolKind::Namespace, "", item.span).children = symbols_of(group.items);
  }
};

std::vector<DocumentSymbol> symbols_of(std::span<const syntax::Item> items) {
  std::vector<DocumentSymbol> symbols;
  for (const syntax::Item& item : items) std::visit(ItemSymbols{item, symbols}, item.node);
  return symbols;
}

}  // namespace

text::Outline outline_of(const Source& source) { return {symbols_of(Parser(source).parse_with_recovery())}; }

}  // namespace weft::murphi
