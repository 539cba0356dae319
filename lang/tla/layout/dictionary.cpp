#include "lang/tla/layout/dictionary.h"

#include <algorithm>
#include <limits>
#include <mutex>
#include <new>
#include <optional>
#include <vector>

namespace weft::tla {

Dictionary::Id Dictionary::add_new(Value value) {
  const std::scoped_lock lock(mutex_);
  if (const std::optional<Id> known = find(value)) return *known;
  const std::size_t id = size_;
  if (id == std::numeric_limits<Id>::max()) throw std::bad_alloc();
  if (const std::vector<Value>& full = versions_.back(); id == full.size()) {
    std::ranges::copy(full, versions_.emplace_back(2 * id).begin());
    values_ = versions_.back().data();
  }
  versions_.back()[id] = value;
  index_.add(hash_of_value(value), id + 1, [&](Word each) { return hash_of_value((*this)[each - 1]); });
  size_ = id + 1;
  return static_cast<Id>(id);
}

}  // namespace weft::tla
