#include "lang/system/model_system.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "lang/footprints/interference.h"
#include "lang/ir/effects.h"
#include "lang/system/replayer.h"

namespace weft::lang {

namespace {

constexpr std::string_view too_narrow = "room";

/// Is what holds at rest the same, however ghosts change and threads spin?
bool rests_are_alike(const ir::Model& model, const std::vector<bool>& open) {
  for (std::size_t i = 0; i < model.properties.size(); ++i) {
    const ir::Property& property = model.properties[i];
    // The threads' own check for deadlock looks only at their positions.
    if (open[i] && property.flaw == ir::Flaw::Final &&
        std::ranges::any_of(effects_of(property.test).reads, &ir::Variable::may_hold_ghosts))
      return false;
  }
  return !model.spinning.positions_matter;
}

/// Tells the reduction which changes show that a state is not at rest.
void mark_progress(const StepTable& table, explorer::Interference& interference) {
  const lts::State& plain = table.changes.plain_bits();
  lts::State either(plain.size());
  std::ranges::transform(plain, table.changes.private_bits(), either.begin(), std::bit_or{});
  for (std::size_t step = 0; step < interference.cases.size(); ++step) {
    for (const std::uint32_t action : interference.cases[step])
      interference.actions[action].progress = table.may_spin[step] != 0 ? plain : either;
  }
}

}  // namespace

ModelSystem::ModelSystem(const ir::Model& model, SystemOptions options)
    : model_(model),
      options_(options),
      table_(model),
      checked_(model.properties.size(), true),
      reference_(model, {}, EngineChoice::Interpret) {
  table_.idling_is_progress = options_.stuck;
  use(options_.symmetry ? analysis::Symmetry(model) : analysis::Symmetry());
  for (const ir::Property& each : model.properties) {
    properties_.push_back({each.kind, each.flaw, each.test.name, interpreter::origin_of(each.test.span),
                           each.test.instances, each.any_instance, each.is_literally_true, each.formulas});
  }
}

void ModelSystem::select(const std::vector<bool>& checked, bool all) {
  table_.tells_failures_apart = all;
  for (auto& [submodel, system] : sub_systems_) system->table_.tells_failures_apart = all;
  const bool left_out = std::count(checked_.begin(), checked_.end(), false) > 0;
  const bool leaves_out = std::count(checked.begin(), checked.begin() + std::ssize(properties_), false) > 0;
  checked_.assign(checked.begin(), checked.begin() + std::ssize(properties_));
  if (leaves_out || left_out) use(options_.symmetry ? analysis::Symmetry(model_, checked) : analysis::Symmetry());
}

void ModelSystem::use(analysis::Symmetry symmetry, SymmetryInUse* parent) {
  engine_.reset();
  sub_systems_.clear();
  std::map<const ir::Model*, analysis::Symmetry> of_submodels;
  for (const ir::Model* submodel : specs::SpecChecks::submodels(model_, checked_)) {
    const analysis::Symmetry& own = of_submodels[submodel] =
        symmetry.scalarsets().empty() ? analysis::Symmetry() : analysis::Symmetry(*submodel);
    for (const ir::Asymmetry& asymmetry : own.given_up()) symmetry.give_up(asymmetry);
  }
  auto layout = std::make_unique<specs::StateLayout>(model_, checked_, room_);
  in_use_ = std::make_unique<SymmetryInUse>(model_, layout->type(), std::move(symmetry), parent, options_.engine);
  layout_ = std::move(layout);
  for (auto& [submodel, own] : of_submodels) {
    own.keep_only(in_use_->symmetry().scalarsets());
    sub_system(submodel).use(std::move(own), in_use_.get());
  }
}

ModelSystem& ModelSystem::sub_system(const ir::Model* submodel) {
  std::unique_ptr<ModelSystem>& system = sub_systems_[submodel];
  if (!system)
    system = std::make_unique<ModelSystem>(*submodel, SystemOptions{.engine = options_.engine, .symmetry = false});
  system->table_.tells_failures_apart = table_.tells_failures_apart;
  return *system;
}

specs::SpecChecks::Setup ModelSystem::spec_setup() {
  return {model_, checked_, *layout_,
          [this](const ir::Model* submodel) -> explorer::System& { return sub_system(submodel); }};
}

Engine& ModelSystem::engine() {
  if (!engine_) engine_ = std::make_unique<Engine>(model_, in_use_->symmetry().order_checks(), options_.engine);
  return *engine_;
}

void ModelSystem::waive(lts::PropertyId property) { engine().waived()[static_cast<std::size_t>(property)] = 1; }

std::unique_ptr<explorer::Stepper> ModelSystem::stepper() {
  return std::make_unique<ModelStepper>(table_, engine(), *in_use_, spec_setup());
}

std::unique_ptr<explorer::Replayer> ModelSystem::replayer() {
  return std::make_unique<ModelReplayer>(table_, reference_, *in_use_, spec_setup(), engine_.get());
}

std::vector<std::string> ModelSystem::assumptions() const {
  std::vector<std::string> sentences = in_use_->symmetry().notes();
  sentences.insert(sentences.end(), model_.remarks.begin(), model_.remarks.end());
  if (options_.stuck) sentences.emplace_back("a rule that changes nothing keeps a state from being a deadlock");
  for (const ir::Rule& test : model_.assumptions) {
    sentences.push_back(
        fmt::format("only states in which {} ({})", test.guard->span.quote(), model_.line_of(test.span)));
  }
  return sentences;
}

std::string ModelSystem::fairness() const {
  using Strength = ir::Fairness::Strength;
  std::string text = "weak fairness for each rule instance, thread and channel";
  for (const bool owed : {true, false}) {
    std::vector<std::string> names;
    for (const ir::Rule& rule : model_.rules) {
      const bool listed = owed ? rule.fairness.strength == Strength::Strong : !rule.fairness.owed();
      if (listed && std::ranges::count(names, rule.name) == 0) names.push_back(rule.name);
    }
    if (!names.empty()) text += fmt::format("; {} for {}", owed ? "strong" : "none", fmt::join(names, ", "));
  }
  return text;
}

std::variant<explorer::Interference, std::string> ModelSystem::interference(const std::vector<bool>& open,
                                                                            std::uint64_t effort) const {
  for (std::size_t i = 0; i < properties_.size(); ++i) {
    if (checked_[i] && is_of_a_specification(properties_[i].flaw))
      return properties_[i].name + " depends on the order of the steps";
  }
  if (model_.specifications.events != nullptr) return "the model has operations";
  if (table_.has_priorities) return "rules have priorities";
  if (!model_.constraints.empty() || !model_.assumptions.empty()) return "a constraint cuts runs";
  const analysis::Symmetry& symmetry = in_use_->symmetry();
  for (std::size_t unit = 0; unit < reference_.units() && !symmetry.scalarsets().empty(); ++unit) {
    for (const analysis::LoopFact* loop : symmetry.watched_loops(unit, ~std::uint64_t{0}))
      return fmt::format("symmetry needs the loop at {} checked in every state", model_.line_of(loop->span));
  }
  auto found = footprints::interference_of(model_, symmetry.order_checks(), open, effort);
  if (!found) return "analysing the rules would take too long";
  if (!table_.every_change_counts) {
    mark_progress(table_, *found);
    found->rests_are_alike = rests_are_alike(model_, open);
  }
  return std::move(*found);
}

bool ModelSystem::is_unproven() const {
  return !in_use_->symmetry().order_checks().empty() ||
         std::ranges::any_of(sub_systems_, [](const auto& each) { return each.second->is_unproven(); });
}

/// An exhaustive loop fails if any order would. If the real order does not, the order matters. Or else the
/// real order fails in another way.
void ModelSystem::suspect(lts::StateView state) {
  const analysis::Symmetry& symmetry = in_use_->symmetry();
  Engine cautious(model_, symmetry.order_checks(), EngineChoice::Interpret);
  for (const ir::Variable* variable : ModelReplayer(table_, cautious, *in_use_, spec_setup()).failing_searches(state)) {
    const analysis::LoopFact& loop = symmetry.fact(*variable);
    for (const ir::Type* scalarset : symmetry.scalarsets_of(loop)) {
      in_use_->refute({scalarset, loop.span, "whether a loop fails depends on the order of its members"});
    }
  }
  if (!in_use_->refutation()) suspect_submodels();
  if (state.empty() || in_use_->refutation()) return;
  OrderCheck orders(cautious, *in_use_);
  for (std::size_t unit = 0; unit < cautious.units(); ++unit) orders.check_failure(unit, state.first(model_.width()));
}

/// What a submodel was run on is not stored, so all its loops are suspect.
void ModelSystem::suspect_submodels() {
  for (const auto& [submodel, system] : sub_systems_) {
    const analysis::Symmetry& symmetry = system->in_use_->symmetry();
    for (std::size_t unit = 0; unit < system->reference_.units(); ++unit) {
      for (const analysis::LoopFact* loop : symmetry.loops(unit)) {
        if (loop->order == analysis::Order::Free) continue;
        for (const ir::Type* scalarset : symmetry.scalarsets_of(*loop))
          in_use_->refute({scalarset, loop->span, "whether a loop fails may depend on the order of its members"});
      }
    }
  }
}

std::string ModelSystem::refutation() const {
  const std::optional<ir::Asymmetry>& refutation = in_use_->refutation();
  if (!refutation) return layout_->is_too_narrow() ? std::string(too_narrow) : "";
  const auto position = [](const auto& list, const auto* item) {
    return std::ranges::find(list, item, [](const auto& each) { return std::to_address(each); }) - list.begin();
  };
  const auto& [scalarset, span, reason] = *refutation;
  return fmt::format("{} {} {} {} {}", position(in_use_->symmetry().scalarsets(), scalarset),
                     position(model_.sources, span.source), span.begin, span.end, reason);
}

void ModelSystem::accept(const std::string& refutation) {
  if (refutation == too_narrow) {
    layout_->is_too_narrow() = true;
    return;
  }
  std::istringstream fields(refutation);
  std::size_t scalarset = 0;
  std::size_t source = 0;
  ir::Asymmetry found;
  fields >> scalarset >> source >> found.span.begin >> found.span.end >> std::ws;
  std::getline(fields, found.reason);
  found.scalarset = in_use_->symmetry().scalarsets().at(scalarset);
  found.span.source = model_.sources.at(source).get();
  in_use_->refute(found);
}

void ModelSystem::abandon() {
  analysis::Symmetry rest = in_use_->symmetry();
  if (const auto& refutation = in_use_->refutation()) {
    rest.give_up(*refutation);
  } else {
    room_ *= 2;
  }
  use(std::move(rest));
}

}  // namespace weft::lang
