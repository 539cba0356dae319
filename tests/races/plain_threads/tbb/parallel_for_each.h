#pragma once

// Stands in for TBB's header: see parallel_for.h.

#include <tbb/parallel_for.h>

namespace tbb {

template <class Iterator, class Work>
void parallel_for_each(Iterator first, Iterator end, const Work& work) {
  parallel_for(0, end - first, [&](std::size_t i) { work(first[i]); });
}

}  // namespace tbb
