#pragma once

#include <functional>
#include <span>

#include "properties/liveness/product.h"
#include "properties/liveness/team.h"

namespace weft::properties {

/// Finds, among some ascending nodes of a product, the largest sets in which a fair run can stay for ever and be
/// accepted. It calls `accept` with each, on any thread. Once the Control has stopped, it may miss some.
///
/// A run can go round all of a strongly connected component. That is fair unless some fair step is enabled and never
/// taken there. If it is weakly fair and always enabled, no part of the component will do either; if strongly fair, a
/// part may do that avoids the states where it is enabled.
void find_fair_components(const Product& product, const Team& team, BudgetedVector<Product::Node> nodes,
                          const std::function<void(std::span<const Product::Node>)>& accept);

}  // namespace weft::properties
