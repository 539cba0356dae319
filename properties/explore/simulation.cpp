#include "properties/explore/simulation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <limits>
#include <map>
#include <mutex>

#include "explorer/threads.h"
#include "lts/mix.h"
#include "properties/driver/statistics.h"
#include "properties/safety/state_checker.h"
#include "properties/successor_order.h"
#include "properties/traces/shorten.h"
#include "properties/traces/trace_limits.h"
#include "properties/traces/validate.h"

namespace weft::properties {
namespace {

using explorer::Counts;
using explorer::Expansion;

constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

/// One run. Its choices are a function of its seed and its depth, so it can be run again alone.
class Runner {
 public:
  Runner(std::uint64_t seed, std::uint64_t number) : number_(number), seed_(lts::mix(lts::mix(0, seed), number)) {}

  std::uint64_t number() const { return number_; }

  /// The least of a random key for each successor wins. With equal chances, a run never starves an actor for long and
  /// loses nearly every message that it can, so three runs in four give each step a weight of their own.
  void consider(std::size_t successor, lts::StepId step) {
    const std::uint64_t favour = (lts::mix(~seed_, static_cast<std::uint64_t>(step)) % 4) * (number_ % 4);
    const std::uint64_t key = lts::mix(seed_, draws_++) >> favour;
    if (choice_ != none && key >= least_) return;
    least_ = key;
    choice_ = successor;
  }
  void insist_on(std::size_t successor) { choice_ = successor; }
  /// Returns the chosen successor, or `none` if the run is at its end.
  std::size_t choose() { return std::exchange(choice_, none); }

 private:
  std::uint64_t number_;
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::uint64_t least_ = 0;
  std::size_t choice_ = none;
};

struct Failure {
  std::uint64_t run = 0;
  Candidate candidate;
};

/// This is what became of as many runs as fill a batch.
struct RunBatch {
  Counts counts;
  std::uint64_t runs = 0;
  std::optional<Failure> failed;  ///< the first failure
};

/// Each thread has one of these.
struct Worker {
  explicit Worker(const CheckContext& context) : stepper(context.system.stepper()), checker(context) {}

  std::unique_ptr<explorer::Stepper> stepper;
  StateChecker checker;
};

class Simulator {
 public:
  Simulator(const CheckContext& context, const SimulationOptions& options)
      : context_(context), system_(context.system), options_(options), control_(context.control) {}

  Simulation run(std::size_t threads) {
    for (std::size_t i = 0; i < threads; ++i) {
      Monitor& monitor = workers_.emplace_back(context_).checker.monitor();
      if (context_.options.statistics != Detail::None) monitor.count_steps(steps_of(system_));
    }
    // It keeps the initial states, which may be millions. Only a Replayer has a lasting order for numbered ones.
    starter_ = context_.numbering().is_used() ? system_.replayer() : system_.stepper();
    const StateChecker::Result start = workers_.front().checker.check(*starter_, lts::States());
    initial_ = start.next;
    if (!start.candidates.empty()) {
      total_.failed = Failure{0, start.candidates.front()};
    } else if (!initial_.edges.empty()) {
      explorer::on_each_thread(threads, [&](std::size_t thread) { work(workers_[thread]); });
    }
    for (const auto& [number, runs] : finished_) add(runs);
    return context_.speculation().is_refuted() ? Simulation{} : conclude();
  }

 private:
  /// Batches are begun in order, and all before one that fails are finished, whichever thread runs them.
  void work(Worker& worker) {
    const std::uint64_t batches = ((options_.runs - 1) / system_.batch_size()) + 1;
    try {
      for (std::uint64_t number = next_batch_++; number < batches && is_wanted(number); number = next_batch_++) {
        if (context_.speculation().is_refuted()) return;
        const RunBatch runs = run_batch(worker, number);
        const std::scoped_lock lock(mutex_);
        if (runs.failed) first_failed_ = std::min(first_failed_.load(), number);
        finished_[number] = runs;
        for (; finished_.contains(added_); ++added_) add(finished_.extract(added_).mapped());
      }
    } catch (const std::bad_alloc&) {
      control_.stop(explorer::Limit::Memory);
    }
  }

