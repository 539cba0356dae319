#include <algorithm>
#include <string>
#include <utility>

#include "lang/weft/memory/shadows.h"
#include "lang/weft/memory/weak_memory.h"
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

/// A store becomes visible in the end. That decides only whether a thread gets on, so it is left out elsewhere.
void add_catching_up(Context& cx, const WeakMemory& memory, RuleHeader header, const ir::Variable& variable,
                     bool has_liveness) {
  Code& code = cx.code;
  const WeakMemory::Who who{code, *cx.thread, cx.me};
  const Actor& thread = *cx.thread;
  ExprPtr matters = code.truth(has_liveness);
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

void add_memory_rules(const Code& outside, const WeakMemory& memory, Actor& thread, bool has_liveness) {
  Context cx{outside.fresh(memory.model().span)};
  cx.thread = &thread;
  RuleHeader header;
  cx.me = add_index(cx.code, header, thread);
  if (memory.has_buffers()) add_drains(cx, memory, header);
  if (!memory.model().has_histories()) return;
  // A thread that only writes could otherwise put its stores before another's for ever.
  for (const ir::Variable* used : memory.used_by(thread, has_liveness))
    add_catching_up(cx, memory, header, *used, has_liveness);
}

}  // namespace weft::weftlang
