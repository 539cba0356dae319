#include "lang/system/order_check.h"

#include <algorithm>
#include <map>
#include <set>

namespace weft::lang {
namespace {

std::size_t most_instances(const ir::Model& model) {
  std::size_t most = 0;
  for (const ir::Rule* unit : model.units()) most = std::max<std::size_t>(most, unit->instances);
  return most;
}

bool has_atoms(const ir::Model& model, std::size_t unit) {
  const std::size_t property = unit - model.rules.size();
  return unit >= model.rules.size() && property < model.properties.size() &&
         model.properties[property].kind == ir::Property::Kind::Temporal;
}

}  // namespace

OrderCheck::OrderCheck(Engine& engine, SymmetryInUse& in_use)
    : engine_(engine),
      in_use_(in_use),
      runner_(engine),
      plain_engine_(engine.model(), {}, EngineChoice::Interpret),
      plain_runner_(plain_engine_),
      canonicalizer_(in_use.cells(), *engine.model().state),
      multisets_(*engine.model().state),
      changes_(*engine.model().state),
      constraints_(engine.model(), numbers_),
      renamer_(engine.model(), in_use.cells(), canonicalizer_, constraints_),
      firings_(engine, most_instances(engine.model()), FiringBuffer::Use::Rules) {}

void OrderCheck::check(std::size_t unit, lts::States batch) {
  is_of_failure_ = false;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    watches_ = 0;
    fire(runner_, unit, batch[i]);
    if (watches_ != 0) check_state(unit, batch[i]);
  }
}

void OrderCheck::check_failure(std::size_t unit, lts::StateView state) {
  is_of_failure_ = true;
  fire(runner_, unit, state);
  if (std::ranges::any_of(*firings_.faults, [](const lts::Fault& fault) { return !fault.property; }))
    check_state(unit, state);
}

std::vector<const analysis::LoopFact*> OrderCheck::suspects(std::size_t unit) const {
  return is_of_failure_ ? in_use_.symmetry().loops(unit) : in_use_.symmetry().watched_loops(unit, watches_);
}

void OrderCheck::check_state(std::size_t unit, lts::StateView state) {
  expected_steps_ = steps_taken(unit, state);
  summarize(unit, state, expected_);
  // In another order the rule may come to loops over further scalarsets.
  std::vector<const ir::Type*> scalarsets;
  for (std::size_t checked = 0;; ++checked) {
    for (const analysis::LoopFact* loop : suspects(unit)) {
      for (const ir::Type* scalarset : in_use_.symmetry().scalarsets_of(*loop)) {
        if (std::ranges::count(scalarsets, scalarset) == 0) scalarsets.push_back(scalarset);
      }
    }
    // They join one at a time, so that the last is the one to blame.
    if (checked == scalarsets.size() || !holds_on_orbit(unit, state, std::span(scalarsets).first(checked + 1))) return;
  }
}

void OrderCheck::fire(Runner& runner, std::size_t unit, lts::StateView state) {
  using enum FiringBuffer::Use;
  firings_.prepare_for(engine_, unit < engine_.model().rules.size() ? Rules : Tests);
  firings_.clear();
  std::ranges::fill(firings_.marks(), 0);
  runner.load(lts::States(state));
  runner.run(unit, 0, 1, firings_);
  watches_ |= firings_.watches;
}

void OrderCheck::summarize(std::size_t unit, lts::StateView state, Outcome& outcome) {
  outcome.faults.clear();
  for (const lts::Fault& fault : *firings_.faults)
    outcome.faults.emplace(fault.in_guard, fault.property, is_of_failure_ ? fault.flaw : ir::Flaw::Other);
  outcome.fired = firings_.fired;
  outcome.marks = firings_.marks();
  outcome.changes.clear();
  outcome.results.clear();

  const ir::Model& model = engine_.model();
  if (unit >= model.rules.size()) {
    const std::size_t property = unit - model.rules.size();
    if (property >= model.properties.size() || !model.properties[property].singles_out() || has_atoms(model, unit))
      return;
    for (const lts::Edge& edge : firings_.all_edges()) {
      outcome.results.push_back(static_cast<ir::Word>(edge.step));
    }
    return;
  }
  successors_.clear();
  for (std::size_t i = 0; i < firings_.size; ++i) {
    const std::span<ir::Word> successor = firings_.successors()[i];
    multisets_.sort(successor.data());
    if (std::ranges::equal(successor, state)) continue;
    outcome.changes.insert(changes_.classify(state, successor));
    canonicalizer_.canonicalize(successor);
    successors_.emplace_back(successor);
  }
  std::ranges::sort(successors_, lts::precedes);
  for (const lts::StateView successor : successors_) {
    outcome.results.insert(outcome.results.end(), successor.begin(), successor.end());
  }
}

