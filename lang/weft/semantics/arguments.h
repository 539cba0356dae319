#pragma once

// The arguments of a call, as they are written. All of these throw InputError.

#include <cstddef>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/weft/semantics/memory_orders.h"
#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

/// Checks that a built-in function or method has `count` arguments, and at most `optional` more.
void check_arguments(const syntax::Expr& call, std::size_t count, std::size_t optional = 0);
/// Returns the arguments in the order of `names`.
std::vector<const syntax::Expr*> arranged(const syntax::Expr& call, const std::vector<std::string>& names);
/// Returns the options of `crashes(...)`, `fifo(...)` and the like, by name; a first one may go without its name.
std::map<std::string_view, const syntax::Expr*> options(std::span<const syntax::Argument> given,
                                                        std::initializer_list<std::string_view> allowed);
/// Returns the memory orders that stand from `first` on.
Ordering ordering(const syntax::Expr& call, std::size_t first);

}  // namespace weft::weftlang
