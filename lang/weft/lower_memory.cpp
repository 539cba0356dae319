// The `memory` declaration, memory orders, and where threads' code meets a WeakMemory.

#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lowering.h"
#include "lang/weft/memory/shadows.h"

namespace weft::language {
namespace {

using Kind = syntax::Decl::Kind;
using Form = syntax::Expr::Kind;
using Property = ir::Property::Kind;

MemoryOrder order_named(const syntax::Expr& argument) {
  const std::vector<std::string> names{"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  const auto found = std::ranges::find(names, argument.span.text());
  if (found != names.end()) return static_cast<MemoryOrder>(found - names.begin());
  throw InputError(argument.span, "expected a memory order: relaxed, acquire, release, acq_rel or seq_cst");
}

MemoryOrder load_order(const syntax::Expr& argument, std::string_view what) {
  const MemoryOrder order = order_named(argument);
  if (releases(order) && order != MemoryOrder::SeqCst)
    throw InputError(argument.span, fmt::format("{} cannot release; it is relaxed, acquire or seq_cst", what));
  return order;
}

}  // namespace

MemoryModel Lowering::memory_from(const Expr& expr) {
  using Model = MemoryModel::Kind;
  if (expr.kind == Form::Block && expr.operands.size() == 1) return memory_from(expr[0]);
  if (expr.kind == Form::If && expr.operands.size() == 3) return memory_from(expr[constant_truth(expr[0]) ? 1 : 2]);
  const std::map<std::string_view, Model> models{
      {"tso", Model::Tso}, {"pso", Model::Pso}, {"release_acquire", Model::ReleaseAcquire}};
  const bool is_named = (expr.kind == Form::Word || expr.kind == Form::Call) && expr.operands.empty();
  const std::string_view word = is_named ? expr.word() : "";
  if (word == "sc" && expr.arguments.empty()) return {.span = expr.span};
  if (!models.contains(word))
    throw InputError(expr.span, "expected 'sc', 'tso(buffer: N)', 'pso(buffer: N)' or 'release_acquire(history: N)'");
  const std::string_view option = models.at(word) == Model::ReleaseAcquire ? "history" : "buffer";
  const auto given = options(expr.arguments, {option});
  if (given.empty()) throw InputError(expr.span, fmt::format("give a bound, as in '{}({}: 2)'", word, option));
  const ir::Integer bound = constant_number(*given.at(option));
  if (bound < 1 || bound > 64)
    throw InputError(given.at(option)->span,
                     fmt::format("the {} must hold from 1 to 64 values, not {}", option, bound));
  return {models.at(word), bound, expr.span};
}

/// The arguments from `first` on.
Ordering Lowering::ordering(const Expr& call, std::size_t first) {
  Ordering result;
  if (call.arguments.size() == first) return result;
  const Expr& named = *call.arguments[first].value;
  result.order = call.word() == "load" ? load_order(named, "a load") : order_named(named);
  if (call.word() == "store" && acquires(result.order) && result.order != MemoryOrder::SeqCst)
    throw InputError(named.span, "a store cannot acquire; it is relaxed, release or seq_cst");
  if (result.order != MemoryOrder::SeqCst)
    result.on_failure = acquires(result.order) ? MemoryOrder::Acquire : MemoryOrder::Relaxed;
  if (call.arguments.size() > first + 1)
    result.on_failure = load_order(*call.arguments.back().value, "an exchange that fails");
  return result;
}

/// Only once an earlier pass has shown what the threads use.
void Lowering::prepare_weak_memory() {
  const Sharing& sharing = assumed_.sharing;
  if (threads_.empty() || !errors_.empty() || sharing == Sharing{}) return;
  if (memory_.span.source == nullptr) memory_.span = threads_.front()->decl->name;
  Context context = fresh_context(memory_.span);
  const Temporarily switched(cx_, &context);
  WeakMemory::Setting setting{memory_, sharing, threads_};
  for (const syntax::DeclPtr& decl : design_.declarations) {
    const auto is_of_it = [&](const Sharing::Use& use) { return use.variable == decl->name.text(); };
    if (decl->kind == Kind::Var && std::ranges::any_of(sharing.uses, is_of_it))
      setting.variables.push_back({&variable(*decl), decl->atomic && !has_lock(*variable(*decl).type)});
  }
  for (const auto& [type, lock] : locks_) setting.locks.insert(type);

  const auto assume = [&](const std::string& sentence) {
    add_property(Property::Bound, {}, sentence, memory_.span, {}, code().truth(true));
  };
  if (memory_.kind == MemoryModel::Kind::Sc) {
    assume("memory is sequentially consistent: the weaker orders decide only what is a data race");
  } else {
    const std::string_view sentence =
        memory_.has_buffers() ? "some stores left a full buffer of {} early; a larger one allows more runs"
                              : "some values left a full history of {} early; a longer one allows more runs";
    setting.bound = mark(Property::Bound, {}, fmt::format(fmt::runtime(sentence), memory_.bound), memory_.span);
  }
  if (memory_.has_histories() && sharing.has_weak_order() && sharing.orders.contains(MemoryOrder::SeqCst))
    assume("seq_cst operations are ordered as they run; mixed with weaker ones, C++ allows a few more results");
  if (!sharing.has_weak_order()) {
    model_.warnings.push_back(Diagnostic::at(memory_.span,
                                             "every atomic access is seq_cst, so this memory behaves as 'sc' does; "
                                             "name an order, as in 'x.store(1, release)'"));
  }
  attempt(memory_.span, [&] { weak_memory_.emplace(model_, types_, labels_, std::move(setting)); });
}

void Lowering::note_sharing(const Place& place, bool writes) {
  const Decl* const decl = global(place.root->name);
  if (cx_->thread != nullptr && decl != nullptr && decl->kind == Kind::Var)
    sharing_.uses.insert({std::string(cx_->thread->name()), place.root->name, writes});
}

bool Lowering::is_weakly_atomic(const Target& target) const {
  if (!weak_memory_ || cx_->thread == nullptr || !target.atomic || target.ghost || has_lock(*target.type)) return false;
  return global(place_of(target.root).root->name)->kind == Kind::Var;
}

/// Runs `action` on the place, or on what stands in for it. `is_whole` says that no part of it is picked out.
void Lowering::through_memory(const Target& target, const Place& place, bool writes, bool is_whole,
                              const Action& action) {
  const Ordering& how = target.ordering;
  const bool stores = writes && is_whole && how.overwrites;
  if (cx_->thread != nullptr && target.atomic && !target.ghost) {
    sharing_.orders.insert({how.order, how.succeeded ? how.on_failure : how.order});
    if (!stores) note_sharing(place, false);
  }
  if (!weak_memory_ || !is_weakly_atomic(target)) {
    action(place);
    return;
  }

  const auto is_in_array = [](const ir::Selector& selector) { return selector.from->kind == Type::Kind::Array; };
  if (has_lock(*place.root->type) || !is_cell(*place.type, Grain::Elements) ||
      !std::ranges::all_of(place.path, is_in_array)) {
    throw InputError(target.span,
                     "with weak memory, a thread accesses an 'atomic var' whole, or one element of its "
                     "arrays at a time, and those are indexed by scalars");
  }
  if (memory_.has_histories()) cx_->effects |= Chooses;
  if (!cx_->stepping && !cx_->thread->points.empty()) cx_->thread->points.back().may_wait_on.push_back(place.root);
  ++cx_->changes;
  if (stores) {
    weak_memory_->store(running(), place, how.order, action);
  } else if (writes) {
    weak_memory_->update(running(), place, how, action);
  } else {
    weak_memory_->load(running(), place, how.order, action);
  }
}

void Lowering::check_ordered(const Place& place, bool writes, Span span) {
  if (!weak_memory_) return;
  const WeakMemory& memory = *weak_memory_;
  const std::size_t property = mark(Property::OfSteps, ir::Flaw::DataRace, "data_race", span);
  ++cx_->changes;
  memory.access_plainly(running(), place, writes, [&](const Place& cell, const ir::Text& other) {
    const ir::Text message =
        name_of(*cx_->thread, cx_->me) +
        ir::Text{writes ? " writes " : " reads ", ir::Where{cell}, fmt::format(" at line {}, but ", span.line())} +
        other + ir::Text{" does not happen before that"};
    code().emit(ir::Fail{ir::Flaw::DataRace, "data_race", message, property});
  });
}

void Lowering::fence(const Expr& call) {
  check_arguments(call, 0, true);
  const MemoryOrder order = ordering(call, 0).order;
  cx_->effects |= Shares;
  if (cx_->thread == nullptr) return;
  sharing_.orders.insert(order);
  sharing_.has_fences = true;
  if (!weak_memory_) return;
  const WeakMemory& memory = *weak_memory_;
  act();
  stop(call.span);
  ++cx_->changes;
  memory.fence(running(), order);
}

void Lowering::synchronise(const Place& lock, MemoryOrder order) {
  note_sharing(lock, false);
  if (weak_memory_ && cx_->thread != nullptr) weak_memory_->synchronise(running(), lock, order);
}

void Lowering::add_memory_rules(Actor& thread) {
  if (!weak_memory_) return;
  const WeakMemory& memory = *weak_memory_;
  Context context = fresh_context(memory_.span);
  const Temporarily switched(cx_, &context);
  cx_->thread = &thread;
  Head head;
  cx_->me = add_index(head, thread);
  if (memory.has_buffers()) add_drains(memory, head);
  if (!memory_.has_histories()) return;
  for (const ir::Variable* read : memory.read_by(thread)) add_catching_up(memory, head, *read);
}

void Lowering::add_drains(const WeakMemory& memory, const Head& head) {
  const auto add = [&](Head each, const ExprPtr& position, const std::string& title) -> ir::Rule& {
    each.condition.push_back(conjunct([&] { return memory.may_drain(running(), position); }));
    ir::Block body = code().capture([&] { memory.drain(running(), position); });
    return add_rule("drain", memory_.span, each, {title}, std::move(body));
  };
  // Only the oldest store is owed, or it could be overtaken for ever.
  add(head, code().number(0), "store buffer").fairness.name =
      ir::Text{"the store buffer of "} + name_of(*cx_->thread, cx_->me);
  if (memory_.kind != MemoryModel::Kind::Pso || memory_.bound == 1) return;
  Head later = head;
  const auto [loop, position] = code().loop_over(types_.range({1, memory_.bound - 1}));
  later.binders.emplace_back(loop);
  add(later, position, "store buffer, out of order").fairness.duty = ir::Fairness::Duty::Allowed;
}

/// A store becomes visible in the end. That decides only whether a thread gets on, so it is left out elsewhere.
void Lowering::add_catching_up(const WeakMemory& memory, Head head, const ir::Variable& variable) {
  const Actor& thread = *cx_->thread;
  ExprPtr matters = code().truth(std::ranges::count(design_.declarations, Kind::Liveness, &Decl::kind) > 0);
  for (std::size_t i = 0; i < thread.points.size(); ++i) {
    if (std::ranges::count(thread.points[i].may_wait_on, &variable) > 0)
      matters = code().either(matters, is_at(thread, cx_->me, i));
  }
  if (known(matters) == 0) return;
  Place cell = ir::place_of(variable, code().here);
  while (!is_cell(*cell.type, Grain::Elements)) {
    const auto [loop, index] = code().loop_over(*cell.type->index);
    head.binders.emplace_back(loop);
    cell = code().element(cell, index);
  }
  head.condition.push_back({{}, code().both(matters, memory.lags(running(), cell))});
  ir::Block body = code().capture([&] { memory.catch_up(running(), cell); });
  add_rule("catch up", memory_.span, head, {"comes to see a newer ", ir::Where{cell}}, std::move(body));
}

}  // namespace weft::language
