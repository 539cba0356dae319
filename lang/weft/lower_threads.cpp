// Threads, and the statements that say where their steps end.

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "lang/weft/lowering.h"
#include "lang/weft/memory/rules.h"
#include "lang/weft/threads/slicer.h"
#include "lang/weft/threads/steps.h"

namespace weft::language {

using ir::Note;

void Lowering::lower_threads() {
  std::deque<Context> contexts;
  std::vector<ir::Block> bodies;
  for (Actor* thread : threads_) {
    const Decl& decl = *thread->decl;
    const Temporarily switched(cx_, &contexts.emplace_back(fresh_context(decl.name)));
    cx_->thread = thread;
    cx_->stepping = true;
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

  const bool has_liveness = std::ranges::count(design_.declarations, Decl::Kind::Liveness, &Decl::kind) > 0;
  for (std::size_t i = 0; i < threads_.size(); ++i) {
    Context& cx = contexts[i];
    prologues_.push_back(
        &add_steps(cx, bodies[i], locks_, thread_id(), fairness_groups_[std::string(cx.thread->name())]));
    prologues_choose_ = prologues_choose_ || (cx.effects & Chooses) != 0;
    if (weak_memory_) add_memory_rules(cx.code, *weak_memory_, *cx.thread, has_liveness);
  }
  const Code& outside = contexts.front().code;
  rivalry_.define_checks(outside, threads_, thread_id());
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
  code().emit(ir::Placeholder{cx_->thread->points.size()});
  ++cx_->changes;
  return &cx_->thread->points.emplace_back(Point{span, cx_->statement, cx_->labels});
}

void Lowering::await_statement(const Expr& statement) {
  if (Point* const point = stop(statement.span)) {
    point->waiting = code().only(
        Note{Note::Kind::Remark,
             {fmt::format("waits at {} until {}", code().line(statement.span), statement[0].span.quote())}});
  }
  const Temporarily one_step(cx_->stepping, false);
  require(code(), condition(statement[0]), ir::Abandon{});
  act();
  cx_->effects |= Shares;
  ++cx_->changes;
}

void Lowering::atomic_statement(const Expr& statement) {
  stop(statement.span);
  const Temporarily one_step(cx_->stepping, false);
  cx_->effects |= Shares;
  block(statement[0], nullptr, false);
}

void Lowering::labelled_statement(const Expr& statement) {
  const bool real = in_thread(statement.name_span(), "have labels");
  if (real && !cx_->stepping)
    throw InputError(statement.name_span(), "a thread cannot stop inside 'atomic', so there is no label here");
  if (real) cx_->thread->labels.emplace(statement.word(), statement.name_span());
  log_.note_declared(statement.name_span(), nullptr);
  const Pushed label(cx_->labels, statement.word());
  ir::Block labelled = code().capture([&] { this->statement(statement[0]); });
  const Temporarily inner(cx_->statement, statement[0].span);
  // The unlocking that a jump begins with lies outside the label.
  const std::optional<std::size_t> first = opening_stop(labelled);
  if (!first || !cx_->thread->points[*first].has_label(statement.word())) stop(statement[0].span);
  code().append(std::move(labelled));
}

/// With nothing to choose a step is disabled, and with it whatever a thread did at the start of that step. So the
/// thread stops first, unless all that it did was to read the choices.
Domain Lowering::unfiltered_choices(const Expr& statement) {
  const Effects before = std::exchange(cx_->effects, NoEffect);
  Domain choices;
  ir::Block setup = code().capture([&] { choices = domain(statement.sources.front(), Order::Distinct, true); });
  const bool only_reads = opening_stop(setup) && (cx_->effects & Writes) == 0;
  cx_->effects |= before;
  code().append(std::move(setup));
  if (only_reads || !may_be_empty(choices)) return choices;
  cx_->effects |= Shares;
  if (!cx_->stepping) return choices;
  const ExprPtr has_any = any_of(code(), choices, [&](const Operand& /*choice*/) { return code().truth(true); });
  code().unless(has_any, code().capture([&] {
    stop(statement.span)->waiting =
        code().only(Note{Note::Kind::Remark, {"has nothing to choose at " + code().line(statement.span)}});
    code().emit(ir::Abandon{});
  }));
  return choices;
}

}  // namespace weft::language
