#include "properties/driver/statistics.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "lts/mix.h"

namespace weft::properties {
namespace {

using lts::StateView;
using lts::VariableDescription;
using lts::Word;
using lts::word_bits;

/// The states looked at, times what one costs in words hashed.
constexpr std::size_t most_work = std::size_t{1} << 25U;
constexpr std::size_t most_states = std::size_t{1} << 18U;
constexpr std::size_t most_expansions = 400;

/// Calls `action` with the position of each word that an element has bits in, and the mask of those.
template <class Action>
void for_each_word(const VariableDescription& variable, std::uint64_t offset, const Action& action) {
  for (std::uint64_t done = 0; done < variable.bits; done += word_bits) {
    const std::uint64_t bits = std::min(word_bits, variable.bits - done);
    action((offset + done) / word_bits, (~Word{0} >> (word_bits - bits)) << (offset % word_bits));
  }
}

/// Values are told apart by a hash, which is exact enough for a count.
std::uint64_t value_at(const VariableDescription& variable, std::uint64_t offset, StateView state) {
  std::uint64_t hash = 0;
  for_each_word(variable, offset, [&](std::size_t word, Word mask) {
    hash = lts::mix(hash, (state[word] & mask) >> (offset % word_bits));
  });
  return hash;
}

struct Sample {
  lts::State state;
  std::size_t depth = 0;
};

class VariableSampler {
 public:
  VariableSampler(explorer::System& system, const explorer::StateSpace& search)
      : search_(search), model_(system.replayer()), variables_(model_->describe_variables()), seen_(variables_.size()) {
    std::size_t cost = 1;
    for (const VariableDescription& each : variables_) cost += system.width() + each.offsets.size();
    quota_ = std::clamp<std::size_t>(most_work / cost, 16, most_states);
  }

  void take(Statistics& result) {
    result.levels = search_.level_sizes();
    draw_samples(result.levels);
    result.sampled = spread_.size();
    result.factored = first_.size();
    result.variables.resize(variables_.size());
    tbb::parallel_for(std::size_t{0}, variables_.size(), [&](std::size_t i) { result.variables[i] = count(i); });
    find_growers(result.variables);
    std::ranges::stable_sort(result.variables, std::greater(), &VariableCount::factor);
  }

 private:
  bool is_late(std::size_t depth) const { return depth > 0 && 4 * (depth + 1) > 3 * search_.levels(); }

  /// Draws the first states, and as many again that are spread over all levels.
  void draw_samples(std::span<const std::uint64_t> levels) {
    const bool all = std::reduce(levels.begin(), levels.end()) <= quota_;
    const std::size_t level_stride = (levels.size() / quota_) + 1;
    for (std::size_t depth = 0; depth < levels.size(); ++depth) {
      const bool is_drawn = (levels.size() - 1 - depth) % level_stride == 0;
      const bool is_first = first_.size() == states_before_ && first_.size() + levels[depth] <= quota_;
      states_before_ += levels[depth];
      const std::uint64_t stride = all ? 1 : (levels[depth] * (levels.size() / level_stride) / quota_) + 1;
      std::uint64_t skip = 0;
      for (const lts::Segment batch : search_.level(depth)) {
        for (lts::StateId id = batch.begin; is_first && id < batch.end; ++id) first_.push_back(search_.copy(id));
        if (!is_drawn) continue;
        for (; skip < batch.size(); skip += stride) spread_.push_back({search_.copy(batch.begin + skip), depth});
        skip -= batch.size();
      }
    }
  }

  VariableCount count(std::size_t index) {
    const VariableDescription& variable = variables_[index];
    VariableCount result{variable.name};
    std::pair<const Sample*, std::uint64_t> newest;
    for (const Sample& sample : spread_) {
      for (const std::uint64_t offset : variable.offsets) {
        if (!seen_[index].try_emplace(value_at(variable, offset, sample.state), sample.depth).second) continue;
        result.late_values += is_late(sample.depth) ? 1 : 0;
        // Ties go by the order of states, and not by which thread found it first.
        if (newest.first == nullptr || newest.first->depth < sample.depth ||
            search_.numbering().precedes(newest.first->state, sample.state))
          newest = {&sample, offset};
      }
    }
    result.values = seen_[index].size();
    if (newest.first != nullptr) result.newest = to_string(variable.describe(newest.first->state, newest.second));
    result.factor = factor_of(variable);
    return result;
  }

