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
  explorer::Expansion expand(explorer::States batch) override;
  explorer::Evaluation evaluate(explorer::PropertyId property, explorer::States batch) override;

  explorer::StepDescription describe_step(StateView from, explorer::StepId step, StateView to) override;
  std::pair<explorer::StepDescription, explorer::FlawDescription> describe_fault(StateView from,
                                                                                 const explorer::Fault& fault) override;
  explorer::FlawDescription describe_failure(explorer::PropertyId property, std::uint32_t instance,
                                             StateView state) override;
  explorer::Datum describe_state(StateView state) override;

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
  std::vector<explorer::Edge> edges_;
  std::vector<std::uint8_t> moved_;
  std::vector<explorer::Hit> hits_;
};

}  // namespace weft::hw::memory
