#include "properties/traces/conditions_on_loop.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "properties/liveness/bits.h"
#include "properties/liveness/conditions.h"

namespace weft::properties {
namespace {

/// What a loop does about one action.
struct ActionOnLoop {
  bool is_taken = false;
  bool is_enabled = false;                 ///< in some state
  std::optional<std::size_t> disabled_at;  ///< the first step after which it is not enabled
};

bool is_in_row(std::span<const lts::Word> row, std::size_t action) {
  if (action / lts::word_bits >= row.size()) throw std::logic_error("an action was not judged");
  return has_bit(row, action);
}

std::vector<ActionOnLoop> judge_loop(explorer::ActionJudge& judge, std::size_t actions, const Lasso& lasso) {
  std::vector<ActionOnLoop> found(actions);
  for (std::size_t at = lasso.loop.value_or(0); actions > 0 && at < lasso.states.size(); ++at) {
    const lts::States from(lts::StateView{lasso.states[at]});
    const bool is_last = at + 1 == lasso.states.size();
    const lts::Edge edge{0, is_last ? lts::StepId{} : lasso.steps[at]};
    const auto [enabled, taken] =
        is_last ? judge.judge(from, {}, {})
                : judge.judge(from, {&edge, 1}, lts::States(lts::StateView{lasso.states[at + 1]}));
    for (std::size_t action = 0; action < actions; ++action) {
      ActionOnLoop& each = found[action];
      each.is_taken = each.is_taken || (!is_last && is_in_row(taken, action));
      each.is_enabled = each.is_enabled || is_in_row(enabled, action);
      if (!each.disabled_at && !is_in_row(enabled, action)) each.disabled_at = at;
    }
  }
  return found;
}

bool meets(const ActionOnLoop& action, lts::ActionCondition::Kind kind) {
  using enum lts::ActionCondition::Kind;
  switch (kind) {
    case WeakFairness: return action.is_taken || action.disabled_at.has_value();
    case StrongFairness: return action.is_taken || !action.is_enabled;
    case InfinitelyOften: return action.is_taken;
    case FinitelyOften: break;
  }
  return !action.is_taken;
}

/// Some texts, each once, of which only the first are shown.
class ShortList {
 public:
  void add(const std::string& text) {
    if (std::ranges::count(texts_, text) == 0) texts_.push_back(text);
  }
  bool empty() const { return texts_.empty(); }
  std::string joined(std::string_view separator) const {
    constexpr std::size_t most = 12;
    const std::span shown = std::span(texts_).first(std::min(texts_.size(), most));
    const std::string rest = texts_.size() > most ? fmt::format("{}and {} more", separator, texts_.size() - most) : "";
    return fmt::format("{}{}", fmt::join(shown, separator), rest);
  }

 private:
  std::vector<std::string> texts_;
};

std::string why_it_is_fair(bool stutters, bool has_fairness, const ShortList& taken) {
  if (stutters) {
    return has_fairness ? "\nthe run may stutter here for ever, since no fair action is enabled"
                        : "\nthe run may stutter here for ever, since no fairness is assumed";
  }
  if (!has_fairness) return "";
  return taken.empty() ? "\nthe loop is fair, though it takes no fair action"
                       : "\nthe loop is fair: it takes " + taken.joined(", ");
}

}  // namespace

std::optional<std::string> how_conditions_are_met(explorer::ActionJudge& judge, std::span<const lts::Action> actions,
                                                  std::span<const lts::ActionCondition> conditions,
                                                  const Lasso& lasso) {
  const std::vector<ActionOnLoop> found = judge_loop(judge, actions.size(), lasso);
  ShortList recurring;
  ShortList avoided;
  ShortList fair;
  ShortList excuses;
  for (const lts::ActionCondition condition : conditions) {
    const ActionOnLoop& action = found[condition.action];
    const std::string& name = actions[condition.action].name;
    if (!meets(action, condition.kind)) return std::nullopt;
    if (!is_fairness(condition)) {
      (action.is_taken ? recurring : avoided).add(name);
    } else if (action.is_taken) {
      fair.add(name);
    } else if (action.is_enabled) {
      excuses.add(fmt::format("{} is not taken, and need not be: it is not enabled after step {}", name,
                              action.disabled_at.value_or(0)));
    }
  }
  std::string text;
  if (!recurring.empty()) text += "\nthe run takes " + recurring.joined(", ") + " again and again";
  if (!avoided.empty())
    text += fmt::format("\nfrom step {} on, the run never takes {}", lasso.loop.value_or(0), avoided.joined(", "));
  text += why_it_is_fair(lasso.loop == lasso.steps.size(), std::ranges::any_of(conditions, is_fairness), fair);
  return excuses.empty() ? text : text + "\n" + excuses.joined("\n");
}

}  // namespace weft::properties
