#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "explorer/system.h"
#include "lang/system/options.h"
#include "lang/tla/system/setup.h"

namespace weft::tla {

/// A TLA+ spec, as the explorer sees it.
class SpecSystem final : public explorer::System,
                         private explorer::PropertyFilter,
                         private explorer::Speculation,
                         private explorer::Assumptions,
                         private explorer::Numbering,
                         private explorer::OwnMemory {
 public:
  /// Evaluates the assumptions. The spec must have been analysed, and outlive the system. Throws InputError.
  SpecSystem(const Spec& spec, lang::SystemOptions options);

  std::size_t width() const override { return setup_->layout.width(); }
  std::span<const lts::Property> properties() const override { return model_.properties; }
  bool must_move() const override { return spec_.checks_deadlock && model_.has_behaviours(); }
  bool has_behaviours() const override { return model_.has_behaviours(); }
  std::span<const lts::Action> actions() const override { return model_.action_names; }
  std::unique_ptr<explorer::Stepper> stepper() override;
  std::unique_ptr<explorer::Replayer> replayer() override;
  std::variant<explorer::Interference, std::string> interference(const std::vector<bool>& /*open*/,
                                                                 std::uint64_t /*effort*/) const override {
    return "it is not implemented for TLA+";
  }
  explorer::Capabilities capabilities() override { return {*this, *this, *this, *this, view_, *this}; }

  bool has_cache() const { return setup_->has_cache; }
  const std::vector<Diagnostic>& warnings() const { return model_.warnings; }
  /// Returns what the assumptions have printed.
  const std::string& output() const { return output_; }

 private:
  struct FirstStates final : explorer::View {
    explicit FirstStates(const std::unique_ptr<Setup>& current) : setup(current) {}
    bool is_used() const override { return setup->views != nullptr; }
    bool depends_on_order() const override {
      return is_used() && (setup->model.has_view || setup->constants.symmetry() != nullptr);
    }
    lts::State predecessor(lts::StateView state) const override;

    const std::unique_ptr<Setup>& setup;
  };

  void select(const std::vector<bool>& checked, bool all) override;

  std::string refutation() const override;
  void accept(const std::string& refutation) override;
  void suspect(lts::StateView state) override;
  void abandon() override;

  std::vector<std::string> assumptions() const override;
  std::vector<std::string> slow_parts() const override;
  std::string fairness() const override { return model_.fairness; }

  bool is_used() const override { return true; }
  bool precedes(lts::StateView a, lts::StateView b) const override;
  std::string save() const override;
  void restore(const std::string& numbers) override;

  void charge_to(explorer::Budget* budget) override;

  void allow_free_memory();
  void check_assumptions(Evaluator& evaluator);
  void read_symmetry(Evaluator& evaluator);
  bool checks_liveness() const;
  std::vector<std::string> variable_names() const;
  void infer_layout();
  void set_up(bool are_shapes_fixed = false);

  const Spec& spec_;
  lang::SystemOptions options_;
  mutable Constants constants_;
  Model model_;
  std::string output_;
  std::optional<lts::PropertyId> false_assumption_;
  lts::FlawDescription why_assumption_fails_;
  std::optional<Symmetry> symmetry_;
  const Expr* asymmetry_ = nullptr;  ///< where a constant of the steps tells the members of the symmetry apart
  std::string why_not_symmetric_;
  std::vector<bool> checked_;
  Shapes shapes_;
  bool has_cache_ = false;

  std::size_t widenings_ = 0;
  std::unique_ptr<Setup> setup_;
  FirstStates view_{setup_};
};

}  // namespace weft::tla
