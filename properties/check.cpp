#include "properties/check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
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
#include "properties/fair_cycles.h"
#include "properties/monitor.h"
#include "properties/partial_order.h"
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

/// One search, under the reductions that the System has at the time.
class Attempt {
 public:
  Attempt(explorer::System& system, const CheckOptions& options, explorer::Control& control,
          const explorer::Interference* interference)
      : system_(system),
        properties_(system.properties()),
        options_(options),
        control_(control),
        is_reduced_(interference != nullptr),
        docket_(system, options),
        budget_(search_budget(options.max_memory)),
        labels_(properties_, on_graph(), budget_),
        graph_(budget_),
        search_(system, add_monitors(), budget_, control, std::ranges::count(on_graph(), true) > 0 ? &graph_ : nullptr),
        por_(system, docket_, is_reduced_ ? Por::Off : options.por, budget_) {
    if (interference != nullptr) search_.reduce(*interference);
  }

  /// If it has made way for a search with partial-order reduction, what that needs.
  std::optional<explorer::Interference>& successor() { return successor_; }

  /// Adds what it finds to an open verdict. That is void if a reduction has failed by the end, or it has a successor.
  void run(Verdict& verdict) {
    bool complete = false;
    try {
      complete = explore();
      search_.seal();
      if (system_.reduction_failed() || successor_) return;
      if (complete) judge_complete_search();
      if (const auto fairness = system_.fairness(); fairness && complete) verdict.assumptions.push_back(*fairness);
    } catch (const std::bad_alloc&) {
      control_.stop(Limit::Memory);
      search_.seal();
      for (Monitor& monitor : monitors_) monitor.hand_over(docket_);
    }
    if (is_reduced_) verdict.assumptions.emplace_back("partial-order reduction");
    if (const auto note = por_.note()) verdict.assumptions.push_back(*note);
    judge_what_was_met(complete, verdict);
    if (!trace_findings()) return;
    if (const Finding* first = docket_.first_finding()) verdict.violation = docket_[first->subject].violation;
    verdict.properties = docket_.verdicts();
    verdict.runs_cut = complete && docket_.any_step_failed();
  }

 private:
  std::vector<bool> on_graph() const {
    std::vector<bool> wanted(properties_.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = docket_[i].open && properties_[i].needs_graph();
    return wanted;
  }

  std::vector<explorer::Observer*> add_monitors() {
    std::vector<explorer::Observer*> observers(options_.threads);
    for (auto& observer : observers) observer = &monitors_.emplace_back(docket_, labels_);
    return observers;
  }

  /// Was every reachable state explored, and may the rest be judged?
  bool explore() {
    while (!control_.stopped() && !system_.reduction_failed()) {
      close_decided_cases();
      if (docket_.first_finding() == nullptr) successor_ = por_.review(control_.counts().states);
      if (successor_) break;
      const bool more = search_.advance();
      for (Monitor& monitor : monitors_) monitor.hand_over(docket_);
      const Finding* const first = docket_.first_finding();
      if (first != nullptr && is_reduced_) break;
      if (!more) return !control_.stopped() && (options_.all || first == nullptr);
      if (first != nullptr && is_final(*first) && (!options_.all || docket_.all_lost())) break;
    }
    return false;
  }

  /// Can nothing that the next level holds come before it?
  bool is_final(const Finding& finding) const {
    const bool has_races = std::ranges::count(properties_, Flaw::DataRace, &explorer::Property::flaw) > 0;
    return finding.steps() + 1 < search_.levels() ||
           finding.kind < (has_races ? Finding::Kind::Race : Finding::Kind::FailingGuard);
  }

  void close_decided_cases() {
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      if (docket_[i].finding) docket_[i].open = false;
      if (!docket_[i].open && properties_[i].kind == Kind::OfSteps) system_.waive(static_cast<explorer::PropertyId>(i));
    }
  }

