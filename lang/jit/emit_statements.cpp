#include <algorithm>
#include <bit>
#include <stdexcept>

#include "lang/ir/firings.h"
#include "lang/jit/emitter.h"

namespace weft::jit {

void Emitter::emit(const ir::Block& block) {
  for (const ir::Stmt& stmt : block) {
    if (unreachable()) return;
    std::visit([&](const auto& node) { this->emit(node); }, stmt.node);
  }
}

void Emitter::emit(const ir::Declare& declare) {
  const Address at = root(*declare.variable);
  const std::size_t words = declare.variable->type->words();
  if (words > 0) write(word_of(at, words - 1), ir::word_bits, word(0));
  zero(*declare.variable->type, at);
}

void Emitter::emit(const ir::Bind& bind) {
  const Address meaning = source(bind.source);
  variables_[bind.variable] = meaning;
}

void Emitter::emit(const ir::Assign& assignment) {
  const Address from = source(assignment.source);
  assign(*assignment.target.type, address(assignment.target), from);
}

void Emitter::emit(const ir::Fill& fill) {
  const ir::Type& type = *fill.target.type;
  const Address to = address(fill.target);
  if (fill.pattern.empty()) {
    zero(type, to);
    return;
  }
  llvm::Constant* const words = llvm::ConstantDataArray::get(code_.getContext(), fill.pattern);
  // The module takes ownership.
  auto* const pattern = new llvm::GlobalVariable(*function_.getParent(), words->getType(), /*isConstant=*/true,
                                                 llvm::GlobalValue::PrivateLinkage, words);
  assign(type, to, {pattern, word(0)});
}

void Emitter::emit(const ir::Insert& insert) {
  const Address from = source(insert.source);
  const ir::Type& multiset = *insert.multiset.type;
  const Address start = address(insert.multiset);
  Label* const done = label();
  repeat(multiset.length(), false, [&](Value* position) {
    Label* const next = label();
    const Address slot = element(start, multiset, position);
    go_on_if(code_.CreateNot(occupied(slot, multiset)), next);
    assign(*multiset.slot_value().type, part(slot, *multiset.element, multiset.slot_value().offset), from);
    write(part(slot, *multiset.element, multiset.slot_occupied().offset), 1, word(1));
    jump(done);
    resume(next);
  });
  jump(on_failure_);
  resume(done);
}

void Emitter::emit(const ir::Call& call) {
  const ir::Function& function = *call.function;
  std::vector<Address> arguments;
  arguments.reserve(call.arguments.size());
  for (const ir::Operand& argument : call.arguments) arguments.push_back(source(argument));
  if (!program_.costs.inlines(function)) {
    call_out(function, arguments);
    return;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) variables_[function.parameters[i]] = arguments[i];
  emit_scope(0, function.body);
}

void Emitter::emit_scope(ir::Label name, const ir::Block& body) {
  Label* const end = label();
  exits_.push_back({name, end});
  emit(body);
  exits_.pop_back();
  fall_into(end);
}

/// Calls a function of this process that takes and gives words.
llvm::Value* Emitter::call_host(std::uintptr_t function, llvm::ArrayRef<Value*> arguments) {
  std::vector<llvm::Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  return code_.CreateCall(llvm::FunctionType::get(code_.getInt64Ty(), types, false),
                          code_.CreateIntToPtr(word(function), code_.getPtrTy()), arguments);
}

void Emitter::call_out(const ir::Function& function, const std::vector<Address>& arguments) {
  // If large locals are what takes it too deep, the interpreter goes on, since its frames are on the heap.
  const std::size_t levels = program_.costs.depth_of(function);
  std::vector<Value*> operands{state_.word, firings_, sum(depth_, word(levels))};
  if (levels > 0) fail_if(code_.CreateICmpUGT(operands.back(), word(ir::Model::max_recursion)));
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Address at = arguments[i];
    if (at.word == nullptr) {
      at = {counter(word(0)), word(0)};
      assign(*function.parameters[i]->type, at, arguments[i]);
    }
    operands.insert(operands.end(), {at.word, at.shift});
  }
  llvm::CallInst* const status = code_.CreateCall(module_.function(function), operands);
  status->setCallingConv(llvm::CallingConv::Fast);
  fail_if(code_.CreateICmpEQ(status, code_.getInt8(Failed)));
  go_on_if(code_.CreateICmpEQ(status, code_.getInt8(Done)), on_abandon_);
}

void Emitter::define_function(const ir::Function& function) {
  auto* argument = function_.arg_begin();
  state_ = {argument++, word(0)};
  firings_ = argument++;
  depth_ = argument++;
  for (const ir::Variable* parameter : function.parameters) {
    variables_[parameter] = {argument, parameter->type->is_wide() ? word(0) : std::next(argument)};
    argument += 2;
  }
  on_failure_ = label();
  on_abandon_ = label();
  emit_scope(0, function.body);
  return_status();
}

