#pragma once

#include <string>
#include <vector>

#include "base/source.h"

namespace weft::text {

/// What a front end took each name to mean, for an editor. If code is lowered twice, the later entry counts.
struct References {
  struct Use {
    Span name;
    Span declaration;
  };
  struct Declaration {
    Span name;
    std::string type;   ///< the type of a variable or a constant
    std::string value;  ///< the value of a scalar constant
  };

  std::vector<Use> uses;
  std::vector<Declaration> declarations;
};

}  // namespace weft::text
