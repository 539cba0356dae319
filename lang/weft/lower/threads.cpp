// Threads, and the statements that say where their steps end.

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "lang/ir/effects.h"
#include "lang/weft/lower/lowering.h"
#include "lang/weft/memory/failed_try.h"
#include "lang/weft/memory/rules.h"
#include "lang/weft/threads/slicer.h"
#include "lang/weft/threads/steps.h"

namespace weft::weftlang {

using ir::Note;

void Lowering::lower_threads() {
  std::deque<Context> contexts;
  std::vector<ir::Block> bodies;
  for (Actor* thread : threads_) {
    const Decl& decl = *thread->decl;
    const Temporarily switched(cx_, &contexts.emplace_back(fresh_context(decl.name)));
    cx_->thread = thread;
    cx_->stepping = true;
    code().on_variable = [&cx = *cx_](const ir::Variable& local) {
      if (cx.taint) cx.thread->note_ghost(local);
    };
    if (thread->index != nullptr) {
      cx_->me = code().loop_over(*thread->index).second;
      thread->me = cx_->me->as<ir::Name>()->variable;
      declare(decl.parameters.front().name, {cx_->me});
    }
    bodies.push_back(code().capture([&] {
      code().append(rule_body(*decl.body));
      if (weak_memory_) weak_memory_->retire(running());
      stop(decl.name);  // the last point is the end
    }));
    if (errors_.empty()) attempt(decl.name, [&] { lay_out(code(), *thread, bodies.back()); });
  }
  if (!errors_.empty() || threads_.empty()) return;

  const bool has_liveness = design_.has(Decl::Kind::Liveness);
  for (std::size_t i = 0; i < threads_.size(); ++i) {
    Context& cx = contexts[i];
    const std::size_t group = fairness_groups_[std::string(cx.thread->name())];
    if (!attempt(cx.code.here, [&] { prologues_.push_back(&add_steps(cx, bodies[i], locks_, thread_id(), group)); }))
      return;
    prologues_choose_ = prologues_choose_ || (cx.effects & Chooses) != 0;
    if (weak_memory_) add_memory_rules(cx.code, *weak_memory_, *cx.thread, has_liveness);
  }
  const Code& outside = contexts.front().code;
  race_checks_.define_checks(outside, threads_, thread_id());
  add_thread_deadlock(outside, threads_);
  add_mutex_cycles(outside, threads_, thread_id());
}

ExprPtr Lowering::query(const Actor& thread, const ExprPtr& who, std::optional<syntax::Name> label) {
  if (weak_memory_ && cx_->thread != nullptr)
    throw InputError(code().here, "with weak memory, a thread cannot see where another is; signal with a semaphore");
  cx_->effects |= Reads | Shares;
  stop(code().here);
  return ask(code(), queries_.emplace_back(Query{&model_.functions.emplace_back(), &thread, label}), who);
}

void Lowering::answer_queries() {
  for (const Query& each : queries_) {
    const Actor& thread = *each.thread;
    if (each.label && thread.labels.contains(each.label->text()))
      log_.refer(*each.label, thread.labels.at(each.label->text()));
    if (thread.state != nullptr)
      attempt(thread.decl->name, [&] { answer(fresh_context(thread.decl->name).code, each); });
  }
}

bool Lowering::in_thread(Span span, std::string_view what) {
  if (cx_->thread == nullptr && (!cx_->is_function || cx_->node != nullptr))
    throw InputError(span, fmt::format("only a thread can {}", what));
  cx_->effects |= NeedsThread;
  return cx_->thread != nullptr;
}

/// The thread's step ends here, unless all of this is one step.
Point* Lowering::stop(Span span) {
  if (!cx_->stepping) return nullptr;
  if (cx_->steered_by()) model_.spinning.ghosts_steer = true;
  code().emit(ir::Placeholder{cx_->thread->points.size()});
  ++cx_->changes;
  return &cx_->thread->points.emplace_back(
      Point{span, cx_->statement, cx_->labels, cx_->thread->ghost_locals.size(), cx_->steered_by().has_value()});
}

void Lowering::one_step(Span span, ir::Block waiting, const std::function<void()>& lower) {
  cx_->effects |= Shares;
  if (!cx_->stepping) {
    lower();
    return;
  }
  ir::Block start = code().capture([&] {
    Point& point = *stop(span);
    point.waiting = std::move(waiting);
    point.may_wait = true;
  });
  const Temporarily whole(cx_->stepping, false);
  if (!weak_memory_) {
    code().append(std::move(start));
    lower();
    return;
  }
  FailedTry failed_try(*weak_memory_, running(), locks_);
  const Temporarily trying(cx_->failed_try, &failed_try);
  cx_->thread->backups.merge(failed_try.write(std::move(start), code().capture(lower)));
}

ir::Stmt::Node Lowering::give_up() const {
  return cx_->failed_try == nullptr ? ir::Stmt::Node(ir::Abandon{}) : cx_->failed_try->give_up();
}

void Lowering::await_statement(const Expr& statement) {
  const std::string why = fmt::format("waits at {} until {}", code().line(statement.span), statement[0].span.quote());
  one_step(statement.span, code().only(Note{Note::Kind::Remark, {why}}),
           [&] { require(code(), condition(statement[0]), give_up()); });
  act();
  ++cx_->changes;
}

void Lowering::atomic_statement(const Expr& statement) {
  one_step(statement.span, {}, [&] { block(statement[0], {}, false); });
}

void Lowering::labelled_statement(const Expr& statement) {
  const bool real = in_thread(statement.name_span(), "have labels");
  if (real && !cx_->stepping)
    throw InputError(statement.name_span(), "a thread cannot stop inside 'atomic', so there is no label here");
  // Others can see where a thread is.
  require_untainted();
  if (real) cx_->thread->labels.emplace(statement.word(), statement.name_span());
  log_.note_declared(statement.name_span(), nullptr);
  const Pushed label(cx_->labels, statement.word());
  const std::size_t ghost_locals = real ? cx_->thread->ghost_locals.size() : 0;
  ir::Block labelled = code().capture([&] { this->statement(statement[0]); });
  const Temporarily inner(cx_->statement, statement[0].span);
  // The unlocking that a jump begins with lies outside the label.
  const std::optional<std::size_t> first = opening_stop(labelled);
  if (real && (!first || !cx_->thread->points[*first].has_label(statement.word())))
    stop(statement[0].span)->ghost_locals = ghost_locals;
  code().append(std::move(labelled));
}

/// With nothing to choose a step is disabled, and with it whatever a thread did at the start of that step, such as to
/// read the choices. That has happened, so the thread stops first.
void Lowering::require_a_choice(const Domain& choices, Span span) {
  if (!may_be_empty(choices)) return;
  cx_->effects |= Shares;
  if (!cx_->stepping && cx_->failed_try == nullptr) return;
  const ExprPtr has_any = any_of(code(), choices, [&](const Operand& /*choice*/) { return code().truth(true); });
  code().unless(has_any, code().capture([&] {
    const std::string why =
        fmt::format("has nothing to choose at {}; only a 'choose' with a filter waits for a choice", code().line(span));
    if (Point* const point = stop(span)) point->waiting = code().only(Note{Note::Kind::Remark, {why}});
    code().emit(give_up());
  }));
}

/// Once all rules and queries are written.
void Lowering::settle_spinning() {
  if (std::ranges::none_of(model_.rules, &ir::Rule::may_spin)) return;
  const Span span = threads_.front()->decl->name;
  model_.spinning.bound = mark(fresh_context(span).code, ir::Property::Kind::Bound, {},
                               fmt::format("some threads went through over {} states without changing anything shared, "
                                           "and were taken not to be spinning",
                                           ir::Spinning::most_states),
                               span);
  // A thread that has ended does not spin, so only its labels count.
  const auto asks_for_a_position = [&](const ir::Rule& rule) {
    const ir::Effects effects = effects_of(rule);
    return std::ranges::any_of(queries_,
                               [&](const Query& each) { return each.label && effects.calls.contains(each.test); });
  };
  const auto final_asks = [&](const ir::Property& property) {
    return property.kind == ir::Property::Kind::AtRest && asks_for_a_position(property.test);
  };
  const bool rules_ask = !queries_.empty() && std::ranges::any_of(model_.rules, asks_for_a_position);
  model_.spinning.threads_see_each_other = weak_memory_ || rules_ask;
  model_.spinning.threads_read_positions =
      !queries_.empty() && std::ranges::any_of(model_.rules, [&](const ir::Rule& rule) {
        const ir::Effects effects = effects_of(rule);
        return rule.may_spin &&
               std::ranges::any_of(queries_, [&](const Query& each) { return effects.calls.contains(each.test); });
      });
  if (rules_ask || std::ranges::any_of(model_.properties, final_asks)) model_.spinning.positions_matter = true;
}

}  // namespace weft::weftlang
