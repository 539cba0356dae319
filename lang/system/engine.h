#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "lang/analysis/symmetry.h"
#include "lang/jit/native_code.h"
#include "lang/system/options.h"

namespace weft::lang {

/// A model's code, each unit in whichever form there is by now. All threads share one.
class Engine {
 public:
  using Clock = std::chrono::steady_clock;

  Engine(const ir::Model& model, analysis::LoopOrderChecks order_checks, EngineChoice choice);

  const ir::Model& model() const { return model_; }
  const analysis::LoopOrderChecks& order_checks() const { return order_checks_; }
  EngineChoice choice() const { return choice_; }
  const ir::Rule& unit(std::size_t index) const { return *rules_[index]; }
  std::size_t units() const { return rules_.size(); }

  /// Returns a flag for each property, which is set if steps that refute it are not reported.
  std::vector<std::uint8_t>& waived() { return waived_; }
  const std::vector<std::uint8_t>& waived() const { return waived_; }

  /// Might a faster form still be made?
  bool may_improve() const { return choice_ == EngineChoice::Auto; }
  void add_run_time(std::size_t unit, Clock::duration time);
  /// Compiles the units that have taken long enough, or helps the thread that is doing so.
  void compile_what_is_due();
  bool has_compiled() const { return has_compiled_.load(std::memory_order_relaxed); }
  /// Returns the latest native code for a unit, or null while it is interpreted.
  const jit::NativeCode* native(std::size_t unit) const { return native_[unit].load(std::memory_order_acquire); }

 private:
  void review();
  std::vector<std::size_t> worth_compiling(jit::Tier tier, std::vector<std::size_t> units);
  void compile(jit::Tier tier, const std::vector<std::size_t>& units);
  jit::NativeCode& code_for(jit::Tier tier);

  const ir::Model& model_;
  analysis::LoopOrderChecks order_checks_;
  EngineChoice choice_;
  std::vector<const ir::Rule*> rules_;
  std::vector<std::uint8_t> waived_;
  std::vector<std::atomic<const jit::NativeCode*>> native_;
  std::atomic<bool> has_compiled_ = false;
  std::atomic<jit::NativeCode*> under_way_ = nullptr;  ///< what a thread is compiling, or last was
  std::atomic<bool> is_reviewing_ = false;
  /// Both tiers are kept, since other threads may still be in the first. Only the thread that reviews may make them.
  std::unique_ptr<jit::NativeCode> quick_;
  std::unique_ptr<jit::NativeCode> optimized_;
  std::vector<std::atomic<Clock::rep>> times_;  ///< the time in each unit's present form
  std::atomic<Clock::rep> total_time_ = 0;
  std::atomic<Clock::rep> next_review_;
};

}  // namespace weft::lang
