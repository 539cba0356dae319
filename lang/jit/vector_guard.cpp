#include "lang/jit/vector_guard.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

#include <array>
#include <utility>

#include "lang/jit/batch.h"

namespace weft::jit {
namespace {

using llvm::BasicBlock;
using llvm::Value;

bool varies(const Value* value) { return value->getType()->isVectorTy(); }

bool has_loop(const llvm::Function& function) {
  llvm::SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

}  // namespace

/// Copies the scalar guard for one group of states. What is the same for all stays scalar, and goes before the loop
/// over groups.
class VectorGuard::Widener {
 public:
  Widener(VectorGuard& vector_guard, llvm::IRBuilder<>& before, llvm::IRBuilder<>& inside, Value* group)
      : guard_(vector_guard), before_(before), inside_(inside), group_(group) {}

  /// For each Status, the states for which the scalar guard is known to return it.
  using Outcomes = std::array<Value*, 3>;

  bool complete() const { return complete_; }

  Outcomes run(llvm::ArrayRef<Value*> trips) {
    llvm::Function& scalar_guard = guard_.scalar_guard_;
    for (unsigned i = 0; i < trips.size(); ++i) copies_[scalar_guard.getArg(2 + i)] = trips[i];
    outcomes_.fill(before_.getFalse());
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&scalar_guard);
    ahead_.insert(order.begin(), order.end());
    for (BasicBlock* block : order) {
      if (Value* const mask = mask_of(*block); mask != nullptr && !follow(*block, mask)) complete_ = false;
      ahead_.erase(block);
    }
    return {spread(outcomes_[Done]), spread(outcomes_[Failed]), spread(outcomes_[Abandoned])};
  }

 private:
  /// Null if no state gets there.
  Value* mask_of(BasicBlock& block) {
    Value* mask = block.isEntryBlock() ? before_.getTrue() : nullptr;
    for (BasicBlock* from : llvm::predecessors(&block)) {
      if (Value* const edge = edges_.lookup({from, &block})) mask = mask == nullptr ? edge : either(mask, edge);
    }
    return mask;
  }