  bool is_wanted(std::uint64_t runs) const { return runs <= first_failed_ && !control_.stopped(); }

  void add(const RunBatch& runs) {
    if (total_.failed) return;
    const Counts& before = total_.counts;
    total_ = {{before.states + runs.counts.states, before.transitions + runs.counts.transitions,
               std::max(before.depth, runs.counts.depth)},
              total_.runs + runs.runs,
              runs.failed};
    control_.reach_depth(total_.counts.depth);
  }

  std::size_t start_of(std::uint64_t run) const { return lts::mix(~options_.seed, run) % initial_.edges.size(); }
  static Move move_at(std::size_t position, const Expansion& next) {
    return {next.edges[position].step, lts::copy_of(next.successors[position])};
  }

  /// The runs go in lockstep, so that each rule is tried on a whole batch.
  RunBatch run_batch(Worker& worker, std::uint64_t number) {
    const std::uint64_t first = number * system_.batch_size();
    RunBatch runs{.runs = std::min<std::uint64_t>(system_.batch_size(), options_.runs - first)};
    std::vector<Runner> runners;
    std::vector<lts::Word> words;
    for (std::uint64_t run = first; run < first + runs.runs; ++run) {
      runners.emplace_back(options_.seed, run);
      std::ranges::copy(initial_.successors[start_of(run)], std::back_inserter(words));
    }
    for (std::size_t depth = 0; !runners.empty() && is_wanted(number); ++depth) {
      const lts::MutableStates batch(words.data(), runners.size(), system_.width());
      const StateChecker::Result seen = worker.checker.check(*worker.stepper, batch);
      runs.counts = {runs.counts.states + batch.size(), runs.counts.transitions + (depth > 0 ? batch.size() : 0),
                     depth};
      for (std::size_t i = 0; i < batch.size() && !seen.candidates.empty() && !runs.failed; ++i) {
        if (std::ranges::equal(batch[i], seen.candidates.front().state))
          runs.failed = failure_of(runners[i], seen.candidates.front(), depth);
      }
      if (runs.failed || depth == options_.depth) break;
      advance(runners, batch, seen.next);
    }
    control_.count(runs.counts.states, runs.counts.transitions);
    return runs;
  }

  Failure failure_of(const Runner& runner, Candidate candidate, std::size_t depth) const {
    candidate.depth = depth;
    context_.make_known(candidate);
    return {runner.number(), std::move(candidate)};
  }

  /// Lets each run pick one of its successors.
  void pick_successors(std::span<Runner> runners, const Expansion& next) const {
    const bool is_numbered = context_.numbering().is_used();
    std::vector<std::size_t> positions = is_numbered ? by_step(next) : std::vector<std::size_t>();
    for (std::size_t rank = 0; rank < next.edges.size(); ++rank) {
      const lts::Edge edge = next.edges[is_numbered ? positions[rank] : rank];
      runners[edge.parent].consider(rank, edge.step);
    }
    for (Runner& runner : is_numbered ? runners : std::span<Runner>()) {
      if (const std::size_t rank = runner.choose(); rank != none)
        runner.insist_on(successor_at(rank, positions, next, context_.numbering()));
    }
  }

  /// Takes one step in each run. Runs that are at their end drop out.
  void advance(std::vector<Runner>& runners, lts::MutableStates batch, const Expansion& next) const {
    pick_successors(runners, next);
    auto kept = runners.begin();
    for (Runner& runner : runners) {
      const std::size_t choice = runner.choose();
      if (choice == none) continue;
      std::ranges::copy(next.successors[choice], batch[kept - runners.begin()].begin());
      *kept++ = runner;
    }
    runners.erase(kept, runners.end());
  }

