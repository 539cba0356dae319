#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "explorer/observer.h"
#include "properties/safety/coverage.h"
#include "properties/safety/labels.h"
#include "properties/safety/property_table.h"

namespace weft::properties {

/// Watches one thread's share of a search for violations of safety, and notes what the other properties need.
class alignas(64) Monitor final : public explorer::Observer {
 public:
  Monitor(const PropertyTable& table, Labels& labels);

  void discovered(explorer::Stepper& stepper, lts::States batch, lts::StateId first, std::size_t depth) override;
  void expanded(explorer::Stepper& stepper, lts::States parents, const explorer::Expansion& expansion,
                std::size_t depth) override;

  /// Moves its findings to the docket.
  void hand_over(PropertyTable& table);
  const Coverage& coverage() const { return coverage_; }

  /// From now on it counts, for each step, how often it changed a state or failed.
  void count_steps(std::size_t steps) { coverage_.taken.resize(steps); }
  /// From now on it tells at once of the first finding for a subject since hand_over().
  void notify(std::function<void(const Candidate&)> listener) { listener_ = std::move(listener); }

 private:
  void excuse(lts::StateId state);
  void check_rest(explorer::Stepper& stepper, lts::StateView state, std::uint8_t motion, std::size_t depth);
  void refuted(std::size_t property, explorer::Hit hit, lts::States batch, std::size_t depth, bool has_no_value);
  void report(Candidate candidate);

  const PropertyTable& table_;
  Labels& labels_;
  std::vector<std::size_t> of_states_;  ///< the properties to evaluate in every state
  std::vector<std::size_t> of_rest_;
  std::vector<std::size_t> possibilities_;  ///< the Possible properties that have labels
  std::function<void(const Candidate&)> listener_;
  std::vector<std::optional<Candidate>> candidates_;  ///< by subject
  bool has_candidates_ = false;
  Coverage coverage_;
};

}  // namespace weft::properties
