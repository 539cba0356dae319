#pragma once

#include <cstdint>
#include <vector>

#include "hw/dot.h"

namespace weft::hw {

struct DotToken : DotWord {
  enum class Kind : std::uint8_t { Word, Keyword, Arrow, Mark, End };
  Kind kind = Kind::End;

  /// Keywords are in lower case.
  bool is(std::string_view symbol) const { return kind != Kind::Word && text == symbol; }
};

/// The last is of the kind End. Throws InputError.
std::vector<DotToken> dot_tokens(const Source& source);

}  // namespace weft::hw
