#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/memory.h"
#include "lang/interpreter/interpreter.h"
#include "lang/ir/firings.h"
#include "lang/system/engine.h"

namespace weft::lang {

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

/// Adds the initial states to `out`, in native code if there are very many.
void run_starts(const Engine& engine, FiringBuffer& out);

/// Runs rules on an Engine, for one thread.
class Runner {
 public:
  explicit Runner(Engine& engine)
      : engine_(engine), interpreter_(engine.model(), engine.order_checks()), batch_(engine.model().width()) {}

  /// Lets the native code of another Engine tell which instances the interpreter need not try, once it has run for
  /// long.
  void set_guide(const Engine* guide) { guide_ = guide; }
  /// Loads at most jit::Batch::capacity states, which must not change while units run on them.
  void load(lts::States batch);
  /// Adds to `out` what one of Model::units() does to the states at positions [first, end) of the batch.
  void run(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out);
  lts::States batch() const { return batch_.states(); }
  interpreter::Interpreter& interpreter() { return interpreter_; }

 private:
  bool follow_guide(std::size_t unit, std::size_t position, ir::Firings& out);
  void dispatch(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out);

  Engine& engine_;
  const Engine* guide_ = nullptr;
  Engine::Clock::duration interpreted_{};  ///< the time so far, if there is a guide
  interpreter::Interpreter interpreter_;
  jit::Batch batch_;
  std::uint32_t batches_ = 0;
  /// The number of batches that the time for this one stands for; zero if it is not timed.
  std::uint32_t weight_ = 0;
};

}  // namespace weft::lang
