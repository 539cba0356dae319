#include <fmt/format.h>

#include <algorithm>

#include "lang/ir/effects.h"
#include "lang/weft/lower/lowering.h"
#include "lang/weft/memory/failed_try.h"
#include "lang/weft/memory/shadows.h"
#include "lang/weft/semantics/arguments.h"

namespace weft::weftlang {

MemoryModel MemoryLowering::model_from(const Expr& written) {
  using Model = MemoryModel::Kind;
  const Expr& expr = lowering_.chosen_branch(written);
  const std::map<std::string_view, Model> models{
      {"tso", Model::Tso}, {"pso", Model::Pso}, {"release_acquire", Model::ReleaseAcquire}};
  const bool is_named = (expr.kind == Form::Word || expr.kind == Form::Call) && expr.operands.empty();
  const std::string_view word = is_named ? expr.word() : "";
  if (word == "sc" && expr.arguments.empty()) return {.span = expr.span};
  if (!models.contains(word))
    throw InputError(expr.span, "expected 'sc', 'tso(buffer: N)', 'pso(buffer: N)' or 'release_acquire(history: N)'");
  const std::string_view option = models.at(word) == Model::ReleaseAcquire ? "history" : "buffer";
  const auto given = options(expr.arguments, {option});
  if (given.empty()) reject(expr.span, "give a bound, as in '{}({}: 2)'", word, option);
  const ir::Integer bound = lowering_.constant_number(*given.at(option));
  if (bound < 1 || bound > 64)
    reject(given.at(option)->span, "the {} must hold from 1 to 64 values, not {}", option, bound);
  return {models.at(word), bound, expr.span};
}

void MemoryLowering::prepare(const std::vector<Actor*>& threads) {
  const Sharing& sharing = assumed_.sharing;
  if (threads.empty() || !lowering_.errors().empty() || sharing == Sharing{}) return;
  if (declared_.span.source == nullptr) declared_.span = threads.front()->decl->name;
  const auto context = lowering_.enter_context(declared_.span);
  WeakMemory::Setting setting{declared_, sharing, threads};
  for (const syntax::DeclPtr& decl : module_.declarations) {
    const auto is_of_it = [&](const Sharing::Use& use) { return use.variable == decl->name.text(); };
    if (decl->kind == Kind::Var && std::ranges::any_of(sharing.uses, is_of_it))
      setting.variables.push_back(
          {&lowering_.variable(*decl), decl->atomic && !lock_types_.occur_in(*lowering_.variable(*decl).type)});
  }
  setting.locks = lock_types_;

  if (declared_.kind == MemoryModel::Kind::Sc) {
    model_.remarks.emplace_back("memory is sequentially consistent: the weaker orders decide only what is a data race");
  } else {
    const std::string_view sentence =
        declared_.has_buffers() ? "some stores left a full buffer of {} early; a larger one allows more runs"
                                : "some values left a full history of {} early; a longer one allows more runs";
    setting.bound = step_property(code(), ir::Property::Kind::Bound, {},
                                  fmt::format(fmt::runtime(sentence), declared_.bound), declared_.span);
  }
  if (declared_.has_histories() && sharing.has_weak_order() && sharing.orders.contains(MemoryOrder::SeqCst))
    model_.remarks.emplace_back(
        "seq_cst operations are ordered as they run; mixed with weaker ones, C++ allows a few more results");
  if (!sharing.has_weak_order()) {
    model_.warnings.push_back(Diagnostic::at(declared_.span,
                                             "every atomic access is seq_cst, so this memory behaves as 'sc' does; "
                                             "name an order, as in 'x.store(1, release)'"));
  }
  for (const auto& [shared, is_atomic] : setting.variables) {
    if (is_atomic && sharing.has_weak_order()) refuse_stores_by_rules(*shared);
  }
  lowering_.attempt(declared_.span, [&] { weak_memory_.emplace(code(), std::move(setting)); });
}

/// A rule writes memory itself. That would lose a value from the history, and keep the release of a thread's store.
void MemoryLowering::refuse_stores_by_rules(const ir::Variable& atomic) {
  const auto stores = [&](const Sharing::Use& use) { return use.variable == atomic.name && use.writes; };
  if (atomic.role == ir::Role::Ghost) return;
  if (!declared_.has_histories() && std::ranges::none_of(assumed_.sharing.uses, stores)) return;
  for (const ir::Rule& rule : model_.rules) {
    if (std::ranges::count(ir::effects_of(rule).writes, &atomic) == 0) continue;
    lowering_.report(Diagnostic::at(
        rule.span, fmt::format("this writes '{}', but with weak memory a rule's store has no place in the order of "
                               "the threads' accesses; make it a thread",
                               atomic.name)));
  }
}

void MemoryLowering::note_order(MemoryOrder order, Span span) {
  sharing_.orders.insert(order);
  if (order != MemoryOrder::SeqCst && !first_weak_order_) first_weak_order_ = span;
}

/// Whoever names a weak order means more runs than the default has.
void MemoryLowering::require_memory() {
  if (!first_weak_order_ || module_.has(Kind::Memory)) return;
  model_.objection = Diagnostic::at(*first_weak_order_,
                                    "this names an order weaker than seq_cst, so the model must declare its memory: "
                                    "'memory release_acquire(history: 2)' as in C++, 'memory tso(buffer: 2)' as on "
                                    "x86, or 'memory sc' to look only for data races");
}

void MemoryLowering::note_sharing(const Place& place, bool writes) {
  const Decl* const decl = globals_.find(place.root->name);
  if (cx_->thread != nullptr && decl != nullptr && decl->kind == Kind::Var)
    sharing_.uses.insert({std::string(cx_->thread->name()), place.root->name, writes});
}

bool MemoryLowering::is_weakly_atomic(const Lvalue& target) const {
  if (!weak_memory_ || cx_->thread == nullptr || !target.atomic || lock_types_.occur_in(*target.type)) return false;
  const Decl& decl = *globals_.find(place_of(target.root).root->name);
  return decl.kind == Kind::Var && !decl.ghost;
}

/// Runs `action` on the place, or on what stands in for it. `is_whole` says that no part of it is picked out.
void MemoryLowering::through_memory(const Lvalue& target, const Place& place, bool writes, bool is_whole,
                                    const WeakMemory::Action& action) {
  const Ordering& how = target.ordering;
  const bool stores = writes && is_whole && how.overwrites;
  if (cx_->thread != nullptr && target.atomic && !target.ghost) {
    note_order(how.order, target.span);
    if (how.succeeded) note_order(how.on_failure, target.span);
    if (!stores) note_sharing(place, false);
  }
  if (!weak_memory_ || !is_weakly_atomic(target)) {
    action(place);
    return;
  }

  const auto is_in_array = [](const ir::Selector& selector) { return selector.from->kind == Type::Kind::Array; };
  if (target.ghost || (writes && how.overwrites && !is_whole) || lock_types_.occur_in(*place.root->type) ||
      !is_cell(*place.type, Grain::Elements) || !std::ranges::all_of(place.path, is_in_array)) {
    throw InputError(target.span,
                     "with weak memory, a thread accesses an 'atomic var' whole, or one element of its "
                     "arrays at a time, and those are indexed by scalars");
  }
  // Even a load changes what the thread can see from then on.
  if (const std::optional<Taint> ghost = cx_->controlling_ghost() ? cx_->controlling_ghost() : target.ghost_key;
      ghost && !cx_->is_observer)
    throw InputError(ghost->span, ghost->complaint);
  if (declared_.has_histories()) cx_->effects |= Chooses;
  ++cx_->changes;
  if (stores) {
    weak_memory_->store(running(), place, how.order, action);
  } else if (writes) {
    weak_memory_->update(running(), place, how, action);
  } else {
    weak_memory_->load(running(), place, how.order, action);
  }
}

void MemoryLowering::check_ordered(const Place& place, bool writes, Span span) {
  if (!weak_memory_) return;
  const WeakMemory& memory = *weak_memory_;
  const std::size_t property = step_property(code(), ir::Property::Kind::OfSteps, Flaw::DataRace, "data_race", span);
  ++cx_->changes;
  memory.access_plainly(running(), place, writes, [&](const Place& cell, const ir::Text& other) {
    const ir::Text message =
        name_of(*cx_->thread, cx_->me) +
        ir::Text{writes ? " writes " : " reads ", ir::Where{cell}, fmt::format(" at {}, but ", code().line(span))} +
        other + ir::Text{" does not happen before that"};
    // An `await` that is false has raced all the same.
    code().emit(ir::Fail{Flaw::DataRace, "data_race", message, property, !cx_->stepping});
  });
}

void MemoryLowering::fence(const Expr& call) {
  check_arguments(call, 0, 1);
  const MemoryOrder order = ordering(call, 0).order;
  cx_->effects |= Shares | Fences;
  if (cx_->thread == nullptr) return;
  note_order(order, call.span);
  sharing_.has_fences = true;
  if (!weak_memory_) return;
  const WeakMemory& memory = *weak_memory_;
  // Within a function, a ghost may have decided on the call.
  if (const std::optional<Taint> ghost = cx_->controlling_ghost()) throw InputError(ghost->span, ghost->complaint);
  cx_->note_action();
  cx_->stop(call.span);
  ++cx_->changes;
  memory.fence(running(), order);
}

void MemoryLowering::synchronise(const Place& lock, MemoryOrder order) {
  note_sharing(lock, false);
  if (cx_->failed_try != nullptr && acquires(order)) cx_->failed_try->note(lock);
  if (cx_->failed_try != nullptr && releases(order)) cx_->failed_try->note_release();
  if (weak_memory_ && cx_->thread != nullptr) weak_memory_->synchronise(running(), lock, order);
}

}  // namespace weft::weftlang
