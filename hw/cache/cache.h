#pragma once

#include <cstdint>
#include <optional>

#include "hw/cache/access.h"
#include "hw/cache/config.h"
#include "hw/cache/counts.h"
#include "hw/cache/tag_store.h"

namespace weft::hw::cache {

/// One cache, with the two imaginary ones that explain its misses: an infinite one, and a fully associative LRU one of
/// its own size.
class Cache {
 public:
  using Slot = TagStore::Slot;

  Cache(const Geometry& geometry, Replacement replacement, std::uint64_t seed);

  const TagStore& tags() const { return tags_; }

  /// Records that an access found the line. It `allocates` if a miss would have.
  void hit(Slot slot, Line line, bool allocates = true) {
    tags_.use(slot);
    if (associative_) reference(*associative_, line, allocates);
  }
  /// Records a miss and returns its class, as if there were no other cores. If it `allocates`, a fill must follow.
  Outcome miss(Line line, bool allocates);
  /// Returns the line displaced.
  TagStore::Entry fill(Line line, State state) { return tags_.insert({line, state}); }
  void set_state(Slot slot, State state);

 private:
  static constexpr State present{1};

  /// Accesses the line, and returns whether that was a hit.
  static bool reference(TagStore& tags, Line line, bool allocates) {
    const Slot slot = tags.find(line);
    if (slot != TagStore::absent) {
      tags.use(slot);
    } else if (allocates) {
      tags.insert({line, present});
    }
    return slot != TagStore::absent;
  }

  TagStore tags_;
  std::optional<TagStore> associative_;  ///< the fully associative model, unless the cache is one itself
  LineMap<std::uint64_t> ever_held_;     ///< a bit for each of 64 neighbouring lines
};

}  // namespace weft::hw::cache
