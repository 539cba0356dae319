#include "lang/tla/system/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace weft::tla {

Judge::Judge(Setup& setup, bool has_cache, bool merges)
    : setup_(setup),
      expander_(setup, has_cache),
      row_words_((setup.model.actions.size() + lts::word_bits - 1) / lts::word_bits),
      generated_(setup.significant_bits()) {
  if (merges) viewer_.emplace(setup, expander_.engine(), nullptr);
  // Within an instance, ENABLED speaks of that module's variables.
  for (const Model::Action& action : setup.model.actions)
    can_generate_.push_back(!action.enabled.empty() && expr_of(action.enabled).number == 0);
}

Judge::Judgement Judge::judge(lts::States parents, std::span<const lts::Edge> edges, lts::States targets) {
  enabled_.assign(parents.size() * row_words_, 0);
  taken_.assign(edges.size() * row_words_, 0);
  try {
    if (!setup_.is_refuted())
      judge_all(parents, edges, viewer_ ? before_merging(*viewer_, parents, edges, targets) : targets);
    if (viewer_ && !setup_.is_refuted()) refuse_hidden_actions(parents.size(), edges, targets);
  } catch (const Misfit&) {
    setup_.refute(Setup::Refutation::Layout);
  }
  return {enabled_, taken_};
}

void Judge::judge_all(lts::States parents, std::span<const lts::Edge> edges, lts::States targets) {
  const std::vector<Model::Action>& actions = setup_.model.actions;
  for (std::size_t i = 0; i < parents.size(); ++i) edges_of_[i].clear();
  for (std::uint32_t i = 0; i < edges.size(); ++i) edges_of_[edges[i].parent].push_back(i);
  expander_.engine().load(Batch::of(parents));
  bool must_test = false;
  for (std::size_t action = 0; action < actions.size(); ++action) {
    if (can_generate_[action] && generate(action, targets)) continue;
    can_generate_[action] = false;
    must_test = true;
    if (!actions[action].enabled.empty()) mark(enabled_, 0, test(actions[action].enabled), action);
  }
  if (!must_test) return;
  expander_.for_each_batch(parents, edges, targets, [&](std::size_t first) {
    for (std::size_t action = 0; action < actions.size(); ++action) {
      if (!can_generate_[action]) mark(taken_, first, test(actions[action].step), action);
    }
  });
}

/// Returns false if the action cannot be run by itself, as when it leaves a variable open; or if it has so many
/// steps that it is better to test the real ones.
bool Judge::generate(std::size_t action, lts::States targets) {
  Engine& engine = expander_.engine();
  generated_.clear();
  generated_.most = (16 * targets.size()) + 4096;
  try {
    if (engine.successors(setup_.model.actions[action].step, {}, engine.batch().all(), generated_) != 0) return false;
  } catch (const InputError&) {
    return false;
  } catch (const TooManySuccessors&) {
    return false;
  }
  mark(enabled_, 0, generated_.stepped, action);
  const lts::States states = generated_.states();
  explorer::with_width(states.width(), [&](auto width) {
    for (std::size_t i = 0; i < states.size(); ++i) {
      for (const std::uint32_t edge : edges_of_[generated_.edges()[i].parent]) {
        const Word is_same = explorer::same_words(states[i].data(), targets[edge].data(), width) ? 1 : 0;
        taken_[(edge * row_words_) + (action / lts::word_bits)] |= is_same << (action % lts::word_bits);
      }
    }
  });
  return true;
}

/// Returns where the steps really lead, if each target is only the first state that had the same view.
lts::States Judge::before_merging(Viewer& viewer, lts::States parents, std::span<const lts::Edge> edges,
                                  lts::States targets) {
  const explorer::Expansion next = expander_.expand(parents);
  const std::vector<Word> real(next.successors.words().begin(), next.successors.words().end());
  viewer.merge(parents, next.edges, next.successors);
  std::multimap<std::pair<std::uint32_t, lts::StepId>, std::size_t> unused;
  for (std::size_t i = 0; i < next.edges.size(); ++i)
    unused.emplace(std::pair(next.edges[i].parent, next.edges[i].step), i);
  real_targets_.assign(targets.words().begin(), targets.words().end());
  const lts::MutableStates result(real_targets_.data(), targets.size(), targets.width());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto [first, end] = unused.equal_range({edges[i].parent, edges[i].step});
    const auto found = std::find_if(
        first, end, [&](const auto& each) { return std::ranges::equal(next.successors[each.second], targets[i]); });
    if (found == end) continue;
    std::ranges::copy(lts::States(real.data(), next.edges.size(), targets.width())[found->second], result[i].begin());
    unused.erase(found);
  }
  return result;
}

/// A loop of views could not tell which of two such steps it takes.
void Judge::refuse_hidden_actions(std::size_t parents, std::span<const lts::Edge> edges, lts::States targets) const {
  const auto row = [&](std::uint32_t edge) { return std::span(taken_).subspan(edge * row_words_, row_words_); };
  for (const std::vector<std::uint32_t>& own : std::span(edges_of_).first(parents)) {
    for (const std::uint32_t a : own) {
      const auto is_mistaken_for = [&](std::uint32_t b) {
        return edges[a].step == edges[b].step && !std::ranges::equal(row(a), row(b)) &&
               std::ranges::equal(targets[a], targets[b]);
      };
      if (const std::optional<Spec::Named>& view = setup_.constants.spec().view;
          view && std::ranges::any_of(own, is_mistaken_for))
        throw InputError(view->span, "this VIEW hides whether a step is one that the fairness or a property speaks of");
    }
  }
}

void Judge::mark(std::vector<Word>& rows, std::size_t first, Mask some, std::size_t action) const {
  for_each_bit(some, [&](std::size_t i) {
    rows[((first + i) * row_words_) + (action / lts::word_bits)] |= bit_for(action % lts::word_bits);
  });
}

Mask Judge::test(const Term& term) {
  Engine& engine = expander_.engine();
  const auto [yes, failed] = engine.test(term, engine.batch().all());
  if (failed == 0) return yes;
  const EvaluationError& error = engine.error(std::countr_zero(failed));
  throw InputError(error.span,
                   fmt::format("{} has no value in some state: {}", expr_of(term).span.quote(), error.message));
}

}  // namespace weft::tla
