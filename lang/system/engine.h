#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "explorer/memory.h"
#include "lang/analysis/symmetry.h"
#include "lang/interpreter/interpreter.h"
#include "lang/ir/firings.h"
#include "lang/jit/native_code.h"
#include "lang/system/options.h"

namespace weft::lang {

/// A model's code, in whichever form there is by now. All threads share one.
class Engine {
 public:
  Engine(const ir::Model& model, analysis::LoopOrderChecks order_checks, EngineChoice choice);

  const ir::Model& model() const { return model_; }
  const analysis::LoopOrderChecks& order_checks() const { return order_checks_; }
  const ir::Rule& unit(std::size_t index) const { return *units_[index]; }
  std::size_t units() const { return units_.size(); }

  /// Returns a flag for each property, which is set if steps that refute it are not reported.
  std::vector<std::uint8_t>& waived() { return waived_; }
  const std::vector<std::uint8_t>& waived() const { return waived_; }

  using Clock = std::chrono::steady_clock;

  /// Is there a faster form still to be made?
  bool may_improve() const { return !busy_.load(std::memory_order_relaxed); }
  /// Notes time spent in the model's code. Compiles the next tier if that is due and no other thread is at it.
  void add_run_time(Clock::duration time);
  /// Returns the latest native code, or null while the model is interpreted.
  const jit::NativeCode* native() const { return native_.load(std::memory_order_acquire); }

 private:
  void compile(jit::Tier tier);

  const ir::Model& model_;
  analysis::LoopOrderChecks order_checks_;
  std::vector<const ir::Rule*> units_;
  std::vector<std::uint8_t> waived_;
  std::atomic<Clock::rep> patience_ = 0;  ///< the time left until the next tier is compiled
  std::atomic<bool> busy_;                ///< a thread is compiling, or no further tier will be compiled
  /// All tiers are kept, since other threads may still be in an earlier one.
  std::vector<std::unique_ptr<const jit::NativeCode>> tiers_;
  std::atomic<const jit::NativeCode*> native_ = nullptr;
};

/// Firings with arrays of their own, for this many instances besides what rules that choose add.
class FiringBuffer : public ir::Firings {
 public:
  enum class Use : std::uint8_t { Rules, Tests };

  FiringBuffer(const Engine& engine, std::size_t instances, Use use);
  FiringBuffer(const FiringBuffer&) = delete;
  FiringBuffer& operator=(const FiringBuffer&) = delete;

  /// Sets the buffer up for rules or for tests. One that was made for rules can serve tests too.
  void prepare_for(const Engine& engine, Use use);
  /// Empties the buffer, but keeps the marks in `met`.
  void clear() {
    size = fired = watches = 0;
    faults_.clear();
  }
  lts::MutableStates successors() const { return {states, size, width_}; }
  std::span<const lts::Edge> all_edges() const { return {edges, size}; }
  std::vector<std::uint8_t>& marks() { return marks_; }

 private:
  std::size_t width_;
  explorer::Region states_;
  explorer::Region edges_;
  std::vector<lts::Fault> faults_;
  std::vector<std::uint8_t> marks_;
  std::vector<std::uint8_t> none_waived_;
  ir::Choices choices_;
};

/// Runs rules on an Engine, for one thread.
class Runner {
 public:
  explicit Runner(Engine& engine)
      : engine_(engine), interpreter_(engine.model(), engine.order_checks()), batch_(engine.model().width()) {}

  /// Loads at most jit::Batch::capacity states, which must not change while units run on them.
  void load(lts::States batch);
  /// Adds to `out` what one of Model::units() does to the states at positions [first, end) of the batch.
  void run(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out);
  lts::States batch() const { return batch_.states(); }
  interpreter::Interpreter& interpreter() { return interpreter_; }

 private:
  void dispatch(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out);

  Engine& engine_;
  interpreter::Interpreter interpreter_;
  jit::Batch batch_;
  Engine::Clock::duration uncharged_{};
};

}  // namespace weft::lang
