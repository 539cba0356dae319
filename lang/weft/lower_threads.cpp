#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lowering.h"
#include "lang/weft/slicer.h"

namespace weft::language {
namespace {

using ir::Builder;
using ir::Note;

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

}  // namespace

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
    if (errors_.empty()) attempt(decl.name, [&] { lay_out(*thread, bodies.back()); });
  }
  if (!errors_.empty() || threads_.empty()) return;

  for (std::size_t i = 0; i < threads_.size(); ++i) {
    const Temporarily switched(cx_, &contexts[i]);
    add_thread_rules(*threads_[i], bodies[i]);
    add_memory_rules(*threads_[i]);
  }
  for (const Observation& observation : observations_) check_observation(observation);
  add_thread_deadlock();
  add_mutex_cycles();
}

/// A thread's state is an enum with a case for each point, whose fields are the variables that are live there.
void Lowering::lay_out(Actor& thread, const ir::Block& body) {
  std::vector<TypeTable::Alternative> cases(thread.points.size());
  thread.saved.resize(cases.size());
  for (auto& [point, needs] : resumptions(body)) {
    std::erase(needs.live, thread.me);
    for (const ir::Variable* variable : needs.live) cases[point].parts.push_back({variable->name, variable->type});
    for (const ir::Loop* loop : needs.loops) {
      if (loop->variable->type->kind != Type::Kind::Scalarset) continue;
      model_.asymmetries.push_back(
          {loop->variable->type, loop->span, "a thread takes its members in order, over several steps"});
    }
    thread.saved[point] = needs.live;
  }
  for (std::size_t i = 0; i < cases.size(); ++i)
    cases[i].name = i + 1 == cases.size() ? "done" : fmt::format("line {}", thread.points[i].span.line());
  const Type& one = types_.tagged(std::string(thread.name()), cases);
  thread.state = &model_.add_global(one.name, thread.index == nullptr ? one : types_.array(*thread.index, one), true);
  ir::Actor& described = model_.actors.emplace_back(ir::Actor{thread.state, thread.index});
  for (const Point& point : thread.points) described.stops.push_back({point.span, code_of(point)});
}

ir::Block Lowering::park(const Actor& thread, std::size_t point) {
  return code().capture([&] {
    const Place own = state_of(thread, cx_->me);
    code().emit(ir::Fill{own});
    code().store(code().field(own, 0), code().number(point));
    const std::vector<Operand> slots = unpack(code(), own, point);
    const auto saved = thread.saved[point].value_or(std::vector<const ir::Variable*>{});
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const ir::Variable& variable = *saved[i];
      code().store(place_of(slots[i]), variable.storage == Storage::Value
                                           ? Operand(Builder::name(variable, variable.type->values, code().here))
                                           : ir::place_of(variable, code().here));
    }
    code().emit(ir::Return{});
  });
}

ir::Block Lowering::restore(const Actor& thread, std::size_t point) {
  return code().capture([&] {
    const std::vector<Operand> slots = unpack(code(), state_of(thread, cx_->me), point);
    const auto saved = thread.saved[point].value_or(std::vector<const ir::Variable*>{});
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (saved[i]->storage == Storage::Value) {
        code().emit(ir::Bind{saved[i], value_of(slots[i])});
        continue;
      }
      code().emit(ir::Declare{saved[i]});
      code().store(ir::place_of(*saved[i], code().here), slots[i]);
    }
  });
}

void Lowering::add_thread_rules(Actor& thread, const ir::Block& body) {
  using Duty = ir::Fairness::Duty;
  const auto stop_at = [&](std::size_t point) { return park(thread, point); };
  const std::size_t group = fairness_group(std::string(thread.name()));
  const std::size_t first_rule = model_.rules.size();
  for (std::size_t i = 0; i + 1 < thread.points.size(); ++i) {
    if (!thread.saved[i]) continue;
    const Point& point = thread.points[i];
    code().here = point.span;
    Head head{.condition = {{{}, is_at(thread, cx_->me, i)}}};
    if (thread.me != nullptr)
      head.binders = {ir::Loop{thread.me, Builder::every(*thread.index, point.span), point.span}};
    ir::Block step = restore(thread, i);
    std::ranges::move(slice(body, i, code().build(), stop_at), std::back_inserter(step));
    const std::string title = fmt::format("line {}  {}", point.span.line(), code_of(point));
    ir::Rule& rule = add_rule(std::string(thread.name()), point.span, head, {title}, std::move(step));
    rule.fairness = {point.is_fair ? Duty::Strong : Duty::Weak, group, head.binders.size(), name_of(thread, cx_->me)};
    rule.caption.push_back({Note{Note::Kind::Code, {code_of(point)}}, point.span});
    rule.waiting = rule.caption;
    ir::Block why = restore(thread, i);
    std::ranges::copy(point.waiting.empty() ? code().only(Note{Note::Kind::Remark, {"is at " + title}}) : point.waiting,
                      std::back_inserter(why));
    if (std::ranges::count(point.labels, "idle") == 0)
      rule.waiting.push_back(ir::when(head.condition.front().test, std::move(why)));

    if (!point.condvar || !locks_.at(point.condvar->type).spurious) continue;
    ir::Block wake = code().capture([&, condvar = *point.condvar] {
      code().append(restore(thread, i));
      const Operand me = self();
      code().unless(contains(code(), condvar, me), code().only(ir::Abandon{}));
      remove(code(), condvar, me);
    });
    add_rule("spurious wake-up", point.span, head, {fmt::format("line {}  wakes up spuriously", point.span.line())},
             std::move(wake))
        .fairness.duty = Duty::Allowed;
  }

  // What comes before the first step is part of `init`.
  ir::Function& prologue =
      *prologues_.emplace_back(&model_.functions.emplace_back(ir::Function{std::string(thread.name())}));
  prologue.body = code().capture([&] {
    if (thread.me != nullptr) code().emit(ir::Bind{thread.me, parameter(prologue, *thread.index)});
    code().append(slice(body, std::nullopt, code().build(), stop_at));
  });
  prologue.frame = code().frame();
  prologues_choose_ = prologues_choose_ || (cx_->effects & Chooses) != 0;
  for (std::size_t i = first_rule; i < model_.rules.size(); ++i) model_.rules[i].frame = code().frame();
}

