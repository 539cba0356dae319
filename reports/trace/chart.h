#pragma once

// A trace as a picture: a message sequence chart for nodes, and a lane for each thread with its lines and locks.

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <optional>
#include <string>

#include "reports/results.h"

namespace weft::reports {

/// Under the verdict, and over the reason for it. It has plain colours and no stylesheet, so any program can show it.
std::string to_svg(const CheckReport& report);

/// For a page: `head` and `body` as trees of `[tag, attributes, children...]`, and the top and height of the `rows`.
nlohmann::ordered_json chart_json(const properties::Trace& trace, std::optional<std::size_t> loop);

}  // namespace weft::reports
