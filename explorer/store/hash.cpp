#include "explorer/store/hash.h"

#include <algorithm>

#include "lts/vector_widths.h"

namespace weft::explorer {

/// This is NH, which multiplies the halves of each word, as vector instructions can.
[[WEFT_FOR_EACH_HOST]] Hash sum_of_many(const Word* words, std::size_t width) {
  Hash total = 0;
  for (std::size_t first = 0; first < width; first += hash_keys.size()) {
    Hash sum = 0;
    for (std::size_t i = 0, end = std::min(hash_keys.size(), width - first); i < end; ++i) {
      const Word keyed = words[first + i] + hash_keys[i];
      sum += (keyed & 0xffffffff) * (keyed >> 32U);
    }
    total = fold(total ^ sum, 0xd1b54a32d192ed03);
  }
  return total;
}

}  // namespace weft::explorer
