#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>

#include "base/spelling.h"
#include "cli/common/commands.h"
#include "cli/common/library.h"
#include "cli/common/output.h"
#include "cli/common/resource_options.h"
#include "cli/common/supervisor.h"
#include "reports/check/text.h"
#include "reports/hw/pipeline/report.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using namespace hw::pipeline;

/// A file, or else one of the machines that come with weft.
std::string find_machine(const std::string& name) {
  std::error_code unknown;
  if (fs::is_regular_file(name, unknown) || fs::path(name).has_parent_path()) return name;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(data_folder() / "machines", unknown)) {
    if (entry.path().stem() == lower_case(name)) return entry.path();
    names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  throw InputError(
      {.file = name,
       .message = fmt::format("there is no such file, and no such machine among {}", fmt::join(names, ", "))});
}

class Pipeline {
 public:
  Pipeline(CLI::App& command, const bool& json) : json_(json) {
    command.add_option("FILE", file_, "MIPS or RISC-V assembly")->required()->type_name("");
    add_actions(command);
    add_machine_options(command);
    command.add_option("--isa", isa_, "Default: what the names of the registers show")
        ->check(CLI::IsMember({"mips", "riscv"}))
        ->option_text("mips|riscv")
        ->group("Code");
    command.add_flag("--delay-slots", options_.delay_slots, "Every branch has one; default: under .set noreorder")
        ->group("Code");
    command.add_flag("--no-alias", options_.no_alias, "Different base registers and labels never overlap")
        ->group("Code");
    command.footer(
        "Examples:\n  weft pipeline examples/pipeline/load_use.s --no-forwarding\n"
        "  weft pipeline examples/pipeline/daxpy.s --machine r10000 --optimize --unroll 4 --no-alias -o fast.s");
  }

  ExitCode run() {
    const Supervisor::Clock::time_point start = Supervisor::Clock::now();
    const std::string machine_file = find_machine(machine_);
    if (!output_.empty() && !request_.optimize && !request_.modulo && !request_.unroll)
      throw InputError({.message = "--output writes the code of --optimize or --unroll; give one of them"});
    if (no_nops_ && !request_.optimize && !request_.modulo)
      throw InputError({.message = "--no-nops is for the code of --optimize; give that too"});
    check_output(output_, std::vector{file_, machine_file}, OutputKind::Assembly);
    check_markup_output(report_, std::vector{file_, machine_file, output_});
    const Machine machine = switched(read_machine(*Source::read(machine_file)));
    if (!isa_.empty()) options_.isa = isa_ == "mips" ? Isa::Mips : Isa::RiscV;
    if (no_nops_) request_.nops = Nops::DelaySlotsOnly;
    const Program program = read_program(Source::read(file_), options_);

    const Study result = [&] {
      explorer::Control control;
      // After a stop, what was found still has to be padded and checked. Should that take long, a signal ends it.
      const auto let_signals_kill = [] {
        for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
      };
      const Supervisor supervisor(control, start, time_limit_, let_signals_kill, [] { return "searching"; });
      return study(program, machine, request_, [&] { return control.stopped(); });
    }();
    if (!output_.empty()) write_output(output_, result.assembly);
    if (!report_.empty()) write_output(report_, reports::to_page(result));
    for (const Diagnostic& warning : result.program->warnings) {
      if (!json_) print_warning(warning);
    }
    print(stdout, json_ ? reports::to_json(result) : reports::to_text(result, output_.empty(), terminal_of(stdout)));
    if (result.outcome == Outcome::Hazardous) return ExitCode::Violated;
    return result.outcome == Outcome::Incomplete ? ExitCode::Incomplete : ExitCode::Success;
  }

