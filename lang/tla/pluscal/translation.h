#pragma once

#include <optional>

#include "base/diagnostic.h"
#include "lang/tla/syntax/tree.h"

namespace weft::tla::syntax {

/// If the file of the module has a PlusCal algorithm, returns a warning if its translation seems not to match it.
/// Throws InputError if the root module has no translation, and nothing else to check.
std::optional<Diagnostic> check_translation(const Module& module, bool is_root);

}  // namespace weft::tla::syntax
