#include <filesystem>
#include <span>
#include <utility>

#include "lang/weft/editing/editing.h"
#include "lang/weft/syntax/parser.h"

namespace weft::weftlang {
namespace {

using syntax::Decl;
using syntax::DeclPtr;
using text::DocumentSymbol;
using text::SymbolKind;

bool declares_name(const Decl& decl) { return decl.kind != Decl::Kind::Import && decl.kind <= Decl::Kind::Variant; }

DocumentSymbol symbol(Span name, SymbolKind kind, Span whole, Span head) {
  return {name.quote(), kind, "", whole, name, text::excerpt(head, "//")};
}

std::vector<DocumentSymbol> fields(std::span<const syntax::Typed> list) {
  std::vector<DocumentSymbol> symbols;
  for (const syntax::Typed& field : list) {
    const Span whole = field.name.through(field.type->span);
    symbols.emplace_back(symbol(field.name, SymbolKind::Field, whole, whole)).detail = field.type->span.quote();
  }
  return symbols;
}

std::pair<SymbolKind, std::string_view> kind_of(const Decl& decl) {
  switch (decl.kind) {
    case Decl::Kind::Param: return {SymbolKind::Constant, "param"};
    case Decl::Kind::Const: return {SymbolKind::Constant, "const"};
    case Decl::Kind::Type: return {SymbolKind::Interface, "type"};
    case Decl::Kind::Enum: return {SymbolKind::Enum, "enum"};
    case Decl::Kind::Struct: return {SymbolKind::Class, "struct"};
    case Decl::Kind::Message: return {SymbolKind::Class, "message"};
    case Decl::Kind::Var: return {SymbolKind::Variable, "var"};
    case Decl::Kind::Function: return {SymbolKind::Function, "fn"};
    case Decl::Kind::Node: return {SymbolKind::Module, "node"};
    case Decl::Kind::Spec: return {SymbolKind::Module, "spec"};
    case Decl::Kind::Thread: return {SymbolKind::Module, "thread"};
    case Decl::Kind::Rule: return {SymbolKind::Method, "rule"};
    case Decl::Kind::Handler: return {SymbolKind::Method, "on"};
    case Decl::Kind::Init: return {SymbolKind::Constructor, ""};
    case Decl::Kind::Variant: return {SymbolKind::Namespace, "variant"};
    case Decl::Kind::Network:
    case Decl::Kind::Memory: return {SymbolKind::Constant, ""};
    default: return {SymbolKind::Property, decl.span.text().substr(0, decl.span.text().find_first_of(" \t("))};
  }
}

std::vector<DocumentSymbol> symbols_of(std::span<const DeclPtr> declarations);

DocumentSymbol symbol(const Decl& decl) {
  Span head = decl.span;
  if (decl.body) head.end = decl.body->span.begin;
  if (!decl.members.empty() || !decl.mapping.empty()) head.end = text::through_next(head, decl.name, '{').end - 1;
  const auto [kind, detail] = kind_of(decl);
  DocumentSymbol made = symbol(decl.name, kind, decl.span, head);
  made.detail = decl.kind == Decl::Kind::Var && decl.type ? decl.type->span.quote() : std::string(detail);
  if (decl.owner && decl.kind != Decl::Kind::Variant) made.name.insert(0, decl.owner->quote() + ".");
  made.children = kind == SymbolKind::Class ? fields(decl.parameters) : symbols_of(decl.members);
  for (const auto& [name, parts] : decl.cases) {
    const Span whole = parts.empty() ? name : text::through_next(name, parts.back().type->span, ')');
    made.children.emplace_back(symbol(name, SymbolKind::Constant, whole, whole)).children = fields(parts);
  }
  return made;
}

std::vector<DocumentSymbol> symbols_of(std::span<const DeclPtr> declarations) {
  std::vector<DocumentSymbol> symbols;
  for (const DeclPtr& decl : declarations) {
    if (declares_name(*decl)) symbols.push_back(symbol(*decl));
  }
  return symbols;
}

/// Makes each declaration, field and case stand for itself.
void declare_all(std::span<const DeclPtr> declarations, text::References& references) {
  const auto declare = [&](const auto& list) {
    for (const auto& each : list) references.declarations.push_back({each.name});
  };
  for (const DeclPtr& decl : declarations) {
    if (!declares_name(*decl)) continue;
    // These are named after their spec, and stand for that.
    if (decl->kind != Decl::Kind::Refines && decl->kind != Decl::Kind::Linearizable)
      references.declarations.push_back({decl->name});
    declare(decl->parameters);
    declare(decl->cases);
    for (const syntax::Case& each : decl->cases) declare(each.fields);
    declare_all(decl->members, references);
  }
}

}  // namespace

text::Outline outline_of(const Source& source) {
  const std::vector<DeclPtr> declarations = Parser(source).parse_with_recovery();
  text::Outline outline{symbols_of(declarations)};
  for (const DeclPtr& decl : declarations) {
    if (decl->kind == Decl::Kind::Import)
      outline.imports.push_back({decl->name, std::filesystem::path(source.path()).parent_path() / decl->text});
  }
  declare_all(declarations, outline.declared);
  return outline;
}

}  // namespace weft::weftlang
