#pragma once

#include <span>
#include <vector>

#include "properties/liveness/product.h"

namespace weft::properties {

/// Returns the arcs of a short loop from `home` that is fair and accepted, and comes back to the same real state: under
/// symmetry that may take several rounds. `component` is a fair component, which ascends.
std::vector<Arc> fair_loop(const Product& product, std::span<const Product::Node> component, Product::Node home);

}  // namespace weft::properties
