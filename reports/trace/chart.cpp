#include "reports/trace/chart.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "reports/format/terminal.h"
#include "reports/trace/chart_painter.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using Json = nlohmann::ordered_json;

pugi::xml_node add_canvas(pugi::xml_node parent, int width, int height) {
  return add(parent, "svg",
             {{"width", width},
              {"height", height},
              {"viewBox", fmt::format("0 0 {} {}", width, height)},
              {"font-family", "'DejaVu Sans Mono', Menlo, Consolas, monospace"},
              {"font-size", 12}});
}

Json tree_of(pugi::xml_node node) {
  if (node.type() == pugi::node_pcdata) return node.value();
  Json tree = Json::array({node.name(), Json::object()});
  for (const pugi::xml_attribute attribute : node.attributes()) tree[1][attribute.name()] = attribute.value();
  for (const pugi::xml_node child : node.children()) tree.push_back(tree_of(child));
  return tree;
}

}  // namespace

std::string to_svg(const CheckReport& report) {
  constexpr int inset = 16;
  constexpr int line = ChartLayout::line_height + 1;
  const std::optional<properties::Violation>& violation = report.verdict.violation;
  const ChartLayout layout(report.trace(), report.loop());
  const int width = std::max(layout.width, 560);
  const std::size_t columns = (width - (2 * inset)) * 4 / width_of("four");
  const std::vector<std::string> above =
      wrapped(fmt::format("{}; {}", report.model, fmt::join(circumstances(report), "; ")), columns);
  const std::vector<std::string> below = wrapped(violation ? violation->flaw.message : "", columns - 4);
  const int head_top = 44 + (line * static_cast<int>(above.size()));
  const int body_top = head_top + head_height(layout);
  const int reason_top = body_top + layout.height + 4;
  const int reason_height = below.empty() ? 0 : 18 + (line * static_cast<int>(below.size()));

  pugi::xml_document document;
  pugi::xml_node canvas = add_canvas(document, width, reason_top + reason_height + inset);
  canvas.prepend_attribute("xmlns") = "http://www.w3.org/2000/svg";
  const std::string title = fmt::format("{} {}", verdict_of(report), violation ? subject_of(violation->flaw) : "");
  add(canvas, "title", {}, title);
  add(group(canvas, Colour::Background), "rect", {{"width", "100%"}, {"height", "100%"}, {"rx", 8}});
  add(group(canvas, violation ? Colour::Bad : Colour::Plain), "text",
      {{"x", inset}, {"y", 28}, {"font-size", 17}, {"font-weight", "bold"}}, title);
  const auto add_lines = [&](const std::vector<std::string>& lines, Colour colour, int x, int y) {
    const pugi::xml_node block = group(canvas, colour);
    for (const std::string& each : lines) add(block, "text", {{"x", x}, {"y", y += line}}, each);
  };
  add_lines(above, Colour::Faint, inset, 31);
  const auto shifted = [&](int top) { return add(canvas, "g", {{"transform", fmt::format("translate(0 {})", top)}}); };
  paint_head(shifted(head_top), layout);
  paint_body(shifted(body_top), layout, report.trace());
  if (!below.empty()) {
    add(group(canvas, Colour::Bad), "rect",
        {{"x", inset},
         {"y", reason_top},
         {"width", width - (2 * inset)},
         {"height", reason_height},
         {"rx", 6},
         {"opacity", 0.09}});
  }
  add_lines(below, Colour::Bad, 2 * inset, reason_top + 4);
  return to_xml(document);
}

Json chart_json(const properties::Trace& trace, std::optional<std::size_t> loop) {
  const ChartLayout layout(trace, loop);
  pugi::xml_document document;
  const pugi::xml_node head = add_canvas(document, layout.width, head_height(layout));
  const pugi::xml_node body = add_canvas(document, layout.width, layout.height);
  paint_head(head, layout);
  paint_body(body, layout, trace);
  Json rows = Json::array();
  for (std::size_t i = 0; i < trace.size(); ++i) rows.push_back({layout.rows[i].top, layout.rows[i].height});
  return {{"head", tree_of(head)}, {"body", tree_of(body)}, {"rows", rows}};
}

}  // namespace weft::reports
