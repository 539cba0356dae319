#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "properties/check.h"
#include "properties/driver/por_trial.h"
#include "properties/safety/property_table.h"

namespace weft::properties {

/// Watches a plain search for the moment at which a reduced one should take its place.
class PartialOrder {
 public:
  struct Reduction {
    explorer::Interference interference;
    std::uint64_t effort = 0;  ///< that the analysis was allowed
  };

  /// It does nothing unless it `is_wanted`.
  PartialOrder(explorer::System& system, const PropertyTable& table, const CheckOptions& options, bool is_wanted,
               explorer::Budget& budget)
      : system_(system),
        table_(table),
        options_(options),
        wanted_(is_wanted ? options.por : Por::Off),
        budget_(budget) {}

  /// Before each level, with the states so far. If it gives something, the search should start again with that.
  std::optional<Reduction> review(std::uint64_t states);
  /// What review() gave an earlier run; nothing if the effort is zero.
  static std::optional<Reduction> recall(const explorer::System& system, const CheckOptions& options,
                                         std::uint64_t effort);

  /// Why there is no reduction, if that has been asked.
  std::optional<std::string> note() const;

 private:
  explorer::System& system_;
  const PropertyTable& table_;
  const CheckOptions& options_;
  Por wanted_;
  explorer::Budget& budget_;
  std::vector<std::uint64_t> plain_;  ///< the states after each level
  std::uint64_t effort_ = 0;          ///< that the analysis was allowed
  std::variant<explorer::Interference, std::string> analysis_;
  std::optional<PorTrial> trial_;
};

}  // namespace weft::properties
