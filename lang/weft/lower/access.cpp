// Reads and writes of a Lvalue: who may make them, and what they are to a thread.

#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/memory/failed_try.h"
#include "lang/weft/semantics/operators.h"

namespace weft::weftlang {

Operand Lowering::read(const Lvalue& target) {
  if (lock_types_.occur_in(*target.type) && !cx_->is_observer) {
    throw InputError(target.span, "a lock has no value to read or copy, except in a property or an assertion");
  }
  note_read(target);
  if (takes_a_step_for_each_element(target)) return read_elements(target);
  if (const auto* value = std::get_if<ExprPtr>(&target.root)) return Builder::spanning(*value, target.span);
  const auto has_cases = [](const Lvalue::Step& step) {
    return step.kind == Lvalue::Step::Kind::Key && branches_on(type_of(step.key));
  };
  const bool is_step = cx_->stepping && target.in_state && !target.ghost;
  const bool copied = is_step || std::ranges::any_of(target.steps, has_cases);
  Place result = copied ? code().temporary(*target.type, target.span.quote()) : Place{};
  with_place(target, place_of(target.root), 0, false, false, [&](const Place& found) {
    if (copied) code().store(result, found);
    if (is_step && !memory_.is_weakly_atomic(target)) code().emit(read_remark(found, found));
    if (!copied) result = found;
  });
  result.span = target.span;
  // A scalar is checked as it is loaded, but the rest is copied and compared as bits.
  const bool may_be_in_init =
      cx_->is_start ||
      (cx_->is_function && (module_.has(Kind::Init) || member(cx_->node, "init", Kind::Init) != nullptr));
  if (may_be_in_init && target.in_state && !target.type->is_scalar())
    require_set(result, fmt::format("'{}' is read before all of it is set", target.span.quote()));
  return result;
}

void Lowering::note_read(const Lvalue& target) {
  if (target.local != nullptr && target.local->taint) cx_->add_taint(target.span, target.local->taint->complaint);
  if (target.in_state) cx_->effects |= Reads;
  if (target.ghost) {
    cx_->add_taint(target.span,
                   fmt::format("'{}' is a ghost: only properties, assertions and other ghosts may depend on it",
                               target.span.quote()));
  } else if (target.foreign != nullptr && cx_->is_actor()) {
    cx_->add_taint(target.span,
                   fmt::format("'{}' belongs to another node; ask for it with a message", target.span.quote()));
  } else if (target.foreign != nullptr) {
    cx_->effects |= ReadsNodes;
  }
}

void Lowering::modify(const Lvalue& target, const Action& action) {
  if (!target.fixed.empty()) reject(target.span, "cannot change '{}': it {}", target.span.quote(), target.fixed);
  if (target.in_state) cx_->effects |= Reads | Writes;
  if (target.in_state && !target.ghost) cx_->note_action();
  if (!target.in_state && !target.ghost && cx_->taint) {
    target.local->taint = cx_->taint;
    if (cx_->thread != nullptr) cx_->thread->note_ghost_from_here(*place_of(target.local->operand).root);
  }
  if (target.foreign != nullptr && !target.ghost) {
    if (cx_->is_actor()) reject(target.span, "'{}' belongs to another node; send it a message", target.span.quote());
    cx_->effects |= WritesNodes;
  }
  with_place(target, place_of(target.root), 0, true, false, action);
  if (target.local != nullptr && !type_of(target.root).is_scalar()) ++target.local->changes;
  ++cx_->changes;
}

/// A step that checks its container, such as `!`, accesses all of that.
void Lowering::with_place(const Lvalue& target, const Place& here, std::size_t step, bool writes, bool accessed,
                          const Action& action) {
  using Step = Lvalue::Step;
  const bool last = step == target.steps.size();
  const ScopedValue at(code().here, last ? target.span : target.steps[step].span);
  if (!accessed && (last || target.steps[step].kind >= Step::Kind::Position)) {
    // What holds a ghost field is read on the way to that.
    Lvalue reached = target;
    reached.ghost = target.ghost && step >= target.plain_steps;
    memory_.through_memory(target, access(reached, here, writes && reached.ghost == target.ghost), writes, last,
                           [&](const Place& cell) { with_place(target, cell, step, writes, true, action); });
    return;
  }
  if (last) {
    action(here);
    return;
  }
  const Step& next = target.steps[step];
  const auto go_on = [&](const Place& inner) { with_place(target, inner, step + 1, writes, accessed, action); };
  const std::string name = next.span.quote();
  if (next.kind == Step::Kind::Field) {
    go_on(code().field(here, next.field));
  } else if (next.kind == Step::Kind::Key) {
    with_entry(code(), here, next.key, go_on);
  } else if (next.kind == Step::Kind::Unwrap) {
    code().when(is_case(code(), here, 0), code().failure(Flaw::Error, {name + " is none, and has no value to take"}));
    go_on(code().field(here, 1));
  } else {
    const bool at_end = next.kind != Step::Kind::Position;
    const bool back = next.kind == Step::Kind::Back;
    ExprPtr position = at_end ? code().number(0) : value_of(next.key);
    if (back) position = value_of(code().keep(arithmetic(code(), "-", size(code(), here), code().number(1))));
    const ExprPtr in_use = code().both(code().binary(Operator::GreaterOrEqual, position, code().number(0)),
                                       code().binary(Operator::Less, position, size(code(), here)));
    code().unless(in_use,
                  at_end ? code().failure(Flaw::Error, {name + " is empty, and has no " + (back ? "back" : "front")})
                         : code().failure(Flaw::Index, {name + " is ", here, ", and has nothing at ", position}));
    go_on(code().element(code().field(here, 1), position));
  }
}

Place Lowering::access(const Lvalue& target, const Place& place, bool writes) {
  // A thread must come to see such an access within a function, to refuse it.
  if (target.ghost && target.atomic && assumed_.sharing != Sharing{}) cx_->effects |= Shares;
  if (!target.in_state || target.ghost) return place;
  cx_->effects |= Shares;
  if (cx_->thread == nullptr) return place;
  const Place pinned = code().pin(place);
  const bool plain = !target.atomic && !lock_types_.make_up(*place.type) && target.foreign == nullptr;
  if (Point* const point = cx_->stop(target.span); point != nullptr && plain) point->access = {pinned, writes};
  if (!lock_types_.make_up(*place.type)) memory_.note_sharing(pinned, writes);
  if (plain && memory_.weak() == nullptr) threads_.race_checks().observe_access(*cx_, pinned, writes, target.span);
  if (plain) memory_.check_ordered(pinned, writes, target.span);
  const bool reads = !writes || !target.ordering.overwrites || place.type != target.type;
  if (plain && reads && !cx_->stepping) memory_.note_sharing(pinned, false);
  if (plain && reads && cx_->failed_try != nullptr) cx_->failed_try->note(pinned);
  return pinned;
}

/// The copy of a thread's ghost is one too, even where the current code depends on none.
Operand Lowering::keep(const Operand& operand) {
  Operand kept = code().keep(operand);
  const auto* const place = std::get_if<Place>(&operand);
  if (place != nullptr && !place->type->is_scalar() && cx_->thread != nullptr &&
      cx_->thread->ghost_locals.contains(place->root))
    cx_->thread->note_ghost(*place_of(kept).root);
  return kept;
}

/// For code that runs before some that is lowered already, which could not know what it makes depend on a ghost.
void Lowering::lower_late(Span span, const std::function<void()>& lower) {
  const std::size_t tainted = tainted_locals(*cx_);
  lower();
  if (tainted_locals(*cx_) != tainted)
    cx_->add_taint(span, "a ghost decides a local here: only properties, assertions and other ghosts may depend on it");
}

}  // namespace weft::weftlang
