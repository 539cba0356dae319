#include "lang/system/stepper.h"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <set>
#include <utility>

namespace weft::lang {
namespace {

using lts::differ_in;
using lts::States;

std::size_t instances_of(const std::vector<ir::Rule>& rules) {
  return rules.empty() ? 0 : rules.back().first_step + rules.back().instances;
}

/// Can a step add to the Motion that is known of its parent?
bool may_tell_more(const StepTable& table, std::size_t step, std::uint8_t known) {
  return (known & explorer::Moves) == 0 && table.motion[step] != explorer::Still &&
         (table.motion[step] != known || table.may_spin[step] != 0);
}

}  // namespace

StepTable::StepTable(const ir::Model& model) : by_priority(model.rules.size()), changes(*model.state) {
  std::iota(by_priority.begin(), by_priority.end(), 0);
  const auto priority = [&](std::size_t rule) { return model.rules[rule].priority; };
  std::ranges::stable_sort(by_priority, {}, priority);
  has_priorities = !by_priority.empty() && priority(by_priority.front()) != priority(by_priority.back());

  for (const ir::Rule& rule : model.rules) {
    const bool optional = rule.fairness.strength == ir::Fairness::Strength::Optional;
    const explorer::Motion if_not_owed = optional ? explorer::MayMove : explorer::Still;
    motion.insert(motion.end(), rule.instances, rule.fairness.owed() ? explorer::Moves : if_not_owed);
    may_spin.insert(may_spin.end(), rule.instances, rule.may_spin ? 1 : 0);
  }
  any_may_spin = std::ranges::any_of(model.rules, &ir::Rule::may_spin);
  every_change_counts = !changes.has_ghosts() && !any_may_spin;
  fairness_reads_states = changes.has_ghosts() || FairnessConstraints::go_by_messages(model);

  std::size_t widest_test = 1;
  for (const ir::Rule* unit : model.units())
    widest_test = std::max<std::size_t>(widest_test, unit->is_test ? unit->instances : 0);
  constexpr std::size_t most_words = std::size_t{1} << 22U;
  const std::size_t words_per_state = std::max(instances_of(model.rules) * model.width(), widest_test);
  batch_size = std::clamp<std::size_t>(most_words / words_per_state, 1, jit::Batch::capacity);
  capacity = std::max(batch_size * instances_of(model.rules), instances_of(model.starts));
  test_capacity = batch_size * widest_test;
}

ModelStepper::ModelStepper(const StepTable& table, Engine& engine, SymmetryInUse& in_use,
                           const specs::SpecChecks::Setup& specs, Purpose purpose)
    : table_(table),
      engine_(engine),
      in_use_(in_use),
      runner_(engine),
      multisets_(*model().state),
      canonicalizer_(in_use.stored_cells(), specs.layout.type(), &in_use.first_sort()),
      constraints_(model(), table.constraint_numbers),
      renamer_(model(), in_use.cells(), canonicalizer_, constraints_),
      steps_(engine, table.capacity, FiringBuffer::Use::Rules),
      tests_(engine, table.test_capacity, FiringBuffer::Use::Tests),
      ignored_marks_(model().properties.size()) {
  for (const ir::Property& property : model().properties) test_caches_.emplace_back(model(), property.test);
  if (!model().submodels.empty()) spec_checks_.emplace(specs, purpose == Purpose::Replay);
}

explorer::Expansion ModelStepper::start() {
  steps_.clear();
  run_starts(engine_, steps_);
  return judged({}, conclude({}));
}

explorer::Expansion ModelStepper::expand(States stored) {
  const States batch = spec_checks_ ? spec_checks_->own_words(stored, expanded_words_) : stored;
  steps_.clear();
  moved_.assign(batch.size(), explorer::Still);
  if (model().constraints.empty()) {
    runner_.load(batch);
    run_rules(0, batch.size());
  } else {
    run_within_constraints(batch);
  }
  return judged(stored, conclude(batch));
}

explorer::Expansion ModelStepper::judged(States parents, const explorer::Expansion& next) {
  return spec_checks_ ? spec_checks_->judge(parents, next, *steps_.faults, engine_.waived()) : next;
}

void ModelStepper::run_within_constraints(States batch) {
  for (std::size_t i = 0; i < model().constraints.size(); ++i) {
    run_test(model().properties.size() + model().assumptions.size() + i, batch);
    for (const lts::Edge hit : tests_.all_edges()) moved_[hit.parent] = explorer::Moves;
    // A constraint that has no value is the business of the Bound property that tests the same.
    for (const lts::Fault& fault : *tests_.faults) moved_[fault.edge.parent] = explorer::Moves;
  }
  runner_.load(batch);
  for (auto first = moved_.begin(); first != moved_.end();) {
    const auto end = std::find(first, moved_.end(), explorer::Moves);
    run_rules(first - moved_.begin(), end - moved_.begin());
    first = std::find(end, moved_.end(), explorer::Still);
  }
}

void ModelStepper::run_rules(std::size_t first, std::size_t end) {
  if (table_.has_priorities) {
    for (; first < end; ++first) run_by_priority(first);
    return;
  }
  // A rule at a time over the whole batch, so that its code and its branches stay warm.
  for (std::size_t rule = 0; rule < model().rules.size(); ++rule) {
    const std::uint64_t before = steps_.fired;
    run(rule, first, end, steps_);
    if (const auto& property = model().rules[rule].exercises; property && steps_.fired > before)
      steps_.met[*property] = 1;
  }
}

void ModelStepper::run(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out) {
  const std::size_t faults = out.faults->size();
  runner_.run(unit, first, end, out);
  if (std::exchange(out.watches, 0) != 0) order_check().check(unit, runner_.batch().slice(first, end - first));
  if (out.faults->size() == faults || !table_.tells_failures_apart || in_use_.symmetry().loops(unit).empty()) return;
  std::set<std::uint32_t> failing;
  for (const lts::Fault& fault : std::span(*out.faults).subspan(faults)) {
    if (!fault.property && failing.insert(fault.edge.parent).second)
      order_check().check_failure(unit, runner_.batch()[fault.edge.parent]);
  }
}

OrderCheck& ModelStepper::order_check() {
  return order_check_ ? *order_check_ : order_check_.emplace(engine_, in_use_);
}

void ModelStepper::run_by_priority(std::size_t position) {
  const auto in_guard = [](const lts::Fault& fault) { return fault.in_guard; };
  std::optional<ir::Integer> winning;
  for (const std::size_t rule : table_.by_priority) {
    const ir::Firings before = steps_;
    const auto faults_before = std::ssize(*steps_.faults);
    const bool outranked = winning && model().rules[rule].priority > *winning;
    if (outranked) steps_.met = ignored_marks_.data();
    run(rule, position, position + 1, steps_);
    const std::ranges::subrange faults(steps_.faults->begin() + faults_before, steps_.faults->end());
    if (outranked) {
      // It does not fire, but as in CMurphi its guard must still have a value.
      static_cast<ir::Firings&>(steps_) = before;
      steps_.faults->erase(std::ranges::partition(faults, in_guard).begin(), faults.end());
    } else if (steps_.fired > before.fired || !std::ranges::all_of(faults, in_guard)) {
      winning = model().rules[rule].priority;
    }
  }
}

explorer::Expansion ModelStepper::conclude(States parents) {
  if (multisets_.needed() && parents.empty()) {
    for (std::size_t i = 0; i < steps_.size; ++i) multisets_.sort(steps_.successors()[i].data());
  } else if (multisets_.needed()) {
    filter([&](std::size_t i) {
      const lts::StateView parent = parents[steps_.edges[i].parent];
      return !multisets_.sort_changed(steps_.successors()[i].data(), parent.data()) ||
             !std::ranges::equal(steps_.successors()[i], parent);
    });
  }
  if (!parents.empty()) note_motion(parents);
  if (table_.idling_is_progress && !parents.empty()) note_idling();
  const std::size_t made = steps_.size;
  if (!model().assumptions.empty()) drop_assumed_away();
  return {steps_.successors(), steps_.all_edges(), *steps_.faults, moved_, steps_.fired, made - steps_.size};
}

void ModelStepper::note_motion(States parents) {
  std::uint8_t* const moved = moved_.data();
  const explorer::Motion* const motion = table_.motion.data();
  const auto note = [&](lts::Edge edge) { moved[edge.parent] |= motion[static_cast<std::size_t>(edge.step)]; };
  for (const lts::Fault& fault : *steps_.faults) {
    if (!fault.property) note(fault.edge);
  }
  if (table_.every_change_counts) {
    std::ranges::for_each(steps_.all_edges(), note);
  } else {
    note_changes(parents);
  }
}

/// Works in three rounds, each for the few states that the cheaper ones before it have not shown to move.
void ModelStepper::note_changes(States parents) {
  const ChangeClassifier& changes = table_.changes;
  const auto note_if = [&](const auto& counts) {
    for (std::size_t i = 0; i < steps_.size; ++i) {
      const auto [parent, id] = steps_.edges[i];
      const auto step = static_cast<std::size_t>(id);
      if (may_tell_more(table_, step, moved_[parent]) && counts(parent, step, steps_.successors()[i]))
        moved_[parent] |= table_.motion[step];
    }
  };
  note_if([&](std::uint32_t parent, std::size_t step, lts::StateView to) {
    return differ_in(changes.plain_bits(), parents[parent], to) ||
           (table_.may_spin[step] == 0 && differ_in(changes.private_bits(), parents[parent], to));
  });
  if (!table_.any_may_spin && !changes.has_mixed_values()) return;
  for (std::size_t i = 0; i < parents.size() && spin_check_; ++i) {
    if ((moved_[i] & explorer::Moves) == 0 && spin_check_->is_known_to_move(parents[i])) moved_[i] |= explorer::Moves;
  }
  if (std::ranges::all_of(moved_, [](std::uint8_t motion) { return (motion & explorer::Moves) != 0; })) return;

  std::bitset<jit::Batch::capacity> has_spinner;
  note_if([&](std::uint32_t parent, std::size_t step, lts::StateView to) {
    const ir::Role change = changes.classify(parents[parent], to);
    const bool may_be_spin = change == ir::Role::Private && table_.may_spin[step] != 0;
    if (may_be_spin) has_spinner.set(parent);
    return change != ir::Role::Ghost && !may_be_spin;
  });
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if (!has_spinner[i] || (moved_[i] & explorer::Moves) != 0) continue;
    if (!spin_check_) spin_check_.emplace(engine_, changes);
    const SpinCheck::Answer answer = spin_check_->examine(parents[i]);
    if (answer != SpinCheck::Answer::Rests) moved_[i] |= explorer::Moves;
    if (answer == SpinCheck::Answer::TooLong) steps_.met[model().spinning.bound] = 1;
  }
}

