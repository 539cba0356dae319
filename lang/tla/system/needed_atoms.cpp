#include "lang/tla/system/needed_atoms.h"

namespace weft::tla {
namespace {

constexpr Mask all_states = ~Mask{0};

/// The states that by themselves make a formula true, and those that make it false.
struct Decided {
  Mask yes = 0;
  Mask no = 0;

  Decided negated_if(bool negates) const { return negates ? Decided{no, yes} : *this; }
};

Decided mark_needed(const lts::Formula& formula, Mask states, std::span<const Engine::Truth> atoms,
                    std::vector<Mask>& needed) {
  using enum lts::Formula::Kind;
  const lts::Formula::Kind kind = formula.kind;
  if (kind == Atom) {
    needed[formula.atom] |= states;
    return {atoms[formula.atom].yes, ~atoms[formula.atom].yes & ~atoms[formula.atom].failed};
  }
  if (kind == Not) return mark_needed(formula.operands.front(), states, atoms, needed).negated_if(true);
  if (kind != And && kind != Or && kind != Implies) {
    for (const lts::Formula& operand : formula.operands) mark_needed(operand, all_states, atoms, needed);
    return {};
  }
  // A disjunction is taken as the negation of a conjunction.
  Decided conjunction{.yes = all_states};
  for (const lts::Formula& operand : formula.operands) {
    const bool is_negated = kind == Or || (kind == Implies && &operand != formula.operands.data());
    const Decided own = mark_needed(operand, states & ~conjunction.no, atoms, needed).negated_if(is_negated);
    conjunction = {conjunction.yes & own.yes, conjunction.no | own.no};
  }
  return conjunction.negated_if(kind != And);
}

}  // namespace

std::vector<Mask> needed_atoms(std::span<const lts::Formula> formulas, std::span<const Engine::Truth> atoms) {
  std::vector<Mask> needed(atoms.size());
  for (const lts::Formula& formula : formulas) mark_needed(formula, all_states, atoms, needed);
  return needed;
}

}  // namespace weft::tla
