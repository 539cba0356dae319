#include "lang/system/model_system.h"

#include <fmt/format.h>

#include <utility>

#include "lang/system/replayer.h"

namespace weft::lang {
namespace {

explorer::Property::Kind kind_of(const ir::Property& property) {
  switch (property.kind) {
    case ir::Property::Kind::Reachable: return explorer::Property::Kind::Reachable;
    case ir::Property::Kind::Possible: return explorer::Property::Kind::Possible;
    default: return explorer::Property::Kind::Invariant;
  }
}

}  // namespace

ModelSystem::ModelSystem(const ir::Model& model, SystemOptions options)
    : model_(model),
      options_(options),
      outline_(model),
      reduction_(
          std::make_unique<Reduction>(model, options.symmetry ? analysis::Symmetry(model) : analysis::Symmetry())),
      reference_(model, {}, EngineChoice::Interpret) {
  for (const std::size_t index : outline_.checked) {
    const ir::Property& property = model.properties[index];
    properties_.push_back(
        {kind_of(property), property.test.name, interpreter::origin_of(property.test.span), property.test.instances});
  }
}

std::unique_ptr<explorer::Stepper> ModelSystem::stepper() {
  if (!engine_) engine_ = std::make_unique<Engine>(model_, reduction_->symmetry().precautions(), options_.engine);
  return std::make_unique<ModelStepper>(outline_, *engine_, *reduction_);
}

std::unique_ptr<explorer::Replayer> ModelSystem::replayer() {
  return std::make_unique<ModelReplayer>(outline_, reference_, *reduction_);
}

std::vector<std::string> ModelSystem::assumptions() const {
  std::vector<std::string> sentences = reduction_->symmetry().notes();
  for (const std::size_t index : outline_.assumptions) {
    const ir::Rule& test = model_.properties[index].test;
    sentences.push_back(fmt::format("only states in which {} (line {})", test.guard->span.quote(), test.span.line()));
  }
  return sentences;
}

/// An exhaustive loop fails if any order would. If the real order does not, the order matters.
void ModelSystem::suspect(explorer::StateView state) {
  const analysis::Symmetry& symmetry = reduction_->symmetry();
  Engine cautious(model_, symmetry.precautions(), EngineChoice::Interpret);
  for (const ir::Variable* variable : ModelReplayer(outline_, cautious, *reduction_).failing_searches(state)) {
    const analysis::LoopFact& loop = symmetry.fact(*variable);
    for (const ir::Type* scalarset : symmetry.scalarsets_of(loop)) {
      reduction_->refute({scalarset, loop.span, "whether a loop fails depends on the order of its members"});
    }
  }
}

void ModelSystem::abandon_failed_reduction() {
  analysis::Symmetry rest = reduction_->symmetry();
  if (const auto& refutation = reduction_->refutation()) rest.give_up(*refutation);
  engine_.reset();
  reduction_ = std::make_unique<Reduction>(model_, std::move(rest));
}

}  // namespace weft::lang
