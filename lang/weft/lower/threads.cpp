#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/memory/failed_try.h"
#include "lang/weft/threads/slicer.h"
#include "lang/weft/threads/steps.h"

namespace weft::weftlang {

void ThreadLowering::lower() {
  std::deque<Context> contexts;
  std::vector<ir::Block> bodies;
  for (Actor* thread : threads_) {
    const Decl& decl = *thread->decl;
    const ScopedValue switched(cx_, &contexts.emplace_back(Context{lowering_.new_code(decl.name)}));
    cx_->thread = thread;
    cx_->stepping = true;
    code().on_variable = [&cx = *cx_](const ir::Variable& local) {
      if (cx.taint) cx.thread->note_ghost(local);
    };
    if (thread->index != nullptr) {
      cx_->me = code().loop_over(*thread->index).second;
      thread->me = cx_->me->as<ir::Name>()->variable;
      lowering_.declare(decl.parameters.front().name, {cx_->me});
    }
    bodies.push_back(code().capture([&] {
      code().append(lowering_.rule_body(*decl.body));
      if (memory_.weak() != nullptr) memory_.weak()->retire(memory_.running());
      cx_->stop(decl.name);  // the last point is the end
    }));
    if (lowering_.errors().empty()) lowering_.attempt(decl.name, [&] { lay_out(code(), *thread, bodies.back()); });
  }
  if (!lowering_.errors().empty() || threads_.empty()) return;

  const bool all_steps_matter = module_.has(Kind::Liveness) || module_.has(Kind::Step);
  for (std::size_t i = 0; i < threads_.size(); ++i) {
    Context& cx = contexts[i];
    const std::size_t group = fairness_groups_[std::string(cx.thread->name())];
    if (!lowering_.attempt(cx.code.here,
                           [&] { prologues_.push_back(&add_steps(cx, bodies[i], lock_types_, thread_id(), group)); }))
      return;
    prologues_choose_ = prologues_choose_ || (cx.effects & Chooses) != 0;
    if (memory_.weak() != nullptr) add_memory_rules(cx.code, *memory_.weak(), *cx.thread, all_steps_matter);
  }
  const Code& outside = contexts.front().code;
  race_checks_.define_checks(outside, threads_, thread_id());
  add_thread_deadlock(outside, threads_);
  add_mutex_cycles(outside, threads_, thread_id());
}

ExprPtr ThreadLowering::query(const Actor& thread, const ExprPtr& who, std::optional<syntax::Name> label) {
  if (memory_.weak() != nullptr && cx_->thread != nullptr)
    throw InputError(code().here, "with weak memory, a thread cannot see where another is; signal with a semaphore");
  cx_->effects |= Reads | Shares;
  cx_->stop(code().here);
  return ask(code(), queries_.emplace_back(Query{&model_.functions.emplace_back(), &thread, label}), who);
}

void ThreadLowering::answer_queries() {
  for (const Query& each : queries_) {
    const Actor& thread = *each.thread;
    if (each.label && thread.labels.contains(each.label->text()))
      log_.refer(*each.label, thread.labels.at(each.label->text()));
    if (thread.state != nullptr)
      lowering_.attempt(thread.decl->name, [&] { answer(lowering_.new_code(thread.decl->name), each); });
  }
}

void ThreadLowering::one_step(Span span, ir::Block waiting, const std::function<void()>& lower) {
  cx_->effects |= Shares;
  if (!cx_->stepping) {
    lower();
    return;
  }
  ir::Block start = code().capture([&] {
    Point& point = *cx_->stop(span);
    point.waiting = std::move(waiting);
    point.may_wait = true;
  });
  const ScopedValue whole(cx_->stepping, false);
  if (memory_.weak() == nullptr) {
    code().append(std::move(start));
    lower();
    return;
  }
  FailedTry failed_try(*memory_.weak(), memory_.running(), lock_types_);
  const ScopedValue trying(cx_->failed_try, &failed_try);
  cx_->thread->backups.merge(failed_try.write(std::move(start), code().capture(lower)));
}

ir::Stmt::Node ThreadLowering::abandon() const {
  return cx_->failed_try == nullptr ? ir::Stmt::Node(ir::Abandon{}) : cx_->failed_try->abandon();
}

void ThreadLowering::await_statement(const Expr& statement) {
  const std::string why = fmt::format("waits at {} until {}", code().line(statement.span), statement[0].span.quote());
  one_step(statement.span, code().remark({why}),
           [&] { require(code(), lowering_.condition(statement[0]), abandon()); });
  cx_->note_action();
  ++cx_->changes;
}

void ThreadLowering::atomic_statement(const Expr& statement) {
  one_step(statement.span, {}, [&] { lowering_.block(statement[0], {}, false); });
}

void ThreadLowering::labelled_statement(const Expr& statement) {
  const bool real = cx_->in_thread(statement.name_span(), "have labels");
  if (real && !cx_->stepping)
    throw InputError(statement.name_span(), "a thread cannot stop inside 'atomic', so there is no label here");
  // Others can see where a thread is.
  cx_->require_untainted();
  if (real) cx_->thread->labels.emplace(statement.word(), statement.name_span());
  log_.note_declared(statement.name_span(), nullptr);
  const ScopedPush label(cx_->labels, statement.word());
  const std::size_t ghost_locals = real ? cx_->thread->ghost_locals.size() : 0;
  ir::Block labelled = code().capture([&] { lowering_.statement(statement[0]); });
  const ScopedValue inner(cx_->statement, statement[0].span);
  // The unlocking that a jump begins with lies outside the label.
  const std::optional<std::size_t> first = opening_stop(labelled);
  if (real && (!first || !cx_->thread->points[*first].has_label(statement.word())))
    cx_->stop(statement[0].span)->ghost_locals = ghost_locals;
  code().append(std::move(labelled));
}

/// With nothing to choose a step is disabled, and with it whatever a thread did at the start of that step, such as to
/// read the choices. That has happened, so the thread stops first.
void ThreadLowering::require_a_choice(const Domain& choices, Span span) {
  if (!may_be_empty(choices)) return;
  cx_->effects |= Shares;
  if (!cx_->stepping && cx_->failed_try == nullptr) return;
  const ExprPtr has_any = any_of(code(), choices, [&](const Operand& /*choice*/) { return code().truth(true); });
  code().unless(has_any, code().capture([&] {
    const std::string why =
        fmt::format("has nothing to choose at {}; only a 'choose' with a filter waits for a choice", code().line(span));
    if (Point* const point = cx_->stop(span)) point->waiting = code().remark({why});
    code().emit(abandon());
  }));
}

void ThreadLowering::analyse_spinning() {
  if (std::ranges::none_of(model_.rules, &ir::Rule::may_spin)) return;
  const Span span = threads_.front()->decl->name;
  model_.spinning.bound =
      step_property(lowering_.new_code(span), ir::Property::Kind::Bound, {},
                    fmt::format("some threads went through over {} states without changing anything shared, "
                                "and were taken not to be spinning",
                                ir::Spinning::most_states),
                    span);
  model_.spinning.threads_see_each_other = memory_.weak() != nullptr;
  if (queries_.empty()) return;
  // A thread that has ended does not spin, so only its labels count.
  const auto asks_for_label = [&](const ir::Effects& effects) {
    return std::ranges::any_of(queries_,
                               [&](const Query& each) { return each.label && effects.calls.contains(each.test); });
  };
  for (const ir::Rule& rule : model_.rules) {
    const ir::Effects effects = effects_of(rule);
    if (asks_for_label(effects)) model_.spinning.threads_see_each_other = model_.spinning.positions_matter = true;
    if (rule.may_spin && calls_a_query(effects)) model_.spinning.threads_read_positions = true;
  }
  for (const ir::Property& each : model_.properties) {
    if (each.kind == ir::Property::Kind::AtRest && asks_for_label(effects_of(each.test)))
      model_.spinning.positions_matter = true;
  }
}

bool ThreadLowering::calls_a_query(const ir::Effects& effects) const {
  return std::ranges::any_of(queries_, [&](const Query& each) { return effects.calls.contains(each.test); });
}

const Type& ThreadLowering::thread_id() {
  if (thread_id_ != nullptr) return *thread_id_;
  std::vector<TypeTable::Alternative> cases;
  for (const syntax::DeclPtr& decl : module_.declarations) {
    if (decl->kind != Kind::Thread) continue;
    cases.push_back({std::string(decl->name.text())});
    if (const Type* index = lowering_.actor(*decl).index) cases.back().parts.push_back({"index", index});
  }
  return *(thread_id_ = &types_.tagged("thread", cases, Type::Form::Instance));
}

/// It is one step on memory itself, which will do for the node's variables, but not for those that threads share.
void ThreadLowering::call_node(const Expr& call, const ir::Function& callee, bool synchronises) {
  const ir::Effects effects = effects_of(callee.body);
  if (synchronises || (memory_.weak() != nullptr && calls_a_query(effects)))
    throw InputError(
        call.span, "a thread cannot use locks, fences or threads through a node's function; move it to the top level");
  for (const ir::Variable* read : effects.reads) {
    const Decl* const decl = read->storage == ir::Variable::Storage::Global ? globals_.find(read->name) : nullptr;
    if (decl == nullptr || decl->kind != Kind::Var || decl->ghost) continue;
    reject(call.span, "a thread cannot read '{}' through a node's function; move the function to the top level",
           read->name);
  }
  cx_->stop(call.span);
}

void ThreadLowering::run_prologues() {
  for (std::size_t i = 0; i < prologues_.size(); ++i) {
    for_each_instance(code(), *threads_[i],
                      [&](const ExprPtr& who) { code().emit(ir::Call{prologues_[i], as_operands(who)}); });
  }
  if (prologues_choose_) cx_->effects |= Chooses;
}

}  // namespace weft::weftlang
