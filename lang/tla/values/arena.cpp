#include "lang/tla/values/arena.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace weft::tla {

void Arena::add_block(std::size_t least) {
  constexpr std::size_t smallest = std::size_t{4} << 10U;
  constexpr std::size_t largest = std::size_t{4} << 20U;
  if (top_.blocks == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[top_.blocks];
  if (block.size < least) {
    const std::size_t size = std::max(least, std::clamp(bytes_, smallest, largest));
    if (allowance_ != nullptr) allowance_->require(size - block.size);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): see Block
    block.start = std::make_unique_for_overwrite<std::byte[]>(size);
    if (allowance_ != nullptr) allowance_->take(size - block.size);
    bytes_ += size - std::exchange(block.size, size);
  }
  top_ = {top_.blocks + 1, {block.start.get(), block.size}};
}

}  // namespace weft::tla
