#include <llvm/IR/MDBuilder.h>

#include "lang/ir/firings.h"
#include "lang/jit/emitter.h"

namespace weft::jit {

Emitter::Emitter(const Program& program, ModuleEmitter& module, llvm::Function& function)
    : program_(program), module_(module), function_(function), code_(function.getContext()) {
  function.addFnAttr(llvm::Attribute::NoUnwind);
  resume(label());
}

Emitter::Label* Emitter::label() { return Label::Create(function_.getContext(), "", &function_); }

bool Emitter::unreachable() const {
  return !code_.GetInsertBlock()->isEntryBlock() && code_.GetInsertBlock()->use_empty();
}

/// Code that follows goes into a block that nothing reaches, until resume().
void Emitter::jump(Label* target) {
  if (unreachable()) return;
  code_.CreateBr(target);
  resume(label());
}

/// Ends the current block with a jump to `block`, and goes on there.
void Emitter::fall_into(Label* block) {
  jump(block);
  resume(block);
}

void Emitter::branch(Value* condition, Label* yes, Label* no) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition); known != nullptr || unreachable()) {
    jump(known != nullptr && known->isOne() ? yes : no);
    return;
  }
  llvm::MDNode* weights =
      yes == on_failure_ ? llvm::MDBuilder(code_.getContext()).createUnlikelyBranchWeights() : nullptr;
  code_.CreateCondBr(condition, yes, no, weights);
  resume(label());
}

void Emitter::go_on_if(Value* condition, Label* otherwise) {
  if (condition == code_.getTrue()) return;
  Label* const next = label();
  branch(condition, next, otherwise);
  resume(next);
}

void Emitter::fail_if(Value* condition) {
  if (condition == code_.getFalse()) return;
  Label* const next = label();
  branch(condition, on_failure_, next);
  resume(next);
}

void Emitter::finish() {
  for (Label& block : llvm::make_early_inc_range(function_)) {
    if (block.getTerminator() != nullptr) continue;
    if (block.empty() && block.use_empty()) {
      block.eraseFromParent();
    } else {
      resume(&block);
      code_.CreateUnreachable();
    }
  }
}

llvm::Value* Emitter::stack_words(std::size_t words) {
  llvm::IRBuilder<> entry(&function_.getEntryBlock(), function_.getEntryBlock().begin());
  return entry.CreateAlloca(llvm::ArrayType::get(entry.getInt64Ty(), std::max<std::size_t>(words, 1)));
}

llvm::Value* Emitter::counter(Value* initial) {
  Value* const cell = stack_words(1);
  code_.CreateStore(initial, cell);
  return cell;
}

void Emitter::repeat(std::size_t trips, bool unrolled, llvm::function_ref<void(Value*)> body) {
  if (unrolled) {
    for (std::size_t trip = 0; trip < trips && !unreachable(); ++trip) body(word(trip));
    return;
  }
  Value* const next = counter(word(0));
  Label* const head = label();
  Label* const done = label();
  fall_into(head);
  Value* const trip = get(next);
  go_on_if(code_.CreateICmpULT(trip, word(trips)), done);
  body(trip);
  code_.CreateStore(code_.CreateNUWAdd(trip, word(1)), next);
  jump(head);
  resume(done);
}

/// The body gets the position of each bit that is set, from the lowest up.
void Emitter::for_each_bit(Value* bits, llvm::function_ref<void(Value*)> body) {
  Value* const left = counter(bits);
  Label* const head = label();
  Label* const done = label();
  branch(code_.CreateIsNotNull(bits), head, done);
  resume(head);
  Value* const current = get(left);
  Value* const rest = code_.CreateAnd(current, code_.CreateSub(current, word(1)));
  code_.CreateStore(rest, left);
  body(code_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, current, code_.getTrue()));
  branch(code_.CreateIsNotNull(rest), head, done);
  resume(done);
}

void Emitter::watch(Value* bits) {
  Value* const watches = output(offsetof(ir::Firings, watches));
  code_.CreateStore(code_.CreateOr(get(watches), bits), watches);
}

