#include "reports/check/graph.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "cli/common/output.h"
#include "cli/model/loaded_model.h"
#include "reports/check/json.h"

namespace weft::cli {
namespace {

class Graph {
 public:
  Graph(CLI::App& command, const bool& json) : session_(command), json_(json) {
    add_model_options(command, model_, request_);
    session_.keep_states_apart();
    session_.require_all_successors();
    command.get_option("--por")->group("");
    command.get_option("--symmetry")->description("Draw one state of each orbit; default: off");
    command.add_option("--max-states", most_, "Draw no more than these; default: 1,000")
        ->check(CLI::Range(1, 100'000))
        ->option_text("N");
    command.add_option("--report", report_, "Write a page that draws it")->option_text("FILE.html");
    command.footer("Example:\n  weft graph peterson | dot -Tsvg > peterson.svg");
  }

  ExitCode run() {
    request_.definitions = session_.definitions();
    const ModelFile file(model_, request_.search);
    check_markup_output(report_, file.paths());
    LoadedModel model(session_, file, request_,
                      [&](const auto& report) { return answer({.complete = false}, report); });
    const auto graph = model.supervised([&](const auto& context) { return properties::state_graph(context, most_); });
    return answer(graph, model.report());
  }

 private:
  ExitCode answer(const properties::StateGraph& graph, const reports::CheckReport& report) const {
    const auto warn = [&](const std::string& message) {
      if (!json_) print_warning({.file = report.model, .message = message});
    };
    const std::string title =
        std::filesystem::path(report.model).stem().string() + (report.variant.empty() ? "" : " " + report.variant);
    const bool written = report_.empty() || try_write_output(report_, reports::graph_page(graph, title));
    print(stdout, json_ ? reports::to_json(graph) : reports::to_dot(graph, title));
    for (const std::string& name : graph.failures) warn("an initial step fails: " + name);
    if (!graph.complete) {
      warn(fmt::format(
          "only the first {} are drawn; {}", reports::counted(graph.nodes.size(), "state"),
          graph.nodes.size() < most_ ? "the search was stopped" : "make it smaller with -D, or raise --max-states"));
    }
    if (!written) return ExitCode::InternalError;
    return graph.complete ? ExitCode::Success : ExitCode::Incomplete;
  }

  Session session_;
  const bool& json_;
  std::string model_;
  std::string report_;
  std::size_t most_ = 1'000;
  Request request_;
};

}  // namespace

Command add_graph(CLI::App& command, const bool& json) {
  return [graph = std::make_shared<Graph>(command, json)] { return graph->run(); };
}

}  // namespace weft::cli
