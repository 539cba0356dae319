#include "properties/monitor.h"

namespace weft::properties {

using explorer::copy_of;
using explorer::Hit;
using Kind = explorer::Property::Kind;

void Monitor::discovered(explorer::Stepper& stepper, explorer::States batch, explorer::StateId first,
                         std::size_t depth) {
  for (std::uint32_t property = 0; property < properties_.size(); ++property) {
    const explorer::Evaluation evaluation = stepper.evaluate(explorer::PropertyId{property}, batch);
    const auto report = [&](Hit hit) {
      keep_first(finding_, {Finding::Kind::Property, depth, property, hit.instance, copy_of(batch[hit.state])});
    };
    for (const Hit hit : evaluation.faults) report(hit);
    for (const Hit hit : evaluation.hits) {
      switch (properties_[property].kind) {
        case Kind::Invariant: report(hit); break;
        case Kind::Reachable: met_[property] = true; break;
        case Kind::Possible:
          goals_.push_back({property, hit.instance, explorer::Graph::vertex(first + hit.state)});
          break;
      }
    }
  }
}

void Monitor::expanded(explorer::States parents, const explorer::Expansion& expansion, std::size_t depth) {
  for (const auto& [edge, in_guard] : expansion.faults) {
    keep_first(finding_,
               {.kind = in_guard && !parents.empty() ? Finding::Kind::FailingGuard : Finding::Kind::FailingStep,
                .depth = depth,
                .which = static_cast<std::uint32_t>(edge.step),
                .state = parents.empty() ? explorer::State{} : copy_of(parents[edge.parent])});
  }
  for (std::size_t i = 0; deadlock_ && i < parents.size(); ++i) {
    if (expansion.moved[i] == 0)
      keep_first(finding_, {.kind = Finding::Kind::Deadlock, .depth = depth, .state = copy_of(parents[i])});
  }
}

}  // namespace weft::properties
