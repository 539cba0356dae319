#pragma once

// Runs a little of MIPS and RISC-V, straight from the text. It shares nothing with weft's reader, so that it does not
// share that reader's mistakes about what an instruction reads and writes.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace weft::test {

struct State {
  /// By name: `$8` or `x8`, `$f2` or `f2`, `hi`, `lo`, `$fcc0`. What is missing holds a hash of its name.
  std::map<std::string, std::uint32_t> registers;
  std::map<std::uint32_t, std::uint8_t> memory;
  std::vector<std::uint32_t> printed;

  bool operator==(const State&) const = default;
};

/// Until it runs off the end. Floating point is stood in for by integer functions that mix all the bits of all inputs.
State execute(const std::string& program, State state, bool delay_slots);

}  // namespace weft::test
