#include "hw/cache/cache.h"

namespace weft::hw::cache {

Cache::Cache(const Geometry& geometry, Replacement replacement, std::uint64_t seed)
    : tags_(geometry.sets(), geometry.associativity(), replacement, seed) {
  if (geometry.sets() > 1 || replacement != Replacement::Lru)
    associative_.emplace(1, tags_.size(), Replacement::Lru, 0);
}

Outcome Cache::miss(Line line, bool allocates) {
  if (associative_ && reference(*associative_, line, allocates)) return Outcome::Conflict;
  std::uint64_t& held = ever_held_[line / 64];
  const std::uint64_t bit = std::uint64_t{1} << (line % 64);
  if ((held & bit) != 0) return Outcome::Capacity;
  if (allocates) held |= bit;
  return Outcome::Compulsory;
}

void Cache::set_state(Slot slot, State state) {
  tags_.set_state(slot, state);
  if (state != State::Invalid || !associative_) return;
  const Slot twin = associative_->find(tags_.at(slot).line);
  if (twin != TagStore::absent) associative_->set_state(twin, State::Invalid);
}

}  // namespace weft::hw::cache
