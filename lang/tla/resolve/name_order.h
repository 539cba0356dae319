#pragma once

#include <span>

#include "lang/tla/resolve/overrides.h"

namespace weft::tla::resolver {

/// Puts Spec::names into TLC's order, and numbers the strings and model values to match.
void sort_names(Spec& spec, const ParsedSpec& parsed, const Names& names,
                std::span<const Configuration::Constant> constants);

}  // namespace weft::tla::resolver
