#include "lang/system/runner.h"

#include <algorithm>
#include <cassert>
#include <set>

#include "lts/mix.h"

namespace weft::lang {

FiringBuffer::FiringBuffer(const Engine& engine, std::size_t instances, Use use)
    : width_(engine.model().width()), marks_(engine.model().properties.size()) {
  const ir::Model& model = engine.model();
  if (use == Use::Rules &&
      (std::ranges::any_of(model.rules, &ir::Rule::chooses) || std::ranges::any_of(model.starts, &ir::Rule::chooses))) {
    constexpr std::size_t words_for_choices = std::size_t{1} << 25U;
    room = instances + (words_for_choices / width_);
  }
  states_ = explorer::Region(use == Use::Rules ? (room + instances) * width_ * sizeof(ir::Word) : 0);
  edges_ = explorer::Region((room + instances) * sizeof(lts::Edge));
  states = states_.as<ir::Word>();
  edges = edges_.as<lts::Edge>();
  met = marks_.data();
  none_waived_.resize(marks_.size());
  prepare_for(engine, use);
  faults = &faults_;
  choices = &choices_;
}

/// An assertion that a property runs into fails that property, whether or not it is itself of interest.
void FiringBuffer::prepare_for(const Engine& engine, Use use) {
  waived = use == Use::Tests ? none_waived_.data() : engine.waived().data();
}

void run_starts(const Engine& engine, FiringBuffer& out) {
  // The initial states need not be symmetric: the orbits reached from them are the orbits of what is reached.
  const analysis::LoopOrderChecks none;
  const ir::Model& model = engine.model();
  interpreter::Interpreter interpreter(model, none);
  for (const ir::Rule& rule : model.starts) {
    // So many runs take about as long as compiling the rule.
    constexpr std::size_t many = 2000;
    const ir::Firings before = out;
    const std::size_t faults = out.faults->size();
    if (engine.choice() != EngineChoice::Interpret) {
      if (interpreter.fire_some(rule, {0, rule.instances, many}, {}, 0, out)) continue;
      static_cast<ir::Firings&>(out) = before;
      out.faults->resize(faults);
      out.choices->reset();
      jit::NativeCode native(model, {&rule}, none, jit::Tier::Quick);
      native.compile_all_alone();
      const lts::State zeros(model.width());
      jit::Batch batch(model.width());
      batch.assign(lts::States(zeros));
      if (native.run(0, batch, 0, 1, out)) continue;
    }
    interpreter.fire(rule, {}, 0, out);
  }
}

void Runner::load(lts::States batch) {
  assert(batch.size() <= jit::Batch::capacity);
  batch_.assign(batch);
  if (!engine_.may_improve()) {
    weight_ = 0;
    return;
  }
  // Native code is too fast to read the clock for each batch.
  constexpr std::uint32_t period = 16;
  engine_.compile_what_is_due();
  weight_ = engine_.has_compiled() ? period : 1;
  if (lts::mix(0, ++batches_) % weight_ != 0) weight_ = 0;
}

void Runner::run(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out) {
  assert(first <= end && end <= batch().size());
  if (first == end) return;
  if (weight_ == 0 && guide_ == nullptr) {
    dispatch(unit, first, end, out);
    return;
  }
  const Engine::Clock::time_point start = Engine::Clock::now();
  dispatch(unit, first, end, out);
  const Engine::Clock::duration time = Engine::Clock::now() - start;
  interpreted_ += time;
  engine_.add_run_time(unit, weight_ * time);
}

/// Returns false if the guide is of no use here. Else only the instances that it finds enabled are interpreted.
bool Runner::follow_guide(std::size_t unit, std::size_t position, ir::Firings& out) {
  // Until then the interpreter confirms all that native code has found, even that a rule is not enabled.
  constexpr std::chrono::milliseconds patience(30);
  const ir::Rule& rule = engine_.unit(unit);
  const jit::NativeCode* const native = guide_ == nullptr || interpreted_ < patience ? nullptr : guide_->native(unit);
  ir::Firings found = out;
  // A firing that changes nothing has no edge to be known by.
  if (native == nullptr || !native->run(unit, batch_, position, position + 1, found) ||
      found.fired - out.fired != found.size - out.size)
    return false;
  std::set<std::uint32_t> instances;
  for (std::size_t i = out.size; i < found.size; ++i)
    instances.insert(static_cast<std::uint32_t>(found.edges[i].step) - rule.first_step);
  for (const std::uint32_t instance : instances)
    interpreter_.fire_some(rule, {instance, instance + 1}, batch()[position], static_cast<std::uint32_t>(position),
                           out);
  return true;
}

void Runner::dispatch(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out) {
  const jit::NativeCode* const native = engine_.native(unit);
  if (native != nullptr && native->run(unit, batch_, first, end, out)) return;
  for (std::size_t i = first; i < end; ++i) {
    // Native code may have failed between two choices.
    out.choices->reset();
    if (native == nullptr ? !follow_guide(unit, i, out) : !native->run(unit, batch_, i, i + 1, out))
      interpreter_.fire(engine_.unit(unit), batch()[i], static_cast<std::uint32_t>(i), out);
  }
}

}  // namespace weft::lang
