#include "properties/liveness/vacuity.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace weft::properties {
namespace {

/// What follows for a formula from the atoms that are true nowhere.
struct UnmetGoals {
  using Kind = lts::Formula::Kind;

  /// Is it false in every state of every run?
  bool never(const lts::Formula& formula) const {
    const auto is_never = [&](const lts::Formula& operand) { return never(operand); };
    switch (formula.kind) {
      case Kind::Atom: return !met[formula.atom];
      case Kind::And: return std::ranges::any_of(formula.operands, is_never);
      case Kind::Or:
      case Kind::Unless: return std::ranges::all_of(formula.operands, is_never);
      case Kind::Implies: return formula.operands[0].is_filter && called_for(formula) && never(formula.operands[1]);
      case Kind::Not: return false;
      default: return never(formula.operands.back());
    }
  }

  /// Is it false on some run: from the start, or if it must hold `throughout`, from some state on?
  bool fails(const lts::Formula& formula, bool throughout) const {
    const std::vector<lts::Formula>& operands = formula.operands;
    if (formula.kind == Kind::Always) return fails(operands[0], true);
    if (formula.kind == Kind::And)
      return std::ranges::any_of(operands, [&](const lts::Formula& each) { return fails(each, throughout); });
    if (formula.kind != Kind::Implies || !called_for(formula)) return never(formula);
    return operands[0].is_filter ? fails(operands[1], throughout) : throughout && never(operands[1]);
  }

  bool called_for(const lts::Formula& implication) const {
    return implication.operands[0].kind == Kind::Atom && met[implication.operands[0].atom];
  }

  const std::vector<bool>& met;
};

/// A stored state stands for all its renamings.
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

}  // namespace

std::string why_goal_is_untested(const lts::Property& property, std::size_t index, std::vector<bool> met,
                                 const explorer::Renamer* renamer) {
  std::ptrdiff_t instances = std::ssize(met);
  std::ptrdiff_t untested = std::ranges::count(met, false);
  if (property.formulas) {
    if (renamer != nullptr) add_renamed_atoms(met, static_cast<lts::PropertyId>(index), *renamer);
    instances = std::ssize(*property.formulas);
    untested = std::ranges::count_if(*property.formulas,
                                     [&](const lts::Formula& each) { return UnmetGoals{met}.fails(each, false); });
  }
  if (untested == 0) return "";
  return fmt::format("{}no state meets its goal, and only runs that were cut excuse that",
                     untested < instances ? fmt::format("for {} of its {} instances ", untested, instances) : "");
}

}  // namespace weft::properties
