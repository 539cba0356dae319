#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"
#include "hw/memory/test.h"

namespace weft::hw::memory {

/// Two accesses to one location, not both atomic and not both reads, of which neither happens before the other.
struct Race {
  struct Access {
    std::size_t thread = 0;
    Span instruction;
    bool writes = false;
  };
  std::string location;
  Access first, second;
};

/// One run, in the order in which its steps take effect. Steps refer to each other by position.
struct Witness {
  struct Step {
    enum class Kind : std::uint8_t {
      Read,
      Write,
      Buffer,  ///< a store enters its thread's buffer
      Drain,   ///< and leaves it for memory
      Fence,
    };
    Kind kind{};
    std::size_t thread = 0;
    Span instruction;
    std::string location;
    Reading value;
    /// The step that a Read has its value from, unless that is the initial one; or the Buffer of a Drain.
    std::optional<std::size_t> source;
    bool is_forwarded = false;  ///< the source is the thread's own store, which no other can see yet
    bool synchronises = false;
    /// Accesses that come before it in the thread, but take effect after it.
    std::vector<std::size_t> overtakes;
    /// Under RC11: an earlier step whose write is later in modification order than the one read or made here.
    std::optional<std::size_t> newer;
    bool races = false;
  };

  std::vector<Step> steps;
  std::vector<Reading> final_state;
  bool is_of_race = false;  ///< it does not show the outcome, which cannot happen
};

}  // namespace weft::hw::memory
