#include "lang/tla/system/stepper.h"

#include <mutex>
#include <span>

namespace weft::tla {

Stepper::Stepper(Setup& setup, Role role)
    : setup_(setup), role_(role), has_cache_(setup.has_cache && role == Role::Search), expander_(setup, has_cache_) {
  all_move_.fill(explorer::Moves);
  if (const Symmetry* const symmetry = setup.constants.symmetry())
    permuter_.emplace(setup.layout, *symmetry, setup.constants.values());
  if (setup.views && (role == Role::Search || setup.replays_views))
    viewer_.emplace(setup, engine(), permuter_ ? &*permuter_ : nullptr);
  const std::scoped_lock lock(setup_.mutex);
  if (has_cache_) setup_.caches.push_back(engine().cache());
  setup_.cache_count = setup_.caches.size();
}

Stepper::~Stepper() {
  const std::scoped_lock lock(setup_.mutex);
  setup_.cache_count -= std::erase(setup_.caches, engine().cache());
}

bool Stepper::attempt(FunctionRef<void()> work) {
  try {
    if (!setup_.is_refuted()) work();
  } catch (const Misfit&) {
    setup_.refute(Setup::Refutation::Layout);
  }
  return !setup_.is_refuted();
}

/// Returns null for as long as all that this thread has evaluated is symmetric by its form.
SymmetryCheck* Stepper::symmetry_check() {
  if (symmetry_check_) return &*symmetry_check_;
  if (!permuter_) return nullptr;
  Permuter& permuter = *permuter_;
  const Expr* none = nullptr;
  if (const Expr* const own = engine().asymmetry()) setup_.asymmetry.compare_exchange_strong(none, own);
  return setup_.asymmetry == nullptr ? nullptr : &symmetry_check_.emplace(setup_, permuter, has_cache_);
}

explorer::Expansion Stepper::start() {
  explorer::Expansion result;
  const bool stands = attempt([&] {
    result = expander_.start();
    if (viewer_) viewer_->merge({}, result.edges, result.successors);
  });
  return stands ? result : explorer::Expansion{.moved = all_move_};
}

explorer::Expansion Stepper::expand(lts::States batch) {
  explorer::Expansion result;
  const bool stands = attempt([&] {
    result = expander_.expand(batch);
    if (SymmetryCheck* const check = symmetry_check(); check != nullptr && !check->expands_alike(batch, result))
      setup_.refute(Setup::Refutation::Symmetry);
    if (viewer_) viewer_->merge(batch, result.edges, result.successors);
    if (!setup_.may_get_cache || role_ != Role::Search) return;
    setup_.successors += result.fired;
    if (setup_.successors > Setup::successors_before_cache) setup_.refute(Setup::Refutation::SearchLasts);
  });
  return stands ? result : explorer::Expansion{.moved = all_move_};
}

explorer::Evaluation Stepper::evaluate(lts::PropertyId property, lts::States batch) {
  explorer::Evaluation result;
  const bool stands = attempt([&] {
    result = expander_.evaluate(property, batch);
    if (SymmetryCheck* const check = symmetry_check();
        check != nullptr && !check->evaluates_alike(property, batch, result))
      setup_.refute(Setup::Refutation::Symmetry);
  });
  return stands ? result : explorer::Evaluation{};
}

/// Under a view, the first state that was reached stands for its images too.
void Stepper::canonicalize(lts::MutableStates states) {
  if (!permuter_ || setup_.views) return;
  attempt([&] {
    for (std::size_t i = 0; i < states.size(); ++i) permuter_->canonicalize(states[i]);
  });
}

explorer::ActionJudge* Stepper::action_judge() {
  return judge_ ? &*judge_ : &judge_.emplace(setup_, has_cache_, viewer_.has_value());
}

bool Stepper::met_in_passing(lts::PropertyId property) const {
  const Model::Check& check = setup_.model.checks[static_cast<std::size_t>(property)];
  return check.kind == Model::Check::Kind::Exercised && expander_.has_fired(check.rule);
}

lts::State Stepper::predecessor(lts::StateView state) { return viewer_ ? viewer_->predecessor(state) : lts::State(); }

}  // namespace weft::tla
