#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "lang/analysis/symmetry.h"
#include "lang/ir/model.h"
#include "lang/jit/cost.h"
#include "lang/jit/vector_guard.h"

namespace weft::jit {

struct Program {
  const ir::Model& model;
  const analysis::LoopOrderChecks& order_checks;
  const CostModel& costs;
};

/// Fills an LLVM module with rules, and with functions that are not inlined.
class ModuleEmitter {
 public:
  ModuleEmitter(const Program& program, llvm::Module& module) : program_(program), module_(module) {}

  /// Defines the function that NativeCode::run calls. The vector guard may be null.
  void add_rule(const ir::Rule& rule, VectorGuard* vector_guard, const std::string& name);
  void add_function(const ir::Function& function);
  /// Defines the function that a VectorGuard is made from.
  llvm::Function& add_scalar_guard(const ir::Rule& rule);
  /// Declares `Status f(state, firings, depth, then a word pointer and a shift for each parameter)`, which may be
  /// defined in another module.
  llvm::Function* function(const ir::Function& function);

 private:
  const Program& program_;
  llvm::Module& module_;
  std::unordered_map<const ir::Function*, llvm::Function*> functions_;
};

/// Writes one LLVM function. Whatever is known by now stays a constant, so addresses fold as they are made, and no
/// code is written for branches that cannot be taken.
class Emitter {
 public:
  Emitter(const Program& program, ModuleEmitter& module, llvm::Function& function);

  void define_rule(const ir::Rule& rule, VectorGuard* vector_guard);
  void define_scalar_guard(const ir::Rule& rule);
  void define_function(const ir::Function& function);

 private:
  using Value = llvm::Value;
  using Label = llvm::BasicBlock;
  using Action = llvm::function_ref<void()>;

  /// Values up to this many words are moved a word at a time, which lets LLVM keep them in registers.
  static constexpr std::size_t register_words = 12;

  /// Where a value is stored. Without a `word` it is stored nowhere, and `value` is all there is.
  struct Address {
    Value* word = nullptr;
    Value* shift = nullptr;
    bool in_parent = false;  ///< in the parent, which does not change and whose multisets are sorted
    Value* value = nullptr;
  };

  /// Where a jump out of a scope goes.
  struct Exit {
    std::optional<ir::Label> name;  ///< 0 for the routine; none for an exhaustive loop, which holds back any jump
    Label* target = nullptr;
    std::optional<ir::Label> held;
  };

  /// See analysis::LoopOrderCheck::watched_block().
  struct WatchedBlock {
    std::uint64_t watch = 0;
    Value* due = nullptr;  ///< a counter that has the bit once the block has run
  };

  // emit_control.cpp
  Label* label();
  bool unreachable() const;
  void jump(Label* target);
  void branch(Value* condition, Label* yes, Label* no);
  void resume(Label* block) { code_.SetInsertPoint(block); }
  void fall_into(Label* block);
  void go_on_if(Value* condition, Label* otherwise);
  void fail_if(Value* condition);
  void finish();
  Value* stack_words(std::size_t words);
  Value* counter(Value* initial);
  Value* get(Value* counter) { return code_.CreateLoad(code_.getInt64Ty(), counter); }
  void add_to(Value* counter, Value* amount) { code_.CreateStore(code_.CreateAdd(get(counter), amount), counter); }
  Value* output(std::size_t offset) { return code_.CreateConstInBoundsGEP1_64(code_.getInt8Ty(), firings_, offset); }
  Value* output_array(std::size_t offset) { return code_.CreateLoad(code_.getPtrTy(), output(offset)); }
  void repeat(std::size_t trips, bool unrolled, llvm::function_ref<void(Value*)> body);
  void for_each_bit(Value* bits, llvm::function_ref<void(Value*)> body);
  void watch(Value* bits);
  void watch(const ir::Loop& loop);
  void iterate(const ir::Loop& loop, Action body);
  void iterate_unwatched(const ir::Loop& loop, Action body);
  void iterate_slots(const ir::Loop& loop, Action body);
  void count_dynamically(const ir::Loop& loop, Action body);
  void bind_trip(const ir::Loop& loop, Value* trip);
  /// Runs the loop. The body jumps to the label that it is given when it finds something, and then so does this to
  /// `found`: at once, or after the last trip if the loop must be exhaustive.
  void search(const ir::Loop& loop, Label* found, llvm::function_ref<void(Label*)> body);

