#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lang/specs/submodels.h"

namespace weft::specs {

/// Checks the `step` properties, as invariants of pairs of states. For one thread.
class StepProperties {
 public:
  StepProperties(const ir::Model& model, SubStepper pairs);

  /// Checks those that are not `waived`.
  void check(const Steps& steps, std::span<const std::uint8_t> waived, const Reject& reject);
  lts::FlawDescription describe(std::size_t property, lts::StateView from, lts::StateView to);

 private:
  void add_pair(lts::StateView from, lts::StateView to);

  SubStepper pairs_;
  lts::State visible_bits_;
  std::vector<std::size_t> properties_;
  std::vector<lts::Word> words_;
  std::vector<std::size_t> changing_;  ///< the steps whose pairs are in `words_`
};

}  // namespace weft::specs
