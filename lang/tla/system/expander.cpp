#include "lang/tla/system/expander.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "lang/tla/system/needed_atoms.h"

namespace weft::tla {

using CheckKind = Model::Check::Kind;

Expander::Expander(Setup& setup, bool has_cache)
    : setup_(setup),
      model_(setup.model),
      engine_(setup.layout, setup.constants, has_cache),
      successors_(setup.significant_bits()),
      checks_steps_(!model_.action_constraints.empty() ||
                    std::ranges::count(model_.checks, CheckKind::Step, &Model::Check::kind) > 0),
      has_fired_(model_.rules.size()) {}

const std::vector<Word>& Expander::initial_states() {
  const std::scoped_lock lock(setup_.mutex);
  if (setup_.initial_states) return *setup_.initial_states;
  const std::size_t width = setup_.layout.width();
  std::vector<Word> words;
  try {
    for_each_initial_state(engine_.evaluator(), model_, [&](std::span<const Value> variables) {
      std::ranges::copy(engine_.packer().patch_for(variables, expr_of(model_.init.front())).subspan(width),
                        std::back_inserter(words));
      if (setup_.may_get_cache && words.size() > width * Setup::successors_before_cache) {
        setup_.refute(Setup::Refutation::SearchLasts);
        throw Misfit();
      }
      // There is a copy of them for each Stepper that starts, with its edges.
      if (words.size() % (width * 4096) == 0) setup_.charge(words.size() * sizeof(Word) * 4);
      return true;
    });
  } catch (const EvaluationError& error) {
    setup_.initial_error = error;
    words.clear();
  }
  return setup_.initial_states.emplace(std::move(words));
}

explorer::Expansion Expander::start() {
  successors_.clear();
  faults_.clear();
  if (setup_.false_assumption) {
    faults_.push_back({.flaw = lts::Flaw::Assumption, .property = setup_.false_assumption});
  } else if (model_.has_behaviours()) {
    successors_.assign(initial_states());
    if (setup_.initial_error) faults_.push_back({.flaw = setup_.initial_error->flaw});
  }
  check_successors({});
  return result(1);
}

void Expander::charge_memory() {
  Cache* const cache = engine_.cache();
  if (cache != nullptr) cache->most_bytes = setup_.cache_bytes();
  setup_.charge(cache == nullptr ? 0 : cache->bytes() * setup_.cache_count);
}

explorer::Expansion Expander::expand(lts::States batch) {
  constexpr std::uint32_t batches_between_charges = 8;
  if (batches_++ % batches_between_charges == 0) charge_memory();
  successors_.clear();
  faults_.clear();
  engine_.load(Batch::of(batch));
  const Mask all = engine_.batch().all();
  for (const std::uint32_t i : model_.written_order) {
    const std::uint64_t before = successors_.fired;
    for_each_bit(engine_.successors(model_.steps[i].action, lts::StepId{i}, all, successors_), [&](std::size_t parent) {
      faults_.push_back(
          {.edge = {static_cast<std::uint32_t>(parent), lts::StepId{i}}, .flaw = engine_.error(parent).flaw});
      successors_.stepped |= bit_for(parent);
    });
    if (successors_.fired != before) has_fired_[model_.steps[i].rule] = true;
  }
  if (model_.has_view) successors_.sort_by_parent();
  check_successors(batch);
  return result(batch.size());
}

explorer::Expansion Expander::result(std::size_t parents) {
  // A step that changes nothing, or that a constraint rules out, still saves its state from deadlock.
  for (std::size_t i = 0; i < parents; ++i)
    moved_[i] = (successors_.stepped & bit_for(i)) != 0 ? explorer::Moves : explorer::Still;
  return {successors_.states(),
          successors_.edges(),
          faults_,
          std::span(moved_).first(parents),
          successors_.fired,
          dropped_};
}

void Expander::for_each_batch(lts::States parents, std::span<const lts::Edge> edges, lts::States targets,
                              FunctionRef<void(std::size_t)> action) {
  for (std::size_t first = 0; first < targets.size(); first += Batch::capacity) {
    const lts::States some = targets.slice(first, Batch::capacity);
    engine_.load(parents.empty() ? Batch::of(some) : Batch::of(parents, edges.subspan(first), some));
    action(first);
  }
}

/// As in TLC, an action constraint is asked only about successors that the other constraints allow.
void Expander::check_successors(lts::States parents) {
  dropped_ = 0;
  beyond_.assign((successors_.size() / Batch::capacity) + 1, 0);
  if (parents.empty() || !model_.constraints.empty()) {
    for_each_batch({}, {}, successors_.states(), [&](std::size_t first) {
      apply_constraints(model_.constraints, first);
      if (parents.empty()) check_properties(CheckKind::Initial, first);
    });
  }
  if (checks_steps_ && !parents.empty()) {
    for_each_batch(parents, successors_.edges(), successors_.states(), [&](std::size_t first) {
      apply_constraints(model_.action_constraints, first);
      check_properties(CheckKind::Step, first);
    });
  }
  if (std::ranges::any_of(beyond_, [](Mask some) { return some != 0; })) drop_successors_beyond();
}

void Expander::check_properties(CheckKind kind, std::size_t first) {
  const Mask all = engine_.batch().all();
  for (std::uint32_t property = 0; property < model_.checks.size(); ++property) {
    if (model_.checks[property].kind != kind || !setup_.checked[property]) continue;
    for_each_bit(all & ~engine_.test(model_.checks[property].terms, all).yes, [&](std::size_t i) {
      faults_.push_back(
          {successors_.edges()[first + i], false, model_.properties[property].flaw, lts::PropertyId{property}});
    });
  }
}

void Expander::apply_constraints(std::span<const Term> constraints, std::size_t first) {
  Mask& beyond = beyond_[first / Batch::capacity];
  const auto [yes, failed] = engine_.test(constraints, engine_.batch().all() & ~beyond);
  for_each_bit(failed, [&](std::size_t i) {
    faults_.push_back({.edge = successors_.edges()[first + i], .flaw = engine_.error(i).flaw});
  });
  beyond = engine_.batch().all() & ~yes;
}

/// They are not stored, so it is their step that is at fault if they refute an invariant.
void Expander::drop_successors_beyond() {
  const lts::States states = successors_.states();
  Batch batch;
  std::array<std::size_t, Batch::capacity> positions{};
  const auto check_batch = [&] {
    engine_.load(batch);
    for (std::uint32_t property = 0; property < model_.checks.size(); ++property) {
      if (model_.checks[property].kind != CheckKind::Invariant || !setup_.checked[property]) continue;
      for_each_bit(batch.all() & ~engine_.test(model_.checks[property].terms, batch.all()).yes, [&](std::size_t i) {
        faults_.push_back({successors_.edges()[positions[i]], false, lts::Flaw::Invariant, lts::PropertyId{property}});
      });
    }
    batch.size = 0;
  };
  const auto is_within = [&](std::size_t i) {
    return (beyond_[i / Batch::capacity] & bit_for(i % Batch::capacity)) == 0;
  };
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (is_within(i)) continue;
    positions[batch.size] = i;
    batch.before[batch.size++] = states[i].data();
    if (batch.size == Batch::capacity) check_batch();
  }
  check_batch();
  successors_.keep_if(is_within);
  dropped_ = states.size() - successors_.size();
}

