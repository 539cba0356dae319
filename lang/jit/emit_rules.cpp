#include <algorithm>
#include <bit>
#include <utility>

#include "lang/ir/firings.h"
#include "lang/ir/visitor.h"
#include "lang/jit/emitter.h"

namespace weft::jit {
namespace {

/// Does the guard run statements? The body may read what they set.
bool runs_statements(const ir::Expr& guard) {
  struct Finder : ir::Visitor {
    void block(const ir::Block& /*block*/) override { found = true; }
    bool found = false;
  } finder;
  finder.expr(guard);
  return finder.found;
}

bool is_parameter(const ir::Binder& binder) { return std::holds_alternative<ir::Loop>(binder); }

}  // namespace

llvm::Function& ModuleEmitter::add_scalar_guard(const ir::Rule& rule) {
  llvm::IRBuilder<> types(module_.getContext());
  std::vector<llvm::Type*> parameters{types.getPtrTy(), types.getPtrTy()};
  parameters.insert(parameters.end(), std::ranges::count_if(rule.binders, is_parameter), types.getInt64Ty());
  llvm::Function& scalar_guard = *llvm::Function::Create(llvm::FunctionType::get(types.getInt8Ty(), parameters, false),
                                                         llvm::Function::InternalLinkage, "", module_);
  Emitter(program_, *this, scalar_guard).define_scalar_guard(rule);
  return scalar_guard;
}

void ModuleEmitter::add_rule(const ir::Rule& rule, VectorGuard* vector_guard, const std::string& name) {
  llvm::IRBuilder<> types(module_.getContext());
  auto* const signature = llvm::FunctionType::get(
      types.getInt8Ty(), {types.getPtrTy(), types.getPtrTy(), types.getInt64Ty(), types.getInt64Ty(), types.getPtrTy()},
      false);
  Emitter(program_, *this, *llvm::Function::Create(signature, llvm::Function::ExternalLinkage, name, module_))
      .define_rule(rule, vector_guard);
}

void ModuleEmitter::add_function(const ir::Function& function) {
  Emitter(program_, *this, *this->function(function)).define_function(function);
}

llvm::Function* ModuleEmitter::function(const ir::Function& function) {
  llvm::Function*& declared = functions_[&function];
  if (declared != nullptr) return declared;
  llvm::IRBuilder<> types(module_.getContext());
  std::vector<llvm::Type*> parameters{types.getPtrTy(), types.getPtrTy(), types.getInt64Ty()};
  for (std::size_t i = 0; i < function.parameters.size(); ++i)
    parameters.insert(parameters.end(), {types.getPtrTy(), types.getInt64Ty()});
  declared = llvm::Function::Create(llvm::FunctionType::get(types.getInt8Ty(), parameters, false),
                                    llvm::Function::ExternalLinkage,
                                    "function" + std::to_string(std::bit_cast<std::uintptr_t>(&function)), module_);
  declared->setCallingConv(llvm::CallingConv::Fast);
  return declared;
}

void Emitter::define_scalar_guard(const ir::Rule& rule) {
  auto* argument = function_.arg_begin();
  state_ = {argument++, word(0), true};
  firings_ = argument++;
  depth_ = word(0);
  for (const ir::Binder& binder : rule.binders) {
    if (is_parameter(binder)) bind_trip(std::get<ir::Loop>(binder), argument++);
  }
  on_failure_ = label();
  on_abandon_ = label();
  require_enabled(rule);
  return_status();
}

/// One rule's pass over a batch, an instance at a time.
struct Emitter::Sweep {
  const ir::Rule& rule;
  VectorGuard* vector_guard = nullptr;
  VectorGuard::Input input;
  Value* positions = nullptr;  ///< a bit for each state to try
  Value* successors = nullptr;
  Value* edges = nullptr;
  Value* size = nullptr;      ///< a counter
  Value* fired = nullptr;     ///< a counter
  Value* work = nullptr;      ///< a narrow state's copy, which LLVM turns into registers
  std::vector<Value*> trips;  ///< the trips of the parameters bound so far
  Value* position = nullptr;
  Address parent;
};

void Emitter::define_rule(const ir::Rule& rule, VectorGuard* vector_guard) {
  const std::size_t width = program_.model.width();
  const VectorGuard::Input input{function_.getArg(1), function_.getArg(2), function_.getArg(3)};
  firings_ = function_.getArg(4);
  depth_ = word(0);
  on_failure_ = label();
  Value* const all = word(~ir::Word{0});
  Value* const before_end = code_.CreateLShr(all, code_.CreateSub(word(ir::word_bits), input.end));
  Sweep sweep{.rule = rule,
              .vector_guard = vector_guard,
              .input = input,
              .positions = code_.CreateAnd(before_end, code_.CreateShl(all, input.first)),
              .successors = output_array(offsetof(ir::Firings, states)),
              .edges = output_array(offsetof(ir::Firings, edges)),
              .size = counter(get(output(offsetof(ir::Firings, size)))),
              .fired = counter(get(output(offsetof(ir::Firings, fired)))),
              .work = width <= register_words ? stack_words(width) : nullptr};
  if (rule.instances > 0) instances(sweep, 0, word(0));
  // Only now does the output count, so a failure leaves none behind.
  code_.CreateStore(get(sweep.size), output(offsetof(ir::Firings, size)));
  code_.CreateStore(get(sweep.fired), output(offsetof(ir::Firings, fired)));
  code_.CreateRet(code_.getInt8(1));
  resume(on_failure_);
  code_.CreateRet(code_.getInt8(0));
  finish();
}

void Emitter::instances(Sweep& sweep, std::size_t binder, Value* instance) {
  const ir::Rule& rule = sweep.rule;
  while (binder < rule.binders.size() && !is_parameter(rule.binders[binder])) ++binder;
  if (binder == rule.binders.size()) {
    this->instance(sweep, sum(instance, word(rule.first_step)));
    return;
  }
  const auto& parameter = std::get<ir::Loop>(rule.binders[binder]);
  const auto trips = static_cast<std::size_t>(parameter.trips().value_or(0));
  // What depends on the parameters is worked out once for a whole batch, so unrolling them would gain nothing.
  repeat(trips, trips <= 1, [&](Value* trip) {
    bind_trip(parameter, trip);
    sweep.trips.push_back(trip);
    instances(sweep, binder + 1, sum(code_.CreateMul(instance, word(trips)), trip));
    sweep.trips.pop_back();
  });
}

void Emitter::instance(Sweep& sweep, Value* step) {
  const ir::Rule& rule = sweep.rule;
  Value* candidates = sweep.positions;
  bool known_enabled = false;
  if (sweep.vector_guard != nullptr) {
    const auto [passed, failed] = sweep.vector_guard->emit(code_, sweep.input, sweep.trips);
    if (failed != nullptr) fail_if(code_.CreateIsNotNull(code_.CreateAnd(failed, candidates)));
    candidates = code_.CreateAnd(passed, candidates);
    known_enabled = failed != nullptr && (rule.is_test || !runs_statements(*rule.guard));
  }
  for_each_bit(candidates, [&](Value* position) {
    Label* const next = on_abandon_ = label();
    sweep.position = position;
    state_ = sweep.parent = {advance(function_.getArg(0), code_.CreateNUWMul(position, word(program_.model.width()))),
                             word(0), true};
    if (!known_enabled) require_enabled(rule);
    if (rule.is_test) {
      record_edge(sweep, step, code_.getTrue());
    } else if (!unreachable()) {
      (this->*(rule.chooses ? &Emitter::fire_each_choice : &Emitter::fire))(sweep, step);
    }
    fall_into(next);
  });
}

/// Goes on only if the instance is enabled.
void Emitter::require_enabled(const ir::Rule& rule) {
  for (const ir::Binder& binder : rule.binders) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    if (parameter == nullptr) {
      emit(std::get<ir::Bind>(binder));
    } else if (const auto* slots = std::get_if<ir::Slots>(&parameter->domain)) {
      const ir::Type& multiset = *slots->multiset.type;
      const Address slot = element(address(slots->multiset), multiset, variables_[parameter->variable].value);
      go_on_if(occupied(slot, multiset), on_abandon_);
      watch(*parameter);
    }
  }
  require(*rule.guard, on_abandon_);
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
  // An initial state counts even if it is all zeros.
  const bool is_start =
      std::ranges::any_of(program_.model.starts, [&](const ir::Rule& each) { return &each == &sweep.rule; });
  record_edge(sweep, step, is_start ? code_.getTrue() : code_.CreateNot(same(whole, state_, sweep.parent)));
}

