#pragma once

// How a variant, or a file that imports another, changes a list of declarations.

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

using Declarations = std::vector<syntax::DeclPtr>;

// These throw InputError.

[[noreturn]] void refuse_name(Span name, std::string_view what, const Declarations& among);

/// Changes are written in any order, so a thing is replaced before it gains members, is amended or is set.
Declarations in_order_of_patching(std::span<const syntax::DeclPtr> changes);
/// Replaces, amends, removes or adds a declaration, or a member of a node. `siblings` are written along with `change`,
/// and do not replace each other: a message may have several handlers.
void patch(Declarations& all, const syntax::DeclPtr& change, std::span<const syntax::DeclPtr> siblings);

/// Applies one file's overrides, and the members that it gives to nodes. Unlike a variant, it must say what it
/// replaces.
void extend(Declarations& all, std::span<const syntax::DeclPtr> changes,
            const std::function<bool(const Source*)>& is_imported);

}  // namespace weft::weftlang
