#include "lang/analysis/held_slots.h"

#include <algorithm>
#include <utility>

namespace weft::analysis {

void HeldSlots::hold(const ir::Loop& loop, Path multiset) { slots_.push_back({&loop, std::move(multiset)}); }

void HeldSlots::note(Access::Mode mode, const Path& path) {
  for (Slot& slot : slots_) {
    // What lies deeper than a slot is part of an element.
    if (path.steps.size() > slot.multiset.steps.size() + 1 || !may_overlap(path, slot.multiset)) continue;
    if (mode == Access::Mode::Zero) slot.status = std::max(slot.status, Status::Freed);
    if (mode == Access::Mode::Write || (mode == Access::Mode::Insert && slot.status == Status::Freed))
      slot.status = Status::Refilled;
  }
}

void HeldSlots::assume_refilled() {
  for (Slot& slot : slots_) slot.status = Status::Refilled;
}

void HeldSlots::join(const HeldSlots& other) {
  for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i].status = std::max(slots_[i].status, other.slots_[i].status);
}

std::vector<const ir::Loop*> HeldSlots::refilled_on(const Path& path) const {
  std::vector<const ir::Loop*> loops;
  for (const Slot& slot : slots_) {
    if (slot.status == Status::Refilled && std::ranges::count(path.steps, Key::of(*slot.loop->variable)) > 0)
      loops.push_back(slot.loop);
  }
  return loops;
}

}  // namespace weft::analysis
