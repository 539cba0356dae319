#pragma once

#include <span>

#include "lang/text/references.h"
#include "lang/weft/syntax/program.h"

namespace weft::lsp {

/// Adds the names in a file's `written` declarations that the lowering never sees: what a variant starts from, sets,
/// removes or expects, and the nodes that gain members.
void resolve_directives(std::span<const weftlang::syntax::DeclPtr> written, const weftlang::Module& design,
                        text::References& references);

}  // namespace weft::lsp
