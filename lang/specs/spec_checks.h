#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "lang/specs/linearizations.h"
#include "lang/specs/refinement.h"
#include "lang/specs/step_properties.h"

namespace weft::specs {

/// The layer between a model's rules and the explorer that judges whole steps, by the model's ir::Specifications. It
/// sees them before symmetry renames their successors. For one thread.
class SpecChecks {
 public:
  /// What all threads share.
  struct Setup {
    const ir::Model& model;
    const std::vector<bool>& checked;
    const StateLayout& layout;
    SubSystems systems;
  };

  /// Returns the submodels that these checks run.
  static std::vector<const ir::Model*> submodels(const ir::Model& model, const std::vector<bool>& checked);

  SpecChecks(const Setup& setup, bool is_replayer);

  /// Returns the model's own words of stored states, which may be in the buffer.
  lts::States own_words(lts::States stored, std::vector<lts::Word>& buffer) const;
  /// Turns what the rules have made of the stored `parents` into stored successors, and adds the steps that refute a
  /// property which is not `waived` to `faults`.
  explorer::Expansion judge(lts::States parents, explorer::Expansion next, std::vector<lts::Fault>& faults,
                            std::span<const std::uint8_t> waived);

  /// A step of the last expansion that has refuted a property.
  struct Rejection {
    lts::Fault fault;
    lts::State made;    ///< the successor as the rule left it
    lts::State stored;  ///< the successor as it is stored
  };
  /// Returns the first with this fault's step and property.
  const Rejection& rejection(const lts::Fault& fault) const;
  /// Returns a successor of the last expansion, by its position, as the rule left it.
  lts::StateView as_made(std::size_t successor) const {
    return made_[origins_.empty() ? successor : origins_[successor]];
  }
  lts::FlawDescription describe(lts::StateView from, const Rejection& rejection);
  /// Leaves the hidden variables out of a described state, and adds those of the specs that are refined.
  void complete(lts::StateView state, lts::Datum& described);

 private:
  lts::States events_in(lts::StateView made);
  /// Returns false if the successor is not to be stored.
  bool store(lts::StateView parent, std::size_t made, lts::Edge edge, std::span<lts::Word> successor);
  void reject(lts::Edge edge, std::size_t property, lts::StateView made, lts::StateView stored);

  const ir::Model& model_;
  const StateLayout& layout_;
  bool keeps_rejections_;
  std::optional<StepProperties> step_properties_;
  std::deque<RefinementCheck> refinements_;
  std::deque<Linearizations> linearizations_;
  // These are of the last expansion.
  lts::States made_;
  std::vector<lts::Word> stored_;
  std::vector<lts::Edge> edges_;
  std::vector<std::size_t> origins_;  ///< for each stored successor, its position among those that were made
  std::vector<lts::Word> events_;
  std::vector<lts::Fault> faults_;
  std::vector<Rejection> rejections_;
};

}  // namespace weft::specs
