#pragma once

// A trace as a picture: a message sequence chart for nodes, and a lane for each thread with its lines and locks.

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <optional>
#include <string>

#include "reports/results.h"

namespace weft::reports {

/// Draws the chart between the verdict and its reason. It has plain colours and no stylesheet, so any program shows it.
std::string to_svg(const CheckReport& report);

/// Returns a page's chart: `head` and `body` as `[tag, attributes, children...]`, and the top and height of the `rows`.
nlohmann::ordered_json chart_json(const properties::Trace& trace, std::optional<std::size_t> loop);

}  // namespace weft::reports
