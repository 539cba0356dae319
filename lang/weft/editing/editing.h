#pragma once

#include "lang/text/outline.h"
#include "lang/weft/syntax/program.h"

namespace weft::weftlang {

/// See text::EditorSupport::outline.
text::Outline outline_of(const Source& source);

/// Adds the names that the lowering never sees: what a variant starts from, sets, removes or expects, and the nodes
/// that gain members.
void resolve_directives(const Module& design, text::References& references);

}  // namespace weft::weftlang
