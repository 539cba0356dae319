#pragma once

// Stands in for TBB's header under ThreadSanitizer, which cannot see how that library hands work to its threads. These
// threads are started and joined for each loop.

#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

namespace tbb {

struct simple_partitioner {};

template <class Work>
void parallel_for(std::size_t first, std::size_t end, const Work& work, simple_partitioner /*partitioner*/ = {}) {
  const std::size_t count = std::min<std::size_t>(end - first, this_task_arena::max_concurrency());
  // Relaxed, so that it orders nothing and hides no race.
  std::atomic<std::size_t> next = first + count;
  const auto share = [&](std::size_t own) {
    for (std::size_t i = own; i < end; i = next.fetch_add(1, std::memory_order_relaxed)) work(i);
  };
  std::vector<std::future<void>> threads;
  for (std::size_t i = 0; i < count; ++i) threads.push_back(std::async(std::launch::async, share, first + i));
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace tbb
