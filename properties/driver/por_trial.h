#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "explorer/state_space.h"
#include "properties/context.h"
#include "properties/driver/plan.h"

namespace weft::properties {

/// Returns the Plan with the partial-order reduction that this effort gives for the `open` entries, or why there is
/// none.
std::variant<Plan, std::string> with_por(const CheckContext& context, Plan plan, const std::vector<bool>& open,
                                         std::uint64_t effort);

/// Finds out whether partial-order reduction pays, by running a small reduced search beside a plain one. It goes by
/// counts and never by time, so it answers alike on any machine and with any number of threads.
class PorTrial {
 public:
  /// It does nothing if the plan has such a reduction already, or may have none.
  PorTrial(const CheckContext& context, const Plan& plan, const std::vector<bool>& open, explorer::Budget& budget)
      : context_(context), plan_(plan), open_(open), budget_(budget) {}

  /// Takes the number of states before each level. If it returns a Plan, the search should start again with that.
  std::optional<Plan> review(std::uint64_t states);
  /// Returns why there is no reduction, if that has been asked.
  std::optional<std::string> note() const;

 private:
  bool pays(const explorer::Interference& interference);

  const CheckContext& context_;
  const Plan& plan_;
  const std::vector<bool>& open_;
  explorer::Budget& budget_;
  std::vector<std::uint64_t> plain_;  ///< the plain search's states after each level
  std::uint64_t effort_ = 0;          ///< the effort that the analysis was allowed
  std::variant<Plan, std::string> analysis_ = "";
  bool runs_end_ = true;  ///< no random run has been seen to go on for long
  explorer::Observer null_observer_;
  explorer::Control control_;
  std::unique_ptr<explorer::StateSpace> reduced_;  ///< null before the analysis, and once memory has run out
};

}  // namespace weft::properties
