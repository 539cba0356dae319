#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <memory>

#include "cli/common/commands.h"
#include "cli/common/output.h"
#include "cli/common/resource_options.h"
#include "cli/common/supervisor.h"
#include "reports/check/text.h"
#include "reports/hw/schedule/report.h"

namespace weft::cli {
namespace {

using Clock = std::chrono::steady_clock;
using hw::schedule::Solvers;

std::map<std::string, Solvers> solvers_by_name() {
  return {{"all", Solvers::All}, {"search", Solvers::BranchAndBound}, {"z3", Solvers::Z3}, {"none", Solvers::None}};
}

class Schedule {
 public:
  Schedule(CLI::App& command, const bool& json) : json_(json) {
    command.add_option("FILE", path_, "A task graph, as .stg or .dot")->required()->type_name("");
    command.add_option("-m,--processors", processors_, "How many identical processors")
        ->required()
        ->check(CLI::Range(1, static_cast<int>(hw::schedule::max_processors)))
        ->option_text("N");
    command.add_flag("--duplicate", request_.machine.duplicate, "Let a task run on several processors");
    command.add_option("--list", list_, "Also schedule by this list; tasks left out follow as declared")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("A,B,...");
    CLI::Option* const sweep = command.add_flag("--sweep", request_.sweep, "Show the speedup on 1 to N processors");
    command.add_option("--growth", request_.growth, "For Sun-Ni, the parallel work grows as N^E; default: 1.5")
        ->check(CLI::Range(0.0, 10.0))
        ->needs(sweep)
        ->option_text("E");
    command.add_flag("--anomalies", request_.anomalies, "Find the improvements that make a list schedule longer");
    command.add_option("--solver", solver_, "Default: all; none gives only greedy schedules and bounds")
        ->check(CLI::IsMember(solvers_by_name()))
        ->option_text("all|search|z3|none");
    add_time_limit(command, time_limit_, "Such as 500ms or 10m; default: 10s");
    add_threads(command, threads_, "Default: one for each core");
    command.add_option("--report", page_, "Write Gantt charts and plots as a web page")->option_text("FILE.html");
    command.footer(
        "Examples:\n  weft schedule examples/schedule/graham.dot -m 3 --anomalies\n"
        "  weft schedule examples/schedule/graham.dot -m 4 --sweep --report graham.html");
  }

  ExitCode run() {
    check_markup_output(page_, {&path_, 1});
    const hw::schedule::TaskFile file = hw::schedule::read_task_file(*Source::read(path_));
    hw::schedule::Study study(file.graph, request_for(file));
    for (const Diagnostic& warning : file.warnings) {
      if (!json_) print_warning(warning);
    }

    explorer::Control control;
    {
      const auto give_up = [&] { std::_Exit(static_cast<int>(answer(file, study, control))); };
      const auto progress = [&] {
        return fmt::format("makespan {} to {}", study.incumbent().lower(), study.incumbent().upper());
      };
      const Supervisor supervisor(control, start_, time_limit_, give_up, progress);
      study.run(control, start_ + std::chrono::duration_cast<Clock::duration>(time_limit_));
    }
    return answer(file, study, control);
  }

 private:
  hw::schedule::Request request_for(const hw::schedule::TaskFile& file) const {
    using hw::schedule::Request;
    Request request = request_;
    request.machine.processors = processors_;
    request.threads = threads_;
    request.solvers = solvers_by_name().at(solver_);
    if (!std::isfinite(request.growth)) throw InputError({.message = "--growth takes a number from 0 to 10"});
    if (!list_.empty()) request.list = hw::schedule::list_of(file, list_, "--list");
    const std::size_t most = std::min(Request::max_sweep, Request::max_sweep_slots / file.graph.size());
    if (request.sweep && request.machine.processors > most)
      throw InputError({.message = fmt::format("for this graph, --sweep goes up to {} processors", most)});
    return request;
  }

  ExitCode answer(const hw::schedule::TaskFile& file, const hw::schedule::Study& study,
                  const explorer::Control& control) const {
    const reports::ScheduleReport report{file, study.findings(control), Clock::now() - start_};
    if (!page_.empty()) write_output(page_, reports::to_page(report));
    print(stdout, json_ ? reports::to_json(report) : reports::to_text(report, terminal_of(stdout)));
    return report.findings.complete ? ExitCode::Success : ExitCode::Incomplete;
  }

  const bool& json_;
  Clock::time_point start_ = Clock::now();
  std::string path_;
  std::string page_;
  std::string solver_ = "all";
  Seconds time_limit_{10};
  std::vector<std::string> list_;
  int processors_ = 1;
  std::size_t threads_ = 0;
  hw::schedule::Request request_;
};

}  // namespace

Command add_schedule(CLI::App& command, const bool& json) {
  return [schedule = std::make_shared<Schedule>(command, json)] { return schedule->run(); };
}

}  // namespace weft::cli