explorer::Evaluation Expander::evaluate(lts::PropertyId property, lts::States batch) {
  hits_.clear();
  undefined_.clear();
  const Model::Check& check = model_.checks[static_cast<std::size_t>(property)];
  engine_.load(Batch::of(batch));
  const Mask all = engine_.batch().all();
  const auto list = [](Mask states, std::size_t instance, std::vector<explorer::Hit>& hits) {
    for_each_bit(states, [&](std::size_t i) {
      hits.push_back({static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(instance)});
    });
  };
  if (check.kind == CheckKind::Invariant) {
    const auto [yes, failed] = engine_.test(check.terms, all);
    list(all & ~yes & ~failed, 0, hits_);
    list(failed, 0, undefined_);
  }
  atoms_.clear();
  for (std::size_t atom = 0; check.kind == CheckKind::Temporal && atom < check.terms.size(); ++atom)
    list(atoms_.emplace_back(engine_.test(check.terms[atom], all)).yes, atom, hits_);
  if (std::ranges::any_of(atoms_, [](Engine::Truth atom) { return atom.failed != 0; })) {
    const std::vector<Mask> needed =
        needed_atoms(*model_.properties[static_cast<std::size_t>(property)].formulas, atoms_);
    for (std::size_t atom = 0; atom < atoms_.size(); ++atom) list(atoms_[atom].failed & needed[atom], atom, undefined_);
  }
  return {hits_, undefined_};
}

}  // namespace weft::tla
