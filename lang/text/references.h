#pragma once

#include <string>
#include <vector>

#include "base/source.h"

namespace weft::text {

/// What a front end took each name to mean, for an editor. Code may be lowered more than once; the last word counts.
struct References {
  struct Use {
    Span name;
    Span declaration;
  };
  struct Declaration {
    Span name;
    std::string type;   ///< empty unless it is a variable or a constant
    std::string value;  ///< of a scalar constant
  };

  std::vector<Use> uses;
  std::vector<Declaration> declarations;
};

}  // namespace weft::text