  void judge_complete_search() {
    for (std::size_t i = 0; i < docket_.size(); ++i) {
      if (i >= properties_.size() || properties_[i].kind <= Kind::OfSteps) docket_[i].outcome = Outcome::Verified;
    }
    const std::vector<bool> wanted = on_graph();
    if (std::ranges::count(wanted, true) == 0) return;
    graph_.index(search_.store().id_bound());
    const Explored explored{search_, graph_, labels_, budget_, control_};
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      if (!wanted[i] || docket_[i].finding) continue;
      docket_[i].finding = properties_[i].needs_fairness() ? find_starvation(explored, i, properties_[i])
                                                           : find_trap(explored, i, properties_[i].instances);
      if (!control_.stopped()) docket_[i].outcome = Outcome::Verified;
    }
  }

  /// The first instance that no state and no step has met.
  std::optional<std::uint32_t> unmet(std::size_t property) const {
    std::optional<std::uint32_t> first;
    for (std::uint32_t instance = properties_[property].instances; instance-- > 0;) {
      bool met = false;
      for (std::size_t thread = 0; thread < monitors_.size() && !met; ++thread) {
        met = monitors_[thread].met(property, instance) ||
              search_.stepper(thread).met_in_passing(static_cast<explorer::PropertyId>(property));
      }
      if (met && properties_[property].any_instance) return std::nullopt;
      if (!met) first = instance;
    }
    return properties_[property].any_instance ? first.value_or(0) : first;
  }

  /// What was met stays met, but only a complete search shows that something never is.
  void judge_what_was_met(bool complete, Verdict& verdict) {
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      const explorer::Property& property = properties_[i];
      if (!docket_[i].open || docket_[i].finding || (property.is_judged() && property.kind != Kind::Reachable))
        continue;
      const std::optional<std::uint32_t> missing = unmet(i);
      if (property.kind == Kind::Bound && !missing) verdict.assumptions.push_back(property.name);
      if (property.kind == Kind::Exercised && missing && complete) verdict.never_fired.push_back(property.name);
      if (property.kind != Kind::Reachable) continue;
      if (!missing) docket_[i].outcome = Outcome::Verified;
      if (missing && complete)
        docket_[i].finding = {.kind = Finding::Kind::Unreached, .subject = i, .instance = *missing};
    }
  }

  /// False if a reduction has failed.
  bool trace_findings() {
    const Finding* const first = docket_.first_finding();
    if (system_.reduction_failed()) return false;
    if (first == nullptr) return true;
    control_.set_tracing(true);
    for (std::size_t i = 0; i < docket_.size(); ++i) {
      Docket::Case& lost = docket_[i];
      if (!lost.finding || (!options_.all && i != first->subject && lost.finding->kind < Finding::Kind::Unreached))
        continue;
      const Finding& finding = *lost.finding;
      const auto path =
          finding.state.empty() ? std::vector<explorer::State>{} : path_to(search_, finding.state, finding.depth);
      lost.violation = replay(system_, path, finding);
      if (!lost.violation) {
        system_.suspect(finding.state);
        control_.set_tracing(false);
        if (system_.reduction_failed()) return false;
        throw std::logic_error("a counterexample does not replay");
      }
      const bool is_of_a_run = finding.kind < Finding::Kind::Unreached;
      lost.violation->shortest = !(is_of_a_run && is_reduced_) &&
                                 (!control_.stopped() || (is_of_a_run && finding.steps() + 1 < search_.levels()));
      lost.outcome = Outcome::Violated;
    }
    return true;
  }

  explorer::System& system_;
  std::span<const explorer::Property> properties_;
  const CheckOptions& options_;
  explorer::Control& control_;
  bool is_reduced_;
  Docket docket_;
  explorer::Budget budget_;
  Labels labels_;
  explorer::Graph graph_;
  std::deque<Monitor> monitors_;
  explorer::Search search_;
  PartialOrder por_;
  std::optional<explorer::Interference> successor_;
};

Verdict search_until_sound(explorer::System& system, const CheckOptions& options, explorer::Control& control) {
  std::optional<explorer::Interference> interference;
  while (true) {
    Verdict verdict = open_verdict(system, options);
    std::optional<explorer::Interference> next;
    try {
      Attempt attempt(system, options, control, interference ? &*interference : nullptr);
      attempt.run(verdict);
      next = std::move(attempt.successor());
    } catch (const std::bad_alloc&) {
      control.stop(Limit::Memory);
    }
    if (verdict.violation || !(next || system.reduction_failed())) return verdict;
    if (system.reduction_failed()) system.abandon_failed_reduction();
    interference = std::move(next);
    if (control.stopped()) return open_verdict(system, options);
    control.start_again();
  }
}

/// Partial-order reduction finds a violation if there is one, but not the shortest, nor all of them.
Verdict search_for_shortest(explorer::System& system, CheckOptions options, explorer::Control& control) {
  Verdict first = search_until_sound(system, options, control);
  if (!first.violation || first.violation->shortest || control.stopped()) return first;
  options.por = Por::Off;
  control.start_again();
  Verdict plain = search_until_sound(system, options, control);
  if (!plain.violation && !control.stopped()) throw std::logic_error("only the reduced search finds a violation");
  return plain.violation ? plain : first;
}

}  // namespace

Verdict open_verdict(const explorer::System& system, const CheckOptions& options) {
  const Docket docket(system, options);
  Verdict verdict{.properties = docket.verdicts(), .assumptions = system.assumptions()};
  if (!options.deadlock) verdict.assumptions.emplace_back("deadlock is not checked");
  if (!options.only.empty())
    verdict.assumptions.push_back(fmt::format("checked only: {}", fmt::join(options.only, ", ")));
  return verdict;
}

std::vector<std::string> checkable_names(const explorer::System& system) {
  const Docket docket(system, {});
  std::vector<std::string> names;
  for (std::size_t i = 0; i < docket.size(); ++i) {
    if (docket[i].listed || i > docket.deadlock()) names.push_back(docket[i].name);
  }
  return names;
}

Verdict check(explorer::System& system, CheckOptions options, explorer::Control& control) {
  if (options.threads == 0) options.threads = tbb::info::default_concurrency();
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, options.threads);
  enlarge_main_stack();
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  Verdict verdict = tbb::task_arena(static_cast<int>(options.threads)).execute([&] {
    return search_for_shortest(system, options, control);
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
