#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "lang/tla/eval/env.h"
#include "lang/tla/values/value_table.h"

namespace weft::tla {

/// An expression with all that it uses of its environment, as words that any thread may keep, compare and restore. It
/// has the address of the expression, and then for each free name an interned value, or a zero and another Term.
using Term = std::vector<Word>;

constexpr std::size_t longest_term = std::size_t{1} << 16U;

/// Adds to `term`. Returns false if it would have over `most` words, or if a value cannot be interned.
bool capture(Scoped scoped, ValueTable& values, std::size_t most, Term& term);
/// Returns the Term of an expression. Throws InputError if it has none.
Term term_of(Scoped scoped, ValueTable& values);
Scoped restore(std::span<const Word> term, Arena& arena);

/// Returns the Expr::variables of all its expressions, or all bits if one of its values is lazy.
std::uint64_t variables_of(std::span<const Word> term);

inline const Expr& expr_of(std::span<const Word> term) { return *std::bit_cast<const Expr*>(term.front()); }

}  // namespace weft::tla
