#pragma once

// The SVG elements of a chart.

#include <cstdint>
#include <string_view>

#include "reports/format/xml.h"
#include "reports/trace/chart_layout.h"

namespace weft::reports {

/// The colours of a chart. From `Hue` on, there is one for each lane.
enum class Colour : std::uint8_t { Background, Plain, Faint, Bad, Warning, Hue };

/// Adds a group with a colour for a white background, and a class by which a page's stylesheet gives it another.
pugi::xml_node group(pugi::xml_node parent, Colour colour, std::string_view role = {});

int head_height(const ChartLayout& layout);
/// Draws the names of the lanes and of the locks.
void paint_head(pugi::xml_node parent, const ChartLayout& layout);
void paint_body(pugi::xml_node parent, const ChartLayout& layout, const properties::Trace& trace);

}  // namespace weft::reports
