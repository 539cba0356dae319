#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace weft::lang {

constexpr std::string_view default_variant = "default";

/// What a model says that a check of one of its variants will find.
struct Expectation {
  std::vector<std::string> violated;  ///< none if the variant must verify, or only `holds` is given
  std::vector<std::string> holds;
  bool verified = true;
  std::vector<Span> written;  ///< all the names
};

}  // namespace weft::lang
