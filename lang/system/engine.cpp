#include "lang/system/engine.h"

#include <algorithm>
#include <utility>

#include "lang/jit/cost.h"

namespace weft::lang {
namespace {

/// About a third of what compiling would take. A search that outlasts it has usually far to go.
std::chrono::microseconds patience(const ir::Model& model) {
  return std::chrono::microseconds(5000 + (15 * jit::CostModel(model).total()));
}

}  // namespace

Engine::Engine(const ir::Model& model, analysis::Precautions precautions, EngineChoice choice)
    : model_(model),
      precautions_(std::move(precautions)),
      units_(model.units()),
      waived_(model.properties.size()),
      decided_(choice != EngineChoice::Auto) {
  if (choice == EngineChoice::Native) compile();
  if (choice == EngineChoice::Auto) compile_at_ = Clock::now() + patience(model);
}

void Engine::consider_compiling() {
  if (!decided_.load(std::memory_order_relaxed) && Clock::now() >= compile_at_ && !decided_.exchange(true)) compile();
}

void Engine::compile() {
  code_ = std::make_unique<const jit::NativeCode>(model_, precautions_);
  native_.store(code_.get(), std::memory_order_release);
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
  edges_ = explorer::Region((room + instances) * sizeof(explorer::Edge));
  states = states_.as<ir::Word>();
  edges = edges_.as<explorer::Edge>();
  met = marks_.data();
  waived = engine.waived().data();
  faults = &faults_;
  choices = &choices_;
}

void Runner::run(std::size_t unit, explorer::States batch, std::size_t first, std::size_t end, ir::Firings& out) {
  const jit::NativeCode* const native = engine_.native();
  for (; first < end; ++first) {
    if (native != nullptr) first = (*native)[unit](batch.data(), first, end, &out);
    if (first < end) interpreter_.fire(engine_.unit(unit), batch[first], static_cast<std::uint32_t>(first), out);
  }
}

}  // namespace weft::lang
