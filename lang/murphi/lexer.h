#pragma once

#include <string>
#include <vector>

#include "lang/text/token.h"

namespace weft::murphi {

using text::Token;

/// Words come out in lower case, symbols in ASCII, strings without quotes and escapes.
/// Words that only CMurphi or only Rumur reserves come out as identifiers. Throws InputError.
std::vector<Token> tokenize(const Source& source);

/// See text::Cursor::Hint.
std::string hint(const Token& previous, const Token& found);

}  // namespace weft::murphi
