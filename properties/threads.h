#pragma once

#include <cstddef>
#include <functional>

namespace weft::properties {

/// Does `work` in a TBB arena whose stacks are deep enough for any model. Zero threads stand for one on each core.
void on_threads(std::size_t threads, const std::function<void(std::size_t threads)>& work);

}  // namespace weft::properties
