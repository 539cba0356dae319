#pragma once

#include <span>

#include "lang/tla/syntax/tree.h"

namespace weft::tla::resolver {

/// An operator of the language itself, which every module sees.
struct BuiltIn {
  syntax::Declaration declaration;
  Op op{};
  bool is_negated = false;  ///< for Op::Boolean, it is FALSE
};

std::span<const BuiltIn> built_ins();
const BuiltIn& built_in_of(const syntax::Declaration& declaration);

}  // namespace weft::tla::resolver
