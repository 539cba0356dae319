#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lang/text/references.h"

namespace weft::text {

/// A new value for a constant or a parameter, written as the model's language would have it.
struct Definition {
  std::string name;
  std::string value;
  std::string option = "the setting";  ///< what messages call the way in which it was given
};

struct ReadOptions {
  std::vector<Definition> definitions;
  std::uint64_t loop_limit = 1'000'000;
  bool defers_objection = false;  ///< leaves ir::Model::objection to the caller, in place of refusing the model
  std::string loop_limit_option = "a higher limit";  ///< what messages call the way to raise it
  References* references = nullptr;  ///< a place for the names that are resolved, even if the model is refused
};

}  // namespace weft::text
