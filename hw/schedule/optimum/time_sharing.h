#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "hw/schedule/optimum/strategy.h"

namespace weft::hw::schedule {

/// Divides the time of all threads among strategies, in fixed shares.
class TimeSharing {
 public:
  using Seconds = std::chrono::duration<double>;

  /// The strategy starts once it is owed `saved`, and only while `board` is open.
  void add(const Board& board, std::unique_ptr<Strategy> strategy, double share, Seconds saved = {});

  /// Every thread asks `over` between turns. An exception on one ends all.
  void run(std::size_t threads, const std::function<bool()>& over);

 private:
  struct Entry {
    const Board* board;
    std::unique_ptr<Strategy> strategy;
    double share;
    Seconds used;  ///< divided by the share
  };

  void serve(std::size_t thread, const std::function<bool()>& over);
  Entry& next();

  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::atomic<bool> failed_ = false;
};

}  // namespace weft::hw::schedule
