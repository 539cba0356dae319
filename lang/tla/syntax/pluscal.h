#pragma once

#include <optional>

#include "base/diagnostic.h"
#include "lang/tla/syntax/tree.h"

namespace weft::tla::syntax {

/// If the file of the module has a PlusCal algorithm, returns a warning if its translation seems not to match it.
/// Throws InputError if there is no translation, and nothing that could stand for one.
std::optional<Diagnostic> check_translation(const Module& module);

}  // namespace weft::tla::syntax
