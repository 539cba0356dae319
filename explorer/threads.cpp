#include "explorer/threads.h"

#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>

namespace weft::explorer {
namespace {

/// Models may recurse. Linux keeps this much room below the main thread's stack, whatever its limit was at the start.
constexpr std::size_t stack_bytes = std::size_t{120} << 20U;

}  // namespace

void enlarge_main_stack() {
  rlimit stack{};
  if (getrlimit(RLIMIT_STACK, &stack) != 0) return;
  stack.rlim_cur = std::max<rlim_t>(stack.rlim_cur, std::min<rlim_t>(stack_bytes, stack.rlim_max));
  setrlimit(RLIMIT_STACK, &stack);
}

std::size_t default_threads(std::size_t processes) {
  // A launcher may have bound the process to its share already.
  const std::size_t share = std::max<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN) / processes, 1);
  const std::size_t allowed = tbb::info::default_concurrency();
  return processes == 1 ? allowed : std::min(allowed, share);
}

void on_threads(std::size_t threads, const std::function<void(std::size_t threads)>& work) {
  if (threads == 0) threads = default_threads(1);
  const tbb::global_control parallelism(tbb::global_control::max_allowed_parallelism, threads);
  enlarge_main_stack();
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  tbb::task_arena(static_cast<int>(threads)).execute([&] { work(threads); });
}

void on_each_thread(std::size_t count, const std::function<void(std::size_t thread)>& work) {
  // A narrow level is not worth waking a thread for.
  if (count == 1) {
    work(0);
  } else {
    tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner());
  }
}

}  // namespace weft::explorer
