#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

#include "lang/builders/types.h"

namespace weft::weftlang {

using namespace builders;

struct Lock {
  enum class Kind : std::uint8_t { Mutex, Condvar, Semaphore };
  Kind kind{};
  bool fair = false;
  bool spurious = true;
  ir::Integer permits = 0;
};

/// The table of the types that are locks. Each `mutex`, `condvar` or `semaphore` that is written is a type of its own.
class LockTypes {
 public:
  void add(const Type& type, Lock lock) { locks_[&type] = lock; }

  bool contains(const Type& type) const { return locks_.contains(&type); }
  const Lock& at(const Type& type) const { return locks_.at(&type); }
  /// Is there a lock anywhere in the type?
  bool occur_in(const Type& type) const {
    return contains(type) || (type.element != nullptr && occur_in(*type.element)) ||
           std::ranges::any_of(type.fields, [&](const ir::Field& field) { return occur_in(*field.type); });
  }
  /// Is there nothing but locks in the type?
  bool make_up(const Type& type) const {
    if (contains(type)) return true;
    if (type.element != nullptr) return make_up(*type.element);
    return !type.fields.empty() &&
           std::ranges::all_of(type.fields, [&](const ir::Field& field) { return make_up(*field.type); });
  }

 private:
  std::map<const Type*, Lock> locks_;
};

}  // namespace weft::weftlang
