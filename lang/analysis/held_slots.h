#pragma once

#include <cstdint>
#include <vector>

#include "lang/analysis/access.h"

namespace weft::analysis {

/// The slots that the variables in scope stand for, and what may have become of their elements.
///
/// Which slot a new element takes depends on names. That cannot show while a variable's slot holds the element that it
/// was bound to, or nothing; but it can once the slot has been filled again.
class HeldSlots {
 public:
  void hold(const ir::Loop& loop, Path multiset);
  /// Releases the slot that was held last.
  void release() { slots_.pop_back(); }

  bool empty() const { return slots_.empty(); }

  void note(Access::Mode mode, const Path& path);
  /// Marks every slot as refilled, after code that may have done anything.
  void assume_refilled();
  /// Adds what happened on another path to this point.
  void join(const HeldSlots& other);

  /// Returns the loops whose slots the path goes through, and which may hold another element by now.
  std::vector<const ir::Loop*> refilled_on(const Path& path) const;

  bool operator==(const HeldSlots&) const = default;

 private:
  enum class Status : std::uint8_t { Kept, Freed, Refilled };
  struct Slot {
    const ir::Loop* loop = nullptr;
    Path multiset;
    Status status = Status::Kept;

    bool operator==(const Slot&) const = default;
  };

  std::vector<Slot> slots_;
};

}  // namespace weft::analysis
