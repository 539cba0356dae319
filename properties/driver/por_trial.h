#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "explorer/backends/cpu/search.h"

namespace weft::properties {

/// Finds out whether partial-order reduction pays, by running a small reduced search beside the plain one. It goes by
/// counts and never by time, so it answers alike on any machine and with any number of threads.
class PorTrial final : private explorer::Observer {
 public:
  /// It may spend `head_start`, in actions weighed, however small the plain search is.
  PorTrial(explorer::System& system, const explorer::Interference& interference, explorer::Budget& budget,
           std::uint64_t head_start);

  /// `plain` has the states that the plain search had stored after each of its levels. No, if memory has run out.
  bool pays(std::span<const std::uint64_t> plain);

 private:
  void discovered(explorer::Stepper& /*stepper*/, lts::States /*batch*/, lts::StateId /*first*/,
                  std::size_t /*depth*/) override {}
  void expanded(explorer::Stepper& /*stepper*/, lts::States /*parents*/, const explorer::Expansion& /*expansion*/,
                std::size_t /*depth*/) override {}

  std::uint64_t cost_;  ///< of a state, in actions weighed
  std::uint64_t head_start_;
  bool runs_end_ = true;  ///< as far as is known
  std::array<explorer::Observer*, 1> observers_{this};
  explorer::Control control_;
  std::optional<explorer::Search> search_;  ///< until memory runs out
};

}  // namespace weft::properties
