#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "explorer/observer.h"
#include "properties/context.h"
#include "properties/safety/coverage.h"
#include "properties/safety/labels.h"

namespace weft::properties {

/// Watches one thread's share of a search for violations of safety, and notes what the other properties need.
class alignas(64) Monitor final : public explorer::Observer {
 public:
  /// It looks for violations of the entries that are `open`, which may change between rounds.
  Monitor(const CheckContext& context, const std::vector<bool>& open, Labels& labels);

  void discovered(explorer::Stepper& stepper, lts::States batch, lts::StateId first, std::size_t depth) override;
  void expanded(explorer::Stepper& stepper, lts::States parents, const explorer::Expansion& expansion,
                std::size_t depth) override;

  /// Returns what it has found since the last call.
  Candidates take_candidates() { return std::exchange(candidates_, {}); }
  const Coverage& coverage() const { return coverage_; }

  /// From now on it counts, for each step, how often it changed a state or failed.
  void count_steps(std::size_t steps) { coverage_.taken.resize(steps); }
  /// From now on it tells at once of the first candidate for an entry since take_candidates().
  void notify(std::function<void(const Candidate&)> listener) { listener_ = std::move(listener); }

 private:
  void label_as_possible(lts::StateId state);
  void check_rest(explorer::Stepper& stepper, lts::StateView state, std::uint8_t motion, std::size_t depth);
  void refuted(std::size_t property, explorer::Hit hit, lts::States batch, std::size_t depth, bool has_no_value);
  void report(Candidate candidate);

  const PropertyTable& table_;
  const explorer::Capabilities& capabilities_;
  bool is_numbered_;
  const std::vector<bool>& open_;
  Labels& labels_;
  std::vector<std::size_t> of_states_;  ///< the properties to evaluate in every state
  std::vector<std::size_t> of_rest_;
  std::vector<std::size_t> possibilities_;  ///< the Possible properties that have labels
  std::function<void(const Candidate&)> listener_;
  Candidates candidates_;
  Coverage coverage_;
};

}  // namespace weft::properties