/// Firings that change nothing are counted only for a whole batch, so the few states that are still go again, alone.
void ModelStepper::note_idling() {
  for (std::size_t i = 0; i < moved_.size(); ++i) {
    if (moved_[i] != explorer::Still) continue;
    const ir::Firings before = steps_;
    const std::size_t faults = steps_.faults->size();
    run_rules(i, i + 1);
    if (steps_.fired > before.fired) moved_[i] = explorer::MayMove;
    static_cast<ir::Firings&>(steps_) = before;
    steps_.faults->resize(faults);
  }
}

/// A step to a state that an assumption rules out still counts, and is still progress.
void ModelStepper::drop_assumed_away() {
  for (std::size_t assumption = 0; assumption < model().assumptions.size(); ++assumption) {
    dropped_.assign(steps_.size, 0);
    for (std::size_t first = 0; first < steps_.size; first += table_.batch_size) {
      run_test(model().properties.size() + assumption, steps_.successors().slice(first, table_.batch_size));
      for (const lts::Fault& fault : *tests_.faults) {
        const std::size_t i = first + fault.edge.parent;
        if (std::exchange(dropped_[i], 1) == 0) steps_.faults->push_back({steps_.edges[i], false, fault.flaw});
      }
      for (const lts::Edge hit : tests_.all_edges()) dropped_[first + hit.parent] = 1;
    }
    filter([&](std::size_t i) { return dropped_[i] == 0; });
  }
}

