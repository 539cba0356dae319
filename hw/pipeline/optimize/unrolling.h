#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hw/pipeline/optimize/copies.h"
#include "hw/pipeline/optimize/loops.h"

namespace weft::hw::pipeline {

struct Unrolling {
  static constexpr int max_factor = 64;

  int factor = 1;
  int peeled = 0;                    ///< rounds that run as straight code, in the block before the loop
  bool has_remainder_loop = false;   ///< a loop runs single rounds until the rest divides evenly
  std::vector<std::string> scratch;  ///< the registers that it takes beyond the program's own
  bool short_of_registers = false;
};

struct Unrolled {
  Loop loop;
  Unrolling how;
};

/// Unrolls the loop, for `trips` rounds only if that is given, and otherwise for any number. Throws InputError.
Unrolled unroll(const Loop& loop, int factor, std::optional<std::int64_t> trips, const std::string& trips_option,
                Stepping stepping);

}  // namespace weft::hw::pipeline
