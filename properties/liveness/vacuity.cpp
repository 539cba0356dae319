#include "properties/liveness/vacuity.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::properties {
namespace {

/// Is the term true in all states of all runs, given the atoms that are true nowhere?
bool is_certain(const Terms& terms, Terms::Id id, const std::vector<bool>& met) {
  const auto& [kind, atom, operands] = terms[id];
  const auto is_part_certain = [&](Terms::Id operand) { return is_certain(terms, operand, met); };
  switch (kind) {
    case Terms::Term::Kind::Atom: return false;
    case Terms::Term::Kind::NotAtom: return !met[atom];
    case Terms::Term::Kind::And: return std::ranges::all_of(operands, is_part_certain);
    case Terms::Term::Kind::Or: return std::ranges::any_of(operands, is_part_certain);
    default: return is_part_certain(operands[1]);
  }
}

}  // namespace

void add_renamed_atoms(std::vector<bool>& met, lts::PropertyId property, const explorer::Renamer& renamer) {
  const std::vector<lts::Renaming> generators = renamer.generators();
  std::vector<std::uint32_t> fresh;
  for (std::uint32_t atom = 0; atom < met.size(); ++atom) {
    if (met[atom]) fresh.push_back(atom);
  }
  while (!fresh.empty()) {
    const std::uint32_t atom = fresh.back();
    fresh.pop_back();
    for (const lts::Renaming& renaming : generators) {
      const std::uint32_t image = renamer.rename_atom(property, atom, renaming);
      if (!met[image]) fresh.push_back(image);
      met[image] = true;
    }
  }
}

std::size_t count_untested(const Automaton& automaton, const std::vector<bool>& met) {
  std::vector<Automaton::State> waiting;
  for (Automaton::State state = Automaton::satisfied + 1; state < automaton.size(); ++state) {
    if (std::ranges::all_of(automaton.terms_of(state),
                            [&](Terms::Id id) { return is_certain(automaton.terms(), id, met); }))
      waiting.push_back(state);
  }
  const std::vector<bool> comes_to_wait = automaton.states_leading_to(waiting);
  return std::ranges::count_if(automaton.initial_states(),
                               [&](Automaton::State state) { return comes_to_wait[state]; });
}

std::string why_untested(std::size_t untested, std::size_t instances) {
  if (untested == 0) return "";
  return fmt::format("{}no state meets its goal, and only runs that were cut excuse that",
                     untested < instances ? fmt::format("for {} of its {} instances ", untested, instances) : "");
}

}  // namespace weft::properties