  // emit_places.cpp
  Value* word(std::uint64_t number) { return code_.getInt64(number); }
  Value* sum(Value* a, Value* b);
  Value* advance(Value* pointer, Value* words);
  Address root(const ir::Variable& variable);
  Address address(const ir::Place& place);
  Address part(Address whole, const ir::Type& type, ir::Bits offset);
  Address element(Address array, const ir::Type& type, Value* position);
  static std::size_t bulk_of(const ir::Type& type);
  Address word_of(Address whole, std::size_t index);
  Value* occupied(Address slot, const ir::Type& multiset);
  Value* read(Address from, ir::Bits bits);
  void write(Address to, ir::Bits bits, Value* code);
  Value* load(const ir::Type& type, Address from);
  void assign(const ir::Type& type, Address to, Address from);
  void zero(const ir::Type& type, Address to);
  Value* same(const ir::Type& type, Address a, Address b);
  Address source(const ir::Operand& operand);

  // emit_expressions.cpp
  llvm::IntegerType* width_for(ir::Interval range);
  static Value* integer(llvm::Type* width, ir::Integer number);
  Value* resize(Value* number, llvm::Type* width) { return code_.CreateSExtOrTrunc(number, width); }
  Value* value(const ir::Expr& expr);
  void test(const ir::Expr& condition, Label* yes, Label* no);
  void require(const ir::Expr& condition, Label* otherwise);
  Value* predicate(const ir::Expr& condition);
  Value* choose(const ir::Expr& condition, llvm::Type* width, llvm::function_ref<Value*(bool)> side);
  Value* within(Value* number, ir::Interval known, ir::Interval wanted);
  Value* loaded(const ir::Load& load);
  Value* arithmetic(const ir::Binary& binary, ir::Interval range);
  Value* checked(llvm::Intrinsic::ID operation, Value* a, Value* b);
  Value* divide(const ir::Binary& binary, Value* a, Value* b);
  Value* shift(const ir::Binary& binary, Value* a, Value* count, bool may_overflow);
  Value* converted(const ir::Convert& convert, ir::Interval range);
  Value* counted(const ir::Quantifier& quantifier);

  // emit_statements.cpp
  void emit(const ir::Block& block);
  void emit(const ir::Declare& declare);
  void emit(const ir::Bind& bind);
  void emit(const ir::Assign& assignment);
  void emit(const ir::Fill& fill);
  void emit(const ir::Insert& insert);
  void emit(const ir::Call& call);
  void emit(const ir::If& choice);
  void emit(const ir::For& each);
  void emit(const ir::While& loop);
  void emit(const ir::Return& exit);
  void emit(const ir::Scope& scope);
  void emit(const ir::Previously& before);
  void emit(const ir::Break& exit);
  void emit(const ir::Choose& choose);
  void emit(const ir::Note& /*note*/) {}
  void emit(const ir::Placeholder& placeholder);
  void emit(const ir::Fail& failure);
  void emit(const ir::Abandon& abandon);
  void emit(const ir::Meet& meet);
  void emit(const ir::Print& print);
  void emit_scope(ir::Label name, const ir::Block& body);
  Value* call_host(std::uintptr_t function, llvm::ArrayRef<Value*> arguments);
  void return_status();
  void call_out(const ir::Function& function, const std::vector<Address>& arguments);

  // emit_rules.cpp
  struct Sweep;
  void instances(Sweep& sweep, std::size_t binder, Value* instance);
  void instance(Sweep& sweep, Value* step);
  void require_enabled(const ir::Rule& rule);
  void fire(Sweep& sweep, Value* step);
  void fire_each_choice(Sweep& sweep, Value* step);
  void record_edge(Sweep& sweep, Value* step, Value* counts);

  const Program& program_;
  ModuleEmitter& module_;
  llvm::Function& function_;
  llvm::IRBuilder<> code_;
  Address state_;
  Value* firings_ = nullptr;
  Value* depth_ = nullptr;  ///< see CostModel::depth_of
  Label* on_failure_ = nullptr;
  Label* on_abandon_ = nullptr;
  std::vector<Exit> exits_;  ///< innermost last
  std::unordered_map<const ir::Block*, WatchedBlock> watched_;
  /// Only what does not recurse is inlined, so no variable is alive twice.
  std::unordered_map<const ir::Variable*, Address> variables_;
};

}  // namespace weft::jit