  /// Passes the states on to the next blocks, or to an outcome. False if it cannot.
  bool follow(BasicBlock& block, Value* mask) {
    if (llvm::any_of(llvm::predecessors(&block), [&](BasicBlock* from) { return ahead_.contains(from); })) return false;
    if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&block.front())) {
      const std::uint64_t status = llvm::cast<llvm::ConstantInt>(exit->getReturnValue())->getZExtValue();
      outcomes_[status] = either(outcomes_[status], mask);
      return true;
    }
    for (llvm::Instruction& instruction : block) {
      if (instruction.mayHaveSideEffects() || ++spent_ > guard_.budget_) return false;
      if (Value* const copy = widen(instruction)) copies_[&instruction] = copy;
    }
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch == nullptr) return false;
    if (branch->isUnconditional() || branch->getSuccessor(0) == branch->getSuccessor(1)) {
      edges_[{&block, branch->getSuccessor(0)}] = mask;
      return true;
    }
    Value* condition = copy_of(branch->getCondition());
    if (condition == nullptr) return false;
    condition = settled(condition);
    edges_[{&block, branch->getSuccessor(0)}] = both(mask, condition);
    edges_[{&block, branch->getSuccessor(1)}] = both(mask, code_for({condition}).CreateNot(condition));
    return true;
  }

  /// Null if it has no vector form, which matters only once a branch depends on it.
  Value* widen(llvm::Instruction& instruction) {
    llvm::Type* const type = instruction.getType();
    if (!type->isIntegerTy() || type->getIntegerBitWidth() > ir::word_bits) return nullptr;
    if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return merge(*phi);
    if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return column(*load);
    if (!llvm::isa<llvm::BinaryOperator, llvm::ICmpInst, llvm::CastInst, llvm::SelectInst>(instruction) ||
        !llvm::isSafeToSpeculativelyExecute(&instruction))
      return nullptr;
    llvm::SmallVector<Value*, 3> operands;
    for (Value* operand : instruction.operand_values()) operands.push_back(copy_of(operand));
    if (llvm::is_contained(operands, nullptr)) return nullptr;

    const bool wide = llvm::any_of(operands, varies);
    llvm::Instruction* const copy = instruction.clone();
    for (unsigned i = 0; i < operands.size(); ++i) copy->setOperand(i, wide ? spread(operands[i]) : operands[i]);
    if (wide) copy->mutateType(llvm::FixedVectorType::get(type, guard_.lanes_));
    copy->dropPoisonGeneratingFlags();
    code_for(operands).Insert(copy);
    Value* const known = llvm::ConstantFoldInstruction(copy, guard_.scalar_guard_.getParent()->getDataLayout());
    return known != nullptr ? known : copy;
  }

  Value* merge(llvm::PHINode& phi) {
    Value* merged = nullptr;
    for (BasicBlock* from : phi.blocks()) {
      Value* const edge = edges_.lookup({from, phi.getParent()});
      if (edge == nullptr) continue;
      Value* const value = copy_of(phi.getIncomingValueForBlock(from));
      if (value == nullptr) return nullptr;
      if (merged == nullptr) {
        merged = value;
      } else if (varies(edge) || varies(value) || varies(merged)) {
        merged = inside_.CreateSelect(spread(edge), spread(value), spread(merged));
      } else {
        merged = before_.CreateSelect(edge, value, merged);
      }
    }
    return merged;
  }

  Value* column(llvm::LoadInst& load) {
    Value* index = word_index(load.getPointerOperand());
    if (index == nullptr || !load.getType()->isIntegerTy(ir::word_bits)) return nullptr;
    // An index may be out of range where no state gets to use it.
    index = settled(index);
    Value* const last = before_.getInt64(guard_.width_ - 1);
    index = before_.CreateSelect(before_.CreateICmpULT(index, last), index, last);
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index)) {
      guard_.words_.insert(static_cast<std::uint32_t>(known->getZExtValue()));
    } else {
      for (std::uint32_t word = 0; word < guard_.width_; ++word) guard_.words_.insert(word);
    }
    Value* const start =
        inside_.CreateGEP(load.getType(), group_, before_.CreateMul(index, before_.getInt64(Batch::capacity)));
    llvm::LoadInst* const words =
        inside_.CreateAlignedLoad(llvm::FixedVectorType::get(load.getType(), guard_.lanes_), start, load.getAlign());
    words->setMetadata(llvm::LLVMContext::MD_noundef, llvm::MDNode::get(load.getContext(), {}));
    return words;
  }

  /// Null unless the pointer is to the same word of every state.
  Value* word_index(Value* pointer) {
    if (pointer == guard_.scalar_guard_.getArg(0)) return before_.getInt64(0);
    auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer);
    if (step == nullptr || !step->getSourceElementType()->isIntegerTy(ir::word_bits)) return nullptr;
    Value* const base = word_index(step->getPointerOperand());
    Value* const words = copy_of(step->getOperand(1));
    return base == nullptr || words == nullptr || varies(words) ? nullptr : before_.CreateAdd(base, words);
  }

  Value* copy_of(Value* original) const {
    const bool constant = llvm::isa<llvm::ConstantInt, llvm::UndefValue>(original);
    return constant && original->getType()->getScalarSizeInBits() <= ir::word_bits ? original
                                                                                   : copies_.lookup(original);
  }

  /// What is computed for states that do not get here may be poison, which must not reach a mask or an address.
  Value* settled(Value* value) {
    return llvm::isa<llvm::ConstantInt>(value) ? value : code_for({value}).CreateFreeze(value);
  }

  llvm::IRBuilder<>& code_for(llvm::ArrayRef<Value*> operands) {
    return llvm::any_of(operands, varies) ? inside_ : before_;
  }
  Value* spread(Value* value) { return varies(value) ? value : before_.CreateVectorSplat(guard_.lanes_, value); }
  Value* both(Value* a, Value* b) { return combine(llvm::Instruction::And, a, b); }
  Value* either(Value* a, Value* b) { return combine(llvm::Instruction::Or, a, b); }
  Value* combine(llvm::Instruction::BinaryOps op, Value* a, Value* b) {
    Value* const neutral = before_.getInt1(op == llvm::Instruction::And);
    if (a == neutral || b == neutral) return a == neutral ? b : a;
    return varies(a) || varies(b) ? inside_.CreateBinOp(op, spread(a), spread(b)) : before_.CreateBinOp(op, a, b);
  }

  VectorGuard& guard_;
  llvm::IRBuilder<>& before_;
  llvm::IRBuilder<>& inside_;
  Value* group_;  ///< the first word of the group's first state
  llvm::DenseMap<Value*, Value*> copies_;
  llvm::DenseMap<std::pair<BasicBlock*, BasicBlock*>, Value*> edges_;  ///< the states that go this way
  llvm::SmallPtrSet<BasicBlock*, 32> ahead_;
  std::size_t spent_ = 0;
  Outcomes outcomes_{};
  bool complete_ = true;
};

