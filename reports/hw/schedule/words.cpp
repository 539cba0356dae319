#include <fmt/format.h>

#include "reports/hw/schedule/report.h"

namespace weft::reports {

using hw::schedule::Change;
using hw::schedule::FoundBy;
using hw::schedule::Proof;
using hw::schedule::Rule;

Term term_for(Rule rule) {
  switch (rule) {
    case Rule::Given: return {"given", "the given list"};
    case Rule::Declared: return {"list", "declaration order"};
    case Rule::LongestFirst: return {"lpt", "longest first"};
    case Rule::CriticalPath: return {"critical_path", "critical path first"};
    case Rule::Duplication: break;
  }
  return {"duplication", "with duplication"};
}

Term term_for(Proof proof) {
  switch (proof) {
    case Proof::Work: return {"work", "the total work"};
    case Proof::CriticalPath: return {"critical_path", "the critical path"};
    case Proof::Windows: return {"time_windows", "the tasks' time windows"};
    case Proof::BranchAndBound: return {"branch_and_bound", "branch and bound"};
    case Proof::Z3Differences: return {"z3_differences", "Z3, in difference logic"};
    case Proof::Z3TimeIndexed: return {"z3_time_indexed", "Z3, time-indexed"};
    case Proof::MoreProcessors: break;
  }
  return {"more_processors", "a bound for more processors"};
}

Term term_for(FoundBy found_by) {
  switch (found_by) {
    case FoundBy::Greedy: return {"greedy", "greedy scheduling"};
    case FoundBy::LocalSearch: return {"local_search", "local search"};
    case FoundBy::BranchAndBound: return {"branch_and_bound", "branch and bound"};
    case FoundBy::Z3: return {"z3", "Z3"};
    case FoundBy::FewerProcessors: break;
  }
  return {"fewer_processors", "using fewer processors"};
}

std::string_view name_of(Change::Kind kind) {
  switch (kind) {
    case Change::Kind::AddProcessor: return "add_processor";
    case Change::Kind::ShortenAll: return "shorten_all";
    case Change::Kind::ShortenTask: return "shorten_task";
    case Change::Kind::DropEdge: return "drop_edge";
    case Change::Kind::DropEdges: break;
  }
  return "drop_edges";
}

std::string_view verdict_of(const hw::schedule::Findings& findings) {
  return findings.complete ? "optimal" : "incomplete";
}

std::string describe(const Change& change, std::span<const std::string> names) {
  switch (change.kind) {
    case Change::Kind::AddProcessor: return "one more processor";
    case Change::Kind::ShortenAll: return "every task shorter by 1";
    case Change::Kind::ShortenTask: return fmt::format("{} shorter by 1", names[change.task]);
    case Change::Kind::DropEdge: return fmt::format("no edge {} -> {}", names[change.task], names[change.successor]);
    case Change::Kind::DropEdges: break;
  }
  return fmt::format("no edges from {}", names[change.task]);
}

std::vector<std::string> summary_of(const ScheduleReport& report) {
  const hw::schedule::TaskGraph& graph = report.file.graph;
  const hw::schedule::Findings& findings = report.findings;
  const hw::schedule::Optimum& optimum = findings.optimum;
  std::vector<std::string> lines{
      fmt::format("{} and {}{} on {}{}", counted(graph.size(), "task"), counted(graph.edges().size(), "edge"),
                  graph.has_delays() ? " with delays" : "", counted(findings.machine.processors, "processor"),
                  findings.machine.duplicate ? ", with duplication" : ""),
      fmt::format("found by {}; {} is proven by {}", term_for(optimum.found_by).phrase,
                  optimum.proven() ? "that none is shorter" : fmt::format("the lower bound {}", optimum.lower_bound),
                  term_for(optimum.proof).phrase)};
  if (findings.complete) return lines;
  if (findings.limit == explorer::Limit::None) {
    lines.emplace_back("no solver searched further");
  } else {
    lines.emplace_back(findings.limit == explorer::Limit::Time ? "out of time; --time-limit gives more"
                                                               : "interrupted");
  }
  return lines;
}

std::vector<std::string> bounds_of(const ScheduleReport& report) {
  const hw::schedule::Findings& findings = report.findings;
  const hw::schedule::Guarantees& guarantees = findings.guarantees;
  std::vector<std::string> lines{fmt::format("work {}, or {} for each processor; critical path {}",
                                             report.file.graph.work(), findings.work_bound, findings.critical_path),
                                 fmt::format("Graham's guarantee: no list takes more than {}", guarantees.makespan)};
  if (guarantees.ratio) lines.back() += fmt::format(", nor {:.2f} times the optimum", *guarantees.ratio);
  if (guarantees.longest_first) {
    lines.push_back(fmt::format("the tasks are independent, so longest first is within {:.2f} times the optimum",
                                *guarantees.longest_first));
  }
  return lines;
}

std::vector<std::string> notes_on_anomalies(const hw::schedule::Findings& findings) {
  using Outcome = hw::schedule::GreedyRange::Outcome;
  if (!findings.anomalies || !findings.greedy_range) return {};
  const auto& [found, tried, changes] = *findings.anomalies;
  const hw::schedule::GreedyRange& range = *findings.greedy_range;
  std::vector<std::string> lines{fmt::format("tried {}{}{}", tried < changes ? with_commas(tried) + " of " : "",
                                             counted(changes, "change"),
                                             found.empty() ? "; none makes a list schedule longer" : "")};
  if (range.outcome == Outcome::Explored) {
    lines.push_back(fmt::format("over all greedy choices the best makespan is {} and the worst {} ({})",
                                makespan(range.best), makespan(range.worst), counted(range.states, "state")));
  } else {
    lines.emplace_back(range.outcome == Outcome::TooLarge ? "the graph is too large to explore all greedy choices"
                                                          : "the greedy choices were not all explored");
  }
  return lines;
}

double ratio(hw::schedule::Time makespan, hw::schedule::Time bound) {
  return makespan == bound ? 1 : static_cast<double>(makespan) / static_cast<double>(bound);
}

std::string ratio_text(hw::schedule::Time makespan, const hw::schedule::Optimum& optimum) {
  const std::string least = fmt::format("{:.3f}", ratio(makespan, optimum.makespan));
  return optimum.proven() ? least : fmt::format("{} to {:.3f}", least, ratio(makespan, optimum.lower_bound));
}

}  // namespace weft::reports
