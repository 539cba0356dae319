#pragma once

#include <set>
#include <utility>
#include <vector>

#include "lang/weft/memory/weak_memory.h"

namespace weft::weftlang {

/// A step that may have to wait, under weak memory. A try that fails is undone, but its reads of plain variables have
/// happened, and a later write can race with them.
///
/// So the step notes what it reads. Where it would wait, it puts back all that it has written, reads the same cells
/// again under the locks that it had taken, and stays at its stop. If it read after giving a lock back, no lock counts.
class FailedTry {
 public:
  FailedTry(const WeakMemory& memory, WeakMemory::Who who, const LockTypes& locks);

  /// Notes that the step has read a plain variable, or taken a lock. The place must be pinned.
  void note(const Place& part);
  void note_release() const;
  /// Returns the jump to take where the step must wait.
  ir::Break abandon();
  /// Writes the step: its `stop`, and the `body` in which the calls above were made. Returns the locals from which
  /// it puts back what it has written.
  std::set<const ir::Variable*> write(ir::Block stop, ir::Block body) const;

 private:
  bool is_note(const ir::Variable& variable) const;
  /// Writes `action` for each cell that was noted and is a lock, or is none.
  void for_each_noted(bool is_lock, const WeakMemory::Action& action) const;

  const WeakMemory& memory_;
  WeakMemory::Who who_;
  const LockTypes& locks_;
  ir::Label failed_;
  Place has_released_;
  Place has_read_since_;
  bool may_fail_ = false;
  bool has_read_ = false;
  /// For each variable, a local with a flag for each of its cells.
  std::vector<std::pair<const ir::Variable*, const ir::Variable*>> logs_;
};

}  // namespace weft::weftlang
