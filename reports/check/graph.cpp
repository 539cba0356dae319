#include "reports/check/graph.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

#include "reports/format/dot_label.h"
#include "reports/format/page.h"
#include "reports/trace/changes.h"

namespace weft::reports {
namespace {

using properties::StateGraph;
using Json = nlohmann::ordered_json;

std::vector<std::vector<std::string>> distinguishing_values(const StateGraph& graph) {
  std::vector<std::vector<std::string>> lists;
  std::map<std::string, std::size_t> occurrences;
  for (const StateGraph::Node& node : graph.nodes) {
    for (const std::string& value : lists.emplace_back(values(node.state))) ++occurrences[value];
  }
  for (std::vector<std::string>& list : lists)
    std::erase_if(list,
                  [&](const std::string& value) { return lists.size() > 1 && occurrences[value] == lists.size(); });
  return lists;
}

}  // namespace

std::string to_dot(const StateGraph& graph, const std::string& title) {
  std::string text = fmt::format(R"(digraph "{}" {{
  node [shape=box, style=rounded, fontname=monospace, fontsize=10];
  edge [fontname=monospace, fontsize=9];
)",
                                 dot_label(title));
  const std::vector<std::vector<std::string>> shown = distinguishing_values(graph);
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const StateGraph::Node& node = graph.nodes[i];
    std::string label;
    for (const std::string& value : shown[i]) label += dot_label(value) + "\\l";
    for (const std::string& name : node.failures) label += "fails: " + dot_label(name) + "\\l";
    text += fmt::format("  s{} [label=\"{}\"{}{}{}];\n", i, label, node.depth == 0 ? ", peripheries=2" : "",
                        node.failures.empty() ? "" : ", color=red, penwidth=2",
                        node.complete ? "" : ", style=\"rounded,dashed\"");
  }
  for (const auto& [from, to, step] : graph.edges)
    text += fmt::format("  s{} -> s{} [label=\"{}\"];\n", from, to, dot_label(with_actor(step)));
  return text + "}\n";
}

std::string graph_page(const StateGraph& graph, const std::string& title) {
  Json nodes = Json::array();
  for (const auto& [state, depth, complete, failures] : graph.nodes)
    nodes.push_back({{"depth", depth}, {"complete", complete}, {"failures", failures}, {"values", values(state)}});
  Json edges = Json::array();
  for (const auto& [from, to, step] : graph.edges)
    edges.push_back({{"from", from}, {"to", to}, {"label", with_actor(step)}});
  return page("graph", title, {{"title", title}, {"complete", graph.complete}, {"nodes", nodes}, {"edges", edges}});
}

}  // namespace weft::reports
