// Time-indexed clauses: for each operation and cycle, whether it has issued by then.

#include <algorithm>
#include <map>
#include <utility>

#include "hw/pipeline/scheduler/problem.h"

namespace weft::hw::pipeline {
namespace {

using Bool = smt::Solver::Bool;

/// More variables than this would take Z3 gigabytes.
constexpr long most_variables = 300'000;

/// Says whether each window still holds a time.
bool narrow(const std::vector<Edge>& edges, std::vector<Window>& windows) {
  const auto empty = [](const Window& window) { return window.earliest > window.latest; };
  for (bool changed = true; changed && std::ranges::none_of(windows, empty);) {
    changed = false;
    for (const Edge& edge : edges) {
      Window& from = windows[edge.from];
      Window& to = windows[edge.to];
      changed |= to.earliest < from.earliest + edge.gap || from.latest > to.latest - edge.gap;
      to.earliest = std::max(to.earliest, from.earliest + edge.gap);
      from.latest = std::min(from.latest, to.latest - edge.gap);
    }
  }
  return std::ranges::none_of(windows, empty);
}

class Encoding {
 public:
  Encoding(const Problem& problem, std::vector<Window> windows, int period)
      : problem_(problem), windows_(std::move(windows)), period_(period), issued_(windows_.size()) {}

  Placement solve(const Stopped& stopped, unsigned conflicts) {
    for (std::size_t i = 0; i < windows_.size() && !stopped(); ++i) add_operation(i);
    for (std::size_t i = 0; i < problem_.edges.size() && !stopped(); ++i) add_edge(problem_.edges[i]);
    for (auto load = loads_.begin(); load != loads_.end() && !stopped(); ++load)
      solver_.require_at_most(load->second, problem_.units[load->first.first].count);
    Placement placement{solver_.solve(stopped, conflicts)};
    for (std::size_t i = 0; i < windows_.size() && placement.answer == smt::Solver::Answer::Satisfiable; ++i) {
      const auto first = std::ranges::partition_point(issued_[i], [&](Bool issued) { return !solver_.value(issued); });
      placement.times.push_back(windows_[i].earliest + static_cast<int>(first - issued_[i].begin()));
    }
    return placement;
  }

 private:
  Bool issued_by(std::size_t operation, int cycle) const {
    const Window& window = windows_[operation];
    if (cycle < window.earliest) return smt::Solver::never;
    return cycle >= window.latest ? smt::Solver::always : issued_[operation][cycle - window.earliest];
  }

  void add_operation(std::size_t i) {
    const Window& window = windows_[i];
    for (int cycle = window.earliest; cycle < window.latest; ++cycle) {
      issued_[i].push_back(solver_.boolean());
      solver_.require_any({!issued_by(i, cycle - 1), issued_by(i, cycle)});
    }
    for (const Use& use : problem_.operations[i].uses) {
      for (int cycle = window.earliest; cycle < window.latest + use.cycles; ++cycle) {
        const int when = cycle + use.offset;
        const Bool holds = solver_.all_of({issued_by(i, cycle), !issued_by(i, cycle - use.cycles)});
        loads_[{use.unit, period_ == 0 ? when : ((when % period_) + period_) % period_}].push_back({holds, use.amount});
      }
    }
  }

  void add_edge(const Edge& edge) {
    for (int cycle = windows_[edge.to].earliest; cycle - edge.gap < windows_[edge.from].latest; ++cycle)
      solver_.require_any({!issued_by(edge.to, cycle), issued_by(edge.from, cycle - edge.gap)});
  }

  const Problem& problem_;
  std::vector<Window> windows_;
  int period_;
  smt::Solver solver_{smt::Solver::Logic::Boolean};
  std::vector<std::vector<Bool>> issued_;
  std::map<std::pair<std::size_t, int>, std::vector<smt::Solver::Term>> loads_;  ///< by unit and cycle
};

}  // namespace

Placement place(const Problem& problem, std::vector<Window> windows, int period, const Stopped& stopped,
                unsigned conflicts) {
  if (!narrow(problem.edges, windows)) return {smt::Solver::Answer::Unsatisfiable};
  long variables = 0;
  for (const Window& window : windows) variables += window.latest - window.earliest;
  if (variables > most_variables || stopped()) return {};
  return Encoding(problem, std::move(windows), period).solve(stopped, conflicts);
}

std::vector<Window> windows_of(const Bounds& bounds, int length) {
  std::vector<Window> windows(bounds.heads.size());
  for (std::size_t i = 0; i < windows.size(); ++i) windows[i] = {bounds.heads[i], length - bounds.tails[i]};
  return windows;
}

std::optional<Times> shorten(const Problem& problem, Bounds& bounds, int length, const Stopped& stopped,
                             unsigned conflicts) {
  std::optional<Times> best;
  for (int least = bounds.length; least < length;) {
    const int middle = (least + length) / 2;
    const Placement placement = place(problem, windows_of(bounds, middle), 0, stopped, conflicts);
    if (placement.answer == smt::Solver::Answer::Satisfiable) {
      best = placement.times;
      length = length_of(problem, placement.times);
      continue;
    }
    least = middle + 1;
    if (placement.answer == smt::Solver::Answer::Unsatisfiable) bounds.length = least;
  }
  return best;
}

}  // namespace weft::hw::pipeline
