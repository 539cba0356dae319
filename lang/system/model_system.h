#pragma once

#include <map>
#include <memory>
#include <vector>

#include "explorer/system.h"
#include "lang/ir/model.h"
#include "lang/system/engine.h"
#include "lang/system/options.h"
#include "lang/system/stepper.h"
#include "lang/system/symmetry_in_use.h"

namespace weft::lang {

/// A model, as the explorer sees it.
class ModelSystem final : public explorer::System,
                          private explorer::PropertyFilter,
                          private explorer::Speculation,
                          private explorer::Assumptions {
 public:
  /// The model must outlive the system.
  ModelSystem(const ir::Model& model, SystemOptions options);

  std::size_t width() const override { return layout_->width(); }
  std::size_t batch_size() const override { return table_.batch_size; }
  std::span<const lts::Property> properties() const override { return properties_; }
  bool must_move() const override { return model_.must_move; }
  std::unique_ptr<explorer::Stepper> stepper() override;
  std::unique_ptr<explorer::Replayer> replayer() override;
  std::variant<explorer::Interference, std::string> interference(const std::vector<bool>& open,
                                                                 std::uint64_t effort) const override;
  explorer::Capabilities capabilities() override { return {*this, *this, *this}; }

  /// Has native code taken over from the interpreter?
  bool compiled() const { return engine_ && engine_->has_compiled(); }

 private:
  void select(const std::vector<bool>& checked, bool all) override;
  void waive(lts::PropertyId property) override;

  bool is_unproven() const override;
  std::string refutation() const override;
  void accept(const std::string& refutation) override;
  void suspect(lts::StateView state) override;
  void abandon() override;

  std::vector<std::string> assumptions() const override;
  std::string fairness() const override;

  Engine& engine();
  /// Makes all that depends on the symmetry, on the properties that are checked, and on the room for linearizations.
  void use(analysis::Symmetry symmetry, SymmetryInUse* parent = nullptr);
  ModelSystem& sub_system(const ir::Model* submodel);
  specs::SpecChecks::Setup spec_setup();
  void suspect_submodels();

  const ir::Model& model_;
  SystemOptions options_;
  StepTable table_;
  std::vector<lts::Property> properties_;
  std::vector<bool> checked_;
  std::size_t room_ = 4;  ///< the number of linearizations that a state can hold
  std::unique_ptr<specs::StateLayout> layout_;
  std::unique_ptr<SymmetryInUse> in_use_;
  std::map<const ir::Model*, std::unique_ptr<ModelSystem>> sub_systems_;
  std::unique_ptr<Engine> engine_;  ///< made for the first stepper, so that it compiles on the search's threads
  Engine reference_;
};

}  // namespace weft::lang
