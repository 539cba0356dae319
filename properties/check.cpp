#include "properties/check.h"

#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <deque>
#include <new>
#include <stdexcept>
#include <utility>

#include "explorer/path.h"
#include "explorer/search.h"
#include "properties/monitor.h"
#include "properties/possibility.h"
#include "properties/replay.h"

namespace weft::properties {
namespace {

using explorer::Flaw;
using explorer::Limit;
using Kind = explorer::Property::Kind;

/// Models may recurse. Linux keeps this much room below the main thread's stack, whatever its limit was at the start.
constexpr std::size_t stack_bytes = std::size_t{120} << 20U;

void enlarge_main_stack() {
  rlimit stack{};
  if (getrlimit(RLIMIT_STACK, &stack) != 0) return;
  stack.rlim_cur = std::max<rlim_t>(stack.rlim_cur, std::min<rlim_t>(stack_bytes, stack.rlim_max));
  setrlimit(RLIMIT_STACK, &stack);
}

/// What is left for the search once the program and its compiler have had their share.
std::size_t search_budget(std::size_t max_memory) {
  constexpr std::size_t program = std::size_t{64} << 20U;
  const std::size_t total =
      max_memory == 0 ? explorer::available_memory() : std::min(max_memory, explorer::available_memory());
  return total - std::min(program, total / 2);
}

Flaw flaw_of(Kind kind) {
  if (kind == Kind::Invariant) return Flaw::Invariant;
  return kind == Kind::Reachable ? Flaw::Cover : Flaw::Liveness;
}

/// One search, under the reductions that the System has at the time.
class Attempt {
 public:
  Attempt(explorer::System& system, const CheckOptions& options, explorer::Control& control, Verdict& verdict)
      : system_(system),
        properties_(system.properties()),
        control_(control),
        verdict_(verdict),
        budget_(search_budget(options.max_memory)),
        graph_(budget_),
        search_(system, add_monitors(options), budget_, control, needs_graph() ? &graph_ : nullptr) {}

  /// Fills in the violation and the properties' outcomes, unless a reduction fails.
  void run() {
    bool complete = false;
    try {
      while (!finding_ && !complete && !control_.stopped() && !system_.reduction_failed()) {
        const bool more = search_.advance();
        complete = !more && !control_.stopped();
        collect_findings();
      }
      search_.seal();
      if (system_.reduction_failed()) return;
      if (complete && !finding_) judge_complete_search();
    } catch (const std::bad_alloc&) {
      control_.stop(Limit::Memory);
      search_.seal();
      collect_findings();
    }
    judge_covers(complete && !finding_);
    if (finding_ && !system_.reduction_failed()) report(*finding_);
  }

 private:
  std::vector<explorer::Observer*> add_monitors(const CheckOptions& options) {
    std::vector<explorer::Observer*> observers(options.threads);
    for (auto& observer : observers) observer = &monitors_.emplace_back(properties_, options.deadlock, budget_);
    return observers;
  }

  bool needs_graph() const { return std::ranges::count(properties_, Kind::Possible, &explorer::Property::kind) > 0; }

  void collect_findings() {
    for (const Monitor& monitor : monitors_) {
      if (const auto& found = monitor.finding()) keep_first(finding_, *found);
    }
  }

  /// Safety holds.
  void judge_complete_search() {
    for (PropertyVerdict& property : verdict_.properties) {
      if (property.kind == Flaw::Invariant || property.kind == Flaw::Deadlock) property.outcome = Outcome::Verified;
    }
    judge_covers(true);
    if (!needs_graph()) return;

    graph_.index(search_.store().id_bound());
    Goals& goals = monitors_.front().goals();
    for (std::size_t thread = 1; thread < monitors_.size(); ++thread) {
      for (Goals& more = monitors_[thread].goals(); !more.empty(); more.pop_back()) goals.push_back(more.back());
    }
    std::ranges::sort(goals);
    for (std::uint32_t i = 0; i < properties_.size(); ++i) {
      if (properties_[i].kind != Kind::Possible) continue;
      const std::optional<Finding> trap = find_trap(search_, graph_, goals, i, properties_[i].instances, control_);
      if (trap && !verdict_.violation) keep_first(finding_, *trap);
      if (trap || !control_.stopped()) verdict_.properties[i].outcome = trap ? Outcome::Violated : Outcome::Verified;
    }
  }

