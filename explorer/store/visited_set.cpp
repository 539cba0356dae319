#include "explorer/store/visited_set.h"

#include <cassert>
#include <new>

namespace weft::explorer {

States Seen::read(Segment segment, std::vector<Word>& buffer) const {
  assert(store_.has_value() != spill_.has_value());
  if (store_) return store_->read(segment, buffer);
  return spill_ ? spill_->read(segment, buffer) : States();
}

void Seen::make_room(const std::vector<Segment>& stored, std::size_t threads) {
  if (!store_) throw std::bad_alloc();
  const bool has_grown = store_->grow(stored);
  was_compressed_ = store_->is_compressed();
  if (has_grown) return;
  if (folder_.empty()) throw std::bad_alloc();
  Spill& spill = spill_.emplace(folder_, width_, *store_, stored);
  store_.reset();
  spill.open(stored, threads, budget_);
}

}  // namespace weft::explorer
