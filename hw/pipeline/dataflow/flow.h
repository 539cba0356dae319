#pragma once

#include <cstddef>
#include <vector>

#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {

/// Where control may go. A jump through a register may go to the instruction after any call, and to any label whose
/// address is taken. A return does only the first, as long as just calls and loads set the return address. Code in
/// other files returns at once.
class ControlFlow {
 public:
  explicit ControlFlow(const Program& program);

  /// The blocks to which the branch, jump or call that ends `block` may lead.
  std::vector<std::size_t> targets(const Block& block) const;
  bool returns(const Block& block) const;

 private:
  const Program& program_;
  std::vector<std::size_t> entry_points_;
  std::vector<std::size_t> return_points_;
  bool computes_return_address_ = false;
};

}  // namespace weft::hw::pipeline
