#pragma once

#include <optional>
#include <vector>

#include "lang/weft/lower/part.h"
#include "lang/weft/memory/weak_memory.h"
#include "lang/weft/semantics/lvalue.h"

namespace weft::weftlang {

/// Lowers the `memory` declaration, fences, and the accesses of threads that go through a WeakMemory.
class MemoryLowering : LoweringPart {
 public:
  explicit MemoryLowering(Lowering& lowering) : LoweringPart(lowering) {}

  void declare(const Expr& written) { declared_ = model_from(written); }
  /// Lays out weak memory, if an earlier pass has shown what the threads use.
  void prepare(const std::vector<Actor*>& threads);
  const WeakMemory* weak() const { return weak_memory_ ? &*weak_memory_ : nullptr; }
  WeakMemory::Who running() const { return {code(), *cx_->thread, cx_->me}; }
  /// Returns what the next pass needs to lay out weak memory; that is nothing if memory is strong.
  Sharing sharing() const {
    return declared_.kind != MemoryModel::Kind::Sc || sharing_.has_weak_order() ? sharing_ : Sharing{};
  }
  void require_memory();

  void note_sharing(const Place& place, bool writes);
  bool is_weakly_atomic(const Lvalue& target) const;
  void through_memory(const Lvalue& target, const Place& place, bool writes, bool is_whole,
                      const WeakMemory::Action& action);
  void check_ordered(const Place& place, bool writes, Span span);
  void fence(const Expr& call);
  void synchronise(const Place& lock, MemoryOrder order);

 private:
  MemoryModel model_from(const Expr& written);
  void refuse_stores_by_rules(const ir::Variable& atomic);
  void note_order(MemoryOrder order, Span span);

  MemoryModel declared_;
  Sharing sharing_;
  std::optional<Span> first_weak_order_;
  std::optional<WeakMemory> weak_memory_;
};

}  // namespace weft::weftlang
