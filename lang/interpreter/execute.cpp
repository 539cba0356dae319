#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "base/diagnostic.h"
#include "lang/interpreter/evaluator.h"
#include "lang/interpreter/explanation.h"
#include "lang/ir/visitor.h"

namespace weft::interpreter {
namespace {

/// Less than explorer::on_threads() provides, by enough for the deepest nesting within one routine.
constexpr std::uintptr_t max_stack_bytes = std::uintptr_t{100} << 20U;

std::uintptr_t stack_position() { return std::bit_cast<std::uintptr_t>(__builtin_frame_address(0)); }

}  // namespace

bool Evaluator::enter(const ir::Rule& rule, std::uint32_t instance, ir::Word* state, ir::Firings& effects) {
  state_ = state;
  effects_ = &effects;
  frames_in_use_ = 0;
  recursion_ = 0;
  stack_start_ = stack_position();
  open_searches_.clear();
  watched_.clear();
  failures_.clear();
  frame_ = &push_frame(rule.frame);
  if (rule.instances == 0) return false;

  std::uint32_t stride = rule.instances;
  for (const ir::Binder& binder : rule.binders) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    if (parameter == nullptr) {
      execute(std::get<ir::Bind>(binder), rule.span);
      continue;
    }
    stride /= static_cast<std::uint32_t>(parameter->trips().value_or(1));
    const std::uint32_t trip = instance / stride;
    instance %= stride;
    ir::Integer& variable = frame_->bindings[parameter->variable->binding].value;
    if (const auto* counting = std::get_if<ir::Counting>(&parameter->domain)) {
      variable = value(*counting->first) + (trip * value(*counting->step));
      continue;
    }
    variable = trip;
    const ir::Place& multiset = std::get<ir::Slots>(parameter->domain).multiset;
    if (!occupied(*multiset.type, address(multiset) + multiset.type->element_offset(trip))) return false;
    effects.watches |= order_checks_[*parameter->variable].watch;
  }
  return true;
}

Evaluator::Frame& Evaluator::push_frame(const ir::Frame& needs) {
  if (frames_in_use_ == frames_.size()) frames_.emplace_back();
  Frame& frame = frames_[frames_in_use_++];
  if (frame.words.size() < needs.words) frame.words.resize(needs.words);
  if (frame.bindings.size() < needs.bindings) frame.bindings.resize(needs.bindings);
  return frame;
}

/// Pushes the callee's frame with its parameters bound. The caller's frame stays the one in use.
Evaluator::Frame& Evaluator::push_callee(const ir::Call& call) {
  const ir::Function& function = *call.function;
  Frame& callee = push_frame(function.frame);
  for (std::size_t i = 0; i < call.arguments.size(); ++i) bind(callee, *function.parameters[i], call.arguments[i]);
  return callee;
}