void Emitter::watch(const ir::Loop& loop) {
  if (const std::uint64_t bit = program_.order_checks[*loop.variable].watch; bit != 0) watch(word(bit));
}

void Emitter::iterate(const ir::Loop& loop, Action body) {
  watch(loop);
  iterate_unwatched(loop, body);
}

void Emitter::iterate_unwatched(const ir::Loop& loop, Action body) {
  const std::optional<ir::Integer> trips = loop.trips();
  if (std::holds_alternative<ir::Slots>(loop.domain)) {
    iterate_slots(loop, body);
  } else if (trips && *trips <= ir::Integer{ir::Model::max_instances}) {
    repeat(static_cast<std::size_t>(*trips), program_.costs.unrolls(loop), [&](Value* trip) {
      bind_trip(loop, trip);
      body();
    });
  } else {
    count_dynamically(loop, body);
  }
}

/// Binds the variable of a loop whose bounds are constants.
void Emitter::bind_trip(const ir::Loop& loop, Value* trip) {
  if (const auto* counting = std::get_if<ir::Counting>(&loop.domain)) {
    // Arithmetic that wraps on the way still ends at the right value, since that fits.
    llvm::Type* const width = width_for(hull(counting->first->range, counting->last->range));
    trip = sum(code_.CreateMul(resize(trip, width), integer(width, counting->step->range.lo)),
               integer(width, counting->first->range.lo));
  }
  variables_[loop.variable] = {.value = trip};
}

void Emitter::iterate_slots(const ir::Loop& loop, Action body) {
  const ir::Place& multiset = std::get<ir::Slots>(loop.domain).multiset;
  const Address start = address(multiset);
  Label* const done = label();
  repeat(multiset.type->length(), program_.costs.unrolls(loop), [&](Value* slot) {
    Label* const next = label();
    go_on_if(occupied(element(start, *multiset.type, slot), *multiset.type), start.in_parent ? done : next);
    bind_trip(loop, slot);
    body();
    fall_into(next);
  });
  fall_into(done);
}

void Emitter::count_dynamically(const ir::Loop& loop, Action body) {
  const auto& counting = std::get<ir::Counting>(loop.domain);
  const ir::Interval visited = hull(counting.first->range, counting.last->range);
  const ir::Interval stepped = bounds(ir::Operator::Add, visited, counting.step->range);
  llvm::Type* const width = width_for(hull(hull(visited, stepped), counting.step->range));
  Value* const first = resize(value(*counting.first), width);
  Value* const last = resize(value(*counting.last), width);
  Value* const step = resize(value(*counting.step), width);
  fail_if(code_.CreateIsNull(step));

  Value* const next = stack_words(2);
  code_.CreateAlignedStore(first, next, llvm::Align(8));
  Label* const head = label();
  Label* const done = label();
  fall_into(head);
  Value* const current = code_.CreateAlignedLoad(width, next, llvm::Align(8));
  go_on_if(code_.CreateSelect(code_.CreateIsNeg(step), code_.CreateICmpSGE(current, last),
                              code_.CreateICmpSLE(current, last)),
           done);
  variables_[loop.variable] = {.value = current};
  body();
  if (stepped == ir::Interval::everything()) {
    Value* const result = code_.CreateBinaryIntrinsic(llvm::Intrinsic::sadd_with_overflow, current, step);
    go_on_if(code_.CreateNot(code_.CreateExtractValue(result, 1)), done);
  }
  code_.CreateAlignedStore(code_.CreateAdd(current, step), next, llvm::Align(8));
  jump(head);
  resume(done);
}

void Emitter::search(const ir::Loop& loop, Label* found, llvm::function_ref<void(Label*)> body) {
  if (program_.order_checks[*loop.variable].order != analysis::Order::Exhaustive) {
    iterate(loop, [&] { body(found); });
    return;
  }
  Value* const ever = counter(word(0));
  iterate(loop, [&] {
    Label* const hit = label();
    Label* const next = label();
    body(hit);
    jump(next);
    resume(hit);
    code_.CreateStore(word(1), ever);
    fall_into(next);
  });
  go_on_if(code_.CreateIsNull(get(ever)), found);
}

}  // namespace weft::jit
