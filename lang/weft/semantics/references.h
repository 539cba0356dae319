#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "lang/text/references.h"
#include "lang/weft/semantics/globals.h"

namespace weft::weftlang {

/// Tells an editor what each name was taken to mean. Without one it does nothing.
class ReferenceLog {
 public:
  ReferenceLog(text::References* references, const Globals& globals) : references_(references), globals_(globals) {}

  void refer(syntax::Name use, syntax::Name declaration) const;
  void refer_to_field(const std::optional<syntax::Name>& use, std::span<const syntax::Typed> fields) const;
  /// To a struct, a message or a case. Returns its fields.
  std::span<const syntax::Typed> refer_to_shape(const std::optional<syntax::Name>& use, const Type& type,
                                                std::optional<std::size_t> alternative) const;
  void note_declared(syntax::Name name, const Type* type, std::optional<ir::Integer> value = {}) const;

 private:
  text::References* references_;
  const Globals& globals_;
};

}  // namespace weft::weftlang
