#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "lang/specs/memo.h"
#include "lang/specs/state_layout.h"
#include "lang/specs/submodels.h"
#include "lang/symmetry/multisets.h"

namespace weft::specs {

/// Keeps up one set of linearizations, for one thread. It holds each way in which the operations that have been invoked
/// may have taken effect so far, so it depends on no history, and repeats when threads loop. A response removes those
/// that give another result; the history is linearizable for as long as any is left.
class Linearizations {
 public:
  enum class Outcome : std::uint8_t { Holds, Fails, DoesNotFit };

  Linearizations(const ir::Model& model, const StateLayout::Set& set, SubStepper rules);

  std::size_t property() const { return set_.of->property; }
  /// Changes the set within a stored state by what a step has noted. That of an initial state is made afresh.
  Outcome advance(std::span<lts::Word> state, bool is_initial, lts::States events);
  /// Says why advance() fails.
  lts::FlawDescription describe(lts::StateView from, lts::States events);

 private:
  /// States of the submodel.
  using Members = std::set<lts::State>;
  /// Is told of each state on which the submodel fails, which is empty for its start.
  using OnFault = std::function<void(lts::StateView)>;

  Members initial(const OnFault& on_fault);
  Members unpack(lts::StateView words) const;
  std::vector<lts::Word> pack(const Members& members);
  lts::State with_event(lts::State member, lts::StateView event) const;
  Members after(const Members& members, lts::StateView event, const OnFault& on_fault);
  lts::FlawDescription describe_response(const Members& members, lts::StateView event);

  const ir::Model& model_;
  const StateLayout::Set& set_;
  const ir::Type& member_type_;
  SubStepper rules_;
  symmetry::MultisetSorter sorter_;
  Memo memo_;
  lts::State key_;
};

}  // namespace weft::specs
