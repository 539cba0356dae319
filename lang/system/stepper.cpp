#include "lang/system/stepper.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft::lang {
namespace {

using explorer::States;

std::size_t instances_of(const std::vector<ir::Rule>& rules) {
  return rules.empty() ? 0 : rules.back().first_step + rules.back().instances;
}

explorer::Hit hit_of(explorer::Edge edge) { return {edge.parent, static_cast<std::uint32_t>(edge.step)}; }

}  // namespace

Outline::Outline(const ir::Model& model) : by_priority(model.rules.size()) {
  std::iota(by_priority.begin(), by_priority.end(), 0);
  const auto priority = [&](std::size_t rule) { return model.rules[rule].priority; };
  std::ranges::stable_sort(by_priority, {}, priority);
  has_priorities = !by_priority.empty() && priority(by_priority.front()) != priority(by_priority.back());

  std::size_t widest_test = 1;
  for (std::size_t i = 0; i < model.properties.size(); ++i) {
    (model.properties[i].kind == ir::Property::Kind::Assumption ? assumptions : checked).push_back(i);
    widest_test = std::max<std::size_t>(widest_test, model.properties[i].test.instances);
  }
  constexpr std::size_t most_words = std::size_t{1} << 22U;
  const std::size_t words_per_state = std::max(instances_of(model.rules) * model.width(), widest_test);
  batch_size = std::clamp<std::size_t>(most_words / words_per_state, 1, 64);
  capacity = std::max(batch_size * instances_of(model.rules), instances_of(model.starts));
  test_capacity = batch_size * widest_test;
}

ModelStepper::ModelStepper(const Outline& outline, Engine& engine, Reduction& reduction)
    : outline_(outline),
      engine_(engine),
      reduction_(reduction),
      runner_(engine),
      multisets_(*model().state),
      canonicalizer_(reduction.cells(), *model().state),
      steps_(model(), outline.capacity, outline.capacity),
      tests_(model(), 0, outline.test_capacity),
      ignored_marks_(model().properties.size()) {}

explorer::Expansion ModelStepper::start() {
  // The initial states need not be symmetric: the orbits reached from them are the orbits of what is reached.
  const analysis::Precautions none;
  interpreter::Interpreter plain(model(), none);
  steps_.clear();
  for (const ir::Rule& rule : model().starts) plain.fire(rule, {}, 0, steps_);
  return conclude({});
}

explorer::Expansion ModelStepper::expand(States batch) {
  engine_.consider_compiling();
  steps_.clear();
  if (outline_.has_priorities) {
    for (std::size_t position = 0; position < batch.size(); ++position) run_by_priority(batch, position);
  } else {
    // A rule at a time over the whole batch, so that its code and its branches stay warm.
    for (std::size_t rule = 0; rule < model().rules.size(); ++rule) run(rule, batch, 0, batch.size(), steps_);
  }
  return conclude(batch);
}

void ModelStepper::run(std::size_t unit, States batch, std::size_t first, std::size_t end, ir::Firings& out) {
  runner_.run(unit, batch, first, end, out);
  if (std::exchange(out.watches, 0) == 0) return;
  if (!order_check_) order_check_.emplace(engine_, reduction_);
  order_check_->check(unit, batch.slice(first, end - first));
}

void ModelStepper::run_by_priority(States batch, std::size_t position) {
  const auto in_guard = [](const explorer::Fault& fault) { return fault.in_guard; };
  std::optional<ir::Integer> winning;
  for (const std::size_t rule : outline_.by_priority) {
    const ir::Firings before = steps_;
    const bool outranked = winning && model().rules[rule].priority > *winning;
    if (outranked) steps_.met = ignored_marks_.data();
    run(rule, batch, position, position + 1, steps_);
    const std::span faults(steps_.faults + before.fault_count, steps_.faults + steps_.fault_count);
    if (outranked) {
      // It does not fire, but as in CMurphi its guard must still have a value.
      static_cast<ir::Firings&>(steps_) = before;
      steps_.fault_count += std::ranges::partition(faults, in_guard).begin() - faults.begin();
    } else if (steps_.fired > before.fired || !std::ranges::all_of(faults, in_guard)) {
      winning = model().rules[rule].priority;
    }
  }
}

explorer::Expansion ModelStepper::conclude(States parents) {
  if (multisets_.needed()) {
    filter([&](std::size_t i) {
      multisets_.sort(steps_.successors()[i].data());
      return parents.empty() || !std::ranges::equal(steps_.successors()[i], parents[steps_.edges[i].parent]);
    });
  }
  moved_.assign(std::max<std::size_t>(parents.size(), 1), 0);
  std::uint8_t* const moved = moved_.data();
  for (const explorer::Edge edge : std::span(steps_.edges, steps_.size)) moved[edge.parent] = 1;
  for (const explorer::Fault& fault : std::span(steps_.faults, steps_.fault_count)) moved[fault.edge.parent] = 1;
  if (!outline_.assumptions.empty()) drop_assumed_away();
  return {steps_.successors(), {steps_.edges, steps_.size}, {steps_.faults, steps_.fault_count}, moved_, steps_.fired};
}

/// A step to such a state still counts, and is still progress.
void ModelStepper::drop_assumed_away() {
  for (const std::size_t assumption : outline_.assumptions) {
    dropped_.assign(steps_.size, 0);
    for (std::size_t first = 0; first < steps_.size; first += outline_.batch_size) {
      run_test(assumption, steps_.successors().slice(first, outline_.batch_size));
      for (const explorer::Fault& fault : std::span(tests_.faults, tests_.fault_count)) {
        const std::size_t i = first + fault.edge.parent;
        if (std::exchange(dropped_[i], 1) == 0) steps_.faults[steps_.fault_count++] = {steps_.edges[i], false};
      }
      for (const explorer::Edge hit : std::span(tests_.edges, tests_.size)) dropped_[first + hit.parent] = 1;
    }
    filter([&](std::size_t i) { return dropped_[i] == 0; });
  }
}

template <class Keep>
void ModelStepper::filter(const Keep& keep) {
  const explorer::MutableStates successors = steps_.successors();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < successors.size(); ++i) {
    if (!keep(i)) continue;
    if (kept != i) std::ranges::copy(successors[i], successors[kept].begin());
    steps_.edges[kept++] = steps_.edges[i];
  }
  steps_.size = kept;
}

void ModelStepper::run_test(std::size_t property, States batch) {
  tests_.clear();
  run(model().rules.size() + property, batch, 0, batch.size(), tests_);
}

explorer::Evaluation ModelStepper::evaluate(explorer::PropertyId property, States batch) {
  run_test(outline_.checked[static_cast<std::size_t>(property)], batch);
  hits_.clear();
  undecided_.clear();
  for (const explorer::Edge edge : std::span(tests_.edges, tests_.size)) hits_.push_back(hit_of(edge));
  for (const explorer::Fault& fault : std::span(tests_.faults, tests_.fault_count))
    undecided_.push_back(hit_of(fault.edge));
  return {hits_, undecided_};
}

void ModelStepper::canonicalize(explorer::MutableStates states) {
  if (reduction_.cells().identities() == 0) return;
  for (std::size_t i = 0; i < states.size(); ++i) canonicalizer_.canonicalize(states[i]);
}

bool ModelStepper::met_in_passing(explorer::PropertyId property) const {
  const std::size_t index = outline_.checked[static_cast<std::size_t>(property)];
  return steps_.met[index] != 0 || tests_.met[index] != 0;
}

}  // namespace weft::lang
