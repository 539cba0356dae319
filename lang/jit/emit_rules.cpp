#include <bit>
#include <utility>

#include "lang/ir/firings.h"
#include "lang/jit/emitter.h"

namespace weft::jit {

void ModuleEmitter::add_rule(const ir::Rule& rule, const std::string& name) {
  llvm::IRBuilder<> types(module_.getContext());
  auto* const signature = llvm::FunctionType::get(
      types.getInt64Ty(), {types.getPtrTy(), types.getInt64Ty(), types.getInt64Ty(), types.getPtrTy()}, false);
  Emitter(program_, *this, *llvm::Function::Create(signature, llvm::Function::ExternalLinkage, name, module_))
      .define_rule(rule);
  while (!undefined_.empty()) {
    const ir::Function& called = *undefined_.back();
    undefined_.pop_back();
    Emitter(program_, *this, *functions_[&called]).define_function(called);
  }
}

llvm::Function* ModuleEmitter::function(const ir::Function& function) {
  llvm::Function*& declared = functions_[&function];
  if (declared != nullptr) return declared;
  llvm::IRBuilder<> types(module_.getContext());
  std::vector<llvm::Type*> parameters{types.getPtrTy(), types.getPtrTy(), types.getInt64Ty()};
  for (std::size_t i = 0; i < function.parameters.size(); ++i)
    parameters.insert(parameters.end(), {types.getPtrTy(), types.getInt64Ty()});
  declared = llvm::Function::Create(llvm::FunctionType::get(types.getInt8Ty(), parameters, false),
                                    llvm::Function::InternalLinkage, "", module_);
  declared->setCallingConv(llvm::CallingConv::Fast);
  undefined_.push_back(&function);
  return declared;
}

/// One rule's pass over a batch.
struct Emitter::Sweep {
  const ir::Rule& rule;
  Value* successors = nullptr;
  Value* edges = nullptr;
  Value* size = nullptr;   ///< a counter
  Value* fired = nullptr;  ///< a counter
  Value* work = nullptr;   ///< a narrow state's copy, which LLVM turns into registers
  Value* position = nullptr;
  Address parent;
  std::vector<Label*> after_loop;  ///< for each binder that is a loop
};

void Emitter::define_rule(const ir::Rule& rule) {
  const std::size_t width = program_.model.width();
  firings_ = function_.getArg(3);
  recursion_ = word(0);
  on_failure_ = label();
  Sweep sweep{.rule = rule,
              .successors = output_array(offsetof(ir::Firings, states)),
              .edges = output_array(offsetof(ir::Firings, edges)),
              .size = counter(get(output(offsetof(ir::Firings, size)))),
              .fired = counter(get(output(offsetof(ir::Firings, fired)))),
              .work = width <= register_words ? stack_words(width) : nullptr,
              .after_loop = std::vector<Label*>(rule.binders.size())};
  Value* const reached = counter(function_.getArg(1));

  repeat(function_.getArg(1), function_.getArg(2), [&](Value* position) {
    code_.CreateStore(position, reached);
    sweep.position = position;
    sweep.parent = {advance(function_.getArg(0), code_.CreateNUWMul(position, word(width))), word(0), true};
    instances(sweep, 0, word(0));
    // Only now does the output count, so a failure leaves none of this state's behind.
    code_.CreateStore(get(sweep.size), output(offsetof(ir::Firings, size)));
    code_.CreateStore(get(sweep.fired), output(offsetof(ir::Firings, fired)));
  });
  code_.CreateRet(function_.getArg(2));
  resume(on_failure_);
  code_.CreateRet(get(reached));
  finish();
}

void Emitter::instances(Sweep& sweep, std::size_t binder, Value* instance) {
  const ir::Rule& rule = sweep.rule;
  while (binder < rule.binders.size() && !std::holds_alternative<ir::Loop>(rule.binders[binder])) ++binder;
  if (binder == rule.binders.size()) {
    if (rule.instances > 0) this->instance(sweep, sum(instance, word(rule.first_step)));
    return;
  }
  const auto& parameter = std::get<ir::Loop>(rule.binders[binder]);
  const auto trips = static_cast<std::size_t>(parameter.trips().value_or(0));
  Label* const after = sweep.after_loop[binder] = label();
  repeat(trips, program_.costs.unrolls(rule, binder), [&](Value* trip) {
    bind_trip(parameter, trip);
    instances(sweep, binder + 1, sum(code_.CreateMul(instance, word(trips)), trip));
  });
  jump(after);
  resume(after);
}

void Emitter::instance(Sweep& sweep, Value* step) {
  Label* const next = on_abandon_ = label();
  state_ = sweep.parent;
  for (std::size_t i = 0; i < sweep.rule.binders.size(); ++i) {
    const auto* parameter = std::get_if<ir::Loop>(&sweep.rule.binders[i]);
    if (parameter == nullptr) {
      emit(std::get<ir::Bind>(sweep.rule.binders[i]));
    } else if (const auto* slots = std::get_if<ir::Slots>(&parameter->domain)) {
      const ir::Type& multiset = *slots->multiset.type;
      const Address slot = element(address(slots->multiset), multiset, variables_[parameter->variable].value);
      go_on_if(occupied(slot, multiset), slot.in_parent ? sweep.after_loop[i] : next);
      watch(*parameter);
    }
  }
  require(*sweep.rule.guard, next);
  if (sweep.rule.is_test) {
    record_edge(sweep, step, code_.getTrue());
  } else if (!unreachable()) {
    (this->*(sweep.rule.chooses ? &Emitter::fire_each_choice : &Emitter::fire))(sweep, step);
  }
  jump(next);
  resume(next);
}

void Emitter::fire(Sweep& sweep, Value* step) {
  const ir::Type whole{.kind = ir::Type::Kind::Record, .bits = program_.model.width() * ir::word_bits};
  const Address successor{advance(sweep.successors, code_.CreateNUWMul(get(sweep.size), word(whole.words()))), word(0)};
  state_ = sweep.work == nullptr ? successor : Address{sweep.work, word(0)};
  assign(whole, state_, sweep.parent);
  // The guard's aliases named parts of the parent.
  for (const ir::Binder& binder : sweep.rule.binders) {
    if (const auto* alias = std::get_if<ir::Bind>(&binder)) emit(*alias);
  }
  emit_scope(0, sweep.rule.body);
  if (sweep.work != nullptr) assign(whole, successor, state_);
  record_edge(sweep, step, code_.CreateNot(same(whole, state_, sweep.parent)));
}

/// The guard runs once, so the body must not change the locals that it set.
void Emitter::fire_each_choice(Sweep& sweep, Value* step) {
  Label* const done = on_abandon_;
  Label* const again = label();
  Label* const next = on_abandon_ = label();
  jump(again);
  resume(again);
  fail_if(code_.CreateICmpUGE(get(sweep.size), get(output(offsetof(ir::Firings, room)))));
  fire(sweep, step);
  jump(next);
  resume(next);
  branch(code_.CreateIsNotNull(call_host(std::bit_cast<std::uintptr_t>(&ir::Choices::advance_for), {firings_})), again,
         done);
}

/// The edge is written in any case, to spare a branch.
void Emitter::record_edge(Sweep& sweep, Value* step, Value* counts) {
  Value* const edge = advance(sweep.edges, get(sweep.size));
  static_assert(sizeof(explorer::Edge) == sizeof(ir::Word));
  for (const auto& [field, offset] :
       {std::pair(sweep.position, offsetof(explorer::Edge, parent)), std::pair(step, offsetof(explorer::Edge, step))}) {
    code_.CreateStore(code_.CreateTrunc(field, code_.getInt32Ty()),
                      code_.CreateConstInBoundsGEP1_64(code_.getInt8Ty(), edge, offset));
  }
  add_to(sweep.size, code_.CreateZExt(counts, code_.getInt64Ty()));
  add_to(sweep.fired, word(1));
}

}  // namespace weft::jit
