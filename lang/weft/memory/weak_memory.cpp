#include "lang/weft/memory/weak_memory.h"

#include <algorithm>
#include <utility>

#include "lang/weft/memory/shadows.h"
#include "lang/weft/semantics/context.h"

namespace weft::weftlang {
namespace {

void add_drains(Context& cx, const WeakMemory& memory, const RuleHeader& header) {
  Code& code = cx.code;
  const WeakMemory::Who who{code, *cx.thread, cx.me};
  const auto add = [&](RuleHeader each, const ExprPtr& position, const std::string& title) -> ir::Rule& {
    Conjunct& ready = each.condition.emplace_back();
    ready.setup = code.capture([&] { ready.test = memory.may_drain(who, position); });
    ir::Block body = code.capture([&] { memory.drain(who, position); });
    ir::Rule& rule = add_rule(cx, "drain", memory.model().span, each, {title}, std::move(body));
    rule.may_spin = true;
    return rule;
  };
  // Fairness is only for the oldest store, or it could be overtaken for ever.
  add(header, code.number(0), "store buffer").fairness.name =
      ir::Text{"the store buffer of "} + name_of(*cx.thread, cx.me);
  if (memory.model().kind != MemoryModel::Kind::Pso || memory.model().bound == 1) return;
  RuleHeader later = header;
  const auto [loop, position] = code.loop_over(code.types().range({1, memory.model().bound - 1}));
  later.binders.emplace_back(loop);
  add(later, position, "store buffer, out of order").fairness.strength = Strength::Allowed;
}

/// A store becomes visible in the end. That changes no variable, so it is left out unless a thread may wait for it, or
/// a property is about runs or steps.
void add_catching_up(Context& cx, const WeakMemory& memory, RuleHeader header, const ir::Variable& variable,
                     bool all_steps_matter) {
  Code& code = cx.code;
  const WeakMemory::Who who{code, *cx.thread, cx.me};
  const Actor& thread = *cx.thread;
  ExprPtr matters = code.truth(all_steps_matter);
  for (std::size_t i = 0; i < thread.points.size(); ++i) {
    if (std::ranges::count(thread.points[i].may_wait_on, &variable) > 0)
      matters = code.either(matters, is_at(code, thread, cx.me, i));
  }
  if (known(matters) == 0) return;
  Place cell = ir::place_of(variable, code.here);
  while (!is_cell(*cell.type, Grain::Elements)) {
    const auto [loop, index] = code.loop_over(*cell.type->index);
    header.binders.emplace_back(loop);
    cell = code.element(cell, index);
  }
  header.condition.push_back({{}, code.both(matters, memory.lags(who, cell))});
  ir::Block body = code.capture([&] { memory.catch_up(who, cell); });
  add_rule(cx, "catch up", memory.model().span, header, {"comes to see a newer ", ir::Where{cell}}, std::move(body))
      .may_spin = true;
}

}  // namespace

WeakMemory::WeakMemory(const Code& outside, Setting setting)
    : outside_(outside.fresh(setting.model.span)), setting_(std::move(setting)), nothing_(&model_.types.record({})) {
  for (const Variable& each : setting_.variables) {
    const auto writes = [&](const Actor* thread) { return uses(*thread, *each.variable, true); };
    if (setting_.locks.occur_in(*each.variable->type)) with_locks_.push_back(each.variable);
    if (each.is_atomic) atomics_.push_back(each.variable);
    if (!each.is_atomic && std::ranges::any_of(setting_.threads, writes)) plains_.push_back(each.variable);
  }
  lay_out_views();
  const auto add_shadow = [&](const ir::Variable* variable, Grain grain,
                              const std::function<const Type&(const Type&)>& cell) {
    shadows_[variable] = &model_.add_global(
        "order of " + variable->name, shadow_type(model_.types, *variable->type, grain, cell), true, ir::Role::Private);
  };
  for (const ir::Variable* variable : atomics_)
    add_shadow(variable, Grain::Elements,
               [&](const Type& cell) -> const Type& { return model().has_histories() ? history_type(cell) : *view_; });
  for (const ir::Variable* variable : with_locks_)
    add_shadow(variable, Grain::Fields,
               [&](const Type& cell) -> const Type& { return setting_.locks.contains(cell) ? *view_ : *nothing_; });
  lay_out_threads();
  if (has_buffers()) define_flushes();
  if (model().has_histories()) define_garbage_collection();
}

void WeakMemory::lay_out_views() {
  const auto shadow = [&](const ir::Variable* variable, Grain grain, const Type& for_cell) {
    const auto unless_lock = [&](const Type& cell) -> const Type& {
      return setting_.locks.contains(cell) ? *nothing_ : for_cell;
    };
    return ir::Field{variable->name, &shadow_type(model_.types, *variable->type, grain, unless_lock)};
  };
  std::vector<ir::Field> ranks;
  for (const ir::Variable* variable : atomics_) {
    if (model().has_histories()) ranks.push_back(shadow(variable, Grain::Elements, types_.range({0, model().bound})));
  }
  std::vector<ir::Field> marks;
  for (const ir::Variable* variable : plains_) {
    // After the write's mark, the reads' by the thread's number.
    std::vector<ir::Field> missed{{"write", &types_.boolean()}};
    for (const Actor* thread : setting_.threads) {
      const Type& each = thread->index == nullptr ? types_.boolean() : types_.array(*thread->index, types_.boolean());
      missed.push_back({std::string(thread->name()), uses(*thread, *variable, false) ? &each : nothing_});
    }
    marks.push_back(shadow(variable, Grain::Fields, model_.types.record(std::move(missed))));
  }
  const Type& all_ranks = model_.types.record(std::move(ranks));
  view_ = &model_.types.record({{"ranks", &all_ranks}, {"missed", &model_.types.record(std::move(marks))}});
  if (model().has_histories()) sequential_ = &model_.add_global("order of seq_cst", all_ranks, true, ir::Role::Private);
}

void WeakMemory::lay_out_threads() {
  const Type* const at_fence = setting_.sharing.has_fences ? view_ : nothing_;
  const Type* const buffer = model().has_buffers() && !atomics_.empty() ? &buffer_type() : nothing_;
  const Type& one = model_.types.record({{"view", view_},
                                         {"released", at_fence},
                                         {"acquired", at_fence},
                                         {"ended", &types_.boolean()},
                                         {"buffer", buffer}});
  for (const Actor* thread : setting_.threads) {
    threads_[thread] = &model_.add_global("memory of " + std::string(thread->name()),
                                          thread->index == nullptr ? one : model_.types.array(*thread->index, one),
                                          true, ir::Role::Private);
  }
}

/// It has room for one message beyond the bound, which goes within the step.
const Type& WeakMemory::history_type(const Type& cell) {
  const Type& ranks = types_.range({0, model().bound});
  const Type& one = model_.types.record({{"value", &cell}, {"view", view_}, {"glued", &types_.boolean()}});
  return model_.types.record({{"newest", &ranks}, {"messages", &model_.types.array(ranks, one)}});
}

bool WeakMemory::uses(const Actor& thread, const ir::Variable& variable, bool writes) const {
  return setting_.sharing.uses.contains({std::string(thread.name()), variable.name, writes});
}

void WeakMemory::for_each_instance(Code& code, const Actor& thread, const std::function<void(const Who&)>& body) {
  weftlang::for_each_instance(code, thread, [&](const ExprPtr& me) { body({code, thread, me}); });
}

Place WeakMemory::own(const Who& who, ThreadField field) const {
  const Place all = ir::place_of(*threads_.at(&who.thread), who.code.here);
  return who.code.field(who.me ? who.code.element(all, who.me) : all, field);
}

Place WeakMemory::hidden(const Code& code, const Place& cell) const {
  return shadow_of(code, ir::place_of(*shadows_.at(cell.root), code.here), cell);
}

const ir::Function& WeakMemory::define(std::string name, const Actor* thread,
                                       const std::function<void(Code&, const ExprPtr& me)>& body) {
  ir::Function& function = model_.functions.emplace_back(ir::Function{std::move(name)});
  Code code = outside_.fresh(model().span);
  function.body = code.capture([&] {
    const bool has_index = thread != nullptr && thread->index != nullptr;
    body(code, has_index ? code.scalar_parameter(function, *thread->index) : nullptr);
  });
  function.frame = code.frame();
  return function;
}

void WeakMemory::load(const Who& who, const Place& cell, MemoryOrder order, const Action& action) const {
  const Place value = who.code.copy(cell);
  if (model().has_histories()) {
    const ExprPtr chosen = choose_message(who, cell);
    require_coherence(who, cell, chosen, order, false);
    read_message(who, cell, chosen, value);
    acquire(who, message(who.code, cell, chosen, MessageView), order);
    collect(who.code);
  } else if (has_buffers()) {
    load_through_buffer(who, cell, order, value);
  } else {
    who.code.emit(read_remark(cell, value));
    acquire(who, hidden(who.code, cell), order);
  }
  action(value);
}

void WeakMemory::store(const Who& who, const Place& cell, MemoryOrder order, const Action& action) const {
  const Place value = who.code.temporary(*cell.type);
  action(value);
  if (model().has_histories()) {
    const ExprPtr chosen = choose_message(who, cell);
    require_coherence(who, cell, chosen, order, true);
    insert_message(who, cell, chosen, value, order, false);
    collect(who.code);
  } else if (has_buffers() && order != MemoryOrder::SeqCst) {
    store_in_buffer(who, cell, order, value);
  } else {
    flush(who);
    who.code.store(cell, value);
    release(who, hidden(who.code, cell), order);
  }
}

void WeakMemory::update(const Who& who, const Place& cell, const Ordering& ordering, const Action& action) const {
  Code& code = who.code;
  const ExprPtr succeeded = ordering.succeeded ? ordering.succeeded : code.truth(true);
  if (!model().has_histories()) {
    flush(who);
    code.emit(read_remark(cell, cell));
    action(cell);
    const Place view = hidden(code, cell);
    code.when(succeeded, code.capture([&] {
      acquire(who, view, ordering.order);
      const Place handed_on = code.temporary(*view_);
      release(who, handed_on, ordering.order);
      join(code, view, handed_on);
    }),
              code.capture([&] { acquire(who, view, ordering.on_failure); }));
    return;
  }
  const Place value = code.copy(cell);
  const ExprPtr chosen = choose_message(who, cell);
  // The action may fail, which it must not do on a value that it could never have read.
  if (!ordering.succeeded) require_coherence(who, cell, chosen, ordering.order, true);
  read_message(who, cell, chosen, value);
  action(value);
  code.when(succeeded, code.capture([&] {
    if (ordering.succeeded) require_coherence(who, cell, chosen, ordering.order, true);
    acquire(who, message(code, cell, chosen, MessageView), ordering.order);
    insert_message(who, cell, chosen, value, ordering.order, true);
  }),
            code.capture([&] {
              require_coherence(who, cell, chosen, ordering.on_failure, false);
              acquire(who, message(code, cell, chosen, MessageView), ordering.on_failure);
            }));
  collect(code);
}

void WeakMemory::fence(const Who& who, MemoryOrder order) const {
  Code& code = who.code;
  const Place current = own(who, Current);
  if (acquires(order)) join(code, current, own(who, Acquired));
  if (order == MemoryOrder::SeqCst) flush(who);
  if (order == MemoryOrder::SeqCst && model().has_histories()) {
    const Place shared = ir::place_of(*sequential_, code.here);
    join(code, code.field(current, Ranks), shared);
    copy(code, shared, code.field(current, Ranks));
  }
  if (releases(order)) copy(code, own(who, Released), current);
  if (releases(order)) hold_back(who);
  collect(code);
}

void WeakMemory::synchronise(const Who& who, const Place& lock, MemoryOrder order) const {
  flush(who);
  if (acquires(order)) join(who.code, own(who, Current), hidden(who.code, lock));
  if (releases(order)) join(who.code, hidden(who.code, lock), own(who, Current));
  collect(who.code);
}

void WeakMemory::retire(const Who& who) const {
  for (const ThreadField field : {Current, Released, Acquired}) {
    if (own(who, field).type->bits > 0) who.code.emit(ir::Fill{own(who, field)});
  }
  who.code.store(own(who, Ended), who.code.truth(true));
  collect(who.code);
}

void add_memory_rules(const Code& outside, const WeakMemory& memory, Actor& thread, bool all_steps_matter) {
  Context cx{outside.fresh(memory.model().span)};
  cx.thread = &thread;
  RuleHeader header;
  cx.me = add_index(cx.code, header, thread);
  if (memory.has_buffers()) add_drains(cx, memory, header);
  if (!memory.model().has_histories()) return;
  // A thread that only writes could otherwise put its stores before another's for ever.
  for (const ir::Variable* used : memory.used_by(thread, all_steps_matter))
    add_catching_up(cx, memory, header, *used, all_steps_matter);
}

}  // namespace weft::weftlang
