#include "lang/tla/syntax/outline.h"

#include <filesystem>

#include "lang/tla/syntax/tree.h"

namespace weft::tla {
namespace {

text::SymbolKind symbol_kind_of(const syntax::Declaration& unit) {
  using enum syntax::Declaration::Kind;
  switch (unit.kind) {
    case Constant: return text::SymbolKind::Constant;
    case Variable: return text::SymbolKind::Variable;
    case Instance: return text::SymbolKind::Namespace;
    case Assumption:
    case Theorem: return text::SymbolKind::Property;
    default: return text::SymbolKind::Function;
  }
}

text::DocumentSymbol symbol_of(const syntax::Module& module) {
  using enum syntax::Declaration::Kind;
  text::DocumentSymbol whole{std::string(module.name.text()), text::SymbolKind::Module, "", module.whole, module.name};
  for (const syntax::Declaration* unit : module.units) {
    if (unit->kind == Module) {
      whole.children.push_back(symbol_of(*unit->inner));
    } else if (!unit->name.empty() && unit->kind != Recursive) {
      const std::string detail = unit->kind == Instance ? "INSTANCE " + unit->instantiated.quote() : "";
      whole.children.push_back({unit->span.quote(), symbol_kind_of(*unit), detail, unit->whole, unit->span,
                                text::excerpt(unit->whole, "\\*")});
    }
  }
  return whole;
}

}  // namespace

text::Outline outline_of(const Source& source) {
  const std::unique_ptr<const syntax::File> file = syntax::parse_file(source);
  text::Outline outline{.symbols = {symbol_of(file->module())}};
  const std::filesystem::path folder = std::filesystem::path(source.path()).parent_path();
  for (const syntax::Module& module : file->modules) {
    for (const auto* names : {&module.extended, &module.instantiated}) {
      for (const Span name : *names) {
        const std::filesystem::path path = folder / (std::string(name.text()) + ".tla");
        if (std::error_code ignored; std::filesystem::exists(path, ignored)) outline.imports.push_back({name, path});
      }
    }
  }
  for (const syntax::Declaration& declaration : file->declarations)
    if (!declaration.name.empty() && declaration.name != "@" &&
        declaration.kind != syntax::Declaration::Kind::Recursive)
      outline.declared.declarations.push_back({declaration.span, "", ""});
  return outline;
}

}  // namespace weft::tla
