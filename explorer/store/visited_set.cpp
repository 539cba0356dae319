#include "explorer/store/visited_set.h"

#include <cassert>
#include <new>

namespace weft::explorer {

States VisitedSet::read(Segment segment, std::vector<Word>& buffer) const {
  assert(store_.has_value() != disk_.has_value());
  if (store_) return store_->read(segment, buffer);
  return disk_ ? disk_->read(segment, buffer) : States();
}

void VisitedSet::make_room(const std::vector<Segment>& stored, std::size_t threads) {
  if (!store_) throw std::bad_alloc();
  const bool has_grown = store_->grow(stored);
  was_compressed_ = store_->is_compressed();
  if (has_grown) return;
  if (folder_.empty()) throw std::bad_alloc();
  DiskStore& spill = disk_.emplace(folder_, width_, *store_, stored);
  store_.reset();
  spill.open(stored, threads, budget_);
}

}  // namespace weft::explorer
