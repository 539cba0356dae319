#include "hw/schedule/study.h"

#include <algorithm>
#include <utility>

#include "explorer/threads.h"
#include "hw/schedule/bounds.h"
#include "hw/schedule/schedule.h"

namespace weft::hw::schedule {
namespace {

Guarantees guarantees_for(const TaskGraph& graph, std::size_t processors) {
  Guarantees guarantees{graham_guarantee(graph, processors)};
  if (graph.has_delays()) return guarantees;
  const auto m = static_cast<double>(processors);
  guarantees.ratio = 2 - (1 / m);
  const std::vector<Time> starts = earliest_starts(graph);
  if (std::ranges::all_of(graph.order(), [&](Task task) { return starts[task] == 0 || graph.duration(task) == 0; }))
    guarantees.longest_first = (4 - (1 / m)) / 3;
  return guarantees;
}

/// Another processor never makes the optimum longer. `incumbents` ascend by processors.
void exchange_bounds(const std::vector<Incumbent*>& incumbents) {
  for (std::size_t i = 1; i < incumbents.size(); ++i) {
    if (incumbents[i - 1]->upper() < incumbents[i]->upper())
      incumbents[i]->offer(incumbents[i - 1]->best().schedule, FoundBy::FewerProcessors);
  }
  for (std::size_t i = incumbents.size() - 1; i > 0; --i)
    incumbents[i - 1]->raise(incumbents[i]->lower(), Proof::MoreProcessors);
}

}  // namespace

Study::Study(const TaskGraph& graph, Request request)
    : graph_(graph), request_(std::move(request)), incumbent_(graph, request_.machine) {
  if (request_.threads == 0) request_.threads = explorer::default_threads(1);
  if (!request_.list.empty()) listings_.push_back({Rule::Given, request_.list});
  for (const Rule rule : {Rule::Declared, Rule::LongestFirst, Rule::CriticalPath})
    listings_.push_back({rule, list_for(graph, rule)});
  greedy_ = start_from_greedy(incumbent_);
  if (request_.anomalies) anomalies_.changes = changes_to(graph).size();
}

std::vector<Greedy> Study::start_from_greedy(Incumbent& incumbent) const {
  const Machine machine = incumbent.machine();
  std::vector<Greedy> all;
  all.reserve(listings_.size() + 1);
  for (const auto& [rule, list] : listings_)
    all.push_back({rule, checked(graph_, {machine.processors}, list_schedule(graph_, machine.processors, list))});
  if (machine.duplicate)
    all.push_back({Rule::Duplication, checked(graph_, machine, duplicating_schedule(graph_, machine.processors))});
  for (const Greedy& greedy : all) incumbent.offer(greedy.schedule, FoundBy::Greedy);
  // Long delays can make every greedy schedule worse than using one processor.
  if (incumbent.upper() > graph_.work())
    incumbent.offer(list_schedule(graph_, 1, graph_.order()), FoundBy::FewerProcessors);
  return all;
}

std::function<bool()> Study::share_of_time(const explorer::Control& control, Clock::time_point deadline,
                                           std::ptrdiff_t parts) {
  const Clock::time_point now = Clock::now();
  return [this, &control, end = now + ((deadline - now) / parts)] {
    if (Clock::now() < end) return control.stopped();
    out_of_time_ = true;
    return true;
  };
}

void Study::run(const explorer::Control& control, Clock::time_point deadline) {
  const std::size_t processors = request_.machine.processors;
  if (request_.sweep) add_smaller_machines(control);
  // The main question comes first, but must leave time for the others.
  const bool alone = !request_.sweep && !request_.anomalies;
  search_optimum(incumbent_, request_.solvers, request_.threads, share_of_time(control, deadline, alone ? 1 : 3));
  if (request_.anomalies) {
    const std::ptrdiff_t later = (request_.sweep || !incumbent_.closed()) && request_.solvers != Solvers::None ? 1 : 0;
    Anomalies anomalies = find_anomalies(graph_, processors, listings_, share_of_time(control, deadline, 1 + later));
    GreedyRange range =
        explore_greedy_choices(graph_, processors, request_.threads, share_of_time(control, deadline, 1 + later));
    if (range.outcome == GreedyRange::Outcome::Explored) incumbent_.offer(range.best, FoundBy::Greedy);
    const std::scoped_lock lock(mutex_);
    anomalies_ = std::move(anomalies);
    greedy_range_ = std::move(range);
  }
  if (!alone) search(control, deadline);
}

void Study::add_smaller_machines(const explorer::Control& control) {
  for (std::size_t processors = 1; processors < request_.machine.processors && !control.stopped(); ++processors) {
    const std::scoped_lock lock(mutex_);
    SmallerMachine& machine = smaller_.emplace_back(graph_, Machine{processors, request_.machine.duplicate});
    machine.list = makespan(start_from_greedy(machine.incumbent).front().schedule);
  }
}

/// In rounds, so that what an easy machine leaves of its share goes to the hard ones.
void Study::search(const explorer::Control& control, Clock::time_point deadline) {
  std::vector<Incumbent*> incumbents;
  incumbents.reserve(smaller_.size() + 1);
  for (SmallerMachine& machine : smaller_) incumbents.push_back(&machine.incumbent);
  incumbents.push_back(&incumbent_);
  const auto is_open = [](const Incumbent* incumbent) { return !incumbent->closed(); };
  const std::function<bool()> over = share_of_time(control, deadline, 1);
  exchange_bounds(incumbents);
  for (bool progress = true; progress && !over();) {
    const auto open = std::ranges::count_if(incumbents, is_open);
    for (auto next = incumbents.begin(); next != incumbents.end() && !over(); ++next) {
      if (!is_open(*next)) continue;
      const auto waiting = std::count_if(next, incumbents.end(), is_open);
      search_optimum(**next, request_.solvers, request_.threads, share_of_time(control, deadline, waiting));
      exchange_bounds(incumbents);
    }
    progress = request_.solvers != Solvers::None && std::ranges::count_if(incumbents, is_open) < open;
  }
}

Sweep Study::sweep() const {
  Sweep sweep{.profile = parallelism_profile(graph_), .growth = request_.growth};
  sweep.serial_fraction = serial_fraction(sweep.profile);
  const auto add = [&](const Incumbent& incumbent, Time list) {
    const std::size_t processors = incumbent.machine().processors;
    const Time best = incumbent.upper();
    const double speedup = best == 0 ? 1 : static_cast<double>(graph_.work()) / static_cast<double>(best);
    const auto law = [&](double growth) { return scaled_speedup(sweep.serial_fraction, processors, growth); };
    sweep.points.push_back({processors, list, best, incumbent.lower(), speedup,
                            speedup / static_cast<double>(processors), law(0), law(1), law(sweep.growth)});
  };
  for (const SmallerMachine& machine : smaller_) add(machine.incumbent, machine.list);
  add(incumbent_, makespan(greedy_.front().schedule));
  return sweep;
}

Findings Study::findings(const explorer::Control& control) const {
  const std::size_t processors = request_.machine.processors;
  Findings findings{.machine = request_.machine,
                    .work_bound = work_bound(graph_, processors),
                    .critical_path = critical_path(graph_),
                    .greedy = greedy_,
                    .guarantees = guarantees_for(graph_, processors),
                    .optimum = incumbent_.best()};
  findings.complete = findings.optimum.proven();
  const std::scoped_lock lock(mutex_);
  if (request_.sweep) {
    const auto is_proven = [](const Sweep::Point& point) { return point.makespan == point.lower_bound; };
    findings.complete &=
        std::cmp_equal(std::ranges::count_if(findings.sweep.emplace(sweep()).points, is_proven), processors);
  }
  if (request_.anomalies) {
    findings.anomalies = anomalies_;
    findings.greedy_range = greedy_range_;
    findings.complete &=
        anomalies_.tried == anomalies_.changes && greedy_range_.outcome != GreedyRange::Outcome::Stopped;
  }
  if (findings.complete) return findings;
  findings.limit = out_of_time_ && !control.stopped() ? explorer::Limit::Time : control.limit();
  return findings;
}

}  // namespace weft::hw::schedule
