#include "lang/weft/threads/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <utility>

#include "lang/builders/collections.h"
#include "lang/builders/rules.h"
#include "lang/builders/values.h"
#include "lang/ir/effects.h"
#include "lang/weft/threads/ghost_assertions.h"
#include "lang/weft/threads/slicer.h"

namespace weft::weftlang {
namespace {

/// `x += 1`
std::string code_of(const Point& point) {
  constexpr std::size_t longest = 38;
  const Span span = point.span;
  std::string_view text = span.source->line(span.line());
  const bool closes = span.text() == "}";
  if (closes || (point.statement.source == span.source && point.statement.line() == span.line()))
    text = point.statement.text();
  text = text.substr(0, std::min({text.find("//"), text.find('\n'), closes ? text.find('{') : text.size()}));
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  const std::string shown = (closes ? "end of " : "") + std::string(text.substr(0, text.find_last_not_of(" \t\r") + 1));
  return shown.size() <= longest ? shown : shown.substr(0, shown.rfind(' ', longest - 4)) + " ...";
}

ir::Block suspend(Code& code, const Actor& thread, const ExprPtr& me, std::size_t point) {
  return code.capture([&] {
    const Place own = state_of(code, thread, me);
    code.emit(ir::Fill{own});
    code.store(code.field(own, 0), code.number(point));
    const std::vector<Operand> slots = unpack(code, own, point);
    const std::vector<const ir::Variable*>& saved = thread.points[point].saved;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const ir::Variable& variable = *saved[i];
      code.store(place_of(slots[i]), variable.storage == ir::Variable::Storage::Value
                                         ? Operand(Builder::name(variable, variable.type->values, code.here))
                                         : ir::place_of(variable, code.here));
    }
    code.emit(ir::Return{});
  });
}

ir::Block restore(Code& code, const Actor& thread, const ExprPtr& me, std::size_t point) {
  return code.capture([&] {
    const std::vector<Operand> slots = unpack(code, state_of(code, thread, me), point);
    const std::vector<const ir::Variable*>& saved = thread.points[point].saved;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (saved[i]->storage == ir::Variable::Storage::Value) {
        code.emit(ir::Bind{saved[i], value_of(slots[i])});
        continue;
      }
      code.emit(ir::Declare{saved[i]});
      code.store(ir::place_of(*saved[i], code.here), slots[i]);
    }
  });
}

/// Where a step may lead, from each point.
using Successors = std::vector<std::set<std::size_t>>;

/// Leaves the points between loops too, which does no harm.
std::vector<bool> points_on_loops_without_locks(const Actor& thread, const Successors& successors) {
  std::vector<bool> remains(successors.size());
  for (std::size_t i = 0; i < remains.size(); ++i)
    remains[i] = thread.points[i].is_in_while && !thread.points[i].changes_lock;
  for (std::vector<bool> before; std::exchange(before, remains) != remains;) {
    std::vector<bool> is_entered(remains.size());
    for (std::size_t i = remains.size(); i-- > 0;) {
      remains[i] = remains[i] && std::ranges::any_of(successors[i], [&](std::size_t to) { return remains[to]; });
      for (const std::size_t to : successors[i]) is_entered[to] = is_entered[to] || (remains[i] && to <= i);
    }
    for (std::size_t i = 0; i < remains.size(); ++i) {
      remains[i] = remains[i] && is_entered[i];
      for (const std::size_t to : successors[i]) is_entered[to] = is_entered[to] || remains[i];
    }
  }
  return remains;
}

/// `rules` has the rule of each point that has one.
void mark_spinning(ir::Model& model, const Actor& thread, const Successors& successors,
                   const std::vector<std::size_t>& rules) {
  ir::Actor& described = *std::ranges::find(model.actors, thread.state, &ir::Actor::state);
  const std::vector<bool> may_spin = points_on_loops_without_locks(thread, successors);
  std::set<bool> idleness;
  for (std::size_t i = 0; i < may_spin.size(); ++i) {
    if (!may_spin[i]) continue;
    described.stops[i].spin_rule = rules[i];
    model.rules[rules[i]].may_spin = true;
    idleness.insert(described.stops[i].is_idle);
  }
  if (idleness.size() > 1) model.spinning.positions_matter = true;
}

}  // namespace

