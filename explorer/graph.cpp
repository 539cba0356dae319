#include "explorer/graph.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cassert>
#include <utility>

namespace weft::explorer {

Graph::Arc* Graph::Recorder::allocate(std::size_t count) {
  if (count > unused_.size()) {
    constexpr std::size_t largest = std::size_t{1} << 21U;
    region_size_ = std::max(count, std::min(region_size_ * 2, largest));
    if (!budget_.try_spend(region_size_ * sizeof(Arc))) throw std::bad_alloc();
    unused_ = {regions_.emplace_back(region_size_ * sizeof(Arc), Region::Pages::Huge).as<Arc>(), region_size_};
  }
  return std::exchange(unused_, unused_.subspan(count)).data();
}

void Graph::Recorder::add(Segment parents, const Expansion& expansion, std::span<const StateId> ids) {
  assert(ids.size() >= expansion.edges.size());
  const auto for_each_arc = [&](const auto& action) {
    for (std::size_t i = 0; i < expansion.edges.size(); ++i) action(expansion.edges[i], vertex(ids[i]));
    for (const Fault& fault : expansion.faults) {
      if (!fault.property) action(fault.edge, nowhere);
    }
  };
  cursors_.assign(parents.size(), 0);
  std::size_t total = parents.size();
  for_each_arc([&](Edge edge, Vertex /*to*/) {
    ++cursors_[edge.parent];
    ++total;
  });
  Arc* const records = allocate(total);
  for (std::size_t parent = 0, next = 0; parent < parents.size(); ++parent) {
    records[next++] = {static_cast<Vertex>(cursors_[parent]), expansion.moved[parent]};
    next += std::exchange(cursors_[parent], next);
  }
  for_each_arc(
      [&](Edge edge, Vertex to) { records[cursors_[edge.parent]++] = {to, static_cast<std::uint32_t>(edge.step)}; });
  batches_.push_back({parents, records});
}

void Graph::add_arc(std::size_t recorder, Vertex state, Arc arc) {
  const std::span<const Arc> old(headers_[state], arcs(state).size() + 1);
  Arc* const header = recorders_[recorder].allocate(old.size() + 1);
  *std::ranges::copy(old, header).out = arc;
  ++header->to;
  headers_[state] = header;
}

void Graph::index(StateId id_bound) {
  assert(headers_.empty() && "the recording ends once");
  headers_.resize(id_bound);
  tbb::parallel_for_each(recorders_.begin(), recorders_.end(), [&](const Recorder& recorder) {
    for (auto [parents, header] : recorder.batches_) {
      for (StateId id = parents.begin; id < parents.end; ++id, header += header->to + 1) headers_[id] = header;
    }
  });
}

}  // namespace weft::explorer
