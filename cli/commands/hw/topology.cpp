#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <memory>

#include "base/diagnostic.h"
#include "cli/common/commands.h"
#include "cli/common/output.h"
#include "cli/common/resource_options.h"
#include "cli/common/supervisor.h"
#include "reports/check/text.h"
#include "reports/hw/topology/report.h"

namespace weft::cli {
namespace {

using namespace hw::topology;

class TopologyCommand {
 public:
  TopologyCommand(CLI::App& command, const bool& json) : json_(json) {
    command.add_option("NETWORK", options_.network, "A DOT file, or one of the networks below")
        ->required()
        ->type_name("");
    CLI::Option* const routing =
        command
            .add_option("--routing", options_.routing,
                        "xy, dateline, west-first, adaptive, escape, shortest, or a table")
            ->check(CLI::Validator([](const std::string& name) { return name.empty() ? "a name is needed" : ""; }, ""))
            ->option_text("NAME|FILE");
    command.add_option("--virtual-channels", options_.lanes, "On each link; default: 1, or 2 for dateline and escape")
        ->check(CLI::Range(1U, max_lanes))
        ->needs(routing)
        ->option_text("N");
    command.add_option("--switching", switching_, "wormhole (the default), cut-through or store-and-forward")
        ->check(CLI::IsMember({"wormhole", "cut-through", "store-and-forward"}))
        ->needs(routing)
        ->option_text("NAME");
    command.add_option("--buffers", buffers_, "Each link has its own (the default), or a node's links share them")
        ->check(CLI::IsMember({"link", "node"}))
        ->needs(routing)
        ->option_text("link|node");
    const auto add_amount = [&](const std::string& name, double& amount, std::string_view what) {
      command.add_option(name, amount, fmt::format("{}; default: {}", what, amount))->option_text("N");
    };
    add_amount("--message", options_.message.length, "The length of a message, for the latencies");
    add_amount("--probe", options_.message.probe, "Of the probe that sets up a circuit");
    add_amount("--header", options_.message.header, "Of the header, for cut-through");
    add_amount("--flit", options_.message.flit, "Of a flit");
    add_amount("--bandwidth", options_.message.bandwidth, "What a link carries in a unit of time");
    add_time_limit(command, time_limit_, "Then the bisection width is given as bounds; default: 10s");
    command.add_option("--report", report_, "Draw the network, with the cut or the jam")->option_text("FILE.html");
    command.add_option("--dependencies", dependencies_, "Write the channel dependency graph")
        ->needs(routing)
        ->option_text("FILE.dot");
    command.footer(
        "Networks:\n  line:8  ring:8  one-way-ring:8  chordal-ring:16,4  complete:8  star:8\n"
        "  tree:LEVELS  fat-tree:LEVELS  mesh:4x4  torus:4x4x4  hypercube:DIMENSIONS  ccc:DIMENSIONS\n\n"
        "Examples:\n  weft topology hypercube:4\n  weft topology torus:4x4 --routing dateline --virtual-channels 2");
  }

  ExitCode run() {
    const Message& message = options_.message;
    for (const double amount : {message.length, message.probe, message.header, message.flit, message.bandwidth}) {
      if (amount > 0 && std::isfinite(amount)) continue;
      throw InputError({.message = fmt::format("lengths and the bandwidth are positive numbers, not {}", amount)});
    }
    options_.switching = switching_ == "wormhole" ? Switching::Wormhole : Switching::WholePackets;
    options_.buffers = buffers_ == "node" ? Buffers::PerNode : Buffers::PerLink;
    check_markup_output(report_, std::array{options_.network, options_.routing, dependencies_});
    check_output(dependencies_, std::array{options_.network, options_.routing}, OutputKind::Dependencies);

    const Analysis analysis = supervised();
    if (!report_.empty()) write_output(report_, reports::to_page(analysis));
    if (!dependencies_.empty()) write_dependencies(analysis);
    print(stdout, json_ ? reports::to_json(analysis) : reports::to_text(analysis, terminal_of(stdout)));
    if (analysis.deadlocks()) return ExitCode::Violated;
    return analysis.is_complete() ? ExitCode::Success : ExitCode::Incomplete;
  }

 private:
  Analysis supervised() const {
    explorer::Control control;
    const Supervisor supervisor(control, Supervisor::Clock::now(), time_limit_, nullptr, [] { return "searching"; });
    return analyse(options_, control);
  }

  void write_dependencies(const Analysis& analysis) const {
    if (analysis.deadlock && !analysis.deadlock->dependencies.empty()) {
      write_output(dependencies_, reports::dependencies_dot(analysis));
    } else {
      const Diagnostic warning{.file = dependencies_, .message = "not written, since the graph is not complete"};
      print_warning(warning);
    }
  }

  const bool& json_;
  Options options_{.lanes_option = "--virtual-channels"};
  std::string switching_ = "wormhole";
  std::string buffers_ = "link";
  Seconds time_limit_{10};
  std::string report_;
  std::string dependencies_;
};

}  // namespace

Command add_topology(CLI::App& command, const bool& json) {
  return [topology = std::make_shared<TopologyCommand>(command, json)] { return topology->run(); };
}

}  // namespace weft::cli
