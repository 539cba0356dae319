#include "hw/memory/outcomes.h"

#include <fmt/format.h>

#include <algorithm>
#include <compare>
#include <map>
#include <new>

#include "base/diagnostic.h"
#include "explorer/backends/cpu/search.h"
#include "explorer/threads.h"
#include "hw/memory/machine.h"

namespace weft::hw::memory {
namespace {

/// The finished state to make a witness of. The least is taken, so threads have no part in the choice.
struct Candidate {
  std::size_t inversions = 0;
  State state;
  std::size_t depth = 0;

  auto operator<=>(const Candidate&) const = default;
};

void keep_least(std::optional<Candidate>& least, const std::optional<Candidate>& other) {
  if (other && (!least || *other < *least)) least = other;
}

/// What one thread of the search has seen of finished states.
struct Findings final : explorer::Observer {
  Findings(const Test& of, const Machine& on, bool with_witness) : test(of), machine(on), explains(with_witness) {}

  void discovered(explorer::Stepper& stepper, lts::States batch, lts::StateId /*first*/, std::size_t depth) override {
    explored += batch.size();
    for (const explorer::Hit hit : stepper.evaluate(Machine::finished, batch).hits) {
      const StateView state = batch[hit.state];
      const std::optional<Ending> ending = machine.ending(state);
      if (!ending || !test.filter.holds(ending->observed)) continue;
      const bool meets_condition = test.condition.holds(ending->observed);
      states.emplace(shown(*ending), meets_condition);
      const bool is_asked = test.asks_about(meets_condition);
      if (!is_asked && !ending->race) continue;
      const Candidate candidate{explains ? machine.inversions(state) : 0, lts::copy_of(state), depth};
      if (is_asked) keep_least(asked, candidate);
      if (ending->race) keep_least(racy, candidate);
    }
  }
  void expanded(explorer::Stepper& /*stepper*/, lts::States /*parents*/, const explorer::Expansion& /*expansion*/,
                std::size_t /*depth*/) override {}

  std::vector<Reading> shown(const Ending& ending) const {
    std::vector<Reading> values;
    values.reserve(test.shown.size());
    for (const std::size_t index : test.shown)
      values.push_back(test.reading(ending.observed[index], test.cell(test.observables[index]).type));
    return values;
  }

  void absorb(Findings& other) {
    states.merge(other.states);
    keep_least(asked, other.asked);
    keep_least(racy, other.racy);
    explored += other.explored;
  }

  const Test& test;
  const Machine& machine;
  bool explains;
  std::map<std::vector<Reading>, bool> states;  ///< and whether each meets the condition
  std::optional<Candidate> asked, racy;
  std::uint64_t explored = 0;
};

/// Most tests are done before a second thread would have woken up.
void run(explorer::StateSpace& search, std::size_t threads) {
  constexpr std::size_t worth_sharing = 200'000;
  bool goes_on = true;
  explorer::on_threads(1, [&](std::size_t /*threads*/) {
    while (goes_on && search.id_bound() < worth_sharing) goes_on = search.advance();
  });
  if (!goes_on) return;
  explorer::on_threads(threads, [&](std::size_t /*threads*/) {
    while (search.advance()) continue;
  });
}

std::optional<Outcomes> search(const Test& test, Model model, bool explains, const Resources& resources) {
  const std::unique_ptr<Machine> machine =
      model == Model::Rc11 ? rc11_machine(test) : reordering_machine(test, model, explains);
  static const std::size_t cores = explorer::default_threads(1);
  const std::size_t threads = resources.threads == 0 ? cores : resources.threads;
  std::vector<Findings> findings(threads, Findings(test, *machine, explains));
  std::vector<explorer::Observer*> observers;
  observers.reserve(findings.size());
  for (Findings& each : findings) observers.push_back(&each);
  explorer::Budget budget(resources.memory);
  const std::unique_ptr<explorer::StateSpace> space = search_on_cpus(*machine, observers, budget, resources.control);
  explorer::StateSpace& search = *space;
  run(search, threads);
  if (resources.control.stopped()) return std::nullopt;

  Findings& all = findings.front();
  for (Findings& other : std::span(findings).subspan(1)) all.absorb(other);
  Outcomes outcomes{.has_asked_outcome = all.asked.has_value(), .explored = all.explored};
  for (const auto& [values, meets] : all.states) outcomes.states.push_back({values, meets});
  const auto ending = [&](const Candidate& candidate) { return machine->ending(candidate.state).value_or(Ending{}); };
  if (all.racy) outcomes.race = ending(*all.racy).race;
  if (const std::optional<Candidate>& chosen = all.asked ? all.asked : all.racy; chosen && explains) {
    outcomes.witness = {machine->explain(search.path_to(chosen->state, chosen->depth)), all.shown(ending(*chosen)),
                        !all.asked};
  }
  return outcomes;
}

}  // namespace

std::size_t Outcomes::meeting() const { return std::ranges::count(states, true, &FinalState::meets_condition); }

Observation Outcomes::observation() const {
  if (meeting() == 0) return Observation::Never;
  return meeting() == states.size() ? Observation::Always : Observation::Sometimes;
}

bool Outcomes::claim_holds(Quantifier quantifier) const {
  return has_asked_outcome == (quantifier == Quantifier::Exists);
}

std::optional<Outcomes> find_outcomes(const Test& test, Model model, bool explains, const Resources& resources) {
  if (!applies(model, test.architecture)) {
    throw InputError(
        {.file = test.source->path(),
         .message = fmt::format("the model {} is for {} tests; this one's own is {}", name_of(model),
                                model == Model::Rc11 ? "C" : "AArch64", name_of(default_model(test.architecture)))});
  }
  try {
    std::optional<Outcomes> outcomes = search(test, model, explains, resources);
    if (!outcomes || !explains || model == Model::Sc) return outcomes;
    const std::optional<Outcomes> interleaved = search(test, Model::Sc, false, resources);
    if (!interleaved) return std::nullopt;
    for (FinalState& state : outcomes->states)
      state.is_sequential = std::ranges::binary_search(interleaved->states, state.values, {}, &FinalState::values);
    return outcomes;
  } catch (const std::bad_alloc&) {
    resources.control.stop(explorer::Limit::Memory);
    return std::nullopt;
  }
}

}  // namespace weft::hw::memory