void lay_out(const Code& code, Actor& thread, const ir::Block& body) {
  const std::string in_order = "a thread takes its members in order, over several steps";
  std::vector<TypeTable::Alternative> cases(thread.points.size());
  for (auto& [point, needs] : resumptions(body)) {
    std::erase(needs.live, thread.me);
    for (const ir::Variable* variable : needs.live) {
      const auto ghost = thread.ghost_locals.find(variable);
      // The counter of a loop is part of the thread's position, whatever the loop is for.
      const bool is_ghost = ghost != thread.ghost_locals.end() && ghost->second <= thread.points[point].ghost_locals &&
                            std::ranges::count(needs.loops, variable, &ir::Loop::variable) == 0;
      cases[point].parts.push_back({variable->name, variable->type, is_ghost ? ir::Role::Ghost : ir::Role::Plain});
    }
    for (const ir::Loop* loop : needs.loops) {
      if (loop->variable->type->kind != Type::Kind::Scalarset) continue;
      code.model().asymmetries.push_back({loop->variable->type, loop->span, in_order});
    }
    thread.points[point].is_used = true;
    thread.points[point].is_in_while = needs.is_in_while;
    thread.points[point].saved = needs.live;
  }
  for (std::size_t i = 0; i < cases.size(); ++i)
    cases[i].name = i + 1 == cases.size() ? "done" : fmt::format("line {}", thread.points[i].span.line());
  const Type& one = code.types().tagged(std::string(thread.name()), cases);
  thread.state = &code.model().add_global(
      one.name, thread.index == nullptr ? one : code.types().array(*thread.index, one), true, ir::Role::Private);
  ir::Actor& described = code.model().actors.emplace_back(ir::Actor{thread.state, thread.index});
  for (const Point& point : thread.points)
    described.stops.push_back({point.span, code_of(point), point.has_label("idle"), point.is_ghost_controlled});
}

const ir::Function& add_steps(Context& cx, const ir::Block& body, const LockTypes& locks, const Type& thread_id,
                              std::size_t fairness_group) {
  Code& code = cx.code;
  Actor& thread = *cx.thread;
  std::vector<ir::Rule>& rules = code.model().rules;
  Successors successors(thread.points.size());
  std::vector<std::size_t> rule_at(thread.points.size());
  const auto step_from = [&](std::optional<std::size_t> from) {
    ir::Block step = slice(body, from, code.build(), [&](std::size_t to) {
      if (from) successors[*from].insert(to);
      return suspend(code, thread, cx.me, to);
    });
    check_ghost_assertions(step, thread.backups);
    return step;
  };
  const std::size_t first_rule = rules.size();
  for (std::size_t i = 0; i + 1 < thread.points.size(); ++i) {
    Point& point = thread.points[i];
    if (!point.is_used) continue;
    code.here = point.span;
    RuleHeader header{.condition = {{{}, is_at(code, thread, cx.me, i)}}};
    if (thread.me != nullptr)
      header.binders = {ir::Loop{thread.me, Builder::every(*thread.index, point.span), point.span}};
    ir::Block step = restore(code, thread, cx.me, i);
    // Saved traces know a step by its title, so the file goes in a remark.
    if (code.is_imported(point.span))
      step.push_back({Note{Note::Kind::Remark, {"at " + code.line(point.span)}}, point.span});
    if (thread.before_each_step != nullptr)
      step.push_back({ir::Call{thread.before_each_step, as_operands(cx.me)}, point.span});
    extend(step, step_from(i));
    if (point.may_wait) point.may_wait_on = effects_of(step).reads;
    rule_at[i] = rules.size();
    const std::string title = fmt::format("line {}  {}", point.span.line(), code_of(point));
    ir::Rule& rule =
        add_rule(cx, std::string(thread.name()), point.span, header, {title}, with_dead_locals(std::move(step)));
    rule.fairness = {point.is_fair ? Strength::Strong : Strength::Weak, fairness_group, header.binders.size(),
                     name_of(thread, cx.me)};
    rule.caption.push_back({Note{Note::Kind::Code, {code_of(point)}}, point.span});
    rule.waiting = rule.caption;
    ir::Block why = restore(code, thread, cx.me, i);
    std::ranges::copy(point.waiting.empty()
                          ? code.remark({fmt::format("is at {}  {}", code.line(point.span), code_of(point))})
                          : point.waiting,
                      std::back_inserter(why));
    if (!point.has_label("idle")) rule.waiting.push_back(ir::when(header.condition.front().test, std::move(why)));

    if (!point.condvar || !locks.at(*point.condvar->type).spurious) continue;
    ir::Block wake = code.capture([&, condvar = *point.condvar] {
      code.append(restore(code, thread, cx.me, i));
      const Operand me = identity_of(code, thread_id, thread, cx.me);
      code.unless(contains(code, condvar, me), code.only(ir::Abandon{}));
      remove(code, condvar, me);
    });
    add_rule(cx, "spurious wake-up", point.span, header,
             {fmt::format("line {}  wakes up spuriously", point.span.line())}, std::move(wake))
        .fairness.strength = Strength::Allowed;
  }

  ir::Function& prologue = code.model().functions.emplace_back(ir::Function{std::string(thread.name())});
  prologue.body = code.capture([&] {
    if (thread.me != nullptr) code.emit(ir::Bind{thread.me, code.scalar_parameter(prologue, *thread.index)});
    code.append(step_from(std::nullopt));
  });
  prologue.frame = code.frame();
  for (std::size_t i = first_rule; i < rules.size(); ++i) rules[i].frame = code.frame();
  mark_spinning(code.model(), thread, successors, rule_at);
  return prologue;
}

}  // namespace weft::weftlang
