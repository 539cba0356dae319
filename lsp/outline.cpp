#include "lsp/outline.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "base/spelling.h"

namespace weft::lsp {
namespace {

using Kind = Symbol::Kind;

std::string_view bare(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\ufeff";
  return trimmed(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

/// `head` after `prefix`, with the comments above and beside it, and without the indentation that its lines share.
std::string excerpt(Span head, std::string_view comment, std::string_view prefix = "") {
  constexpr unsigned most_lines = 30;
  const Source& source = *head.source;
  const std::string_view first = source.line(head.line());
  const std::string_view before = first.substr(0, head.text().data() - first.data());
  const std::string_view indent = before.substr(0, before.find_first_not_of(" \t"));
  std::string text(prefix);
  const bool leads = bare(before).empty() || bare(before).size() == bare(prefix).size();
  for (unsigned line = head.line() - 1; leads && line > 0 && head.line() - line <= most_lines; --line) {
    const std::string_view above = bare(source.line(line));
    if (!above.starts_with(comment)) break;
    text.insert(0, std::string(above) + '\n');
  }
  std::string_view rest = bare(head.text());
  for (unsigned lines = 1; rest.find('\n') != std::string_view::npos; ++lines) {
    if (lines == most_lines) return text + "...";
    const std::string_view line = rest.substr(0, rest.find('\n'));
    text.append(line.substr(0, line.find('\r'))) += '\n';
    rest.remove_prefix(line.size() + 1);
    if (rest.starts_with(indent)) rest.remove_prefix(indent.size());
  }
  text += rest;
  const std::string_view last = source.line(source.line_of(head.end));
  std::string_view after =
      last.substr(std::min<std::size_t>(source.text().data() + head.end - last.data(), last.size()));
  after.remove_prefix(std::min(after.find_first_not_of(" \t,;{"), after.size()));
  return after.starts_with(comment) ? text.append("  ").append(bare(after)) : text;
}

/// From the start of `whole` to the first `mark` after `last`, which is included.
Span through_next(Span whole, Span last, char mark) {
  whole.end =
      static_cast<std::uint32_t>(std::min(whole.source->text().find(mark, last.end) + 1, whole.source->text().size()));
  return whole;
}

namespace of_weft {

using weftlang::syntax::Decl;

Symbol symbol(Span name, Kind kind, Span whole, Span head) {
  return {name.quote(), kind, "", range_of(whole), range_of(name), excerpt(head, "//")};
}

std::vector<Symbol> fields(std::span<const weftlang::syntax::Typed> list) {
  std::vector<Symbol> symbols;
  for (const weftlang::syntax::Typed& field : list) {
    const Span whole = field.name.through(field.type->span);
    symbols.emplace_back(symbol(field.name, Kind::Field, whole, whole)).detail = field.type->span.quote();
  }
  return symbols;
}

std::pair<Kind, std::string_view> kind_of(const Decl& decl) {
  switch (decl.kind) {
    case Decl::Kind::Param: return {Kind::Constant, "param"};
    case Decl::Kind::Const: return {Kind::Constant, "const"};
    case Decl::Kind::Type: return {Kind::Interface, "type"};
    case Decl::Kind::Enum: return {Kind::Enum, "enum"};
    case Decl::Kind::Struct: return {Kind::Class, "struct"};
    case Decl::Kind::Message: return {Kind::Class, "message"};
    case Decl::Kind::Var: return {Kind::Variable, "var"};
    case Decl::Kind::Function: return {Kind::Function, "fn"};
    case Decl::Kind::Node: return {Kind::Module, "node"};
    case Decl::Kind::Thread: return {Kind::Module, "thread"};
    case Decl::Kind::Rule: return {Kind::Method, "rule"};
    case Decl::Kind::Handler: return {Kind::Method, "on"};
    case Decl::Kind::Init: return {Kind::Constructor, ""};
    case Decl::Kind::Variant: return {Kind::Namespace, "variant"};
    case Decl::Kind::Network:
    case Decl::Kind::Memory: return {Kind::Constant, ""};
    default: return {Kind::Property, decl.span.text().substr(0, decl.span.text().find_first_of(" \t("))};
  }
}

Symbol symbol(const Decl& decl) {
  Span head = decl.span;
  if (decl.body) head.end = decl.body->span.begin;
  if (!decl.members.empty()) head.end = through_next(head, decl.name, '{').end - 1;
  const auto [kind, detail] = kind_of(decl);
  Symbol made = symbol(decl.name, kind, decl.span, head);
  made.detail = decl.kind == Decl::Kind::Var && decl.type ? decl.type->span.quote() : std::string(detail);
  if (decl.owner && decl.kind != Decl::Kind::Variant) made.name.insert(0, decl.owner->quote() + ".");
  made.children = kind == Kind::Class ? fields(decl.parameters) : outline_of(decl.members);
  for (const auto& [name, parts] : decl.cases) {
    const Span whole = parts.empty() ? name : through_next(name, parts.back().type->span, ')');
    made.children.emplace_back(symbol(name, Kind::Constant, whole, whole)).children = fields(parts);
  }
  return made;
}

}  // namespace of_weft

/// Adds the symbols of one item.
struct MurphiItem {
  const murphi::syntax::Item& item;
  std::vector<Symbol>& symbols;

  Symbol& add(std::string name, Kind kind, std::string detail, Span selection) const {
    return symbols.emplace_back(
        Symbol{std::move(name), kind, std::move(detail), range_of(item.whole), range_of(selection)});
  }

  /// A rule or a property, which need not have a name.
  void add_quoted(const std::string& name, Kind kind) const {
    const bool is_named = !bare(name).empty();
    add(is_named ? name : item.span.quote(), kind, is_named ? item.span.quote() : "", item.span);
  }

  static void add_typed(const murphi::syntax::Typed& typed, Kind kind, std::string_view prefix,
                        std::vector<Symbol>& to) {
    const Span whole = typed.names.front().through(typed.type->span);
    std::vector<Symbol> parts;
    const murphi::syntax::Type* inner = typed.type.get();
    while (!inner->parts.empty()) inner = inner->parts.back().get();
    for (const murphi::syntax::Typed& field : inner->fields) add_typed(field, Kind::Field, "", parts);
    for (const Span name : inner->cases)
      parts.push_back({name.quote(), Kind::Constant, "", range_of(name), range_of(name)});
    const std::string detail = parts.empty() ? typed.type->span.quote() : "";
    for (const Span name : typed.names)
      to.push_back({name.quote(), kind, detail, range_of(whole), range_of(name), excerpt(whole, "--", prefix),
                    std::exchange(parts, {})});
  }

  void operator()(const murphi::syntax::Constants& constants) const {
    for (const Span name : constants.names)
      add(name.quote(), Kind::Constant, constants.value->span.quote(), name).summary =
          excerpt(item.whole, "--", "const ");
  }
  void operator()(const murphi::syntax::Types& types) const { add_typed(types, Kind::Interface, "type ", symbols); }
  void operator()(const murphi::syntax::Variables& variables) const {
    add_typed(variables, Kind::Variable, "var ", symbols);
  }
  void operator()(const murphi::syntax::Property& property) const { add_quoted(property.name, Kind::Property); }

  void operator()(const murphi::syntax::Routine& routine) const {
    const Span last = routine.parameters.empty() ? routine.name : routine.parameters.back().type->span;
    const Span head = routine.result ? item.span.through(routine.result->span) : through_next(item.span, last, ')');
    Symbol& made = add(routine.name.quote(), Kind::Function, item.span.quote(), routine.name);
    made.summary = excerpt(head, "--");
    made.children = outline_of(routine.declarations);
  }

  void operator()(const murphi::syntax::Rule& rule) const {
    add_quoted(rule.name, rule.is_start ? Kind::Constructor : Kind::Method);
    symbols.back().children = outline_of(rule.declarations);
  }

  void operator()(const murphi::syntax::RuleGroup& group) const {
    std::string names;
    const auto list = [&](Span name) { names += (names.empty() ? " " : ", ") + name.quote(); };
    for (const murphi::syntax::Quantifier& quantifier : group.quantifiers) list(quantifier.name);
    for (const murphi::syntax::Defined& alias : group.aliases) std::ranges::for_each(alias.names, list);
    add(item.span.quote() + names, Kind::Namespace, "", item.span).children = outline_of(group.items);
  }
};

}  // namespace

std::vector<Symbol> outline_of(std::span<const weftlang::syntax::DeclPtr> declarations) {
  using Written = weftlang::syntax::Decl::Kind;
  std::vector<Symbol> symbols;
  for (const weftlang::syntax::DeclPtr& decl : declarations) {
    if (decl->kind != Written::Import && decl->kind <= Written::Variant) symbols.push_back(of_weft::symbol(*decl));
  }
  return symbols;
}

std::vector<Symbol> outline_of(std::span<const murphi::syntax::Item> items) {
  std::vector<Symbol> symbols;
  for (const murphi::syntax::Item& item : items) std::visit(MurphiItem{item, symbols}, item.node);
  return symbols;
}

}  // namespace weft::lsp
