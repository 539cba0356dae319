#include "explorer/store/hash.h"

#include <algorithm>
#include <array>

#include "lts/mix.h"
#include "lts/vector_widths.h"

namespace weft::explorer {
namespace {

constexpr auto keys = [] {
  std::array<Word, 256> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = lts::mix(1, i);
  return all;
}();

}  // namespace

/// This is NH, which multiplies the halves of each word, as vector instructions can.
[[WEFT_FOR_EACH_HOST]] Hash sum_of_many(const Word* words, std::size_t width) {
  Hash total = 0;
  for (std::size_t first = 0; first < width; first += keys.size()) {
    Hash sum = 0;
    for (std::size_t i = 0, end = std::min(keys.size(), width - first); i < end; ++i) {
      const Word keyed = words[first + i] + keys[i];
      sum += (keyed & 0xffffffff) * (keyed >> 32U);
    }
    total = fold(total ^ sum, 0xd1b54a32d192ed03);
  }
  return total;
}

}  // namespace weft::explorer