/// The thread's state has no type yet, so the test is a function that is written later.
ExprPtr Lowering::query(const Actor& thread, const ExprPtr& who, std::optional<syntax::Name> label) {
  if (weak_memory_ && cx_->thread != nullptr)
    throw InputError(code().here, "with weak memory, a thread cannot see where another is; signal with a semaphore");
  cx_->effects |= Reads | Shares;
  stop(code().here);
  const Place result = code().temporary(types_.boolean());
  ir::Call call{queries_.emplace_back(Query{&model_.functions.emplace_back(), &thread, label}).test};
  if (who) call.arguments.emplace_back(who);
  call.arguments.emplace_back(result);
  code().emit(std::move(call));
  return value_of(result);
}

void Lowering::answer(const Query& query) {
  const Actor& thread = *query.thread;
  if (query.label && thread.labelled.contains(query.label->text()))
    refer(*query.label, thread.labelled.at(query.label->text()));
  if (thread.state == nullptr) return;
  if (query.label && std::ranges::count(thread.labels, query.label->text()) == 0) {
    throw InputError(*query.label,
                     fmt::format("{} has no label '{}'{}", thread.name(), query.label->text(),
                                 did_you_mean(query.label->text(),
                                              std::vector<std::string>(thread.labels.begin(), thread.labels.end()))));
  }
  Context context = fresh_context(query.label.value_or(thread.decl->name));
  const Temporarily switched(cx_, &context);
  query.test->body = code().capture([&] {
    const ExprPtr who = thread.index == nullptr ? nullptr : parameter(*query.test, *thread.index);
    std::vector<ExprPtr> tests;
    for (std::size_t i = 0; i < thread.points.size(); ++i) {
      if (query.label ? std::ranges::count(thread.points[i].labels, query.label->text()) > 0
                      : i + 1 == thread.points.size())
        tests.push_back(is_at(thread, who, i));
    }
    const ir::Variable& result =
        *query.test->parameters.emplace_back(&code().variable("result", types_.boolean(), Storage::Reference));
    code().store(ir::place_of(result, code().here), code().build().any_of(tests, code().here));
  });
  query.test->frame = code().frame();
}

void Lowering::add_thread_deadlock() {
  Context context = fresh_context(threads_.front()->decl->name);
  const Temporarily switched(cx_, &context);
  ExprPtr stuck = code().truth(false);
  for (const Actor* thread : threads_) {
    const auto has_work = [&](const ExprPtr& who) {
      std::vector<ExprPtr> fine;
      for (std::size_t i = 0; i < thread->points.size(); ++i) {
        if (i + 1 == thread->points.size() || std::ranges::count(thread->points[i].labels, "idle") > 0)
          fine.push_back(is_at(*thread, who, i));
      }
      return code().negation(code().build().any_of(fine, code().here));
    };
    stuck = code().either(stuck, thread->index == nullptr
                                     ? has_work(nullptr)
                                     : any_of(code(), every(code(), *thread->index),
                                              [&](const Operand& who) { return has_work(value_of(who)); }));
  }
  add_property(ir::Property::Kind::AtRest, ir::Flaw::Deadlock, "deadlock", code().here, {}, stuck,
               {"no thread can go on"});
}

ExprPtr Lowering::is_at(const Actor& thread, const ExprPtr& who, std::size_t point) const {
  return is_case(code(), state_of(thread, who), point);
}

ir::Text Lowering::name_of(const Actor& actor, const ExprPtr& who) {
  if (!who) return {std::string(actor.name())};
  return {fmt::format("{}[", actor.name()), who, "]"};
}

void Lowering::for_each_instance(const Actor& actor, const std::function<void(const ExprPtr&)>& body) {
  if (actor.index == nullptr) {
    body(nullptr);
  } else {
    for_each(code(), every(code(), *actor.index), [&](const Operand& who) { body(value_of(who)); });
  }
}

/// Adds a scalar parameter to a function, and gives its value.
ExprPtr Lowering::parameter(ir::Function& function, const Type& type) {
  const ir::Variable& added = *function.parameters.emplace_back(&code().variable("", type, Storage::Reference));
  return value_of(code().keep(ir::place_of(added, code().here)));
}

}  // namespace weft::language
