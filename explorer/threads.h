#pragma once

#include <cstddef>
#include <functional>

namespace weft::explorer {

/// Returns the number of threads for each of this many processes on the machine.
std::size_t default_threads(std::size_t processes);

/// Gives the main thread a deep stack too, since reading a model runs its constants and initial states.
void enlarge_main_stack();

/// Does `work` in a TBB arena whose stacks are deep enough for any model. Zero threads stand for one on each core.
void on_threads(std::size_t threads, const std::function<void(std::size_t threads)>& work);

/// Calls `work` with each number below `count`, each as a task of its own in the calling thread's arena.
void on_each_thread(std::size_t count, const std::function<void(std::size_t thread)>& work);

}  // namespace weft::explorer
