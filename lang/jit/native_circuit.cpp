#include "lang/jit/native_circuit.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

#include <algorithm>
#include <map>
#include <vector>

#include "lang/jit/compiler.h"

namespace weft::jit {
namespace {

using circuit::Circuit;
using circuit::Op;

/// Writes what a Circuit does to one group of states, which has a state for each lane of a vector.
class CircuitEmitter {
 public:
  using Value = llvm::Value;
  using Vectors = std::vector<Value*>;

  /// `rows` points to each state.
  CircuitEmitter(const Circuit& circuit, llvm::IRBuilder<>& code, Vectors rows)
      : circuit_(circuit),
        code_(code),
        rows_(std::move(rows)),
        lanes_(static_cast<unsigned>(rows_.size())),
        vector_(llvm::FixedVectorType::get(code.getInt64Ty(), lanes_)) {}

  void emit(Value* results) {
    for (const circuit::Gate& gate : circuit_.gates) values_.push_back(value_of(gate));
    for (const auto [word, value] : circuit_.stores) column(word) = values_[value];
    for (const auto& [first, columns] : blocks_) {
      if (std::ranges::any_of(circuit_.stores,
                              [&](Circuit::Store each) { return each.word / lanes_ * lanes_ == first; }))
        store_block(first, columns);
    }
    for (std::size_t i = 0; i < circuit_.results.size(); ++i)
      code_.CreateAlignedStore(values_[circuit_.results[i]], at(results, i * Circuit::capacity), alignment);
  }

 private:
  static constexpr llvm::Align alignment = llvm::Align::Of<lts::Word>();

  Value* at(Value* words, std::size_t word) { return code_.CreateConstGEP1_64(code_.getInt64Ty(), words, word); }
  Value* splat(lts::Word number) { return llvm::ConstantInt::get(vector_, number); }
  unsigned words_in_block(std::size_t first) const {
    return static_cast<unsigned>(std::min<std::size_t>(lanes_, circuit_.width - first));
  }

  /// Transposes a square of words, by exchanging ever smaller squares within it.
  Vectors transposed(Vectors vectors) {
    for (unsigned size = lanes_ / 2; size > 0; size /= 2) {
      llvm::SmallVector<int> low;
      llvm::SmallVector<int> high;
      for (unsigned lane = 0; lane < lanes_; ++lane) {
        low.push_back(static_cast<int>((lane & size) == 0 ? lane : lanes_ + lane - size));
        high.push_back(low.back() + static_cast<int>(size));
      }
      for (unsigned i = 0; i < lanes_; ++i) {
        if ((i & size) != 0) continue;
        Value* const first = vectors[i];
        vectors[i] = code_.CreateShuffleVector(first, vectors[i + size], low);
        vectors[i + size] = code_.CreateShuffleVector(first, vectors[i + size], high);
      }
    }
    return vectors;
  }

  /// Returns a word of every state. Its neighbours are loaded with it.
  Value*& column(std::size_t word) {
    const std::size_t first = word / lanes_ * lanes_;
    Vectors& columns = blocks_[first];
    if (columns.empty()) {
      const unsigned words = words_in_block(first);
      for (Value* const row : rows_) {
        Value* const part =
            code_.CreateAlignedLoad(llvm::FixedVectorType::get(code_.getInt64Ty(), words), at(row, first), alignment);
        columns.push_back(code_.CreateShuffleVector(part, llvm::createSequentialMask(0, words, lanes_ - words)));
      }
      columns = transposed(columns);
    }
    return columns[word - first];
  }

  void store_block(std::size_t first, const Vectors& columns) {
    const Vectors parts = transposed(columns);
    const auto mask = llvm::createSequentialMask(0, words_in_block(first), 0);
    for (unsigned i = 0; i < lanes_; ++i)
      code_.CreateAlignedStore(code_.CreateShuffleVector(parts[i], mask), at(rows_[i], first), alignment);
  }

  Value* shifted(llvm::Instruction::BinaryOps direction, Value* a, Value* b) {
    Value* const is_short = code_.CreateICmpULT(b, splat(lts::word_bits));
    return code_.CreateSelect(is_short, code_.CreateBinOp(direction, a, b), splat(0));
  }