Evaluator::Flow Evaluator::execute(std::span<const ir::Stmt> block) {
  for (const ir::Stmt& stmt : block) {
    const Flow flow = std::visit([&](const auto& node) { return this->execute(node, stmt.span); }, stmt.node);
    if (flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Evaluator::Source Evaluator::source(const ir::Operand& operand) {
  if (const auto* place = std::get_if<ir::Place>(&operand)) return {.address = address(*place)};
  return {.value = value(*std::get<ir::ExprPtr>(operand))};
}

void Evaluator::write(const ir::Type& type, ir::Address to, Source from) {
  if (from.address.word == nullptr) {
    store(type, to, from.value);
  } else {
    copy(type, to, from.address);
  }
}

void Evaluator::bind(Frame& frame, const ir::Variable& variable, const ir::Operand& operand) {
  if (const auto* place = std::get_if<ir::Place>(&operand)) {
    const ir::Address at = address(*place);
    frame.bindings[variable.binding].address = at;
    return;
  }
  const ir::Integer given = value(*std::get<ir::ExprPtr>(operand));
  Binding& binding = frame.bindings[variable.binding];
  binding = {given};
  if (variable.storage == ir::Variable::Storage::Reference) {
    binding.address = {&binding.copy};
    store(*variable.type, binding.address, given);
  }
}

Evaluator::Flow Evaluator::execute(const ir::Declare& declare, Span /*span*/) {
  zero(*declare.variable->type, root(*declare.variable));
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Bind& bind, Span /*span*/) {
  this->bind(*frame_, *bind.variable, bind.source);
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Assign& assign, Span /*span*/) {
  const auto* computed = std::get_if<ir::ExprPtr>(&assign.source);
  const auto* convert = computed == nullptr ? nullptr : (*computed)->as<ir::Convert>();
  if (convert == nullptr) {
    const Source from = source(assign.source);
    if (log_ != nullptr && computed == nullptr) log_read(std::get<ir::Place>(assign.source), from.address);
    write(*assign.target.type, address(assign.target), from);
    return Flow::Next;
  }
  // Converted here, so that a value out of range is reported with the very element it was meant for.
  const ir::Integer given = value(*convert->operand);
  const ir::Address to = address(assign.target);
  const std::optional<ir::Integer> result = converted(*convert, given);
  if (!result) fail_conversion(**computed, given, name_of(assign.target, to));
  store(*assign.target.type, to, *result);
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Fill& fill, Span /*span*/) {
  if (fill.pattern.empty()) {
    zero(*fill.target.type, address(fill.target));
  } else {
    copy(*fill.target.type, address(fill.target), {fill.pattern.data()});
  }
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Insert& insert, Span span) {
  const Source from = source(insert.source);
  const ir::Type& multiset = *insert.multiset.type;
  const ir::Address start = address(insert.multiset);
  for (std::size_t i = 0; i < multiset.length(); ++i) {
    const ir::Address slot = start + multiset.element_offset(i);
    if (occupied(multiset, slot)) continue;
    write(*multiset.slot_value().type, slot + multiset.slot_value().offset, from);
    (slot + multiset.slot_occupied().offset).write(1, 1);
    return Flow::Next;
  }
  fail(ir::Flaw::Overflow, span,
       fmt::format("{} is full: its capacity is {}",
                   insert.name.empty() ? name_of(insert.multiset, start) : spell(insert.name), multiset.length()));
}

Evaluator::Flow Evaluator::execute(const ir::Call& call, Span span) {
  const ir::Function& function = *call.function;
  spend_effort(span);
  if (stack_position() + max_stack_bytes < stack_start_)
    throw InputError(span, fmt::format("calls nest here beyond the limit of {} MiB of stack", max_stack_bytes >> 20U));
  Frame& callee = push_callee(call);
  if (function.recursive && ++recursion_ > ir::Model::max_recursion) {
    fail(ir::Flaw::Other, span,
         fmt::format("{} recurses deeper than {} calls", function.name, ir::Model::max_recursion));
  }
  Frame* const caller = std::exchange(frame_, &callee);
  const bool completed = run(function.body);
  frame_ = caller;
  --frames_in_use_;
  if (function.recursive) --recursion_;
  if (log_ != nullptr && log_->depth == depth() && function.has_result) log_result(call, callee);
  return completed ? Flow::Next : Flow::Abandon;
}

void Evaluator::within(const ir::Call& call, const std::function<void()>& action) {
  Frame* const caller = std::exchange(frame_, &push_callee(call));
  action();
  frame_ = caller;
  --frames_in_use_;
}

Evaluator::Flow Evaluator::execute(const ir::If& choice, Span /*span*/) {
  for (const ir::If::Arm& arm : choice.arms) {
    if (!holds(*arm.condition)) continue;
    for (WatchedBlock& each : watched_) {
      if (each.block == &arm.body && std::exchange(each.has_run, true)) effects_->watches |= each.watch;
    }
    return execute(arm.body);
  }
  return execute(choice.otherwise);
}

Evaluator::Flow Evaluator::execute(const ir::For& each, Span /*span*/) {
  Flow exit = Flow::Next;
  ir::Label target = 0;
  const auto trip = [&] {
    const Flow flow = execute(each.body);
    if (flow != Flow::Next) std::tie(exit, target) = std::pair(flow, jump_);
    return flow != Flow::Next;
  };
  search(each.loop, trip, each.body);
  jump_ = target;
  return exit;
}

void Evaluator::fail_effort(Span span) const {
  fail(ir::Flaw::Other, span,
       fmt::format("this takes more than the limit of {} calls and trips of loops; {} allows more", effort_limit_,
                   model_.loop_limit_option));
}

Evaluator::Snapshot Evaluator::snapshot() const {
  return {{frames_.begin(), frames_.begin() + static_cast<std::ptrdiff_t>(frames_in_use_)},
          {state_, state_ + (state_ == nullptr ? 0 : model_.width())},
          choices_made_};
}

bool Evaluator::is_back_at(const Snapshot& before) const {
  return before.choices == choices_made_ && before.frames.back() == *frame_ &&
         std::equal(before.frames.begin(), before.frames.end(), frames_.begin()) &&
         std::equal(before.state.begin(), before.state.end(), state_);
}

Evaluator::Flow Evaluator::execute(const ir::While& repeat, Span span) {
  // Many steps may run into one endless loop, so the usual kind, a short cycle, is not left to reach the limit.
  constexpr std::uint64_t settled = 100;
  constexpr std::uint64_t longest_cycle = 1000;
  std::optional<Snapshot> before;
  for (std::uint64_t trips = 0; holds(*repeat.condition); ++trips) {
    spend_effort(span);
    if (before && is_back_at(*before))
      fail(ir::Flaw::Other, span, "the loop never ends: it comes back to the same values");
    if (trips == settled) before = snapshot();
    if (trips == settled + longest_cycle) before.reset();
    if (trips == model_.loop_limit) {
      fail(ir::Flaw::Other, span,
           fmt::format("the loop has not ended after {} trips; {} allows more", trips, model_.loop_limit_option));
    }
    if (const Flow flow = execute(repeat.body); flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Return& /*exit*/, Span span) { return execute(ir::Break{0}, span); }

Evaluator::Flow Evaluator::execute(const ir::Previously& before, Span /*span*/) {
  const std::size_t reads = log_ == nullptr ? 0 : log_->reads.size();
  const std::size_t results = log_ == nullptr ? 0 : log_->results.size();
  globals_at_ = model_.width() / 2;
  try {
    prepare(before.body);
  } catch (...) {
    globals_at_ = 0;
    throw;
  }
  globals_at_ = 0;
  if (log_ == nullptr) return Flow::Next;
  for (const auto readings : {std::span(log_->reads).subspan(reads), std::span(log_->results).subspan(results)}) {
    for (Reading& each : readings) each.name = fmt::format("old({})", each.name);
  }
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Scope& scope, Span /*span*/) {
  const Flow flow = execute(scope.body);
  return flow == Flow::Jump && jump_ == scope.label ? Flow::Next : flow;
}

Evaluator::Flow Evaluator::execute(const ir::Break& exit, Span /*span*/) {
  jump_ = exit.label;
  return Flow::Jump;
}

Evaluator::Flow Evaluator::execute(const ir::Choose& choose, Span /*span*/) {
  const ir::Integer first = value(*choose.first);
  const ir::Integer last = value(*choose.last);
  if (first > last) return Flow::Abandon;
  ++choices_made_;
  frame_->bindings[choose.variable->binding].value =
      first + effects_->choices->take(static_cast<std::uint64_t>(last - first));
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Fail& failure, Span span) {
  if (failure.property && effects_->waived[*failure.property] != 0) return Flow::Next;
  Failure result{{failure.flaw, failure.name, "", origin_of(span)}};
  if (log_ != nullptr && failure.reason) explain_value(*this, *failure.reason, {}, result.description);
  if (log_ != nullptr && !failure.reason) result.description.message = spell(failure.message);
  if (!failure.property) throw Failure(result);
  result.property = static_cast<lts::PropertyId>(*failure.property);
  result.blames_state = failure.blames_state;
  if (std::ranges::count(failures_, result.property, &Failure::property) == 0) failures_.push_back(std::move(result));
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Note& note, Span /*span*/) {
  if (log_ == nullptr) return Flow::Next;
  using Event = lts::OperationEvent::Kind;
  std::string text = spell(note.text);
  switch (note.kind) {
    case ir::Note::Kind::Actor: log_->step.actor = std::move(text); break;
    case ir::Note::Kind::Title: log_->step.title = std::move(text); break;
    case ir::Note::Kind::Remark: log_->step.remarks.push_back(std::move(text)); break;
    case ir::Note::Kind::Code: log_->step.code = std::move(text); break;
    case ir::Note::Kind::Invoke:
      log_->step.operations.push_back({Event::Invoke, spell(note.actor), std::move(text)});
      break;
    case ir::Note::Kind::Respond:
      log_->step.operations.push_back({Event::Respond, spell(note.actor), std::move(text)});
      break;
    case ir::Note::Kind::Crash: log_->step.operations.push_back({Event::Crash, spell(note.actor)}); break;
    case ir::Note::Kind::Transfer: {
      const auto& [kind, from, to, position] = *note.transit;
      lts::Transfer transfer{kind, spell(from), spell(to), std::move(text)};
      if (position) transfer.position = static_cast<std::size_t>(value(*position));
      log_->step.transfers.push_back(std::move(transfer));
    }
  }
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Placeholder& /*placeholder*/, Span /*span*/) {
  throw std::logic_error("a placeholder was left in the model");
}

Evaluator::Flow Evaluator::execute(const ir::Abandon& /*abandon*/, Span /*span*/) { return Flow::Abandon; }

Evaluator::Flow Evaluator::execute(const ir::Meet& meet, Span /*span*/) {
  effects_->met[meet.property] = 1;
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const ir::Print& print, Span /*span*/) {
  const auto* operand = std::get_if<ir::Operand>(&print.what);
  if (log_ != nullptr) {
    log_->step.output += operand == nullptr ? std::get<std::string>(print.what) : spell(*operand);
  } else if (operand != nullptr) {
    source(*operand);
  }
  return Flow::Next;
}

std::string Evaluator::spell(const ir::Operand& operand) {
  const Source what = source(operand);
  if (const auto* place = std::get_if<ir::Place>(&operand)) return to_string(describe(*place->type, what.address));
  return to_string(describe(*std::get<ir::ExprPtr>(operand)->type, what.value));
}

std::string Evaluator::spell(const ir::Text& text) {
  std::string result;
  for (const auto& piece : text) {
    result +=
        std::visit(ir::Overloaded{[](const std::string& words) { return words; },
                                  [&](const ir::Operand& operand) { return spell(operand); },
                                  [&](const ir::Where& where) { return name_of(where.place, address(where.place)); }},
                   piece);
  }
  return result;
}

}  // namespace weft::interpreter
