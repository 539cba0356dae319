#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "explorer/system.h"

namespace weft::properties {

/// The order of states in a System that does not number its values.
inline const explorer::Numbering by_words{};

struct Move {
  lts::StepId step{};
  lts::State to;
};

/// An initial step, and those that follow it.
using Path = std::vector<Move>;

/// A real run that refutes a temporal formula: an endless one, whose last state is also the one at `loop`, or without a
/// `loop` one that does so whatever follows.
struct Lasso {
  std::vector<lts::State> states;
  std::vector<lts::StepId> steps;  ///< the steps between the states
  std::optional<std::size_t> loop;
};

/// A violation before it has a trace.
struct Candidate {
  /// The kinds are in order of precedence, for candidates of equally many steps. The last three come after all others.
  enum class Kind : std::uint8_t {
    Invariant,
    Race,
    FailingStep,
    FailingGuard,
    Final,
    Deadlock,
    Unreached,
    Trap,
    FairCycle
  };

  Kind kind{};
  std::size_t entry = 0;  ///< its position in the PropertyTable
  std::size_t depth = 0;  ///< the depth of the state
  std::uint32_t instance = 0;
  lts::Fault fault;
  lts::State state;  ///< empty if an initial step fails, or no one state is to blame
  Lasso lasso;
  bool is_real = false;       ///< the fault is that of this very step, which symmetry has not renamed
  bool has_no_value = false;  ///< the property is not false in the state; evaluating it fails

  /// Did some code of the model fail?
  bool is_fault() const {
    return has_no_value || kind == Kind::Race || kind == Kind::FailingStep || kind == Kind::FailingGuard;
  }
  std::size_t steps() const { return kind == Kind::FailingStep && !state.empty() ? depth + 1 : depth; }

  /// Is it reported before `other`? The order is total, so the report does not depend on which thread found what.
  bool precedes(const Candidate& other, const explorer::Numbering& numbering = by_words) const {
    const auto rank = [](const Candidate& f) {
      const int phase = (f.kind >= Kind::Unreached ? 1 : 0) + (f.kind > Kind::Unreached ? 1 : 0);
      return std::tuple(phase, f.steps(), f.kind, f.fault.edge.step, f.entry, f.instance);
    };
    if (rank(*this) != rank(other)) return rank(*this) < rank(other);
    if (state.empty() || other.state.empty()) return !other.state.empty();
    return state != other.state && numbering.precedes(state, other.state);
  }
};

inline void keep_first(std::optional<Candidate>& first, Candidate other) {
  if (!first || other.precedes(*first)) first = std::move(other);
}

/// The first candidate for each entry of the PropertyTable that has any.
using Candidates = std::map<std::size_t, Candidate>;

inline void keep_first(Candidates& all, Candidate other, const explorer::Numbering& numbering = by_words) {
  const auto known = all.find(other.entry);
  if (known == all.end() || other.precedes(known->second, numbering)) {
    const std::size_t entry = other.entry;
    all.insert_or_assign(entry, std::move(other));
  }
}

inline std::vector<Candidate> by_precedence(const Candidates& all) {
  std::vector<Candidate> list;
  for (const auto& [entry, candidate] : all) list.push_back(candidate);
  std::ranges::sort(list, [](const Candidate& a, const Candidate& b) { return a.precedes(b); });
  return list;
}

}  // namespace weft::properties
