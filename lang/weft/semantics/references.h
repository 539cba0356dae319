#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "lang/ir/describe.h"
#include "lang/text/references.h"
#include "lang/weft/semantics/globals.h"

namespace weft::weftlang {

/// Tells an editor what each name was taken to mean. Without one it does nothing.
class ReferenceLog {
 public:
  ReferenceLog(text::References* references, const Globals& globals) : references_(references), globals_(globals) {}

  void refer(syntax::Name use, syntax::Name declaration) const {
    if (references_ != nullptr) references_->uses.push_back({use, declaration});
  }

  void refer_to_field(const std::optional<syntax::Name>& use, std::span<const syntax::Typed> fields) const {
    if (references_ == nullptr || !use) return;
    for (const syntax::Typed& field : fields) {
      if (field.name.text() == use->text()) refer(*use, field.name);
    }
  }

  /// Notes a use of a struct, a message or a case, and returns its fields.
  std::span<const syntax::Typed> refer_to_shape(const std::optional<syntax::Name>& use, const Type& type,
                                                std::optional<std::size_t> alternative) const {
    if (references_ == nullptr) return {};
    const syntax::Decl* const decl = globals_.declaration_of(type, alternative);
    if (decl == nullptr) return {};
    const syntax::Case* const own =
        alternative && *alternative < decl->cases.size() ? &decl->cases[*alternative] : nullptr;
    if (use) refer(*use, own == nullptr ? decl->name : own->name);
    return own == nullptr ? decl->parameters : own->fields;
  }

  void note_declared(syntax::Name name, const Type* type, std::optional<ir::Integer> value = {}) const {
    if (references_ == nullptr) return;
    const bool has_value = value && type != nullptr && type->is_scalar();
    references_->declarations.push_back(
        {name, type == nullptr ? "" : spell(*type), has_value ? to_string(describe(*type, *value)) : ""});
  }

 private:
  text::References* references_;
  const Globals& globals_;
};

}  // namespace weft::weftlang