 private:
  void add_actions(CLI::App& command) {
    CLI::Option* const verify =
        command.add_flag("--verify", request_.verify, "Check a schedule for a machine without interlocks");
    command.add_flag("--optimize", request_.optimize, "Find the shortest order of each block, and prove it")
        ->excludes(verify);
    command.add_option("--unroll", request_.unroll, "Make N trips of the loop in each round")
        ->check(CLI::Range(1, Unrolling::max_factor))
        ->option_text("N")
        ->excludes(verify);
    command.add_flag("--modulo", request_.modulo, "Also find the least initiation interval of the loop")
        ->excludes(verify);
    command.add_option("--loop", request_.loop, "Which loop, if there are several")
        ->option_text("LABEL")
        ->excludes(verify);
    command.add_option("--trips", request_.trips, "How often its body runs, if the code does not show it")
        ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 32))
        ->option_text("N")
        ->excludes(verify);
    command.add_option("-o,--output", output_, "Write the optimized or unrolled code")->option_text("FILE.s");
    command.add_flag("--no-nops", no_nops_, "Leave stalls in optimized code to the machine's interlocks");
    command.add_option("--report", report_, "Write a page with the diagram")->option_text("FILE.html");
    add_time_limit(command, time_limit_, "For proofs; default: 60s");
  }

  void add_machine_options(CLI::App& command) {
    const std::string group = "Machine";
    command.add_option("--machine", machine_, "classic (the default), classic_fp, r10000 or a file")
        ->option_text("NAME|FILE")
        ->group(group);
    command.add_flag("--no-forwarding", no_forwarding_, "Results pass only through the register file")->group(group);
    command.add_flag("--no-split", no_split_, "A read does not see a write of the same cycle")->group(group);
    command.add_flag("--one-memory-port", one_memory_port_, "Fetches wait for loads and stores")->group(group);
    command.add_option("--branch-stage", branch_stage_, "Where branches resolve, such as ID, EX or MEM")
        ->option_text("STAGE")
        ->group(group);
    command.add_option("--branches", branches_, "Stall at each branch, or predict that it is not taken")
        ->check(CLI::IsMember({"stall", "not-taken"}))
        ->option_text("stall|not-taken")
        ->group(group);
    command.add_option("--multi-cycle-cpi", multi_cycle_cpi_, "Default: from the mix of instructions")
        ->check(CLI::Range(1.0, 1000.0))
        ->option_text("CPI")
        ->group(group);
  }

  Machine switched(Machine machine) const {
    machine.forwarding &= !no_forwarding_;
    machine.split_register_file &= !no_split_;
    machine.one_memory_port |= one_memory_port_;
    if (!branches_.empty()) machine.predict_not_taken = branches_ == "not-taken";
    if (multi_cycle_cpi_ && !machine.has_clocks())
      throw InputError({.message = fmt::format("--multi-cycle-cpi: {} gives no clocks to compare", machine.name)});
    if (multi_cycle_cpi_) machine.multi_cycle_cpi = multi_cycle_cpi_;
    if (!branch_stage_.empty()) {
      const std::optional<int> stage = find_stage(machine, branch_stage_);
      if (!stage) {
        throw InputError({.message = fmt::format("--branch-stage: {} has no stage '{}', only {}", machine.name,
                                                 branch_stage_, fmt::join(machine.stages, ", "))});
      }
      machine.branch = *stage;
    }
    if (const std::string reason = contradiction(machine); !reason.empty())
      throw InputError({.message = fmt::format("the options do not suit {}: {}", machine.name, reason)});
    return machine;
  }

  const bool& json_;
  std::string file_;
  std::string isa_;
  ReadOptions options_{.isa_option = "--isa"};
  Request request_{.loop_option = "--loop", .trips_option = "--trips"};
  bool no_nops_ = false;
  std::string output_;
  std::string report_;
  Seconds time_limit_{60};

  std::string machine_ = "classic";
  bool no_forwarding_ = false;
  bool no_split_ = false;
  bool one_memory_port_ = false;
  std::string branch_stage_;
  std::string branches_;
  std::optional<double> multi_cycle_cpi_;
};

}  // namespace

Command add_pipeline(CLI::App& command, const bool& json) {
  return [pipeline = std::make_shared<Pipeline>(command, json)] { return pipeline->run(); };
}

}  // namespace weft::cli
