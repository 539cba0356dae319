#include "lang/tla/system/sampling.h"

#include <algorithm>
#include <chrono>
#include <new>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "lts/mix.h"

namespace weft::tla {
namespace {

using Clock = std::chrono::steady_clock;
using Variables = std::vector<Value>;

/// A poor sample only costs a restart, so sampling is kept short.
constexpr std::size_t most_states = 6000;
constexpr std::size_t most_initial_states = 1000;
constexpr std::size_t most_successors = 200;
constexpr std::size_t longest_run = 100;
constexpr auto most_time = std::chrono::milliseconds(40);

class Sampler {
 public:
  Sampler(Constants& constants, const Model& model)
      : model_(model), evaluator_(constants), samples_(constants.variables()) {}

  std::vector<std::vector<Value>> sample() {
    std::vector<Variables> starts;
    despite_errors([&] {
      for_each_initial_state(evaluator_, model_, [&](auto state) { return add(state, starts) < most_initial_states; });
    });
    const Clock::time_point deadline = Clock::now() + most_time;
    // A spec with few states is sampled for as long as its runs show something new.
    for (std::size_t stale = 0; !starts.empty() && stale < 8 + starts.size();) {
      const std::size_t before = seen_.size();
      Variables state = starts[random_below(starts.size())];
      for (std::size_t depth = 0; depth < longest_run && !state.empty(); ++depth) {
        if (seen_.size() > most_states || Clock::now() > deadline) return std::move(samples_);
        state = random_successor(state);
      }
      stale = seen_.size() == before ? stale + 1 : 0;
    }
    return std::move(samples_);
  }

 private:
  /// The search itself will come to any error that counts.
  static void despite_errors(FunctionRef<void()> work) {
    try {
      work();
    } catch (const EvaluationError&) {  // NOLINT(bugprone-empty-catch): see above
    } catch (const InputError&) {       // NOLINT(bugprone-empty-catch): see above
    } catch (const std::bad_alloc&) {   // NOLINT(bugprone-empty-catch): see above
    }
  }

  std::size_t random_below(std::size_t bound) { return lts::mix(0, draws_++) % bound; }

  std::size_t add(std::span<const Value> state, std::vector<Variables>& states) {
    Variables& own = states.emplace_back();
    Word hash = 0;
    for (const Value value : state)
      hash = lts::mix(hash, own.emplace_back(evaluator_.constants().values().intern(value)).bits());
    if (seen_.insert(hash).second) {
      for (std::size_t i = 0; i < own.size(); ++i) samples_[i].push_back(own[i]);
    }
    return states.size();
  }

  bool holds(std::span<const Term> terms, std::span<const Value> state, std::span<const Value> next) {
    const Evaluator::Evaluation evaluation(evaluator_);
    evaluator_.look_at(state, next);
    return std::ranges::all_of(terms, [&](const Term& term) { return evaluator_.is_true(evaluator_.restore(term)); });
  }

  /// Returns nothing if the run ends.
  Variables random_successor(const Variables& state) {
    Variables chosen;
    despite_errors([&] {
      std::vector<Variables> next;
      const Evaluator::Evaluation evaluation(evaluator_);
      evaluator_.look_at(state);
      for (const Model::Step& step : model_.steps) {
        const std::size_t most = next.size() + most_successors;
        evaluator_.successors(evaluator_.restore(step.action),
                              [&](auto successor) { return add(successor, next) < most; });
      }
      for (; !next.empty() && chosen.empty(); next.pop_back()) {
        std::swap(next[random_below(next.size())], next.back());
        const Variables& each = next.back();
        if (!std::ranges::equal(each, state, &Value::is) && holds(model_.constraints, each, {}) &&
            holds(model_.action_constraints, state, each))
          chosen = each;
      }
    });
    return chosen;
  }

  const Model& model_;
  Evaluator evaluator_;
  std::vector<std::vector<Value>> samples_;
  std::unordered_set<Word> seen_;
  std::uint64_t draws_ = 0;
};

}  // namespace

std::vector<std::vector<Value>> sample_variables(Constants& constants, const Model& model) {
  return Sampler(constants, model).sample();
}

}  // namespace weft::tla
