#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/weft/lower/part.h"
#include "lang/weft/semantics/operations.h"
#include "lang/weft/semantics/references.h"

namespace weft::weftlang {

/// Lowers `linearizable`, `invoke`, `respond` and `implements`. The model's code only notes each invocation and
/// response in ir::Specifications::events.
class OperationLowering : LoweringPart {
 public:
  OperationLowering(Lowering& lowering, const ReferenceLog& log) : LoweringPart(lowering), log_(log) {}

  void declare(const Decl& linearizable);
  void invoke_statement(const Expr& statement);
  void respond_statement(const Expr& statement);
  /// These stand around the body of a function that `implements`, whose parameters are in scope.
  void enter_implementation(const Decl& function);
  void leave_implementation(const Decl& function, const std::optional<Place>& result);
  /// Emits what becomes of an open operation when its node crashes. The node's members must be lowered.
  void crash(Actor& node, const ExprPtr& who);
  /// Refuses code that neither a node nor a thread can come to run.
  void require_actor(Span span, std::string_view what) const;
  /// Writes the submodels, once all code is lowered.
  void finish();

 private:
  /// The hidden state of a kind of actor that invokes.
  struct Invoker {
    const ir::Variable* state = nullptr;
    const ir::Function* start = nullptr;  ///< it notes the invocation that is announced, if there is one
  };
  /// The instance that runs the current code.
  struct Runner {
    Actor* actor = nullptr;
    ExprPtr who;
    Place announced;  ///< the status of an invocation that belongs to the thread's next step
    Place open;       ///< one more than the number of its open operation, or zero
  };

  void prepare();
  void add_operation(const Expr& call);
  const Operation& operation_of(const Expr& call);
  const Type* type_of_result(const Expr& value) const;
  const Invoker& invoker(Actor& actor);
  Runner runner_of(Code& code, Actor& actor, const ExprPtr& who) const;
  /// Returns nothing in a top-level function, which is written out again wherever an actor calls it.
  std::optional<Runner> runner(Span span, std::string_view what);
  void note_event(Code& code, const Runner& own, const Operand& status) const;
  void invoke(Span span, const Operation& operation, const std::vector<Operand>& arguments);
  void respond(Span span, const std::optional<Operand>& result, const std::vector<const Operation*>& candidates);

  const ReferenceLog& log_;
  std::deque<Operation> operations_;
  OperationTypes shared_;
  std::map<const Actor*, Invoker> invokers_;
  std::set<const Decl*> invoked_;                              ///< the specs whose operations some actor starts
  std::vector<const Actor*> in_order_;                         ///< the invokers, in the order of their first use
  std::vector<std::pair<const Decl*, std::size_t>> declared_;  ///< each `linearizable`, with its property
};

}  // namespace weft::weftlang
