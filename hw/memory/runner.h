#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "hw/memory/machine.h"

namespace weft::hw::memory {

/// Steps a Machine. From each state it moves only a persistent set of threads: no other thread will ever touch what
/// their next steps do. Runs are finite, so every finished state is still reached.
class Machine::Runner final : public explorer::Replayer {
 public:
  explicit Runner(const Machine& machine) : machine_(machine), prospects_(machine.cores_.size()) {}

  explorer::Expansion start() override;
  explorer::Expansion expand(lts::States batch) override;
  explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch) override;

  lts::StepDescription describe_step(StateView from, lts::StepId step, StateView to) override;
  std::pair<lts::StepDescription, lts::FlawDescription> describe_fault(StateView from,
                                                                       const lts::Fault& fault) override;
  lts::FlawDescription describe_failure(lts::PropertyId property, std::uint32_t instance, StateView state) override;
  lts::Datum describe_state(StateView state) override;

 private:
  using Threads = std::uint32_t;

  struct Prospect {
    std::vector<NodeId> ready;
    Footprint next;    ///< of those
    Footprint future;  ///< of all that the thread may yet do
  };

  void look_ahead(StateView state, std::size_t thread);
  void look_below(StateView state, std::size_t thread, NodeId id);
  Threads persistent_set(Threads running) const;
  explorer::Expansion expansion();

  const Machine& machine_;
  std::vector<Prospect> prospects_;
  Successors successors_;
  std::vector<lts::Edge> edges_;
  std::vector<std::uint8_t> moved_;
  std::vector<explorer::Hit> hits_;
};

}  // namespace weft::hw::memory
