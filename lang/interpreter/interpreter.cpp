#include "lang/interpreter/interpreter.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "base/diagnostic.h"
#include "lang/interpreter/explanation.h"

namespace weft::interpreter {
namespace {

/// In a rule that chooses, such a flaw is a loop or a recursion without end. If that goes on choosing, there is no end
/// to the ways to fail either.
void count_runaway(const ir::Rule& rule, const lts::FlawDescription& flaw, std::size_t& count) {
  constexpr std::size_t most = 1000;
  if (flaw.kind != ir::Flaw::Other || ++count <= most) return;
  throw InputError(rule.span, fmt::format("in more than the limit of {} ways to choose, this step does not get past "
                                          "line {}{}: {}",
                                          most, flaw.origin.line,
                                          flaw.origin.file == rule.span.source->path() ? "" : " of " + flaw.origin.file,
                                          flaw.message));
}

}  // namespace

Interpreter::Stage Interpreter::attempt(const ir::Rule& rule, std::uint32_t instance, ir::Firings& effects) {
  Stage stage = Stage::Guard;
  // An assertion that a guard or a property runs into is false whether or not a step follows.
  const auto blame_state = [&] {
    for (Failure& failure : evaluator_.failures()) failure.blames_state = true;
  };
  try {
    const bool enabled = evaluator_.enter(rule, instance, work_.data(), effects) && evaluator_.holds(*rule.guard);
    blame_state();
    if (!enabled) return Stage::Disabled;
    stage = Stage::Body;
    return evaluator_.run(rule.body) ? Stage::Fired : stage;
  } catch (const Failure& failure) {
    evaluator_.failures().push_back(failure);
    evaluator_.watch_open_loops();
    if (stage == Stage::Guard) blame_state();
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): as if the guard had been false
  }
  return stage;
}

bool Interpreter::fire_some(const ir::Rule& rule, Instances instances, lts::StateView state, std::uint32_t parent,
                            ir::Firings& out) {
  load(state);
  out.choices->reset();
  std::size_t runaways = 0;
  for (std::uint32_t instance = instances.first; instance < instances.end;) {
    if (instances.most_runs-- == 0) return false;
    const lts::Edge edge{parent, lts::StepId{rule.first_step + instance}};
    const Stage stage = attempt(rule, instance, out);
    for (const Failure& failure : evaluator_.failures()) {
      count_runaway(rule, failure.description, runaways);
      out.faults->push_back({edge, failure.blames_state, failure.description.kind, failure.property});
    }
    if (stage == Stage::Fired) {
      if (rule.chooses && out.size >= out.room) throw std::bad_alloc();
      ++out.fired;
      if (rule.is_test) {
        out.edges[out.size++] = edge;
      } else if (!std::ranges::equal(work_, state)) {
        std::ranges::copy(work_, out.states + (out.size * work_.size()));
        out.edges[out.size++] = edge;
      }
    }
    if (stage >= Stage::Body && !rule.is_test) load(state);
    if (out.choices->advance()) continue;
    ++instance;
    runaways = 0;
  }
  return true;
}

void Interpreter::load(lts::StateView state) {
  // A stored state may go on beyond the model's variables.
  std::ranges::fill(std::ranges::copy(state.first(std::min(state.size(), work_.size())), work_.begin()).out,
                    work_.end(), 0);
}

std::optional<Interpreter::RunRecord> Interpreter::find_run(const ir::Rule& rule, std::uint32_t instance,
                                                            lts::StateView state, ir::Firings& effects,
                                                            const std::function<bool(RunRecord&)>& wanted) {
  const lts::StepDescription caption = describe_step(rule, instance, state, effects, rule.caption);
  effects.choices->reset();
  for (bool more = true; more; more = effects.choices->advance()) {
    Evaluator::Log log{caption};
    load(state);
    evaluator_.set_log(&log);
    const Stage stage = attempt(rule, instance, effects);
    evaluator_.set_log(nullptr);
    RunRecord result{std::move(log.step), work_, stage == Stage::Fired, evaluator_.failures(),
                     evaluator_.open_searches()};
    if (!wanted(result)) continue;
    effects.choices->reset();
    return result;
  }
  return std::nullopt;
}

lts::StepDescription Interpreter::describe_step(const ir::Rule& rule, std::uint32_t instance, lts::StateView state,
                                                ir::Firings& effects, const ir::Block& notes) {
  Evaluator::Log log{{.rule = rule.name, .origin = origin_of(rule.span)}};
  load(state);
  try {
    if (evaluator_.enter(rule, instance, work_.data(), effects)) {
      // A caption names the arguments in its own way.
      if (rule.caption.empty()) log.step.arguments = arguments(rule);
      evaluator_.set_log(&log);
      evaluator_.run(notes);
    }
  } catch (const Failure&) {    // NOLINT(bugprone-empty-catch): what was said until then is all there is to say
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch)
  }
  evaluator_.set_log(nullptr);
  return log.step;
}

void Interpreter::explain(const ir::Rule& test, std::uint32_t instance, lts::StateView state, ir::Firings& effects,
                          lts::FlawDescription& flaw) {
  load(state);
  evaluator_.enter(test, instance, work_.data(), effects);
  explain_value(evaluator_, *test.guard, arguments(test), flaw);
}

ir::Bits Interpreter::slot_offset(const ir::Rule& rule, std::uint32_t instance, const ir::Loop& parameter,
                                  ir::Firings& effects) {
  evaluator_.enter(rule, instance, work_.data(), effects);
  const ir::Address at = slot_of(evaluator_, parameter);
  return ((at.word - work_.data()) * ir::word_bits) + at.shift;
}

std::vector<lts::Datum> Interpreter::arguments(const ir::Rule& rule) {
  std::vector<lts::Datum> list;
  for (const ir::Binder& binder : rule.binders) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    if (parameter != nullptr && !parameter->variable->name.empty())
      list.push_back(describe_variable(evaluator_, *parameter));
  }
  return list;
}

}  // namespace weft::interpreter
