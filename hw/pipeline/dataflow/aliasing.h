#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "hw/pipeline/dataflow/values.h"

namespace weft::hw::pipeline {

/// Blocks that run one after the other.
using BlockPath = std::vector<std::size_t>;

/// Decides whether two accesses to memory can touch the same bytes. They can, unless their addresses show otherwise.
class Aliasing {
 public:
  explicit Aliasing(const Program& program) : program_(program) {}

  /// Returns whether their order matters: `first` is in the first block of the path, `second` in the last.
  bool conflict(const Instruction& first, const Instruction& second, const BlockPath& path);

  /// Returns the fewest rounds of a loop, one or more, after which `second` may conflict with `first`.
  std::optional<int> distance(const Instruction& first, const Instruction& second, const Block& loop);

 private:
  struct Range {
    Affine address;
    std::int64_t bytes = 0;
  };
  /// How an access moves through memory in a loop, in terms of what is known before the loop.
  struct StridedRange {
    Range first;
    std::int64_t stride = 0;
    std::optional<Range> whole;  ///< all that it touches, if it is known how far it goes
  };
  struct Access {
    Range range;  ///< the bytes, in terms of the registers at the start of a path
    std::optional<StridedRange> strided;
  };
  struct LoopFacts {
    Values before;
    std::map<Register, std::int64_t> steps;
    std::optional<std::int64_t> trips;
  };

  const Access& access(const Instruction& instruction, const BlockPath& path);
  std::optional<StridedRange> strided_range_of(const Range& range, const BlockPath& path);
  bool may_overlap(const Access& a, const Access& b) const;
  bool never_meet(const Access& a, const Access& b) const;
  bool apart(const Range& a, const Range& b) const;
  bool within_its_label(const Range& range) const;

  const Program& program_;
  std::map<BlockPath, std::map<std::size_t, Access>>
      accesses_;  ///< the accesses of the last block of each path, by instruction
  std::map<std::size_t, LoopFacts> loops_;
};

}  // namespace weft::hw::pipeline
