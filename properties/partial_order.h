#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "explorer/scout.h"
#include "properties/check.h"
#include "properties/docket.h"

namespace weft::properties {

/// Watches a plain search for the moment at which a reduced one should take its place.
class PartialOrder {
 public:
  PartialOrder(explorer::System& system, const Docket& docket, Por wanted, explorer::Budget& budget)
      : system_(system), docket_(docket), wanted_(wanted), budget_(budget) {}

  /// Before each level, with the states so far. If it gives something, the search should start again with that.
  std::optional<explorer::Interference> review(std::uint64_t states);

  /// Why there is no reduction, if that has been asked.
  std::optional<std::string> note() const;

 private:
  std::variant<explorer::Interference, std::string> analyse() const;

  explorer::System& system_;
  const Docket& docket_;
  Por wanted_;
  explorer::Budget& budget_;
  std::vector<std::uint64_t> plain_;  ///< the states after each level
  std::uint64_t effort_ = 0;          ///< that the analysis was allowed
  std::variant<explorer::Interference, std::string> analysis_;
  std::optional<explorer::Scout> scout_;
};

}  // namespace weft::properties
