#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "lang/specs/memo.h"
#include "lang/specs/submodels.h"

namespace weft::specs {

/// Checks that each step of the model maps to one of a spec, or to none. For one thread.
class RefinementCheck {
 public:
  RefinementCheck(const ir::Model& model, const ir::Specifications::Refinement& refinement, const SubSystems& systems,
                  bool is_replayer);

  std::size_t property() const { return refinement_.property; }
  void check(const Steps& steps, const Reject& reject);
  /// `from` is empty for an initial step.
  lts::FlawDescription describe(lts::StateView from, lts::StateView to);
  /// Returns the spec's variables for a state of the model, under the spec's name. They are undefined if the mapping
  /// fails.
  lts::Datum describe_image(lts::StateView state);

 private:
  /// Queues a state for map_queued(), and returns its position.
  std::size_t queue(lts::StateView state);
  void map_queued();
  /// Returns nothing if the mapping fails.
  std::optional<lts::State> image_of(lts::StateView state);
  lts::StateView image(std::size_t position) const {
    return lts::States(images_.data(), has_image_.size(), spec_.width())[position];
  }
  /// An empty `before` stands for the start.
  bool allows(lts::StateView before, lts::StateView after);

  const ir::Model& model_;
  const ir::Specifications::Refinement& refinement_;
  SubSystems systems_;
  SubStepper mapping_;
  SubStepper spec_;
  lts::State mapped_bits_;  ///< the bits of the variables that the mapping reads
  Memo successors_;
  std::vector<lts::Word> queued_;
  std::vector<lts::Word> images_;
  std::vector<std::uint8_t> has_image_;
  std::vector<std::size_t> of_parent_;  ///< for each parent, its position in the queue
  std::vector<std::pair<std::size_t, std::size_t>>
      of_step_;  ///< the steps that may change the image, and their positions
};

}  // namespace weft::specs