  double factor_of(const VariableDescription& variable) const {
    if (first_.empty()) return 1;
    std::vector<Word> erased(first_.front().size());
    for (const std::uint64_t offset : variable.offsets)
      for_each_word(variable, offset, [&](std::size_t word, Word mask) { erased[word] |= mask; });
    std::vector<std::uint64_t> rests(first_.size());
    for (std::size_t i = 0; i < first_.size(); ++i) {
      for (std::size_t word = 0; word < erased.size(); ++word)
        rests[i] = lts::mix(rests[i], first_[i][word] & ~erased[word]);
    }
    std::ranges::sort(rests);
    return static_cast<double>(rests.size()) / static_cast<double>(rests.size() - std::ranges::unique(rests).size());
  }

  /// Does the step give an element a value that is late, or was not seen at all?
  bool grows(std::size_t index, StateView before, StateView after) const {
    return std::ranges::any_of(variables_[index].offsets, [&](std::uint64_t offset) {
      const std::uint64_t value = value_at(variables_[index], offset, after);
      const auto seen = seen_[index].find(value);
      if (value == value_at(variables_[index], offset, before)) return false;
      return seen == seen_[index].end() ||
             (is_late(seen->second) && seen->second > seen_[index].at(value_at(variables_[index], offset, before)));
    });
  }

  void find_growers(std::vector<VariableCount>& counts) {
    const std::vector<lts::RuleDescription> rules = model_->describe_rules();
    const auto late =
        std::ranges::partition_point(spread_, [&](const Sample& each) { return !is_late(each.depth + 1); });
    // A successor that the search has not seen might refute the layout, and with it the whole result.
    const std::size_t margin = search_.numbering().is_used() ? 1 : 0;
    const std::span<const Sample> parents(late, std::partition_point(late, spread_.end(), [&](const Sample& each) {
                                            return each.depth + margin < search_.levels();
                                          }));
    for (std::size_t p = 0; p < parents.size(); p += (parents.size() / most_expansions) + 1) {
      const explorer::Expansion next = model_->expand(lts::States(StateView(parents[p].state)));
      for (std::size_t i = 0; i < next.edges.size(); ++i) {
        const auto rule = std::ranges::partition_point(rules, [&](const lts::RuleDescription& each) {
          return each.first_step + each.steps <= static_cast<std::uint32_t>(next.edges[i].step);
        });
        for (std::size_t v = 0; v < counts.size(); ++v) {
          if (counts[v].late_values > 0 && std::ranges::count(counts[v].grown_by, rule->name) == 0 &&
              grows(v, parents[p].state, next.successors[i]))
            counts[v].grown_by.push_back(rule->name);
        }
      }
    }
    for (VariableCount& each : counts) std::ranges::sort(each.grown_by);
  }

  const explorer::StateSpace& search_;
  std::unique_ptr<explorer::Replayer> model_;
  std::vector<VariableDescription> variables_;
  std::vector<std::unordered_map<std::uint64_t, std::size_t>> seen_;  ///< for each variable, the depth of each value
  std::size_t quota_ = 0;
  std::uint64_t states_before_ = 0;
  std::vector<lts::State> first_;
  std::vector<Sample> spread_;
};

}  // namespace

std::size_t steps_of(explorer::System& system) {
  const std::vector<lts::RuleDescription> rules = system.replayer()->describe_rules();
  return rules.empty() ? 0 : rules.back().first_step + rules.back().steps;
}

std::vector<RuleCount> count_rules(explorer::System& system, std::span<const std::uint64_t> taken) {
  std::vector<RuleCount> counts;
  for (const lts::RuleDescription& rule : system.replayer()->describe_rules()) {
    // A front end may make several rules of one that the user wrote.
    const auto same = std::ranges::find_if(
        counts, [&](const RuleCount& each) { return each.origin == rule.origin && each.name == rule.name; });
    RuleCount& count = same == counts.end() ? counts.emplace_back(RuleCount{rule.name, rule.origin}) : *same;
    for (const std::uint64_t times : taken.subspan(rule.first_step, rule.steps)) count.steps += times;
  }
  return counts;
}

Statistics statistics_of(const CheckContext& context, const explorer::StateSpace& search,
                         std::span<const std::uint64_t> taken) {
  const Detail detail = context.options.statistics;
  if (detail == Detail::None) return {};
  const explorer::Control::Phase before = context.control.enter(explorer::Control::Phase::Concluding);
  Statistics result{count_rules(context.system, taken)};
  if (detail == Detail::All) {
    result.slow_parts = context.capabilities.assumptions.slow_parts();
    VariableSampler(context.system, search).take(result);
  }
  context.control.enter(before);
  return result;
}

}  // namespace weft::properties
