#pragma once

#include <span>
#include <vector>

#include "lang/murphi/syntax.h"
#include "lang/weft/syntax/syntax.h"
#include "lsp/findings.h"

namespace weft::lsp {

std::vector<Symbol> outline_of(std::span<const weftlang::syntax::DeclPtr> declarations);
std::vector<Symbol> outline_of(std::span<const murphi::syntax::Item> items);

}  // namespace weft::lsp
