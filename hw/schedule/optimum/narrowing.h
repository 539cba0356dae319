#pragma once

#include <array>
#include <vector>

#include "hw/schedule/optimum/windows.h"

namespace weft::hw::schedule {

/// Shrinks windows by what precedence, delays and each processor's own tasks imply.
class Narrowing {
 public:
  Narrowing(const Problem& problem, const Problem& mirror) : problems_{&problem, &mirror}, reach_(problem.size()) {}

  /// Until nothing changes. A task with one processor left is assigned to it. False if one has none.
  bool narrow(Windows& windows);
  /// That task.
  Task culprit() const { return culprit_; }

 private:
  /// A task that is assigned, with margins as seen from one side.
  struct Resident {
    Time head;
    Time duration;
    Time tail;
    Task task;
  };
  /// The residents whose tails are at least `tail` cannot all be done before `finish`.
  struct Block {
    Time tail;
    Time finish;
  };
  /// The two least heads of a task, on different processors.
  struct Reach {
    Time first = never;
    Time second = never;
    Processor where = 0;
  };

  bool sweep(Windows& windows, Side side);
  bool narrow_task(Windows& windows, Side side, Task task);
  void survey(const Windows& windows, Side side);
  Time head_after_inputs(const Windows& windows, Side side, Task task, Processor column);
  Time head_after_blocks(const Resident& task, Processor column) const;

  std::array<const Problem*, 2> problems_;
  std::vector<std::vector<Resident>> residents_;  ///< for each column, by head
  std::vector<std::vector<Block>> blocks_;
  std::vector<Reach> reach_;
  LocalWork local_;
  std::vector<LocalWork::Input> inputs_;
  Time target_ = 0;
  bool changed_ = false;
  Task culprit_ = 0;
};

}  // namespace weft::hw::schedule
