#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "lts/formula.h"

namespace weft::properties {

/// The negations of a property's formulas in negation normal form, in which equal subformulas are one term.
class Terms {
 public:
  using Id = std::uint32_t;

  struct Term {
    /// And and Or have their operands sorted; without any they are true and false. `a Release b` is `not (not a until
    /// not b)`: `b` holds up to and with the first state that has `a`, or for ever.
    enum class Kind : std::uint8_t { Atom, NotAtom, And, Or, Until, Release };
    Kind kind{};
    std::uint32_t atom = 0;
    std::vector<Id> operands;

    auto operator<=>(const Term&) const = default;
  };

  explicit Terms(std::span<const lts::Formula> formulas);

  const Term& operator[](Id id) const { return terms_[id]; }
  /// Is it `eventually p`? Its second operand is then `p`.
  bool is_eventually(Id id) const;
  /// Is it `eventually always p`?
  bool is_lasting_goal(Id id) const;
  /// Returns the negation of each formula.
  std::span<const Id> negations() const { return negations_; }
  /// Returns the term with other atoms. The formulas must have it, as they do if they are symmetric.
  Id renamed(Id id, const std::function<std::uint32_t(std::uint32_t)>& rename_atom) const;

 private:
  Id add(const lts::Formula& formula, bool is_negated);
  Id add(Term term);
  void join_lasting_goals(std::vector<Id>& conjuncts);
  Id junction(bool is_conjunction, const std::vector<Id>& operands);

  std::vector<Term> terms_;
  std::map<Term, Id> ids_;
  std::vector<Id> negations_;
};

}  // namespace weft::properties
