#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <new>
#include <system_error>

namespace weft::explorer {

/// The reason why a verdict is incomplete.
enum class Limit : std::uint8_t {
  None,
  Time,
  Memory,
  Interrupt,
  Depth,
  Disk,
  Vacuous,  ///< the search was complete, but a property could not have failed in it
};

/// This is thrown out of work that has no partial result.
struct LimitReached : std::exception {
  explicit LimitReached(Limit reached) : limit(reached) {}
  const char* what() const noexcept override { return "a limit was reached"; }

  Limit limit;
};

/// Does the work, and returns the limit that ended it early, if any.
template <class Work>
Limit until_limit(const Work& work) {
  try {
    work();
    return Limit::None;
  } catch (const LimitReached& reached) {
    return reached.limit;
  } catch (const std::bad_alloc&) {
    return Limit::Memory;
  } catch (const std::system_error&) {
    return Limit::Disk;
  }
}

struct Counts {
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t depth = 0;  ///< the number of steps to the farthest state found

  bool operator==(const Counts&) const = default;
};

/// Lets other threads, and signal handlers, watch a search and end it.
class Control {
 public:
  /// What a check is busy with, for whoever holds it to a time limit.
  enum class Phase : std::uint8_t {
    Restoring,  ///< reading a checkpoint, which does not count towards the limit, since each run must get further
    Searching,
    Tracing,     ///< making the trace of a violation
    Concluding,  ///< a bounded piece of work after the search
  };

  /// Stops the search. The first reason given stands.
  void stop(Limit reason) noexcept {
    Limit running = Limit::None;
    limit_.compare_exchange_strong(running, reason);
    running = Limit::None;
    if (reason == Limit::Time || reason == Limit::Interrupt) deadline_.compare_exchange_strong(running, reason);
  }
  /// Takes back a stop for depth, for a search that starts again.
  void lift_depth_limit() noexcept {
    Limit depth = Limit::Depth;
    if (limit_.compare_exchange_strong(depth, Limit::None)) stop(deadline());
  }
  Limit limit() const noexcept { return limit_.load(std::memory_order_relaxed); }
  bool stopped() const noexcept { return limit() != Limit::None; }
  /// Returns Time or Interrupt once either has come, even after another limit. These also end the work after a search.
  Limit deadline() const noexcept { return deadline_.load(std::memory_order_relaxed); }

  Counts counts() const { return {states_, transitions_, depth_}; }
  void count(std::uint64_t states, std::uint64_t transitions) {
    states_.fetch_add(states, std::memory_order_relaxed);
    transitions_.fetch_add(transitions, std::memory_order_relaxed);
  }
  void reach_depth(std::uint64_t depth) { depth_.store(depth, std::memory_order_relaxed); }
  void start_again() { states_ = transitions_ = depth_ = 0; }

  /// Enters the phase, and returns the previous one.
  Phase enter(Phase phase) { return phase_.exchange(phase); }
  Phase phase() const { return phase_; }

 private:
  std::atomic<Limit> limit_ = Limit::None;
  std::atomic<Limit> deadline_ = Limit::None;
  std::atomic<Phase> phase_ = Phase::Searching;
  // Written by every thread, so kept off the cache line that they all read.
  alignas(64) std::atomic<std::uint64_t> states_ = 0;
  std::atomic<std::uint64_t> transitions_ = 0;
  std::atomic<std::uint64_t> depth_ = 0;
};

}  // namespace weft::explorer