/// The guard runs once, so the body must not change the locals that it set.
void Emitter::fire_each_choice(Sweep& sweep, Value* step) {
  Label* const done = on_abandon_;
  Label* const again = label();
  Label* const next = on_abandon_ = label();
  fall_into(again);
  fail_if(code_.CreateICmpUGE(get(sweep.size), get(output(offsetof(ir::Firings, room)))));
  fire(sweep, step);
  fall_into(next);
  branch(code_.CreateIsNotNull(call_host(std::bit_cast<std::uintptr_t>(&ir::Choices::advance_for), {firings_})), again,
         done);
}

/// The edge is written in any case, to spare a branch.
void Emitter::record_edge(Sweep& sweep, Value* step, Value* counts) {
  Value* const edge = advance(sweep.edges, get(sweep.size));
  static_assert(sizeof(lts::Edge) == sizeof(ir::Word));
  for (const auto& [field, offset] :
       {std::pair(sweep.position, offsetof(lts::Edge, parent)), std::pair(step, offsetof(lts::Edge, step))}) {
    code_.CreateStore(code_.CreateTrunc(field, code_.getInt32Ty()),
                      code_.CreateConstInBoundsGEP1_64(code_.getInt8Ty(), edge, offset));
  }
  add_to(sweep.size, code_.CreateZExt(counts, code_.getInt64Ty()));
  add_to(sweep.fired, word(1));
}

}  // namespace weft::jit
