#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "explorer/memory.h"
#include "explorer/store/collapse.h"
#include "explorer/store/collapse_plan.h"

namespace weft::explorer {

/// The stored states, side by side in the order of their ids: as they are, or as the codes of a Collapse.
///
/// Ids have gaps. Where a function takes `stored`, that lists every state in ascending order, and no other thread may
/// use the arena meanwhile.
class Arena {
 public:
  /// Throws std::bad_alloc if the budget cannot be reserved.
  Arena(std::size_t width, Budget& budget);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { budget_.refund(taken_ * entry_bytes()); }

  /// Returns the states of a segment, which are valid until the buffer or the compression changes.
  States read(Segment segment, std::vector<Word>& buffer) const;

  /// Returns unused ids below `bound`; none if there are too few, or less than `reserve` of the budget would be left.
  Segment take(std::size_t count, StateId bound, std::size_t reserve);
  /// Returns one more than any id that was taken.
  StateId taken() const { return taken_; }

  Word* entries() const { return region_.as<Word>(); }
  std::size_t entry_width() const { return collapse_ ? collapse_->code_width() : width_; }
  std::size_t entry_bytes() const { return entry_width() * sizeof(Word); }
  const Collapse* collapse() const { return collapse_ ? &*collapse_ : nullptr; }

  CollapsePlan plan(std::span<const Segment> stored) const;
  /// Recodes the stored states by the plan. Throws std::bad_alloc, and then changes nothing.
  void compress(const CollapsePlan& plan, std::span<const Segment> stored);
  /// Lets the Collapse take new values again, and returns whether that changed the entries. Throws std::bad_alloc; the
  /// states can then still be read.
  bool make_room_for_values(std::span<const Segment> stored);

 private:
  /// Splits the segments into pieces whose states fit in the cache.
  std::vector<Segment> pieces(std::span<const Segment> stored) const;
  void recode(Collapse next, std::span<const Segment> stored);

  std::size_t width_;
  Budget& budget_;
  Region region_;
  std::optional<Collapse> collapse_;
  alignas(64) std::atomic<StateId> taken_ = 0;
};

}  // namespace weft::explorer
