#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "explorer/graph.h"
#include "explorer/search.h"
#include "properties/finding.h"

namespace weft::properties {

/// A state that meets an instance of a Possible property.
struct Goal {
  std::uint32_t property = 0;
  std::uint32_t instance = 0;
  explorer::Graph::Vertex state = 0;

  auto operator<=>(const Goal&) const = default;
};
using Goals = std::deque<Goal, explorer::Budgeted<Goal>>;

/// Watches one thread's share of a search for violations of safety, and notes what the other properties need.
class alignas(64) Monitor final : public explorer::Observer {
 public:
  Monitor(std::span<const explorer::Property> properties, bool deadlock, explorer::Budget& budget)
      : properties_(properties),
        deadlock_(deadlock),
        met_(properties.size()),
        goals_(explorer::Budgeted<Goal>(budget)) {}

  void discovered(explorer::Stepper& stepper, explorer::States batch, explorer::StateId first,
                  std::size_t depth) override;
  void expanded(explorer::States parents, const explorer::Expansion& expansion, std::size_t depth) override;

  const std::optional<Finding>& finding() const { return finding_; }
  bool met(std::size_t property) const { return met_[property]; }
  Goals& goals() { return goals_; }

 private:
  std::span<const explorer::Property> properties_;
  bool deadlock_;
  std::optional<Finding> finding_;
  std::vector<bool> met_;
  Goals goals_;
};

}  // namespace weft::properties
