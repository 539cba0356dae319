#pragma once

#include <optional>
#include <string_view>

#include "lang/weft/lower/threads.h"
#include "lang/weft/semantics/lvalue.h"

namespace weft::weftlang {

/// Lowers `lock` blocks and the methods of mutexes, condition variables and semaphores.
class LockLowering : LoweringPart {
 public:
  LockLowering(Lowering& lowering, ThreadLowering& threads, MemoryLowering& memory)
      : LoweringPart(lowering), threads_(threads), memory_(memory) {}

  void lock_statement(const Expr& statement);
  Operand lock_method(const Expr& expr, const Lvalue& target, const Lock& lock);
  Operand lock_argument(const Expr& expr, const Type& type);

 private:
  Place lock_place(const Lvalue& target);
  Place mutex_named(const Expr& expr);
  Operand self();
  void acquire(const Place& mutex, const std::optional<Place>& condvar, Span span);
  void release(const Place& mutex, std::string_view verb);
  void wait(const Place& condvar, const Place& mutex, Span span);
  Operand semaphore_method(const Expr& expr, const Place& semaphore, const Lock& lock);

  ThreadLowering& threads_;
  MemoryLowering& memory_;
};

}  // namespace weft::weftlang
