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
  Monitor(const Docket& docket, Labels& labels);

  void discovered(explorer::Stepper& stepper, explorer::States batch, explorer::StateId first,
                  std::size_t depth) override;
  void expanded(explorer::Stepper& stepper, explorer::States parents, const explorer::Expansion& expansion,
                std::size_t depth) override;

  /// Moves its findings to the docket.
  void hand_over(Docket& docket);
  const Tally& tally() const { return tally_; }

  /// From now on it counts, for each step, how often it changed a state or failed.
  void count_steps(std::size_t steps) { tally_.taken.resize(steps); }
  /// From now on it tells at once of the first finding for a subject since hand_over().
  void notify(std::function<void(const Finding&)> listener) { listener_ = std::move(listener); }

 private:
  void excuse(explorer::StateId state);
  void check_rest(explorer::Stepper& stepper, explorer::StateView state, std::uint8_t motion, std::size_t depth);
  void refuted(std::size_t property, explorer::Hit hit, explorer::States batch, std::size_t depth, bool has_no_value);
  void report(Finding finding);

  const Docket& docket_;
  Labels& labels_;
  std::vector<std::size_t> of_states_;  ///< the properties to evaluate in every state
  std::vector<std::size_t> of_rest_;
  std::vector<std::size_t> possibilities_;  ///< the Possible properties that have labels
  std::function<void(const Finding&)> listener_;
  std::vector<std::optional<Finding>> findings_;  ///< by subject
  bool has_findings_ = false;
  Tally tally_;
};

}  // namespace weft::properties
