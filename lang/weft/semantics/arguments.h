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

/// Of a built-in function or method. The last `optional` may be left out.
void check_arguments(const syntax::Expr& call, std::size_t count, std::size_t optional = 0);
/// In the order of `names`.
std::vector<const syntax::Expr*> arranged(const syntax::Expr& call, const std::vector<std::string>& names);
/// The options of `crashes(...)`, `fifo(...)` and the like, by name; a first one may go without its name.
std::map<std::string_view, const syntax::Expr*> options(std::span<const syntax::Argument> given,
                                                        std::initializer_list<std::string_view> allowed);
/// The memory orders that stand from `first` on.
Ordering ordering(const syntax::Expr& call, std::size_t first);

}  // namespace weft::weftlang
