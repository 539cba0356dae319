#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "lang/tla/system/judge.h"
#include "lang/tla/system/symmetry_check.h"
#include "lang/tla/system/viewer.h"

namespace weft::tla {

/// An Expander with the reductions of the configuration. It refutes the Setup if that turns out not to fit.
class Stepper : public virtual explorer::Stepper {
 public:
  enum class Role : std::uint8_t { Search, Replay };

  Stepper(Setup& setup, Role role);
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  ~Stepper() override;

  explorer::Expansion start() override;
  explorer::Expansion expand(lts::States batch) override;
  explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch) override;
  void canonicalize(lts::MutableStates states) override;
  explorer::ActionJudge* action_judge() override;
  bool met_in_passing(lts::PropertyId property) const override;

  lts::State predecessor(lts::StateView state);

 protected:
  Engine& engine() { return expander_.engine(); }

 private:
  /// Returns false if the work is void, because a guess is refuted.
  bool attempt(FunctionRef<void()> work);
  SymmetryCheck* symmetry_check();

  Setup& setup_;
  Role role_;
  bool has_cache_;
  Expander expander_;
  std::optional<Permuter> permuter_;
  std::optional<SymmetryCheck> symmetry_check_;
  std::optional<Viewer> viewer_;
  std::optional<Judge> judge_;
  std::array<std::uint8_t, Batch::capacity> all_move_{};
};

}  // namespace weft::tla
