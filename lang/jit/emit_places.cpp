#include "lang/ir/packed.h"
#include "lang/jit/emitter.h"

namespace weft::jit {
namespace {

using ir::word_bits;

bool is_zero(const llvm::Value* value) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(value);
  return known != nullptr && known->isZero();
}

constexpr llvm::Align word_alignment = llvm::Align::Of<ir::Word>();

}  // namespace

llvm::Value* Emitter::sum(Value* a, Value* b) {
  if (is_zero(a)) return b;
  return is_zero(b) ? a : code_.CreateAdd(a, b);
}

llvm::Value* Emitter::advance(Value* pointer, Value* words) {
  return is_zero(words) ? pointer : code_.CreateInBoundsGEP(code_.getInt64Ty(), pointer, words);
}

Emitter::Address Emitter::root(const ir::Variable& variable) {
  if (variable.storage == ir::Variable::Storage::Global) return part(state_, *program_.model.state, variable.offset);
  Address& known = variables_[&variable];
  if (variable.storage == ir::Variable::Storage::Local && known.word == nullptr) {
    known = {stack_words(variable.type->words()), word(0)};
  }
  return known;
}

Emitter::Address Emitter::address(const ir::Place& place) {
  if (place.setup) emit(*place.setup);
  Address at = root(*place.root);
  for (const ir::Selector& selector : place.path) {
    const ir::Type& from = *selector.from;
    if (!selector.index) {
      at = part(at, from, from.fields[selector.field].offset);
      continue;
    }
    Value* const index = resize(value(*selector.index), code_.getInt64Ty());
    at = element(at, from, sum(index, integer(index->getType(), -from.index->values.lo)));
    if (from.kind == ir::Type::Kind::Multiset) fail_if(code_.CreateNot(occupied(at, from)));
  }
  return at;
}

Emitter::Address Emitter::part(Address whole, const ir::Type& type, ir::Bits offset) {
  if (!type.is_wide()) return {whole.word, sum(whole.shift, word(offset)), whole.in_parent};
  return {advance(whole.word, word(offset / word_bits)), word(offset % word_bits), whole.in_parent};
}

Emitter::Address Emitter::element(Address array, const ir::Type& type, Value* position) {
  const ir::Type& element = *type.element;
  if (element.is_wide())
    return {advance(array.word, code_.CreateNUWMul(position, word(element.words()))), word(0), array.in_parent};
  if (type.is_wide()) {
    // Positions are small, and LLVM divides 32 bits faster.
    Value* const small = code_.CreateTrunc(position, code_.getInt32Ty());
    Value* const per_word = code_.getInt32(static_cast<std::uint32_t>(type.elements_per_word()));
    array = {advance(array.word, code_.CreateZExt(code_.CreateUDiv(small, per_word), position->getType())), word(0),
             array.in_parent};
    position = code_.CreateZExt(code_.CreateURem(small, per_word), position->getType());
  }
  return {array.word, sum(array.shift, code_.CreateNUWMul(position, word(element.bits))), array.in_parent};
}

/// The words of a value that are handled as one block of memory. Its last may be shared with another value.
std::size_t Emitter::bulk_of(const ir::Type& type) { return type.words() > register_words ? type.bits / word_bits : 0; }

Emitter::Address Emitter::word_of(Address whole, std::size_t index) {
  return {advance(whole.word, word(index)), whole.shift, whole.in_parent};
}

llvm::Value* Emitter::occupied(Address slot, const ir::Type& multiset) {
  return code_.CreateIsNotNull(read(part(slot, *multiset.element, multiset.slot_occupied().offset), 1));
}

llvm::Value* Emitter::read(Address from, ir::Bits bits) {
  if (bits == 0) return word(0);
  llvm::LoadInst* const whole = code_.CreateLoad(code_.getInt64Ty(), from.word);
  if (from.in_parent)
    whole->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(code_.getContext(), {}));
  if (bits == word_bits) return whole;
  return code_.CreateAnd(is_zero(from.shift) ? whole : code_.CreateLShr(whole, from.shift), ir::low_mask(bits));
}

void Emitter::write(Address to, ir::Bits bits, Value* code) {
  if (bits == 0) return;
  if (bits < word_bits) {
    Value* const others =
        code_.CreateAnd(get(to.word), code_.CreateNot(code_.CreateShl(word(ir::low_mask(bits)), to.shift)));
    code = is_zero(code) ? others : code_.CreateOr(others, code_.CreateShl(code, to.shift));
  }
  code_.CreateStore(code, to.word);
}

llvm::Value* Emitter::load(const ir::Type& type, Address from) {
  llvm::Type* const width = width_for({type.base(), type.values.hi});
  if (from.word == nullptr) return resize(from.value, width);
  return sum(code_.CreateZExt(read(from, type.bits), width), integer(width, type.base()));
}

void Emitter::assign(const ir::Type& type, Address to, Address from) {
  if (from.word == nullptr) {
    write(to, type.bits, sum(resize(from.value, code_.getInt64Ty()), integer(code_.getInt64Ty(), -type.base())));
    return;
  }
  const std::size_t bulk = bulk_of(type);
  if (bulk > 0) code_.CreateMemMove(to.word, word_alignment, from.word, word_alignment, bulk * sizeof(ir::Word));
  for (std::size_t i = bulk; i < type.words(); ++i) {
    write(word_of(to, i), bits_in_word(type, i), read(word_of(from, i), bits_in_word(type, i)));
  }
}

void Emitter::zero(const ir::Type& type, Address to) {
  const std::size_t bulk = bulk_of(type);
  if (bulk > 0) code_.CreateMemSet(to.word, code_.getInt8(0), bulk * sizeof(ir::Word), word_alignment);
  for (std::size_t i = bulk; i < type.words(); ++i) write(word_of(to, i), bits_in_word(type, i), word(0));
}

llvm::Value* Emitter::same(const ir::Type& type, Address a, Address b) {
  const std::size_t bulk = bulk_of(type);
  Value* difference = word(0);
  if (bulk > 0 && bulk <= program_.costs.vector_words()) {
    llvm::Type* const words = llvm::FixedVectorType::get(code_.getInt64Ty(), static_cast<unsigned>(bulk));
    Value* const differs = code_.CreateICmpNE(code_.CreateAlignedLoad(words, a.word, word_alignment),
                                              code_.CreateAlignedLoad(words, b.word, word_alignment));
    difference = code_.CreateZExt(code_.CreateOrReduce(differs), code_.getInt64Ty());
  } else if (bulk > 0) {
    const llvm::FunctionCallee compare = function_.getParent()->getOrInsertFunction(
        "memcmp", code_.getInt32Ty(), code_.getPtrTy(), code_.getPtrTy(), code_.getInt64Ty());
    difference = resize(code_.CreateCall(compare, {a.word, b.word, word(bulk * sizeof(ir::Word))}), code_.getInt64Ty());
  }
  for (std::size_t i = bulk; i < type.words(); ++i) {
    Value* const left = read(word_of(a, i), bits_in_word(type, i));
    difference = code_.CreateOr(code_.CreateXor(left, read(word_of(b, i), bits_in_word(type, i))), difference);
  }
  return code_.CreateIsNull(difference);
}

Emitter::Address Emitter::source(const ir::Operand& operand) {
  if (const auto* place = std::get_if<ir::Place>(&operand)) return address(*place);
  return {.value = value(*std::get<ir::ExprPtr>(operand))};
}

}  // namespace weft::jit
