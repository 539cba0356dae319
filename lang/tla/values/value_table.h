#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "lang/tla/values/hash_index.h"
#include "lang/tla/values/value.h"

namespace weft::tla {

/// The values that outlive an evaluation, each once, so that two of them are equal exactly if their words are. Any
/// thread may use it.
class ValueTable {
 public:
  /// The `names` sort in their order, and before all other strings and model values.
  explicit ValueTable(std::span<const std::string> names);

  /// Returns the value, which has no Closure, as it is kept here.
  Value intern(Value value) { return value.is_interned() ? value : intern_object(value); }
  /// Returns a String or a ModelValue.
  Value name(Kind kind, std::string_view text);
  /// Returns what counts its memory, and that of the evaluations that use it.
  Allowance& memory() { return memory_; }

 private:
  struct alignas(64) Shard {
    std::mutex mutex;
    HashIndex index;
    Arena arena;
  };

  Value intern_object(Value value);

  Allowance memory_;
  std::array<Shard, 16> shards_;
  std::mutex names_mutex_;
  std::map<std::string, std::array<Object, 2>, std::less<>> names_;  ///< each as a model value and as a string
};

}  // namespace weft::tla
