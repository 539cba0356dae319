#pragma once

#include <cstddef>
#include <functional>

namespace weft::explorer {

/// For each of this many processes on the machine.
std::size_t default_threads(std::size_t processes);

/// Reading a model needs a deep stack too, since it runs constants and initial states.
void enlarge_main_stack();

/// Does `work` in a TBB arena whose stacks are deep enough for any model. Zero threads stand for one on each core.
void on_threads(std::size_t threads, const std::function<void(std::size_t threads)>& work);

}  // namespace weft::explorer
