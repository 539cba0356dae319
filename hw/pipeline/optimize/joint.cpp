#include "hw/pipeline/optimize/joint.h"

#include <algorithm>

namespace weft::hw::pipeline {

JointProblem::JointProblem(std::span<const BlockProblem* const> blocks, const Machine& machine, Aliasing& aliasing)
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
        const BlockProblem::Seat from = before->seat(arc.from);
        const BlockProblem::Seat to = block->seat(arc.to);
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

Times JointProblem::part(const Times& times, std::size_t n) const {
  Times own(&times[starts_[n]], &times[starts_[n + 1] - 2] + 1);
  const int first = std::ranges::min(own);
  for (int& time : own) time -= first;
  return own;
}

}  // namespace weft::hw::pipeline
