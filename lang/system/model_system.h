#pragma once

#include <memory>
#include <vector>

#include "explorer/system.h"
#include "lang/ir/model.h"
#include "lang/system/engine.h"
#include "lang/system/stepper.h"
#include "lang/system/symmetry_in_use.h"

namespace weft::lang {

struct SystemOptions {
  EngineChoice engine = EngineChoice::Auto;
  bool symmetry = true;
  std::vector<std::string> only;  ///< the properties that will be checked, if not all
  bool stuck = false;             ///< a deadlock is a state in which no rule is enabled, not one that no rule changes
  bool all = false;               ///< the search goes on after a violation
};

/// A model, as the explorer sees it.
class ModelSystem final : public explorer::System {
 public:
  /// The model must outlive it.
  ModelSystem(const ir::Model& model, SystemOptions options);

  std::size_t width() const override { return model_.width(); }
  std::size_t batch_size() const override { return table_.batch_size; }
  std::span<const lts::Property> properties() const override { return properties_; }
  bool must_move() const override { return model_.must_move; }
  void waive(lts::PropertyId property) override;
  std::unique_ptr<explorer::Stepper> stepper() override;
  std::unique_ptr<explorer::Replayer> replayer() override;

  std::vector<std::string> assumptions() const override;
  std::optional<std::string> fairness() const override;
  std::variant<explorer::Interference, std::string> interference(const std::vector<bool>& open,
                                                                 std::uint64_t effort) const override;
  bool has_unproven_reduction() const override;
  bool reduction_failed() const override { return in_use_->refutation().has_value(); }
  void suspect(lts::StateView state) override;
  std::string evidence() const override;
  void accept_evidence(const std::string& evidence) override;
  void abandon_failed_reduction() override;

  /// Has native code taken over from the interpreter?
  bool compiled() const { return engine_ && engine_->native() != nullptr; }

 private:
  Engine& engine();

  const ir::Model& model_;
  SystemOptions options_;
  StepTable table_;
  std::vector<lts::Property> properties_;
  std::unique_ptr<SymmetryInUse> in_use_;
  std::unique_ptr<Engine> engine_;  ///< made for the first stepper, so that it compiles on the search's threads
  Engine reference_;
};

}  // namespace weft::lang
