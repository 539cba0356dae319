#include "explorer/graph.h"

#include <numeric>

namespace weft::explorer {

void Graph::index(StateId id_bound) {
  starts_.assign(id_bound + 1, 0);
  for (const Recorder& recorder : recorders_) {
    for (const auto arc : recorder.arcs_) ++starts_[arc.to];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sources_.resize(starts_.back());
  for (Recorder& recorder : recorders_) {
    for (const auto arc : recorder.arcs_) sources_[--starts_[arc.to]] = arc.from;
    recorder.arcs_.clear();
  }
}

}  // namespace weft::explorer