void Emitter::return_status() {
  code_.CreateRet(code_.getInt8(Done));
  resume(on_failure_);
  code_.CreateRet(code_.getInt8(Failed));
  resume(on_abandon_);
  code_.CreateRet(code_.getInt8(Abandoned));
  finish();
}

void Emitter::emit(const ir::If& choice) {
  Label* const done = label();
  for (const ir::If::Arm& arm : choice.arms) {
    Label* const next = label();
    require(*arm.condition, next);
    if (const auto watched = watched_.find(&arm.body); watched != watched_.end()) {
      watch(get(watched->second.due));
      code_.CreateStore(word(watched->second.watch), watched->second.due);
    }
    emit(arm.body);
    jump(done);
    resume(next);
  }
  emit(choice.otherwise);
  fall_into(done);
}

void Emitter::emit(const ir::For& each) {
  const analysis::LoopOrderCheck check = program_.order_checks[*each.loop.variable];
  if (const ir::Block* const watched = check.watched_block(each.body)) {
    watched_[watched] = {check.watch, counter(word(0))};
    iterate_unwatched(each.loop, [&] { emit(each.body); });
    return;
  }
  if (check.order != analysis::Order::Exhaustive) {
    iterate(each.loop, [&] { emit(each.body); });
    return;
  }
  // All jumps out of such a loop go to the same place.
  std::optional<ir::Label> held;
  Label* const found = label();
  Label* const done = label();
  search(each.loop, found, [&](Label* hit) {
    exits_.push_back({std::nullopt, hit, held});
    emit(each.body);
    held = exits_.back().held;
    exits_.pop_back();
  });
  jump(done);
  resume(found);
  if (held) emit(ir::Break{*held});
  fall_into(done);
}

void Emitter::emit(const ir::While& loop) {
  Value* const trips = counter(word(0));
  Label* const head = label();
  Label* const done = label();
  fall_into(head);
  require(*loop.condition, done);
  fail_if(code_.CreateICmpEQ(get(trips), word(program_.model.loop_limit)));
  add_to(trips, word(1));
  emit(loop.body);
  jump(head);
  resume(done);
}

void Emitter::emit(const ir::Return& /*exit*/) { emit(ir::Break{0}); }
void Emitter::emit(const ir::Previously& before) {
  const Address now = state_;
  state_.word = advance(now.word, word(program_.model.width() / 2));
  emit(before.body);
  state_ = now;
}

void Emitter::emit(const ir::Scope& scope) { emit_scope(scope.label, scope.body); }

void Emitter::emit(const ir::Break& exit) {
  const auto way = std::ranges::find_if(exits_.rbegin(), exits_.rend(),
                                        [&](const Exit& each) { return each.name.value_or(exit.label) == exit.label; });
  way->held = exit.label;
  jump(way->target);
}

void Emitter::emit(const ir::Choose& choose) {
  const ir::Interval range = hull(choose.first->range, choose.last->range);
  llvm::Type* const width = width_for(range);
  Value* const first = resize(value(*choose.first), width);
  Value* const last = resize(value(*choose.last), width);
  go_on_if(code_.CreateICmpSLE(first, last), on_abandon_);
  Value* const taken = call_host(std::bit_cast<std::uintptr_t>(&ir::Choices::take_for),
                                 {firings_, resize(code_.CreateSub(last, first), code_.getInt64Ty())});
  variables_[choose.variable] = {.value = sum(first, code_.CreateZExt(taken, width))};
}

void Emitter::emit(const ir::Placeholder& /*placeholder*/) {
  throw std::logic_error("a placeholder was left in the model");
}

void Emitter::emit(const ir::Fail& failure) {
  if (!failure.property) {
    jump(on_failure_);
    return;
  }
  Value* const waived = code_.CreateConstInBoundsGEP1_64(code_.getInt8Ty(), output_array(offsetof(ir::Firings, waived)),
                                                         *failure.property);
  fail_if(code_.CreateIsNull(code_.CreateLoad(code_.getInt8Ty(), waived)));
}

void Emitter::emit(const ir::Abandon& /*abandon*/) { jump(on_abandon_); }

void Emitter::emit(const ir::Meet& meet) {
  Value* const marks = output_array(offsetof(ir::Firings, met));
  code_.CreateStore(code_.getInt8(1), code_.CreateConstInBoundsGEP1_64(code_.getInt8Ty(), marks, meet.property));
}

void Emitter::emit(const ir::Print& print) {
  if (const auto* operand = std::get_if<ir::Operand>(&print.what)) source(*operand);
}

}  // namespace weft::jit
