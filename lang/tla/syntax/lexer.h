#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lang/text/token.h"

namespace weft::tla::syntax {

using text::Token;

/// Where the line `---- MODULE Name ----` starts, and the name in it.
struct ModuleHeader {
  std::uint32_t offset = 0;
  std::string_view name;
};

/// Returns the first header at or after `from`.
std::optional<ModuleHeader> find_header(const Source& source, std::size_t from = 0);

/// Returns the tokens of the module whose header is at `offset`. Four or more dashes are `----`, and likewise `====`.
/// The name of a step of a proof is cut down to its level, as in `<2>`. Throws InputError.
std::vector<Token> module_tokens(const Source& source, std::uint32_t offset);
std::vector<Token> configuration_tokens(const Source& source);
/// Returns the tokens of PlusCal or TLA+ from `begin` to `end`, or to the end of the comment that `begin` lies in.
std::vector<Token> loose_tokens(const Source& source, std::uint32_t begin, std::uint32_t end);

/// Returns the column of each token, as junction lists count it: in UTF-16 units, with a tab stop after every eight.
std::vector<std::uint32_t> columns_of(const std::vector<Token>& tokens);

bool is_step(const Token& token);

/// Returns the value of a whole number in any base, or nothing if it is too large for 64 bits.
std::optional<std::int64_t> whole_number(std::string_view text);

}  // namespace weft::tla::syntax
