#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/system.h"
#include "lang/tla/system/engine.h"
#include "lang/tla/system/setup.h"

namespace weft::tla {

/// Finds the successors of states and checks them, as TLC does, on one thread. It knows of no reduction. Its members
/// throw Misfit, and their results last until the same one is called again.
class Expander {
 public:
  Expander(Setup& setup, bool has_cache);

  explorer::Expansion start();
  explorer::Expansion expand(lts::States batch);
  explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch);

  Engine& engine() { return engine_; }
  bool has_fired(std::uint32_t rule) const { return has_fired_[rule]; }
  /// Calls `action` for each batch of the steps along `edges` once it is loaded, with the position of its first step.
  void for_each_batch(lts::States parents, std::span<const lts::Edge> edges, lts::States targets,
                      FunctionRef<void(std::size_t)> action);

 private:
  const std::vector<Word>& initial_states();
  void charge_memory();
  void check_successors(lts::States parents);
  void check_properties(Model::Check::Kind kind, std::size_t first);
  void apply_constraints(std::span<const Term> constraints, std::size_t first);
  void drop_successors_beyond();
  explorer::Expansion result(std::size_t parents);

  Setup& setup_;
  const Model& model_;
  Engine engine_;
  Successors successors_;
  bool checks_steps_ = false;
  std::uint32_t batches_ = 0;
  std::vector<Mask> beyond_;  ///< for each batch of successors, those that a constraint rules out
  std::uint64_t dropped_ = 0;
  std::vector<lts::Fault> faults_;
  std::array<std::uint8_t, Batch::capacity> moved_{};
  std::vector<Engine::Truth> atoms_;
  std::vector<explorer::Hit> hits_;
  std::vector<explorer::Hit> undefined_;
  std::vector<bool> has_fired_;
};

}  // namespace weft::tla
