#include "properties/liveness/terms.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace weft::properties {

Terms::Terms(std::span<const lts::Formula> formulas) {
  for (const lts::Formula& formula : formulas) negations_.push_back(add(formula, true));
}

Terms::Id Terms::add(const lts::Formula& formula, bool is_negated) {
  using Kind = lts::Formula::Kind;
  std::vector<Id> parts;
  for (const lts::Formula& operand : formula.operands) {
    const bool flips = formula.kind == Kind::Not || (formula.kind == Kind::Implies && parts.empty());
    parts.push_back(add(operand, is_negated != flips));
  }
  const Term::Kind until = is_negated ? Term::Kind::Release : Term::Kind::Until;
  const Term::Kind release = is_negated ? Term::Kind::Until : Term::Kind::Release;
  switch (formula.kind) {
    case Kind::Atom: return add({is_negated ? Term::Kind::NotAtom : Term::Kind::Atom, formula.atom});
    case Kind::Not: return parts[0];
    case Kind::And: return junction(!is_negated, parts);
    case Kind::Or:
    case Kind::Implies: return junction(is_negated, parts);
    case Kind::Always: return add({release, 0, {junction(is_negated, {}), parts[0]}});
    case Kind::Eventually: return add({until, 0, {junction(!is_negated, {}), parts[0]}});
    case Kind::Until: return add({until, 0, parts});
    case Kind::Unless: return add({release, 0, {parts[1], junction(is_negated, parts)}});
  }
  throw std::logic_error("a formula of an unknown kind");
}

Terms::Id Terms::add(Term term) {
  const auto [entry, is_new] = ids_.try_emplace(term, terms_.size());
  if (is_new) terms_.push_back(std::move(term));
  return entry->second;
}

bool Terms::is_eventually(Id id) const {
  return terms_[id].kind == Term::Kind::Until && terms_[terms_[id].operands[0]] == Term{Term::Kind::And};
}

bool Terms::is_lasting_goal(Id id) const {
  if (!is_eventually(id)) return false;
  const Term& goal = terms_[terms_[id].operands[1]];
  return goal.kind == Term::Kind::Release && terms_[goal.operands[0]] == Term{Term::Kind::Or};
}

/// Makes one `eventually always` of all that there are, since each would double the automaton.
void Terms::join_lasting_goals(std::vector<Id>& conjuncts) {
  const auto lasting = std::ranges::partition(conjuncts, [&](Id id) { return !is_lasting_goal(id); });
  if (lasting.size() < 2) return;
  std::vector<Id> goals;
  for (const Id id : lasting) goals.push_back(terms_[terms_[id].operands[1]].operands[1]);
  conjuncts.erase(lasting.begin(), lasting.end());
  const Id always = add({Term::Kind::Release, 0, {junction(false, {}), junction(true, goals)}});
  conjuncts.push_back(add({Term::Kind::Until, 0, {junction(true, {}), always}}));
}

Terms::Id Terms::junction(bool is_conjunction, const std::vector<Id>& operands) {
  Term whole{is_conjunction ? Term::Kind::And : Term::Kind::Or};
  for (const Id operand : operands) {
    const std::span<const Id> parts =
        terms_[operand].kind == whole.kind ? std::span<const Id>(terms_[operand].operands) : std::span(&operand, 1);
    whole.operands.insert(whole.operands.end(), parts.begin(), parts.end());
  }
  if (is_conjunction) join_lasting_goals(whole.operands);
  std::ranges::sort(whole.operands);
  whole.operands.erase(std::ranges::unique(whole.operands).begin(), whole.operands.end());
  return whole.operands.size() == 1 ? whole.operands.front() : add(std::move(whole));
}

Terms::Id Terms::renamed(Id id, const std::function<std::uint32_t(std::uint32_t)>& rename_atom) const {
  Term image = terms_[id];
  if (image.kind <= Term::Kind::NotAtom) image.atom = rename_atom(image.atom);
  for (Id& operand : image.operands) operand = renamed(operand, rename_atom);
  if (image.kind <= Term::Kind::Or) std::ranges::sort(image.operands);
  const auto found = ids_.find(image);
  if (found == ids_.end()) throw std::logic_error("a formula is not symmetric");
  return found->second;
}

}  // namespace weft::properties
