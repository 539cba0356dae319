#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::lang {

enum class EngineChoice : std::uint8_t {
  Auto,  ///< interprets at first, and compiles each tier once the search has shown that it is worth it
  Native,
  Interpret,
};

/// How a model of any language is made into a System.
struct SystemOptions {
  EngineChoice engine = EngineChoice::Auto;
  bool symmetry = true;
  bool stuck = false;          ///< a deadlock is a state in which no rule is enabled, not one that no rule changes
  bool merges_states = true;   ///< it is for a search, so a VIEW may be used; not for single runs or a drawing
  std::size_t max_memory = 0;  ///< in bytes, for what is built outside a search; zero for all that is available
};

}  // namespace weft::lang
