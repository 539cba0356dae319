#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "hw/pipeline/values.h"

namespace weft::hw::pipeline {

/// Blocks that run one after the other.
using Trail = std::vector<std::size_t>;

/// Whether two accesses to memory can touch the same bytes. They can, unless their addresses show otherwise.
class Aliasing {
 public:
  explicit Aliasing(const Program& program) : program_(program) {}

  /// Whether their order matters: `first` is in the first block of the trail, `second` in the last.
  bool conflict(const Instruction& first, const Instruction& second, const Trail& trail);

  /// The fewest rounds of a loop, one or more, after which `second` may conflict with `first`.
  std::optional<int> distance(const Instruction& first, const Instruction& second, const Block& loop);

 private:
  struct Access {
    Affine address;
    std::int64_t bytes = 0;
  };

  const Access& access(const Instruction& instruction, const Trail& trail);
  bool may_overlap(const Access& a, const Access& b) const;
  bool within_its_label(const Access& access) const;

  const Program& program_;
  /// Of the last block of each trail, by instruction, in terms of the registers at the start of the trail.
  std::map<Trail, std::map<std::size_t, Access>> accesses_;
  std::map<std::size_t, std::map<Register, std::int64_t>> steps_;  ///< by loop
};

}  // namespace weft::hw::pipeline