VectorGuard::VectorGuard(llvm::Function& scalar_guard, std::size_t width, unsigned lanes, bool is_test)
    : scalar_guard_(scalar_guard), width_(width), lanes_(lanes) {
  // A vector guard pays for every branch, taken or not, so the shorter the vectors, the less it may follow. A rule's
  // guard is mostly decided early, while a test mostly runs to its end.
  const std::size_t for_a_start = 20 * lanes;
  const std::size_t for_a_whole_test = 40 * lanes * lanes;
  const bool whole = is_test && scalar_guard.getInstructionCount() <= for_a_whole_test && !has_loop(scalar_guard);
  budget_ = whole ? for_a_whole_test : for_a_start;
}

VectorGuard::Result VectorGuard::emit(llvm::IRBuilder<>& code, const Input& input, llvm::ArrayRef<Value*> trips) {
  BasicBlock* const entry = code.GetInsertBlock();
  BasicBlock* const loop = BasicBlock::Create(code.getContext(), "", entry->getParent());
  BasicBlock* const after = BasicBlock::Create(code.getContext(), "", entry->getParent());
  llvm::IRBuilder<> inside(loop);
  const auto carried = [&](Value* initial) {
    llvm::PHINode* const phi = inside.CreatePHI(initial->getType(), 2);
    phi->addIncoming(initial, entry);
    return phi;
  };
  const unsigned lanes = lanes_;
  llvm::SmallVector<std::uint64_t> lane_bits;
  for (unsigned lane = 0; lane < lanes; ++lane) lane_bits.push_back(std::uint64_t{1} << lane);
  Value* const start = code.CreateAnd(input.first, ~std::uint64_t{lanes - 1});
  llvm::PHINode* const position = carried(start);
  llvm::PHINode* const bits = carried(code.CreateShl(llvm::ConstantDataVector::get(code.getContext(), lane_bits),
                                                     code.CreateVectorSplat(lanes, start)));
  Value* const none = llvm::Constant::getNullValue(bits->getType());
  llvm::PHINode* const decided = carried(none);
  llvm::PHINode* const failed = carried(none);

  Widener widener(*this, code, inside, inside.CreateGEP(code.getInt64Ty(), input.columns, position));
  const Widener::Outcomes outcomes = widener.run(trips);
  code.CreateBr(loop);
  code.SetInsertPoint(after);
  // Not by casting the mask to an integer: without AVX-512, LLVM takes exponential time over that.
  const auto collect = [&](llvm::PHINode* earlier, Value* mask) {
    Value* const all = inside.CreateOr(earlier, inside.CreateSelect(mask, bits, none));
    earlier->addIncoming(all, loop);
    return code.CreateOrReduce(all);
  };
  Result result{collect(decided, outcomes[widener.complete() ? Done : Abandoned]), collect(failed, outcomes[Failed])};
  if (!widener.complete()) result = {code.CreateNot(result.candidates), nullptr};
  Value* const next = inside.CreateAdd(position, code.getInt64(lanes));
  position->addIncoming(next, loop);
  bits->addIncoming(inside.CreateShl(bits, lanes), loop);
  inside.CreateCondBr(inside.CreateICmpULT(next, input.end), loop, after);
  return result;
}

}  // namespace weft::jit
