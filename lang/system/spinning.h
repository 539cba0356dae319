#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "lang/ir/model.h"
#include "lang/symmetry/multisets.h"
#include "lang/system/changes.h"
#include "lang/system/runner.h"
#include "lang/system/spin_cache.h"

namespace weft::lang {

/// Decides whether a state is at rest although its threads move. It is if fair steps can only lead round loops that
/// come back to it, and change nothing on their way but ghosts and what is private to threads. For one thread.
class SpinCheck {
 public:
  enum class Answer : std::uint8_t { Moves, Rests, TooLong };

  SpinCheck(Engine& engine, const ChangeClassifier& changes);

  /// Examines a state. The only fair steps that change more of it than ghosts must be of rules that may spin.
  Answer examine(lts::StateView state);
  /// Does the cache show that a thread is not spinning? This is quick, and takes any state; but false says nothing.
  bool is_known_to_move(lts::StateView state) { return cache_.has_mover(state); }

 private:
  struct Thread {
    const ir::Actor* actor = nullptr;
    std::uint32_t instance = 0;
    ir::Bits position = 0;  ///< the offset of the number of its stop
    ir::Bits position_bits = 0;

    const ir::Actor::Stop& stop_in(lts::StateView state) const;
  };

  /// A breadth-first search from the state under examination, in which ghosts tell no states apart unless they steer.
  struct Walk {
    const Thread* thread = nullptr;  ///< the only thread that moves; if null, all fair steps are taken
    std::vector<ir::Word> words;
    std::vector<std::pair<std::size_t, std::size_t>> arcs;
    std::size_t size = 0;
    std::size_t expanded = 0;

    bool is_through() const { return expanded == size; }
  };

  lts::States states_of(const Walk& walk) const { return {walk.words.data(), walk.size, model_.width()}; }
  void begin(Walk& walk, lts::StateView state);
  /// Runs the walks to their end. It returns Rests if all are complete and found only spinning.
  Answer finish(std::span<Walk> walks);
  /// These return false if they find a step that is no spinning.
  bool expand_next(Walk& walk);
  bool take_steps(Walk& walk, std::size_t rule);
  std::size_t number_in(const Walk& walk, lts::StateView state) const;
  bool comes_back(const Walk& walk) const;
  bool is_most_idle(const Walk& walk) const;

  const ir::Model& model_;
  const ChangeClassifier& changes_;
  Runner runner_;
  symmetry::MultisetSorter multisets_;
  FiringBuffer firings_;
  std::vector<Thread> threads_;
  std::vector<Walk> alone_;  ///< a walk for each thread
  Walk together_;
  lts::State from_;
  SpinCache cache_;
};

}  // namespace weft::lang
