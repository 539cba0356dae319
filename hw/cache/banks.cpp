#include "hw/cache/banks.h"

#include <algorithm>

namespace weft::hw::cache {

Banks::Banks(const Interleaving& interleaving, bool with_fetches)
    : interleaving_(interleaving),
      with_fetches_(with_fetches),
      requests_(interleaving.banks),
      free_at_(interleaving.banks) {}

void Banks::run(std::span<const Access> accesses) {
  for (const Access& access : accesses) {
    if (access.kind == Access::Kind::Flush || (access.kind == Access::Kind::Fetch && !with_fetches_)) continue;
    const std::uint64_t first = access.address / interleaving_.word_size;
    const std::uint64_t more = (access.last_byte() / interleaving_.word_size) - first;
    for (std::uint64_t i = 0; i <= more; ++i) request(first + i);
  }
}

void Banks::request(std::uint64_t word) {
  const std::uint64_t bank = interleaving_.place(word).bank;
  if (free_at_[bank] > cycle_) {
    ++conflicts_;
    stall_cycles_ += free_at_[bank] - cycle_;
    cycle_ = free_at_[bank];
  }
  ++requests_[bank];
  free_at_[bank] = cycle_ + interleaving_.busy;
  ++cycle_;
}

std::uint64_t Banks::banks_reached() const { return requests_.size() - std::ranges::count(requests_, 0); }

}  // namespace weft::hw::cache
