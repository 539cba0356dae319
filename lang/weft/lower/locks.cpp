#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"

namespace weft::weftlang {
namespace {

void fail_if_held_by(Code& code, const Place& mutex, const Operand& holder) {
  code.when(equal(code, mutex, holder),
            code.failure(Flaw::Misuse, {"the thread locks ", ir::Where{mutex}, ", which it holds already"}));
}

}  // namespace

void LockLowering::lock_statement(const Expr& statement) {
  const Place mutex = mutex_named(statement[0]);
  const bool real = cx_->in_thread(statement.span, "lock a mutex");
  cx_->note_action();
  cx_->effects |= Reads | Writes;
  const Span closing{statement.span.source, statement.span.end - 1, statement.span.end};
  const auto unlock = [&, labels = cx_->labels] {
    const ScopedValue at(code().here, closing);
    const ScopedValue outside(cx_->labels, labels);
    const ScopedValue ending(cx_->statement, statement.span);
    // A jump out of an atomic block ends that first.
    const ScopedValue steps(cx_->stepping, cx_->stepping || real);
    if (real) cx_->stop(closing)->changes_lock = true;
    if (real) release(mutex, "unlocks");
  };
  if (real) acquire(mutex, std::nullopt, statement[0].span);
  {
    const ScopedPush<std::function<void()>> held(cx_->cleanups, unlock);
    lowering_.block(statement[1], {}, false);
  }
  unlock();
}

Place LockLowering::lock_place(const Lvalue& target) {
  const auto is_direct = [](const Lvalue::Step& step) {
    return step.kind == Lvalue::Step::Kind::Field ||
           (step.kind == Lvalue::Step::Kind::Key && !branches_on(type_of(step.key)));
  };
  if (!target.in_state || target.foreign != nullptr || !std::ranges::all_of(target.steps, is_direct)) {
    throw InputError(target.span, "a lock must be a variable at the top level, or a field or an element of one");
  }
  Place found;
  lowering_.with_place(target, place_of(target.root), 0, false, true,
                       [&](const Place& place) { found = code().pin(place); });
  return found;
}

Place LockLowering::mutex_named(const Expr& expr) {
  const Lvalue target = lowering_.lvalue(expr);
  if (!lock_types_.contains(*target.type) || lock_types_.at(*target.type).kind != Lock::Kind::Mutex)
    reject(expr.span, "expected a mutex, but this is {}", spell(*target.type));
  return lock_place(target);
}

Operand LockLowering::self() { return identity_of(code(), threads_.thread_id(), *cx_->thread, cx_->me); }

Operand LockLowering::lock_method(const Expr& expr, const Lvalue& target, const Lock& lock) {
  static const std::map<Lock::Kind, std::vector<std::string>> methods{
      {Lock::Kind::Mutex, {"lock", "try_lock", "unlock"}},
      {Lock::Kind::Condvar, {"wait", "notify_one", "notify_all"}},
      {Lock::Kind::Semaphore, {"acquire", "try_acquire", "release"}}};
  const std::string_view word = expr.word();
  const std::vector<std::string>& names = methods.at(lock.kind);
  if (std::ranges::count(names, word) == 0) {
    reject(expr.name_span(), "a {} has no method '{}', only {}, {} and {}", target.type->name, word, names[0], names[1],
           names[2]);
  }
  check_arguments(expr, word == "wait" ? 1 : 0);
  const Place place = lock_place(target);
  const Place mutex = word == "wait" ? mutex_named(*expr.arguments.front().value) : place;
  cx_->note_action();
  cx_->effects |= Reads | Writes | Shares | (word == "notify_one" ? Chooses : NoEffect);
  ++cx_->changes;
  if (lock.kind == Lock::Kind::Semaphore) return semaphore_method(expr, place, lock);
  const bool real = word.starts_with("notify") || cx_->in_thread(expr.span, fmt::format("call '{}'", word));
  if (!real) return word == "try_lock" ? Operand(code().temporary(types_.boolean())) : ExprPtr{};
  if (word == "lock") {
    acquire(mutex, std::nullopt, expr.span);
    return ExprPtr{};
  }
  if (Point* const point = cx_->stop(expr.span)) point->changes_lock = word == "unlock" || word == "wait";
  if (word == "unlock") release(mutex, "unlocks");
  if (word == "wait") wait(place, mutex, expr.span);
  if (word == "notify_all") code().emit(ir::Fill{place});
  if (word == "notify_one") {
    const ExprPtr anyone = any_of(code(), elements(code(), place, Order::Any),
                                  [&](const Operand& /*waiter*/) { return code().truth(true); });
    code().when(anyone, code().capture([&] {
      remove(code(), place, choose(code(), elements(code(), place, Order::Distinct), threads_.thread_id()));
    }),
                code().remark({"nobody waits for ", ir::Where{place}}));
  }
  if (word != "try_lock") return ExprPtr{};
  const Operand holder = convert(code(), self(), *mutex.type, "");
  fail_if_held_by(code(), mutex, holder);
  Place free = code().copy(is_case(code(), mutex, 0));
  code().when(value_of(free), code().capture([&] {
    code().store(mutex, holder);
    memory_.synchronise(mutex, MemoryOrder::Acquire);
  }));
  return free;
}

void LockLowering::acquire(const Place& mutex, const std::optional<Place>& condvar, Span span) {
  // It would not be known which mutex the thread waits for, and a cycle could go unseen.
  if (!cx_->stepping)
    throw InputError(span,
                     "a thread cannot wait for a mutex inside 'atomic'; lock it before, or use 'await m.try_lock()'");
  const ir::Block why = code().capture([&] {
    const std::string where = fmt::format("waits at {} ", code().line(span));
    const ir::Block held = code().capture([&] {
      code().when(is_case(code(), mutex, 1),
                  code().remark({where + "for ", ir::Where{mutex}, ", which ", mutex, " holds"}));
    });
    if (!condvar) code().append(held);
    if (condvar)
      code().when(contains(code(), *condvar, self()),
                  code().remark({where + "for a notification on ", ir::Where{*condvar}}), held);
  });
  Point& point = *cx_->stop(span);
  point.mutex = mutex;
  point.condvar = condvar;
  point.waiting = why;
  point.changes_lock = true;
  point.is_fair = lock_types_.at(*mutex.type).fair;
  const Operand me = self();
  if (condvar) code().when(contains(code(), *condvar, me), code().only(ir::Abandon{}));
  const Operand holder = convert(code(), me, *mutex.type, "");
  fail_if_held_by(code(), mutex, holder);
  code().when(is_case(code(), mutex, 1), code().only(ir::Abandon{}));
  code().store(mutex, holder);
  memory_.synchronise(mutex, MemoryOrder::Acquire);
}

void LockLowering::release(const Place& mutex, std::string_view verb) {
  code().unless(equal(code(), mutex, convert(code(), self(), *mutex.type, "")),
                code().failure(Flaw::Misuse,
                               {fmt::format("the thread {} ", verb), ir::Where{mutex}, ", which it does not hold"}));
  code().emit(ir::Fill{mutex});
  memory_.synchronise(mutex, MemoryOrder::Release);
}

void LockLowering::wait(const Place& condvar, const Place& mutex, Span span) {
  if (!cx_->stepping) throw InputError(span, "a thread cannot wait for a notification inside 'atomic'");
  release(mutex, "waits under");
  threads_.race_checks().observe_wait(*cx_, condvar, mutex, span);
  add(code(), condvar, self(), {});
  acquire(mutex, condvar, span);
}

Operand LockLowering::semaphore_method(const Expr& expr, const Place& semaphore, const Lock& lock) {
  const std::string_view word = expr.word();
  const ExprPtr permits = value_of(semaphore);
  const ExprPtr available = code().binary(Operator::Greater, permits, code().number(0));
  const auto change = [&](Operator by_one) {
    return code().capture([&] {
      assign(code(), semaphore, code().binary(by_one, permits, code().number(1)), "", Flaw::Overflow);
      memory_.synchronise(semaphore, by_one == Operator::Add ? MemoryOrder::Release : MemoryOrder::Acquire);
    });
  };
  Point* const point = cx_->stop(expr.span);
  if (point != nullptr) point->changes_lock = word != "try_acquire";
  if (word == "release") {
    code().append(change(Operator::Add));
  } else if (word == "acquire") {
    const ir::Text waits{fmt::format("waits at {} for a permit of ", code().line(expr.span)), ir::Where{semaphore}};
    if (point != nullptr) point->waiting = code().capture([&] { code().unless(available, code().remark(waits)); });
    if (point != nullptr) point->is_fair = lock.fair;
    if (point == nullptr && lock.fair && cx_->thread != nullptr)
      throw InputError(expr.span, "a fair semaphore cannot be acquired inside 'atomic'; acquire it before");
    code().when(available, change(Operator::Subtract), code().only(threads_.abandon()));
  } else {
    Place taken = code().copy(available);
    code().when(value_of(taken), change(Operator::Subtract));
    return taken;
  }
  return ExprPtr{};
}

Operand LockLowering::lock_argument(const Expr& expr, const Type& type) {
  const Lvalue target = lowering_.lvalue(expr);
  const std::function<bool(const Type&, const Type&)> alike = [&](const Type& a, const Type& b) {
    if (lock_types_.contains(a) && lock_types_.contains(b))
      return lock_types_.at(a).kind == lock_types_.at(b).kind && (a.values == b.values || cx_->thread != nullptr);
    return &a == &b || (a.kind == Type::Kind::Array && b.kind == Type::Kind::Array && a.index == b.index &&
                        alike(*a.element, *b.element));
  };
  if (!target.in_state || !alike(*target.type, type))
    reject(expr.span, "expected {}, but this is {}{}", spell(type), spell(*target.type),
           spell(type) == spell(*target.type) ? " with another 'at_most'" : "");
  return lock_place(target);
}

}  // namespace weft::weftlang