  /// The result of a comparison is kept as a mask, which vector instructions take for nothing.
  Value* masked(Value* a, Value* b) {
    if (llvm::isa<llvm::SExtInst>(b)) std::swap(a, b);
    const auto* const condition = llvm::dyn_cast<llvm::SExtInst>(a);
    return condition == nullptr ? code_.CreateAnd(a, b) : code_.CreateSelect(condition->getOperand(0), b, splat(0));
  }

  Value* value_of(const circuit::Gate& gate) {
    Value* const a = gate.has_operands() ? values_[gate.a] : nullptr;
    Value* const b = gate.has_operands() ? values_[gate.b] : nullptr;
    switch (gate.op) {
      case Op::Input: return column(gate.number);
      case Op::Constant: return splat(gate.number);
      case Op::And: return masked(a, b);
      case Op::Or: return code_.CreateOr(a, b);
      case Op::Xor: return code_.CreateXor(a, b);
      case Op::Add: return code_.CreateAdd(a, b);
      case Op::Multiply: return code_.CreateMul(a, b);
      case Op::Equal: return code_.CreateSExt(code_.CreateICmpEQ(a, b), vector_);
      case Op::Least: return code_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, a, b);
      case Op::Greatest: return code_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, a, b);
      case Op::Less: return code_.CreateSExt(code_.CreateICmpSLT(a, b), vector_);
      case Op::ShiftLeft: return shifted(llvm::Instruction::Shl, a, b);
      case Op::ShiftRight: return shifted(llvm::Instruction::LShr, a, b);
      case Op::RotateLeft: return code_.CreateIntrinsic(llvm::Intrinsic::fshl, {vector_}, {a, a, b});
      case Op::CountBits: return code_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, a);
    }
    return nullptr;
  }

  const Circuit& circuit_;
  llvm::IRBuilder<>& code_;
  Vectors rows_;
  unsigned lanes_;
  llvm::Type* vector_;
  Vectors values_;
  std::map<std::size_t, Vectors> blocks_;  ///< by the first of their words
};

}  // namespace

NativeCircuit::NativeCircuit(const Circuit& circuit) {
  Compiler compiler(Tier::Optimized);
  llvm::LLVMContext& context = compiler.module().getContext();
  llvm::IRBuilder<> code(context);
  llvm::Function& function = *llvm::Function::Create(
      llvm::FunctionType::get(code.getVoidTy(), {code.getPtrTy(), code.getInt64Ty(), code.getPtrTy()}, false),
      llvm::Function::ExternalLinkage, "circuit", compiler.module());
  llvm::Value* const count = function.getArg(1);
  llvm::BasicBlock* const entry = llvm::BasicBlock::Create(context, "", &function);
  llvm::BasicBlock* const loop = llvm::BasicBlock::Create(context, "", &function);
  llvm::BasicBlock* const done = llvm::BasicBlock::Create(context, "", &function);
  code.SetInsertPoint(entry);
  llvm::Value* const last = code.CreateSub(count, code.getInt64(1));
  code.CreateBr(loop);

  code.SetInsertPoint(loop);
  llvm::PHINode* const first = code.CreatePHI(code.getInt64Ty(), 2);
  const unsigned lanes = compiler.lanes(function);
  CircuitEmitter::Vectors rows;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    // The last state fills the spare lanes.
    llvm::Value* const position =
        code.CreateBinaryIntrinsic(llvm::Intrinsic::umin, code.CreateAdd(first, code.getInt64(lane)), last);
    rows.push_back(
        code.CreateGEP(code.getInt64Ty(), function.getArg(0), code.CreateMul(position, code.getInt64(circuit.width))));
  }
  CircuitEmitter(circuit, code, std::move(rows)).emit(code.CreateGEP(code.getInt64Ty(), function.getArg(2), first));
  llvm::Value* const next = code.CreateAdd(first, code.getInt64(lanes));
  first->addIncoming(code.getInt64(0), entry);
  first->addIncoming(next, loop);
  code.CreateCondBr(code.CreateICmpULT(next, count), loop, done);
  code.SetInsertPoint(done);
  code.CreateRetVoid();

  compiler.add_to(library_);
  code_ = library_.function<Code>("circuit");
}

}  // namespace weft::jit
