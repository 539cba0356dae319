#include "properties/traces/shorten.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "explorer/store/state_numbering.h"
#include "properties/safety/state_checker.h"
#include "properties/successor_order.h"

namespace weft::properties {
namespace {

using lts::copy_of;

constexpr std::size_t most_tries = 200'000;  ///< for each of the two methods
constexpr std::size_t most_bytes = std::size_t{64} << 20U;

int bits_apart(lts::StateView a, lts::StateView b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0, std::plus(),
                               [](lts::Word x, lts::Word y) { return std::popcount(x ^ y); });
}

/// Repeats the step in another state. Of its choices, it returns that whose outcome is most like the old one. The bits
/// of a Numbering say nothing of that, unless all are the same.
std::optional<Move> repeat(const Move& move, const explorer::Expansion& next, const explorer::Numbering& numbering) {
  const auto is_better = [&](lts::StateView outcome, const lts::State& best) {
    if (!numbering.is_used()) return bits_apart(outcome, move.to) < bits_apart(best, move.to);
    return best != move.to && (std::ranges::equal(outcome, move.to) || numbering.precedes(outcome, best));
  };
  std::optional<Move> best;
  for (std::size_t i = 0; i < next.edges.size(); ++i) {
    if (next.edges[i].step != move.step) continue;
    if (!best || is_better(next.successors[i], best->to)) best = Move{move.step, copy_of(next.successors[i])};
  }
  return best;
}

class Shortener {
 public:
  Shortener(FailingRun& run, const CheckContext& context, explorer::Stepper& stepper)
      : run_(run), stepper_(stepper), checker_(context), control_(context.control), numbering_(context.numbering()) {}

  /// Delta debugging: leaves out stretches of steps, long ones first.
  void drop_steps() {
    for (std::size_t before = 0; std::exchange(before, run_.path.size()) != run_.path.size();) {
      for (std::size_t count = std::bit_floor(run_.path.size()); count > 0; count /= 2) {
        for (std::size_t first = 1; first < run_.path.size() && may_go_on();)
          first += try_without(first, count) ? 0 : count;
      }
    }
  }

  /// Breadth first, but with only the steps that the run still uses, which are few enough to reach deep.
  void search_with_its_steps(const explorer::System& system) {
    std::set<lts::StepId> steps;
    for (const Move& move : std::span(run_.path).subspan(1)) steps.insert(move.step);
    explorer::StateNumbering visited(system.width());
    visited.add(run_.path.front().to);
    std::vector<lts::Edge> ways_in(1);
    expansions_ = 0;
    for (std::size_t first = 0, depth = 0; depth + 1 < run_.path.size(); ++depth) {
      for (const std::size_t end = visited.size(); first < end;) {
        if (!may_go_on() || visited.bytes() > most_bytes) return;
        const lts::States batch = visited.states().slice(first, std::min(system.batch_size(), end - first));
        const StateChecker::Result seen = checker_.check(stepper_, batch);
        if (const Candidate* candidate = same_failure(seen)) {
          run_ = {path_to(visited.add(candidate->state).first, visited, ways_in), *candidate};
          return;
        }
        for (const std::size_t i : outcomes_of(steps, seen.next)) {
          const auto [parent, step] = seen.next.edges[i];
          if (visited.add(seen.next.successors[i]).second)
            ways_in.push_back({static_cast<std::uint32_t>(first + parent), step});
        }
        first += batch.size();
        expansions_ += batch.size();
      }
    }
  }

 private:
  bool may_go_on() const { return expansions_ < most_tries && !control_.stopped(); }

  std::vector<std::size_t> outcomes_of(const std::set<lts::StepId>& steps, const explorer::Expansion& next) const {
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < next.edges.size(); ++i) {
      if (steps.contains(next.edges[i].step)) positions.push_back(i);
    }
    if (numbering_.is_used()) std::ranges::sort(positions, successor_order(next, numbering_));
    return positions;
  }

  const Candidate* same_failure(const StateChecker::Result& seen) const {
    const auto found = std::ranges::find(seen.candidates, run_.candidate.entry, &Candidate::entry);
    return found == seen.candidates.end() ? nullptr : &*found;
  }

  /// Later steps that are no longer enabled are left out too.
  bool try_without(std::size_t first, std::size_t count) {
    Path& path = run_.path;
    Path rest;
    for (std::size_t next = first + count;;) {
      ++expansions_;
      const StateChecker::Result seen = checker_.check(stepper_, rest.empty() ? path[first - 1].to : rest.back().to);
      if (const Candidate* candidate = same_failure(seen)) {
        path.resize(first);
        std::ranges::move(rest, std::back_inserter(path));
        run_.candidate = *candidate;
        return true;
      }
      std::optional<Move> move;
      while (!move && next < path.size()) move = repeat(path[next++], seen.next, numbering_);
      if (!move) return false;
      rest.push_back(std::move(*move));
    }
  }

  Path path_to(std::size_t state, const explorer::StateNumbering& visited, std::span<const lts::Edge> ways_in) const {
    Path path;
    for (; state != 0; state = ways_in[state].parent)
      path.push_back({ways_in[state].step, copy_of(visited.states()[state])});
    path.push_back(run_.path.front());
    std::ranges::reverse(path);
    return path;
  }

  FailingRun& run_;
  explorer::Stepper& stepper_;
  StateChecker checker_;
  const explorer::Control& control_;
  const explorer::Numbering& numbering_;
  std::size_t expansions_ = 0;
};

}  // namespace

void shorten(FailingRun& run, const CheckContext& context, explorer::Stepper& stepper) {
  if (run.path.empty()) return;
  Shortener shortener(run, context, stepper);
  shortener.drop_steps();
  shortener.search_with_its_steps(context.system);
}

}  // namespace weft::properties
