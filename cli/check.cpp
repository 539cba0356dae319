#include "cli/check.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "cli/quantities.h"
#include "cli/supervisor.h"
#include "lang/murphi/reader.h"
#include "lang/system/model_system.h"
#include "properties/check.h"
#include "reports/json.h"
#include "reports/text.h"

namespace weft::cli {
namespace {

murphi::Definition parse_definition(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError({.message = fmt::format("-D takes NAME=VALUE, not '{}'", text)});
  return {CLI::detail::trim_copy(text.substr(0, equals)), CLI::detail::trim_copy(text.substr(equals + 1))};
}

lang::EngineChoice engine_named(const std::string& name) {
  if (name == "native") return lang::EngineChoice::Native;
  return name == "interpret" ? lang::EngineChoice::Interpret : lang::EngineChoice::Auto;
}

ExitCode answer(const reports::CheckReport& report, bool json) {
  print(stderr, reports::model_output(report.verdict));
  print(stdout, json ? reports::to_json(report) : reports::to_text(report, terminal_of(stdout)));
  switch (report.verdict.outcome) {
    case properties::Outcome::Verified: return ExitCode::Success;
    case properties::Outcome::Violated: return ExitCode::Violated;
    case properties::Outcome::Incomplete: break;
  }
  return ExitCode::Incomplete;
}

}  // namespace

CheckCommand::CheckCommand(CLI::App& program) : loop_limit_(murphi::Options{}.loop_limit) {
  CLI::App& command = *program.add_subcommand("check", "Verify a model, or find its shortest counterexample");
  command.footer("Example:\n  weft check german.m -D NODES=4");
  const CLI::IsMember on_or_off({"on", "off"});
  command.add_option("MODEL", model_, "A Murphi model")->required()->type_name("");
  command.add_option("-D", definitions_, "Give a constant another value")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--threads", threads_, "Default: one for each core")->check(CLI::Range(1, 4096))->option_text("N");
  command.add_option("--symmetry", symmetry_, "Explore one state of each orbit; default: on")
      ->check(on_or_off)
      ->option_text("on|off");
  command.add_option("--por", por_, "Partial-order reduction; not available, so it changes nothing")
      ->check(on_or_off)
      ->option_text("on|off");
  command.add_flag("--no-deadlock", no_deadlock_, "Allow states that no rule changes");
  command.add_option("--engine", engine_, "Default: interpret small models, compile the rest")
      ->check(CLI::IsMember({"auto", "native", "interpret"}))
      ->option_text("auto|native|interpret");
  command.add_option("--max-memory", max_memory_, "Such as 8G; default: what the machine has free")
      ->option_text("SIZE");
  command.add_option("--time-limit", time_limit_, "Such as 60s, 10m or 2h")->option_text("TIME");
  command
      .add_option("--loop-limit", loop_limit_,
                  fmt::format("Trips after which a while loop fails; default: {}", loop_limit_))
      ->check(CLI::Range(std::int64_t{1}, std::numeric_limits<std::int64_t>::max()))
      ->option_text("N");
  command.add_flag("--json", json_, "Print one JSON object");
}

ExitCode CheckCommand::run() const {
  const Supervisor::Clock::time_point start = Supervisor::Clock::now();
  const properties::CheckOptions options{
      .threads = threads_,
      .max_memory = max_memory_.empty() ? 0 : parse_bytes("--max-memory", max_memory_),
      .deadlock = !no_deadlock_};
  const auto time_limit =
      time_limit_.empty() ? std::nullopt : std::optional(parse_duration("--time-limit", time_limit_));
  if (model_.ends_with(".weft")) throw InputError({.file = model_, .message = "only Murphi models can be checked"});

  reports::CheckReport report{.model = model_};
  murphi::Options reading{.loop_limit = loop_limit_};
  for (const std::string& text : definitions_) {
    const murphi::Definition& definition = reading.definitions.emplace_back(parse_definition(text));
    report.settings.push_back(definition.name + " = " + definition.value);
  }
  const std::unique_ptr<const ir::Model> model = murphi::read(Source::read(model_), reading);
  report.warnings = model->warnings;
  for (const Diagnostic& warning : report.warnings) {
    if (!json_) print(stderr, reports::to_text(warning, reports::Severity::Warning, terminal_of(stderr)));
  }

  lang::ModelSystem system(*model, {engine_named(engine_), symmetry_ == "on"});
  const auto conclude = [&](properties::Verdict verdict) {
    report.verdict = std::move(verdict);
    report.time = Supervisor::Clock::now() - start;
    if (por_ == "on") report.verdict.assumptions.emplace_back("no partial-order reduction: it is not available");
    return answer(report, json_);
  };
  explorer::Control control;
  const auto give_up = [&, verdict = properties::open_verdict(system, options)]() mutable {
    verdict.limit = control.limit();
    verdict.counts = control.counts();
    std::_Exit(static_cast<int>(conclude(verdict)));
  };
  properties::Verdict verdict = [&] {
    const Supervisor supervisor(control, start, time_limit, give_up);
    return properties::check(system, options, control);
  }();
  report.native = system.compiled();
  return conclude(std::move(verdict));
}

}  // namespace weft::cli
