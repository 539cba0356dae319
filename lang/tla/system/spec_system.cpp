#include "lang/tla/system/spec_system.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <new>
#include <numeric>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/tla/layout/saved_shapes.h"
#include "lang/tla/model/explanation.h"
#include "lang/tla/system/replayer.h"
#include "lang/tla/system/sampling.h"
#include "lang/tla/system/slow_parts.h"

namespace weft::tla {
namespace {

using Refutation = Setup::Refutation;

/// These are saved in checkpoints.
constexpr std::array<std::string_view, 4> refutation_names{"", "the search lasts", "a value does not fit its layout",
                                                           "the spec is not symmetric"};

std::string place_of(const Expr& expr) {
  return fmt::format("{} at line {} of {}", expr.span.quote(), expr.span.line(),
                     std::filesystem::path(expr.span.source->path()).filename().string());
}

}  // namespace

SpecSystem::SpecSystem(const Spec& spec, lang::SystemOptions options)
    : spec_(spec), options_(options), constants_(spec), model_(assumptions_of(constants_)) {
  allow_free_memory();
  Evaluator evaluator(constants_);
  check_assumptions(evaluator);
  try {
    if (!false_assumption_) {
      read_symmetry(evaluator);
      model_ = model_of(evaluator);
      asymmetry_ = evaluator.asymmetry();
    }
  } catch (const EvaluationError& error) {
    throw InputError(error.span, error.message);
  } catch (const std::bad_alloc&) {
    throw InputError({.file = spec.sources.front()->path(), .message = "its constants need more memory than there is"});
  }
  checked_.assign(model_.properties.size(), true);
  shapes_ = numbered_shapes(variable_names());
  if (options.engine == lang::EngineChoice::Native && model_.has_behaviours()) infer_layout();
  set_up();
}

void SpecSystem::allow_free_memory() {
  Allowance& memory = constants_.values().memory();
  const std::size_t free = memory.used() + explorer::available_memory();
  memory.limit_to(options_.max_memory == 0 ? free : std::min(free, options_.max_memory));
}

void SpecSystem::charge_to(explorer::Budget* budget) {
  setup_->charge_to(budget);
  if (budget == nullptr) allow_free_memory();
}

void SpecSystem::check_assumptions(Evaluator& evaluator) {
  for (const Spec::Named& each : spec_.assumptions) {
    lts::FlawDescription& flaw = why_assumption_fails_;
    try {
      const Evaluator::Evaluation evaluation(evaluator,
                                             {.purpose = Evaluator::Purpose::Assumption, .output = &output_});
      if (evaluator.is_true({each.expr})) continue;
      flaw.origin = origin_of(each.span);
      explain_false(evaluator, {each.expr}, flaw);
    } catch (const EvaluationError& error) {
      flaw = describe_error(error);
    } catch (const std::bad_alloc&) {
      throw InputError(each.span, "this assumption needs more memory than there is");
    }
    flaw.kind = lts::Flaw::Assumption;
    flaw.name = each.name;
    false_assumption_ = lts::PropertyId{0};
    return;
  }
}

void SpecSystem::read_symmetry(Evaluator& evaluator) {
  if (!spec_.symmetry || !options_.symmetry) return;
  const Evaluator::Evaluation evaluation(evaluator);
  try {
    symmetry_.emplace(constants_.values().intern(evaluator.value({spec_.symmetry->expr})));
  } catch (const std::invalid_argument& error) {
    throw InputError(spec_.symmetry->span,
                     fmt::format("{} cannot be the SYMMETRY: {}", spec_.symmetry->name, error.what()));
  }
  if (symmetry_ && symmetry_->size() > 1) constants_.use(&*symmetry_);
}

std::vector<std::string> SpecSystem::variable_names() const {
  std::vector<std::string> names(constants_.variables(), "TLCGet(\"level\")");
  std::ranges::transform(spec_.variables, names.begin(), &Spec::Variable::name);
  return names;
}

void SpecSystem::infer_layout() {
  shapes_ =
      infer_shapes(variable_names(), sample_variables(constants_, model_), constants_.values(), constants_.symmetry());
  has_cache_ = true;
}

void SpecSystem::set_up(bool are_shapes_fixed) {
  setup_ = std::make_unique<Setup>(constants_, model_, shapes_, are_shapes_fixed);
  setup_->checked = checked_;
  setup_->false_assumption = false_assumption_;
  setup_->why_assumption_fails = why_assumption_fails_;
  setup_->has_cache = has_cache_;
  setup_->may_get_cache = !has_cache_ && options_.engine == lang::EngineChoice::Auto;
  setup_->asymmetry = asymmetry_;
  if (options_.merges_states && (model_.has_view || constants_.has_level()))
    setup_->views = std::make_unique<ViewTable>();
  setup_->replays_views = checks_liveness();
}

bool SpecSystem::checks_liveness() const {
  return std::ranges::any_of(std::views::iota(std::size_t{0}, checked_.size()),
                             [&](std::size_t i) { return checked_[i] && model_.properties[i].needs_graph(); });
}

void SpecSystem::select(const std::vector<bool>& checked, bool /*all*/) {
  std::copy_n(checked.begin(), checked_.size(), checked_.begin());
  if (constants_.symmetry() != nullptr && checks_liveness()) {
    constants_.use(nullptr);
    why_not_symmetric_ = "it is unsound with liveness";
  }
  set_up();
}

std::unique_ptr<explorer::Stepper> SpecSystem::stepper() {
  return std::make_unique<tla::Stepper>(*setup_, tla::Stepper::Role::Search);
}
std::unique_ptr<explorer::Replayer> SpecSystem::replayer() { return std::make_unique<tla::Replayer>(*setup_); }

std::string SpecSystem::refutation() const {
  const Refutation reason = setup_->refutation;
  const Expr* const site = reason == Refutation::Symmetry ? setup_->asymmetry.load() : nullptr;
  return std::string(refutation_names.at(static_cast<std::size_t>(reason))) +
         (site == nullptr ? "" : ": see " + place_of(*site));
}

void SpecSystem::accept(const std::string& refutation) {
  const auto* const name = std::find_if(refutation_names.begin() + 1, refutation_names.end(),
                                        [&](auto each) { return refutation.starts_with(each); });
  if (name == refutation_names.end()) throw std::out_of_range("no such guess is made");
  setup_->refute(static_cast<Refutation>(name - refutation_names.begin()));
  if (setup_->refutation == Refutation::Symmetry) why_not_symmetric_ = refutation;
}

void SpecSystem::suspect(lts::StateView /*state*/) {
  if (constants_.symmetry() != nullptr) setup_->refute(Refutation::Symmetry);
}

void SpecSystem::abandon() {
  switch (setup_->refutation) {
    case Refutation::SearchLasts: infer_layout(); break;
    case Refutation::Symmetry:
      if (why_not_symmetric_.empty()) why_not_symmetric_ = refutation();
      constants_.use(nullptr);
      break;
    default: widen(shapes_); ++widenings_;
  }
  set_up();
}

std::vector<std::string> SpecSystem::assumptions() const {
  std::vector<std::string> sentences;
  if (spec_.symmetry && constants_.symmetry() != nullptr) sentences.push_back("symmetry under " + spec_.symmetry->name);
  if (!why_not_symmetric_.empty())
    sentences.push_back(
        fmt::format("SYMMETRY is not used, so there are more states than TLC counts, since {}", why_not_symmetric_));
  if (spec_.view && setup_->views) {
    sentences.push_back(
        fmt::format("of the states that have the same {}, only the first is explored, so on one thread{}",
                    spec_.view->name, setup_->replays_views ? ", and it stands for the others in a trace" : ""));
  }
  if (!spec_.checks_deadlock && model_.has_behaviours())
    sentences.emplace_back("the configuration does not check for deadlock");
  if (constants_.has_drawn_at_random)
    sentences.emplace_back("some values were drawn at random, the same ones in each check");
  return sentences;
}

std::vector<std::string> SpecSystem::slow_parts() const { return slow_parts_of(*setup_, shapes_, widenings_); }

/// The state that stands for an orbit depends on the numbers, so it is the least image by value that counts.
bool SpecSystem::precedes(lts::StateView a, lts::StateView b) const {
  const Symmetry* const symmetry = constants_.symmetry();
  if (symmetry == nullptr || a.empty() || b.empty()) return setup_->layout.precedes(a, b);
  Arena arena;
  const auto least_image = [&](lts::StateView state) {
    const std::span<const Value> variables = setup_->layout.unpack(state, arena);
    std::vector<std::size_t> left(symmetry->size());
    std::iota(left.begin(), left.end(), 0);
    std::vector<Value> least;
    for (const Value variable : variables) least.push_back(symmetry->least_image(arena, variable, left));
    return make_sequence(arena, least);
  };
  return less(least_image(a), least_image(b));
}

std::string SpecSystem::save() const { return save_shapes(shapes_); }

void SpecSystem::restore(const std::string& numbers) {
  Shapes saved = restore_shapes(numbers, constants_.values());
  if (saved.size() != shapes_.size()) throw std::out_of_range("the layout is of other variables");
  setup_.reset();
  shapes_ = std::move(saved);
  has_cache_ = options_.engine != lang::EngineChoice::Interpret;
  set_up(true);
}

lts::State SpecSystem::FirstStates::predecessor(lts::StateView state) const {
  return tla::Stepper(*setup, tla::Stepper::Role::Search).predecessor(state);
}

}  // namespace weft::tla
