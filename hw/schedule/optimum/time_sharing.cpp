#include "hw/schedule/optimum/time_sharing.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

#include "explorer/threads.h"

namespace weft::hw::schedule {
namespace {

constexpr std::chrono::milliseconds turn_length{2};

}  // namespace

void TimeSharing::add(const Board& board, std::unique_ptr<Strategy> strategy, double share, Seconds saved) {
  entries_.push_back({&board, std::move(strategy), share, saved / share});
}

void TimeSharing::run(std::size_t threads, const std::function<bool()>& over) {
  if (entries_.empty()) return;
  const std::function<bool()> failed_or_over = [&] { return failed_ || over(); };
  explorer::on_threads(threads, [&](std::size_t count) {
    tbb::parallel_for(
        std::size_t{0}, count, [&](std::size_t thread) { serve(thread, failed_or_over); }, tbb::simple_partitioner());
  });
}

void TimeSharing::serve(std::size_t thread, const std::function<bool()>& over) try {
  Random random(thread + 1);
  while (!over()) {
    Entry& entry = next();
    const Turn::Clock::time_point start = Turn::Clock::now();
    if (!entry.board->is_open(entry.board->lower()) || !entry.strategy->work({over, start + turn_length, random}))
      continue;
    const std::scoped_lock lock(mutex_);
    entry.used += (Turn::Clock::now() - start - turn_length) / entry.share;
  }
} catch (...) {
  failed_ = true;
  throw;
}

/// A turn is charged in advance, so that threads spread out.
TimeSharing::Entry& TimeSharing::next() {
  const std::scoped_lock lock(mutex_);
  Entry& entry = *std::ranges::min_element(entries_, {}, &Entry::used);
  entry.used += turn_length / entry.share;
  return entry;
}

}  // namespace weft::hw::schedule
