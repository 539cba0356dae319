#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "lang/ir/effects.h"
#include "lang/weft/lower/memory.h"
#include "lang/weft/semantics/references.h"
#include "lang/weft/threads/positions.h"
#include "lang/weft/threads/races.h"

namespace weft::weftlang {

/// Lowers threads, the statements that say where their steps end, and tests of where they stand.
class ThreadLowering : LoweringPart {
 public:
  ThreadLowering(Lowering& lowering, const MemoryLowering& memory, FairnessGroups& groups, const ReferenceLog& log)
      : LoweringPart(lowering), memory_(memory), fairness_groups_(groups), log_(log) {}

  void add(Actor& thread) { threads_.push_back(&thread); }
  const std::vector<Actor*>& all() const { return threads_; }
  RaceChecks& race_checks() { return race_checks_; }
  /// Returns the type that says who holds a mutex, or waits for a notification.
  const Type& thread_id();

  // The phases, in their order. The prologues are part of `init`, and the last two need all rules to be written.
  void lower();
  void run_prologues();
  void answer_queries();
  void analyse_spinning();

  ExprPtr query(const Actor& thread, const ExprPtr& who, std::optional<syntax::Name> label);
  /// Makes one step of what `lower` writes. `waiting` has the Notes on why the thread stays before it.
  void one_step(Span span, ir::Block waiting, const std::function<void()>& lower);
  /// Returns the statement by which the current step does not happen, since it cannot go on.
  ir::Stmt::Node abandon() const;
  void await_statement(const Expr& statement);
  void atomic_statement(const Expr& statement);
  void labelled_statement(const Expr& statement);
  void require_a_choice(const Domain& choices, Span span);
  void call_node(const Expr& call, const ir::Function& callee, bool synchronises);

 private:
  bool calls_a_query(const ir::Effects& effects) const;

  const MemoryLowering& memory_;
  FairnessGroups& fairness_groups_;
  const ReferenceLog& log_;
  std::vector<Actor*> threads_;
  const Type* thread_id_ = nullptr;
  std::vector<const ir::Function*> prologues_;  ///< the code before each thread's first step
  bool prologues_choose_ = false;
  RaceChecks race_checks_;
  std::vector<Query> queries_;
};

}  // namespace weft::weftlang