template <class Keep>
void ModelStepper::filter(const Keep& keep) {
  const lts::MutableStates successors = steps_.successors();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < successors.size(); ++i) {
    if (!keep(i)) continue;
    if (kept != i) std::ranges::copy(successors[i], successors[kept].begin());
    steps_.edges[kept++] = steps_.edges[i];
  }
  steps_.size = kept;
}

void ModelStepper::run_test(std::size_t test, States batch) {
  tests_.clear();
  runner_.load(batch);
  run(model().rules.size() + test, 0, batch.size(), tests_);
}

explorer::Evaluation ModelStepper::evaluate(lts::PropertyId property, States batch) {
  const auto test = static_cast<std::size_t>(property);
  TestCache& cache = test_caches_[test];
  const States unknown = cache.unknown_among(spec_checks_ ? spec_checks_->own_words(batch, evaluated_words_) : batch);
  hits_.clear();
  undecided_.clear();
  if (unknown.empty()) return {};
  run_test(test, unknown);
  ir::Word special = 0;
  const auto hit_of = [&](lts::Edge edge) {
    special |= ir::Word{1} << edge.parent;
    return explorer::Hit{cache.position_of(edge.parent), static_cast<std::uint32_t>(edge.step)};
  };
  for (const lts::Edge edge : tests_.all_edges()) hits_.push_back(hit_of(edge));
  for (const lts::Fault& fault : *tests_.faults) undecided_.push_back(hit_of(fault.edge));
  cache.remember_all_but(special);
  return {hits_, undecided_};
}

void ModelStepper::canonicalize(lts::MutableStates states) {
  if (in_use_.cells().identities() == 0) return;
  canonicalizer_.canonicalize(states);
}

explorer::Obligation ModelStepper::obligation(lts::StateView from, lts::StepId step) {
  return constraints_.of(from, step, interpreter(), tests_);
}

/// A step that changes only ghosts counts for fairness as one that changes nothing.
explorer::Obligations ModelStepper::obligations(lts::StateView from, lts::StepId step, lts::StateView to) {
  if (table_.changes.has_ghosts() && !to.empty() && changes_only_ghosts(from, to)) return {};
  return Stepper::obligations(from, step, to);
}

bool ModelStepper::changes_only_ghosts(lts::StateView from, lts::StateView to) const {
  return table_.changes.classify(from, to) == ir::Role::Ghost;
}

bool ModelStepper::met_in_passing(lts::PropertyId property) const {
  const auto index = static_cast<std::size_t>(property);
  return steps_.met[index] != 0 || tests_.met[index] != 0;
}

}  // namespace weft::lang
