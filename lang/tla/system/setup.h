#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "explorer/memory.h"
#include "lang/tla/cache/cache.h"
#include "lang/tla/layout/layout.h"
#include "lang/tla/model/model.h"
#include "lang/tla/system/view_table.h"

namespace weft::tla {

/// What the Steppers of one search share. It rests on guesses, and is made anew when one of them is refuted.
struct Setup {
  /// A sample of this many successors is enough to tell that a search will last.
  static constexpr std::uint64_t successors_before_cache = 2500;

  enum class Refutation : std::uint8_t { None, SearchLasts, Layout, Symmetry };

  Setup(Constants& spec_constants, const Model& spec_model, const Shapes& shapes, bool are_fixed);

  bool is_refuted() const { return refutation.load(std::memory_order_relaxed) != Refutation::None; }
  void refute(Refutation reason) {
    Refutation none = Refutation::None;
    refutation.compare_exchange_strong(none, reason);
  }
  /// Returns the bits in which a step must change a state to be one: without a VIEW, all but those of the level.
  std::vector<Word> significant_bits() const;

  /// No Stepper may be at work.
  void charge_to(explorer::Budget* budget);
  /// Charges the values, the dictionaries and the views as they now are, and `extra` bytes. Throws std::bad_alloc.
  void charge(std::size_t extra = 0);
  /// Returns the most memory for one Cache of a search, once all its Steppers are made.
  std::size_t cache_bytes() const;

  Constants& constants;
  const Model& model;
  const Layout layout;
  std::vector<bool> checked;  ///< for each property, whether steps that refute it are reported
  std::optional<lts::PropertyId> false_assumption;
  lts::FlawDescription why_assumption_fails;
  bool has_cache = false;
  bool may_get_cache = false;
  std::unique_ptr<ViewTable> views;  ///< null if states are not merged
  bool replays_views = false;        ///< a loop is one of views, so a Replayer merges states too

  std::atomic<Refutation> refutation = Refutation::None;
  std::atomic<const Expr*> asymmetry = nullptr;  ///< where the members of the symmetry were first told apart
  std::atomic<std::uint64_t> successors = 0;     ///< counted while it `may_get_cache`

  /// The initial states as the predicate gives them, or its error. They are worked out once.
  std::mutex mutex;
  std::optional<std::vector<Word>> initial_states;
  std::optional<EvaluationError> initial_error;
  std::atomic<std::size_t> cache_count = 0;
  std::vector<const Cache*> caches;  ///< those of the Steppers that are alive

 private:
  std::vector<Shape*> leaves_;
  explorer::Budget* budget_ = nullptr;
  std::atomic<std::size_t> charged_ = 0;
};

}  // namespace weft::tla