  /// What was met stays met, but only a complete search shows that something never is.
  void judge_covers(bool complete) {
    for (std::uint32_t i = 0; i < properties_.size(); ++i) {
      if (properties_[i].kind != Kind::Reachable) continue;
      bool met = false;
      for (std::size_t thread = 0; thread < monitors_.size(); ++thread) {
        met = met || monitors_[thread].met(i) || search_.stepper(thread).met_in_passing(explorer::PropertyId{i});
      }
      if (met || complete) verdict_.properties[i].outcome = met ? Outcome::Verified : Outcome::Violated;
      if (met || !complete || verdict_.violation) continue;
      verdict_.violation = {{Flaw::Cover, properties_[i].name, "no run makes it true", properties_[i].origin}};
    }
  }

  void report(const Finding& finding) {
    control_.set_tracing(true);
    const bool shortest = !control_.stopped();
    const std::vector<explorer::State> path =
        finding.state.empty() ? std::vector<explorer::State>{} : path_to(search_, finding.state, finding.depth);
    verdict_.violation = replay(system_, path, finding);
    if (!verdict_.violation) {
      system_.suspect(finding.state);
      control_.set_tracing(false);
      if (system_.reduction_failed()) return;
      throw std::logic_error("a counterexample does not replay");
    }
    verdict_.violation->shortest = shortest;
    if (finding.kind == Finding::Kind::Property) verdict_.properties[finding.which].outcome = Outcome::Violated;
    if (finding.kind == Finding::Kind::Deadlock) verdict_.properties.back().outcome = Outcome::Violated;
  }

  explorer::System& system_;
  std::span<const explorer::Property> properties_;
  explorer::Control& control_;
  Verdict& verdict_;
  explorer::Budget budget_;
  explorer::Graph graph_;
  std::deque<Monitor> monitors_;
  explorer::Search search_;
  std::optional<Finding> finding_;
};

Verdict search_until_sound(explorer::System& system, const CheckOptions& options, explorer::Control& control) {
  while (true) {
    Verdict verdict = open_verdict(system, options);
    try {
      Attempt(system, options, control, verdict).run();
    } catch (const std::bad_alloc&) {
      control.stop(Limit::Memory);
    }
    if (verdict.violation || !system.reduction_failed()) return verdict;
    system.abandon_failed_reduction();
    if (control.stopped()) return open_verdict(system, options);
    control.start_again();
  }
}

}  // namespace

Verdict open_verdict(const explorer::System& system, const CheckOptions& options) {
  Verdict verdict{.assumptions = system.assumptions()};
  for (const explorer::Property& property : system.properties())
    verdict.properties.push_back({property.name, flaw_of(property.kind)});
  if (options.deadlock) verdict.properties.push_back({"no deadlock", Flaw::Deadlock});
  if (!options.deadlock) verdict.assumptions.emplace_back("deadlock is not checked");
  return verdict;
}

Verdict check(explorer::System& system, CheckOptions options, explorer::Control& control) {
  if (options.threads == 0) options.threads = tbb::info::default_concurrency();
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, options.threads);
  enlarge_main_stack();
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  Verdict verdict = tbb::task_arena(static_cast<int>(options.threads)).execute([&] {
    return search_until_sound(system, options, control);
  });
  verdict.counts = control.counts();
  verdict.limit = control.limit();
  if (verdict.violation) {
    verdict.outcome = Outcome::Violated;
  } else if (verdict.limit == Limit::None) {
    verdict.outcome = Outcome::Verified;
  }
  return verdict;
}

}  // namespace weft::properties
