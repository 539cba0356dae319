#include "lang/system/engine.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "lang/jit/cost.h"

namespace weft::lang {
namespace {

/// Returns how long to run before compiling a tier: three quarters of what compiling the quick one takes, and a third
/// for the other. A search that outlasts it has usually far to go.
Engine::Clock::duration compile_threshold(const ir::Model& model, jit::Tier tier) {
  using std::chrono::microseconds;
  if (tier == jit::Tier::Quick) return microseconds(2000 + (17 * jit::CostModel(model, jit::CostModel::quick).total()));
  return microseconds(8000 + (33 * jit::CostModel(model, jit::CostModel::optimized).total()));
}

}  // namespace

Engine::Engine(const ir::Model& model, analysis::LoopOrderChecks order_checks, EngineChoice choice)
    : model_(model),
      order_checks_(std::move(order_checks)),
      units_(model.units()),
      waived_(model.properties.size()),
      busy_(choice != EngineChoice::Auto) {
  if (choice == EngineChoice::Native) compile(jit::Tier::Optimized);
  if (choice == EngineChoice::Auto) patience_ = compile_threshold(model, jit::Tier::Quick).count();
}

void Engine::add_run_time(Clock::duration time) {
  if (patience_.fetch_sub(time.count(), std::memory_order_relaxed) > time.count() || busy_.exchange(true)) return;
  if (patience_ <= 0 && !tiers_.empty()) {
    compile(jit::Tier::Optimized);
    return;
  }
  if (tiers_.empty()) {
    compile(jit::Tier::Quick);
    patience_ = compile_threshold(model_, jit::Tier::Optimized).count();
  }
  busy_ = false;
}

void Engine::compile(jit::Tier tier) {
  tiers_.push_back(std::make_unique<const jit::NativeCode>(model_, order_checks_, tier));
  native_.store(tiers_.back().get(), std::memory_order_release);
}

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

void Runner::load(lts::States batch) {
  assert(batch.size() <= jit::Batch::capacity);
  batch_.assign(batch);
  if (engine_.may_improve()) engine_.add_run_time(std::exchange(uncharged_, {}));
}

void Runner::run(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out) {
  assert(first <= end && end <= batch().size());
  if (first == end) return;
  if (!engine_.may_improve()) {
    dispatch(unit, first, end, out);
    return;
  }
  const Engine::Clock::time_point start = Engine::Clock::now();
  dispatch(unit, first, end, out);
  uncharged_ += Engine::Clock::now() - start;
}

void Runner::dispatch(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out) {
  const jit::NativeCode* const native = engine_.native();
  if (native != nullptr && native->run(unit, batch_, first, end, out)) return;
  for (std::size_t i = first; i < end; ++i) {
    // Native code may have failed between two choices.
    out.choices->reset();
    if (native == nullptr || !native->run(unit, batch_, i, i + 1, out))
      interpreter_.fire(engine_.unit(unit), batch()[i], static_cast<std::uint32_t>(i), out);
  }
}

}  // namespace weft::lang
