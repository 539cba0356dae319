#include "hw/pipeline/optimize/optimizer.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "hw/pipeline/hazards/verification.h"
#include "hw/pipeline/optimize/block_problem.h"

namespace weft::hw::pipeline {
namespace {

/// Blocks that fall through to each other, as one problem. Each starts once the one before has issued, and waits for
/// its results. Dependences that skip a block are left out, so its least length is a lower bound.
class JointProblem {
 public:
  /// None of the blocks may be empty.
  JointProblem(std::span<const BlockProblem* const> blocks, const Machine& machine, Aliasing& aliasing)
      : problem_{machine.units} {
    std::vector<Operation>& operations = problem_.operations;
    std::vector<Edge>& edges = problem_.edges;
    const BlockProblem* before = nullptr;
    for (const BlockProblem* const block : blocks) {
      // An operation that uses nothing marks where a block may start.
      const std::size_t mark = operations.size();
      const std::size_t start = mark + 1;
      if (before != nullptr) {
        for (std::size_t i = starts_.back(); i < mark; ++i)
          edges.push_back({i, mark, operations[i].tail + machine.bubbles(before->block())});
        for (const Arc& arc : dependences_across(before->block(), block->block(), machine, aliasing)) {
          const BlockProblem::OperationRef from = before->operation_of(arc.from);
          const BlockProblem::OperationRef to = block->operation_of(arc.to);
          edges.push_back(
              {starts_.back() + from.operation, start + to.operation, arc.dependence.gap + from.offset - to.offset});
        }
      }
      operations.emplace_back();
      for (const Operation& operation : block->problem().operations) {
        edges.push_back({mark, operations.size(), 0});
        operations.push_back(operation);
      }
      for (const Edge& edge : block->problem().edges) edges.push_back({start + edge.from, start + edge.to, edge.gap});
      starts_.push_back(start);
      before = block;
    }
    starts_.push_back(operations.size() + 1);
  }

  const Problem& problem() const { return problem_; }
  /// The times of the n-th block, from its own first issue.
  Times part(const Times& times, std::size_t n) const {
    Times own(&times[starts_[n]], &times[starts_[n + 1] - 2] + 1);
    const int first = std::ranges::min(own);
    for (int& time : own) time -= first;
    return own;
  }

 private:
  Problem problem_;
  std::vector<std::size_t> starts_;  ///< of each block's operations, and of the end
};

struct Search {
  BlockProblem block;
  Bounds bounds;
  Times written;
  Times greedy;
  Times best;
  Times joint;  ///< the best together with its neighbours

  int length(const Times& times) const { return length_of(block.problem(), times); }
};

bool satisfies(const Times& times, const std::vector<Edge>& edges, const std::vector<Window>& windows) {
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i] < windows[i].earliest || times[i] > windows[i].latest) return false;
  }
  return std::ranges::all_of(edges, [&](const Edge& edge) { return times[edge.from] + edge.gap <= times[edge.to]; });
}

/// Whether there are units enough to repeat a schedule every `period` cycles. A period of 0 asks nothing.
bool can_repeat(const Problem& problem, const Times& times, int period) {
  std::map<std::pair<std::size_t, int>, int> taken;
  for (std::size_t i = 0; i < times.size() && period > 0; ++i) {
    for (const Use& use : problem.operations[i].uses) {
      for (int cycle = times[i] + use.offset; cycle < times[i] + use.offset + use.cycles; ++cycle) {
        int& amount = taken[{use.unit, cycle % period}];
        amount += use.amount;
        if (amount > problem.units[use.unit].count) return false;
      }
    }
  }
  return true;
}

class Optimizer {
 public:
  Optimizer(const Program& program, Blocks measured, const Machine& machine, const Stopped& stopped)
      : program_(program), measured_(measured), machine_(machine), stopped_(stopped), aliasing_(program) {}

