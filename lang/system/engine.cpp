#include "lang/system/engine.h"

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

FiringBuffer::FiringBuffer(const ir::Model& model, std::size_t most_states, std::size_t most_edges)
    : width_(model.width()),
      states_(most_states * width_ * sizeof(ir::Word)),
      edges_(most_edges * sizeof(explorer::Edge)),
      faults_(most_edges * sizeof(explorer::Fault)),
      marks_(model.properties.size()) {
  states = states_.as<ir::Word>();
  edges = edges_.as<explorer::Edge>();
  faults = faults_.as<explorer::Fault>();
  met = marks_.data();
}

void Runner::run(std::size_t unit, explorer::States batch, std::size_t first, std::size_t end, ir::Firings& out) {
  const jit::NativeCode* const native = engine_.native();
  for (; first < end; ++first) {
    if (native != nullptr) first = (*native)[unit](batch.data(), first, end, &out);
    if (first < end) interpreter_.fire(engine_.unit(unit), batch[first], static_cast<std::uint32_t>(first), out);
  }
}

}  // namespace weft::lang