  /// Repeats one run by itself. Its candidate is blank if it does not fail.
  FailingRun run_alone(std::uint64_t number, const Tracing& tracing) {
    StateChecker checker(context_);
    Runner runner(options_.seed, number);
    for (Path path{move_at(start_of(number), initial_)};;) {
      tracing.poll();
      const StateChecker::Result seen = checker.check(*workers_.front().stepper, path.back().to);
      if (!seen.candidates.empty()) return {std::move(path), seen.candidates.front()};
      pick_successors({&runner, 1}, seen.next);
      const std::size_t choice = runner.choose();
      if (choice == none || path.size() > options_.depth) return {std::move(path), {}};
      path.push_back(move_at(choice, seen.next));
    }
  }

  Violation trace(const Failure& failure, const Tracing& tracing) {
    FailingRun run =
        failure.candidate.state.empty() ? FailingRun{{}, failure.candidate} : run_alone(failure.run, tracing);
    shorten(run, context_, *workers_.front().stepper);
    std::vector<lts::State> states(run.path.size());
    std::ranges::transform(run.path, states.begin(), [](Move& move) { return std::move(move.to); });
    return as_witnessed(validate(tracing, states, run.candidate));
  }

  void add_trace(Simulation& result) {
    using Phase = explorer::Control::Phase;
    control_.enter(total_.failed ? Phase::Tracing : Phase::Concluding);
    TraceLimits limits(control_, context_.options.max_memory);
    const Tracing tracing{context_, [&] { limits.poll(); }};
    if (!total_.failed) {
      control_.stop(explorer::until_limit([&] { result.sample = trace_of(tracing, run_alone(0, tracing).path); }));
      return;
    }
    const Failure& failure = *total_.failed;
    Violation violation;
    const explorer::Limit limit = explorer::until_limit([&] { violation = trace(failure, tracing); });
    control_.stop(limit);
    if (limit != explorer::Limit::None) violation = without_trace(context_, failure.candidate, limit);
    result.steps_at_first = failure.candidate.steps();
    record(result.verdict, context_.table.failed(failure.candidate, std::move(violation)));
  }

  Simulation conclude() {
    Simulation result{context_.open_verdict(), total_.runs};
    Verdict& verdict = result.verdict;
    verdict.counts = total_.counts;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < context_.table.deadlock(); ++i) {
      const lts::Property& property = context_.table.properties()[i];
      const bool needs_search = property.needs_graph() || property.kind == lts::Property::Kind::Reachable;
      if (context_.table[i].listed && needs_search && std::ranges::count(names, property.name) == 0)
        names.push_back(property.name);
    }
    if (!names.empty())
      verdict.assumptions.push_back(fmt::format("only a search can judge: {}", fmt::join(names, ", ")));
    Coverage coverage;
    for (Worker& worker : workers_) coverage.add(worker.checker.monitor().coverage());
    if (context_.options.statistics != Detail::None) verdict.statistics.rules = count_rules(system_, coverage.taken);
    if (total_.failed || (options_.sample && !initial_.edges.empty())) add_trace(result);
    verdict.limit = control_.limit();
    return result;
  }

  const CheckContext& context_;
  explorer::System& system_;
  const SimulationOptions& options_;
  explorer::Control& control_;
  std::deque<Worker> workers_;
  std::unique_ptr<explorer::Stepper> starter_;
  Expansion initial_;
  std::atomic<std::uint64_t> next_batch_ = 0;
  std::atomic<std::uint64_t> first_failed_ = std::numeric_limits<std::uint64_t>::max();

  std::mutex mutex_;
  std::map<std::uint64_t, RunBatch> finished_;  ///< the batches that finished ahead of their turn to be added
  std::uint64_t added_ = 0;
  RunBatch total_;
};

}  // namespace

Simulation simulate(const CheckContext& context, const SimulationOptions& options) {
  Simulation result;
  explorer::on_threads(context.options.threads, [&](std::size_t threads) {
    context.until_unrefuted([&] { result = Simulator(context, options).run(threads); });
  });
  return result;
}

}  // namespace weft::properties
