#pragma once

#include <atomic>
#include <cstdint>

namespace weft::explorer {

/// Why a search ended before it was through.
enum class Limit : std::uint8_t { None, Time, Memory, Interrupt, Depth, Disk };

struct Counts {
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t depth = 0;  ///< steps to the farthest state found

  bool operator==(const Counts&) const = default;
};

/// Lets other threads, and signal handlers, watch a search and end it.
class Control {
 public:
  /// The first reason given stands.
  void stop(Limit reason) noexcept {
    Limit running = Limit::None;
    limit_.compare_exchange_strong(running, reason);
  }
  Limit limit() const noexcept { return limit_.load(std::memory_order_relaxed); }
  bool stopped() const noexcept { return limit() != Limit::None; }

  Counts counts() const { return {states_, transitions_, depth_}; }
  void count(std::uint64_t states, std::uint64_t transitions) {
    states_.fetch_add(states, std::memory_order_relaxed);
    transitions_.fetch_add(transitions, std::memory_order_relaxed);
  }
  void reach_depth(std::uint64_t depth) { depth_.store(depth, std::memory_order_relaxed); }
  void start_again() { states_ = transitions_ = depth_ = 0; }

  /// Set once a violation is known: its trace is worth waiting for, whatever the limits.
  void set_tracing(bool tracing) { tracing_ = tracing; }
  bool tracing() const { return tracing_; }
  /// Set while a bounded piece of work follows a search that has ended.
  void set_concluding(bool concluding) { concluding_ = concluding; }
  bool concluding() const { return concluding_; }
  /// Set while a checkpoint is read, which does not count towards a time limit: each run must get further.
  void set_restoring(bool restoring) { restoring_ = restoring; }
  bool restoring() const { return restoring_; }

 private:
  std::atomic<Limit> limit_ = Limit::None;
  std::atomic<bool> tracing_ = false;
  std::atomic<bool> concluding_ = false;
  std::atomic<bool> restoring_ = false;
  // Written by every thread, so kept off the cache line that they all read.
  alignas(64) std::atomic<std::uint64_t> states_ = 0;
  std::atomic<std::uint64_t> transitions_ = 0;
  std::atomic<std::uint64_t> depth_ = 0;
};

}  // namespace weft::explorer
