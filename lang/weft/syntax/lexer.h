#pragma once

#include <string>
#include <vector>

#include "lang/text/token.h"

namespace weft::weftlang {

using text::Token;

/// Most keywords come out as identifiers: they are reserved only where they must be. Throws InputError.
std::vector<Token> tokenize(const Source& source);

/// See text::Cursor::Hint.
std::string hint(const Token& previous, const Token& found);

/// Returns how weft writes what other languages call `word`, as the end of a message; or nothing.
std::string habit(std::string_view word);

}  // namespace weft::weftlang