  Optimized run() {
    for (const Block& block : program_.blocks) searches_.push_back(start(block));
    // So that one hard block does not take all the time from the others.
    for (const unsigned conflicts : {brief, smt::Solver::unlimited}) {
      for (Search& search : searches_) {
        const int length = search.length(search.best);
        search.best = shorten(search.block.problem(), search.bounds, length, stopped_, conflicts).value_or(search.best);
      }
    }
    for (const Block& block : program_.blocks) fit_to_neighbours(block);
    const int waits = join_runs();

    Optimized result{schedule_of(&Search::best)};
    result.cycles = cycles_of(result.schedule);
    for (const auto choice : {&Search::joint, &Search::greedy, &Search::written}) {
      Schedule other = schedule_of(choice);
      const int cycles = cycles_of(other);
      if (choice == &Search::greedy) result.greedy_cycles = cycles;
      // The shortest blocks may happen to wait longer for each other.
      if (cycles >= result.cycles || !loops_as_fast(other, result.schedule)) continue;
      result.schedule = std::move(other);
      result.cycles = cycles;
    }
    for (const Search& search : searches_) {
      result.lengths.push_back({search.length(search.written), search.length(search.greedy), search.length(search.best),
                                search.bounds.length});
      result.complete &= search.length(search.best) == search.bounds.length;
    }
    result.lower_bound = least_cycles_apart() + waits;
    // An interlock can stall a delay slot without its branch, which no schedule can.
    if (std::ranges::any_of(measured_, &Block::delayed))
      result.lower_bound = std::min(result.lower_bound, result.cycles);
    return result;
  }

 private:
  bool to_completion(const Block& block) const {
    return !machine_.counts_issue_only && &block == &measured_.back() && !block.loops();
  }

  Search start(const Block& block) {
    Search search{{block, machine_, dependences_within(block, machine_, aliasing_), to_completion(block)}};
    search.bounds = bounds_of(search.block.problem());
    search.written = search.block.as_written();
    search.greedy = search.block.list_schedule();
    search.best = search.length(search.written) <= search.length(search.greedy) ? search.written : search.greedy;
    return search;
  }

  /// Where blocks that fall through wait for each other, seeks times for them together, or the proof that they must.
  /// Gives the cycles of waiting that are proven.
  int join(std::span<const Block> run) {
    std::vector<const BlockProblem*> blocks;
    std::vector<PathStep> path;
    std::size_t size = 0;
    int apart = -machine_.bubbles(run.back());
    for (const Block& block : run) {
      const Search& search = searches_[block.index];
      blocks.push_back(&search.block);
      path.push_back(order_of(block, search.block.timetable(search.best)));
      size += search.best.size();
      apart += search.bounds.length + machine_.bubbles(block);
    }
    const Run together = simulate(program_, machine_, path);
    const int length = to_completion(run.back()) ? together.cycles - machine_.last_stage()
                                                 : together.rows.back().enters[machine_.execute] - machine_.execute;
    if (length <= apart || size > max_block || stopped_()) return 0;
    const JointProblem joint(blocks, machine_, aliasing_);
    Bounds bounds = bounds_of(joint.problem());
    bounds.length = std::max(bounds.length, apart);
    const std::optional<Times> times = shorten(joint.problem(), bounds, length, stopped_, brief);
    for (std::size_t i = 0; times && i < run.size(); ++i) {
      // A round of a loop counts for more than a wait ahead of it.
      if (!run[i].loops()) searches_[run[i].index].joint = joint.part(*times, i);
    }
    return bounds.length - apart;
  }

  int join_runs() {
    for (Search& search : searches_) search.joint = search.best;
    const auto empty = [&](std::size_t i) { return searches_[measured_[i].index].best.empty(); };
    int waits = 0;
    for (std::size_t begin = 0, end = 1; begin < measured_.size(); begin = end++) {
      while (end < measured_.size() && measured_[end - 1].falls_through() && !empty(end - 1) && !empty(end)) ++end;
      if (end - begin > 1) waits += join(measured_.subspan(begin, end - begin));
    }
    return waits;
  }

  /// Among the schedules of the best length, prefers one that does not wait for the block before, and does not keep the
  /// next round or the next block waiting.
  void fit_to_neighbours(const Block& block) {
    Search& search = searches_[block.index];
    if (search.best.empty()) return;
    const int issue_length = search.block.timetable(search.best).length();
    Problem problem = search.block.problem();
    std::vector<Window> windows = windows_of(search.bounds, search.length(search.best));
    int round = block.loops() ? issue_length + machine_.bubbles(block, true) : 0;
    const auto demand = [&](const std::vector<Edge>& edges, const std::vector<Window>& narrower) {
      Problem stricter = problem;
      stricter.edges.insert(stricter.edges.end(), edges.begin(), edges.end());
      if (!satisfies(search.best, edges, narrower) || !can_repeat(problem, search.best, round)) {
        const Placement placement = place(stricter, narrower, round, stopped_, brief);
        if (placement.answer != smt::Solver::Answer::Satisfiable) return false;
        search.best = placement.times;
      }
      problem = stricter;
      windows = narrower;
      return true;
    };
    while (block.loops() && !demand(carried_edges(block, round), windows)) ++round;
    if (block.index > 0 && program_.blocks[block.index - 1].falls_through())
      demand({}, after(program_.blocks[block.index - 1], block, windows));
    if (block.index + 1 < searches_.size() && block.falls_through())
      demand({}, before(block, program_.blocks[block.index + 1], issue_length + machine_.bubbles(block), windows));
  }

