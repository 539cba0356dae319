#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "explorer/system.h"
#include "lang/ir/model.h"

namespace weft::specs {

/// Gives the System of each submodel that is in use.
using SubSystems = std::function<explorer::System&(const ir::Model*)>;

/// Runs one submodel for one thread: on the engine in force, or like a Replayer on the interpreter.
class SubStepper {
 public:
  SubStepper(explorer::System& system, bool is_replayer)
      : system_(system), stepper_(is_replayer ? system.replayer() : system.stepper()) {}

  explorer::Stepper* operator->() const { return stepper_.get(); }
  std::size_t width() const { return system_.width(); }
  std::size_t batch_size() const { return system_.batch_size(); }
  /// Returns a Replayer of its own, for what is only described.
  explorer::Replayer& replayer() {
    if (!replayer_) replayer_ = system_.replayer();
    return *replayer_;
  }

 private:
  explorer::System& system_;
  std::unique_ptr<explorer::Stepper> stepper_;
  std::unique_ptr<explorer::Replayer> replayer_;
};

/// Completed steps of a model. Their states may be wider than the model's own.
struct Steps {
  lts::States parents;  ///< empty for the initial steps
  lts::States successors;
  std::span<const lts::Edge> edges;

  lts::StateView before(std::size_t step) const {
    return parents.empty() ? lts::StateView() : parents[edges[step].parent];
  }
};

/// Is told of a step, by its position, that refutes a property.
using Reject = std::function<void(std::size_t step, std::size_t property)>;

/// Returns a mask of the bits that these variables have in the model's state.
lts::State bits_of(const ir::Model& model, const std::function<bool(const ir::Variable&)>& is_wanted);

/// Adds to the fault of a submodel where it arose, and names it after the property unless it has a name.
lts::FlawDescription while_checking(lts::FlawDescription fault, const ir::Property& property);

}  // namespace weft::specs