bool OrderCheck::holds_on_orbit(std::size_t unit, lts::StateView state, Scalarsets scalarsets) {
  // Whether a thread spins depends on its coming back to the very state, of which orbits say nothing.
  if (!is_of_failure_ && expected_.changes.contains(ir::Role::Private) && engine_.model().rules[unit].may_spin) {
    refute(unit, *scalarsets.back(), "a loop may depend on the order of its members, in a thread that may spin");
    return false;
  }
  const std::vector<lts::Renaming> generators = in_use_.cells().generators(scalarsets);
  // Each member has a renaming that leads to it from the state.
  using Orbit = std::map<lts::State, lts::Renaming>;
  const Orbit::value_type first{lts::copy_of(state), lts::no_renaming(in_use_.cells().identities())};
  // The plain runner has yet to see the state itself, and the renamings lead back to it.
  Orbit orbit = is_of_failure_ ? Orbit() : Orbit{first};
  std::vector<const Orbit::value_type*> unvisited{&first};
  const bool follows_members = !is_of_failure_ && in_use_.symmetry().preserved() != analysis::Preserved::Orbits;
  while (!unvisited.empty()) {
    const auto& [member, way] = *unvisited.back();
    unvisited.pop_back();
    for (const lts::Renaming& generator : generators) {
      const lts::Renaming renaming = lts::compose(way, generator);
      const auto [entry, added] = orbit.emplace(renamer_.rename_state(member, generator), renaming);
      if (added) unvisited.push_back(&*entry);
      // A second way to the same state renames the steps differently.
      if (!added && !follows_members) continue;
      fire(is_of_failure_ ? plain_runner_ : runner_, unit, entry->first);
      const bool steps_agree =
          !follows_members || steps_taken(unit, entry->first) == renamed(unit, expected_steps_, renaming);
      summarize(unit, entry->first, actual_);
      const bool agrees = steps_agree && actual_ == expected_;
      if (agrees && orbit.size() <= largest_orbit) continue;
      refute(unit, *scalarsets.back(),
             agrees ? "a loop may depend on the order of its members, and there are too many to try"
                    : "the result of a loop depends on the order of its members");
      return false;
    }
  }
  return true;
}

OrderCheck::Steps OrderCheck::steps_taken(std::size_t unit, lts::StateView state) {
  const ir::Model& model = engine_.model();
  const analysis::Preserved preserved = in_use_.symmetry().preserved();
  Steps steps;
  if (has_atoms(model, unit)) {
    for (const lts::Edge edge : firings_.all_edges()) steps.insert({static_cast<std::uint32_t>(edge.step), {}});
  }
  if (preserved == analysis::Preserved::Orbits || unit >= model.rules.size()) return steps;
  const auto add = [&](lts::Edge edge, lts::StateView to) {
    const explorer::Obligation owed = preserved == analysis::Preserved::Fairness
                                          ? constraints_.of(state, edge.step, plain_runner_.interpreter(), firings_)
                                          : explorer::Obligation{};
    const bool counts = owed.strength != explorer::Obligation::Strength::None;
    steps.emplace(counts ? std::optional(owed.id) : std::nullopt, lts::copy_of(to));
  };
  for (std::size_t i = 0; i < firings_.size; ++i) {
    const std::span<ir::Word> successor = firings_.successors()[i];
    multisets_.sort(successor.data());
    if (!std::ranges::equal(successor, state)) add(firings_.edges[i], successor);
  }
  for (const lts::Fault& fault : *firings_.faults) {
    if (!fault.property) add(fault.edge, {});
  }
  return steps;
}

OrderCheck::Steps OrderCheck::renamed(std::size_t unit, const Steps& steps, const lts::Renaming& renaming) {
  const std::size_t rules = engine_.model().rules.size();
  Steps images;
  for (auto [id, to] : steps) {
    if (id && unit < rules) id = renamer_.rename_obligation(*id, renaming);
    if (id && unit >= rules) id = renamer_.rename_atom(static_cast<lts::PropertyId>(unit - rules), *id, renaming);
    images.emplace(id, to.empty() ? to : renamer_.rename_state(to, renaming));
  }
  return images;
}

void OrderCheck::refute(std::size_t unit, const ir::Type& scalarset, std::string_view reason) {
  for (const analysis::LoopFact* loop : suspects(unit)) {
    if (std::ranges::count(in_use_.symmetry().scalarsets_of(*loop), &scalarset) == 0) continue;
    in_use_.refute({&scalarset, loop->span, std::string(reason)});
  }
}

}  // namespace weft::lang