  std::vector<Edge> carried_edges(const Block& loop, int round) {
    std::vector<Edge> edges;
    for (const Arc& arc : dependences_across(loop, loop, machine_, aliasing_)) {
      edges.push_back(searches_[loop.index].block.edge(arc));
      edges.back().gap -= round;
    }
    return edges;
  }

  std::vector<Window> after(const Block& first, const Block& second, std::vector<Window> windows) {
    const Search& earlier = searches_[first.index];
    const int start = earlier.block.timetable(earlier.best).length() + machine_.bubbles(first);
    for (const Arc& arc : dependences_across(first, second, machine_, aliasing_)) {
      const BlockProblem::OperationRef from = earlier.block.operation_of(arc.from);
      const BlockProblem::OperationRef to = searches_[second.index].block.operation_of(arc.to);
      const int ready = earlier.best[from.operation] + from.offset + arc.dependence.gap - start - to.offset;
      windows[to.operation].earliest = std::max(windows[to.operation].earliest, ready);
    }
    return windows;
  }

  std::vector<Window> before(const Block& first, const Block& second, int start, std::vector<Window> windows) {
    const Search& later = searches_[second.index];
    for (const Arc& arc : dependences_across(first, second, machine_, aliasing_)) {
      const BlockProblem::OperationRef from = searches_[first.index].block.operation_of(arc.from);
      const BlockProblem::OperationRef to = later.block.operation_of(arc.to);
      const int due = start + later.best[to.operation] + to.offset - arc.dependence.gap - from.offset;
      windows[from.operation].latest = std::min(windows[from.operation].latest, due);
    }
    return windows;
  }

  Schedule schedule_of(Times Search::* choice) const {
    Schedule schedule;
    for (const Search& search : searches_) schedule.push_back(search.block.timetable(search.*choice));
    pad(program_, machine_, schedule);
    return schedule;
  }

  bool loops_as_fast(const Schedule& one, const Schedule& other) const {
    return std::ranges::all_of(program_.blocks, [&](const Block& block) {
      const auto round = [&](const Schedule& each) { return each[block.index].padding + each[block.index].length(); };
      return !block.loops() || round(one) <= round(other);
    });
  }

  /// Of a pass in which no block waits for another.
  int least_cycles_apart() const {
    int cycles = 0;
    int bubbles = 0;
    for (const Block& block : measured_) {
      if (searches_[block.index].best.empty()) continue;
      cycles += bubbles + searches_[block.index].bounds.length;
      bubbles = machine_.bubbles(block);
    }
    return cycles == 0 || machine_.counts_issue_only ? cycles : cycles + machine_.last_stage();
  }

  /// With interlocks or with nops, whichever is less: an interlock can hold up half a block, but it cannot hold an
  /// instruction back to keep a write port free for another.
  int cycles_of(const Schedule& schedule) const {
    std::vector<PathStep> path;
    int start = 0;
    int with_nops = 0;
    for (const Block& block : measured_) {
      const Timetable& timetable = schedule[block.index];
      path.push_back(order_of(block, timetable));
      if (path.size() > 1) start += std::max(timetable.lead_in, machine_.bubbles(program_.blocks[block.index - 1]));
      start += timetable.padding;
      for (const Bundle& bundle : timetable.cycles) {
        with_nops = std::max(with_nops, ++start);
        for (const Instruction* const instruction : bundle) {
          if (!machine_.counts_issue_only)
            with_nops = std::max(with_nops, start + machine_.executing(*instruction) - 1);
        }
      }
    }
    return std::min(simulate(program_, machine_, path).cycles,
                    with_nops + (machine_.counts_issue_only ? 0 : machine_.last_stage()));
  }

  const Program& program_;
  Blocks measured_;
  const Machine& machine_;
  const Stopped& stopped_;
  Aliasing aliasing_;
  std::vector<Search> searches_;
};

}  // namespace

Optimized optimize(const Program& program, Blocks measured, const Machine& machine, const Stopped& stopped) {
  require_movable(program, machine);
  return Optimizer(program, measured, machine, stopped).run();
}

}  // namespace weft::hw::pipeline
