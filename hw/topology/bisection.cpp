#include "hw/topology/bisection.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "smt/solver.h"

namespace weft::hw::topology {
namespace {

/// Returns each node's side.
std::vector<smt::Solver::Bool> require_cut(smt::Solver& solver, const Network& network, std::uint32_t widest) {
  std::vector<smt::Solver::Bool> side(network.size());
  // A cut with its sides swapped is the same cut.
  for (Node node = 0; node < network.size(); ++node)
    side[node] = node == network.terminals.front() ? smt::Solver::never : solver.boolean();
  std::vector<smt::Solver::Term> half;
  half.reserve(network.terminals.size());
  for (const Node terminal : network.terminals) half.push_back({side[terminal]});
  solver.require_at_least(half, std::ssize(half) / 2);
  solver.require_at_most(half, (std::ssize(half) + 1) / 2);

  std::map<std::pair<Node, Node>, std::int64_t> bundles;
  for (const Link& link : network.links) ++bundles[std::minmax(link.from, link.to)];
  std::vector<smt::Solver::Term> severed;
  for (const auto& [ends, links] : bundles) {
    const smt::Solver::Bool crosses = solver.boolean();
    solver.require_any({side[ends.first], !side[ends.second], crosses});
    solver.require_any({!side[ends.first], side[ends.second], crosses});
    severed.push_back({crosses, links});
  }
  solver.require_at_most(severed, widest);
  return side;
}

void raise(const Network& network, Bisection& bisection, std::uint32_t bound, Bisection::Proof proof) {
  bound = with_parity(network, bound);
  if (bound <= bisection.lower_bound) return;
  bisection.lower_bound = bound;
  bisection.proof = proof;
}

}  // namespace

void close_gap(const Network& network, Bisection& bisection, const explorer::Control& control) {
  while (bisection.lower_bound < bisection.cut.width && !control.stopped()) {
    // From below, since narrow cuts are the quickest to refute, and each refutation stands if time runs out.
    const std::uint32_t widest = bisection.lower_bound + ((bisection.cut.width - bisection.lower_bound) / 4);
    smt::Solver solver(smt::Solver::Logic::Boolean);
    const std::vector<smt::Solver::Bool> side = require_cut(solver, network, widest);
    const smt::Solver::Answer answer = solver.solve([&] { return control.stopped(); });
    if (answer == smt::Solver::Answer::Unknown) return;
    if (answer == smt::Solver::Answer::Unsatisfiable) {
      raise(network, bisection, widest + 1, Bisection::Proof::Solver);
      continue;
    }
    std::vector<bool> found(side.size());
    for (Node node = 0; node < network.size(); ++node) found[node] = solver.value(side[node]);
    bisection.cut = cut_of(network, std::move(found));
    if (bisection.cut.width > widest) throw std::logic_error("Z3's cut is wider than was asked");
  }
}

Bisection bisect(const Network& network, const explorer::Control& control) {
  if (const std::optional<Cut> cut = tree_cut(network)) return {*cut, cut->width, Bisection::Proof::Tree};
  Bisection bisection;
  raise(network, bisection, shortest_flow_bound(network, control), Bisection::Proof::Flow);
  bisection.cut = search_cut(network, bisection.lower_bound, control);
  if (!bisection.is_proven())
    raise(network, bisection, balanced_flow_bound(network, bisection.cut.width, control), Bisection::Proof::Flow);
  close_gap(network, bisection, control);
  if (bisection.lower_bound > bisection.cut.width) throw std::logic_error("a cut is narrower than its lower bound");
  return bisection;
}

}  // namespace weft::hw::topology
