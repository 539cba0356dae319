#include "lang/weft/semantics/globals.h"

#include <fmt/format.h>

#include "lang/builders/values.h"

namespace weft::weftlang {

using Kind = syntax::Decl::Kind;

Globals::Globals(std::span<const syntax::DeclPtr> declarations, std::vector<Diagnostic>& errors) {
  const auto add = [&](std::map<std::string_view, const Decl*>& names, const Decl& decl) {
    const auto [known, added] = names.emplace(decl.name.text(), &decl);
    if (added) return;
    const Span first = known->second->name;
    errors.push_back(Diagnostic::at(
        decl.name, fmt::format("'{}' is already declared, on line {}{}", decl.name.text(), first.line(),
                               first.source == decl.name.source
                                   ? ""
                                   : " of " + first.source->path() + "; 'override' replaces what is imported")));
  };
  std::map<std::string_view, const Decl*> rules;
  std::map<std::string_view, const Decl*> properties;
  std::map<std::string_view, const Decl*> constraints;
  for (const syntax::DeclPtr& decl : declarations) {
    if (decl->kind <= Kind::Thread || decl->kind == Kind::Network || decl->kind == Kind::Memory) {
      add(decl->kind <= Kind::Thread ? names_ : rules, *decl);
    }
    if (decl->kind == Kind::Rule) add(rules, *decl);
    if (decl->is_property()) add(properties, *decl);
    if (decl->kind == Kind::Constraint && decl->name.text() != "constraint") add(constraints, *decl);
    for (const syntax::Case& each : decl->cases) cases_.emplace(each.name.text(), decl.get());
    std::map<std::string_view, const Decl*> values;
    std::map<std::string_view, const Decl*> own_rules;
    for (const syntax::DeclPtr& each : decl->members) {
      if (each->kind != Kind::Handler && each->kind != Kind::Init)
        add(each->kind == Kind::Rule ? own_rules : values, *each);
    }
  }
}

const syntax::Decl* Globals::find(std::string_view name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? nullptr : found->second;
}

const syntax::Decl* Globals::declaration_of(const Type& type, std::optional<std::size_t> alternative) const {
  const bool in_channel = alternative && is_carried(type);
  const Decl* const decl = find(in_channel ? type.alternatives[*alternative].name : type.name);
  return decl != nullptr && decl->kind >= Kind::Enum && decl->kind <= Kind::Message ? decl : nullptr;
}

}  // namespace weft::weftlang
