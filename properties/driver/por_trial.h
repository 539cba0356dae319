#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "explorer/backends/cpu/search.h"

namespace weft::explorer {

/// Finds out whether partial-order reduction pays, by running a small reduced search beside the plain one. It goes by
/// counts and never by time, so it answers alike on any machine and with any number of threads.
class Scout final : private Observer {
 public:
  /// It may spend `head_start`, in actions weighed, however small the plain search is.
  Scout(System& system, const Interference& interference, Budget& budget, std::uint64_t head_start);

  /// `plain` has the states that the plain search had stored after each of its levels. No, if memory has run out.
  bool pays(std::span<const std::uint64_t> plain);

 private:
  void discovered(Stepper& /*stepper*/, States /*batch*/, StateId /*first*/, std::size_t /*depth*/) override {}
  void expanded(Stepper& /*stepper*/, States /*parents*/, const Expansion& /*expansion*/,
                std::size_t /*depth*/) override {}

  std::uint64_t cost_;  ///< of a state, in actions weighed
  std::uint64_t head_start_;
  bool runs_end_ = true;  ///< as far as is known
  std::array<Observer*, 1> observers_{this};
  Control control_;
  std::optional<Search> search_;  ///< until memory runs out
};

}  // namespace weft::explorer
