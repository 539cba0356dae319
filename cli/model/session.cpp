#include "cli/model/session.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "lang/ir/print.h"
#include "lang/system/model_system.h"

namespace weft::cli {
namespace {

/// Raise it when a mended engine or reduction makes something else of the same lowered model. Older checkpoints are
/// then searched afresh.
constexpr int engine_semantics = 1;

/// Traces keep both alive.
struct LoadedModel {
  LoadedModel(std::unique_ptr<const ir::Model> lowered, lang::SystemOptions options)
      : model(std::move(lowered)), system(*model, std::move(options)) {}

  std::unique_ptr<const ir::Model> model;
  lang::ModelSystem system;
};

lang::EngineChoice engine_named(const std::string& name) {
  if (name == "native") return lang::EngineChoice::Native;
  return name == "interpret" ? lang::EngineChoice::Interpret : lang::EngineChoice::Auto;
}

properties::Por por_named(const std::string& name) {
  if (name == "on") return properties::Por::On;
  return name == "off" ? properties::Por::Off : properties::Por::Auto;
}

/// A model with an objection gets a short search, in case it fails as it is.
constexpr std::size_t memory_despite_objection = std::size_t{128} << 20U;

/// Would the verdict stand if the model had more runs?
bool claims_only_a_run(const properties::Verdict& verdict) {
  using lts::Flaw;
  return verdict.violation && verdict.violation->flaw.kind != Flaw::Liveness &&
         verdict.violation->flaw.kind != Flaw::Cover;
}

void check_names(const explorer::System& system, const Job& job, const std::string& path) {
  const std::vector<std::string> names = properties::checkable_names(system);
  for (const std::string& name : job.options.only) {
    if (std::ranges::count(names, name) > 0) continue;
    const std::string message = fmt::format("the model has no property '{}'{}", name, did_you_mean(name, names));
    const auto written = std::ranges::find(job.written, name, &Span::text);
    throw InputError(written == job.written.end() ? Diagnostic{.file = path, .message = message}
                                                  : Diagnostic::at(*written, message));
  }
}

}  // namespace

Session::Session(CLI::App& command) {
  const CLI::IsMember on_or_off({"on", "off"});
  command.add_option("-D", definitions_, "Set a parameter, or a Murphi constant")
      ->option_text("NAME=VALUE")
      ->allow_extra_args(false);
  add_threads(command, threads_, "Default: one for each core");
  command.add_option("--symmetry", symmetry_, "Explore one state of each orbit; default: on")
      ->check(on_or_off)
      ->option_text("on|off");
  command.add_option("--por", por_, "Partial-order reduction; default: for large searches")
      ->check(CLI::IsMember({"auto", "on", "off"}))
      ->option_text("auto|on|off");
  command.add_flag("--no-deadlock", no_deadlock_, "Do not check for deadlock");
  command.add_flag("--stuck", stuck_, "In Murphi, a state is a deadlock only if no rule is enabled")
      ->excludes("--no-deadlock");
  command.add_option("--engine", engine_, "Default: interpret small models, compile the rest")
      ->check(CLI::IsMember({"auto", "native", "interpret"}))
      ->option_text("auto|native|interpret");
  add_memory_limit(command, max_memory_, "Such as 8G; default: what the machine has free");
  add_time_limit(command, time_limit_, "Such as 60s, 10m or 2h");
  command
      .add_option("--loop-limit", loop_limit_,
                  fmt::format("Trips after which a while loop fails; default: {}", loop_limit_))
      ->check(CLI::Range(std::int64_t{1}, std::numeric_limits<std::int64_t>::max()))
      ->option_text("N");
}

std::vector<text::Definition> Session::definitions() const {
  std::vector<text::Definition> list;
  for (const std::string& text : definitions_) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw InputError({.message = fmt::format("-D takes NAME=VALUE, not '{}'", text)});
    list.push_back(
        {CLI::detail::trim_copy(text.substr(0, equals)), CLI::detail::trim_copy(text.substr(equals + 1)), "-D"});
  }
  return list;
}

properties::CheckOptions Session::options_for(const ModelFile& file, const Job& job) const {
  if (job.all_successors && por_ == "on")
    throw InputError(
        {.message = "--por on does not go with --stats, simulate, replay or graph, which look at all successors"});
  if (stuck_ && file.declares_rest())
    throw InputError({.message = "--stuck is for Murphi; a weft model says with 'final' where it may rest"});
  if (no_deadlock_ && std::ranges::count(job.options.only, "deadlock") > 0)
    throw InputError(
        {.file = file.source->path(), .message = "deadlock is asked about, and --no-deadlock leaves it out"});
  properties::CheckOptions options = job.options;
  options.threads = threads_;
  options.max_memory = max_memory_;
  options.deadlock = !no_deadlock_;
  options.por = job.all_successors ? properties::Por::Off : por_named(por_);
  return options;
}

/// Where the files lie is no part of it.
std::map<std::string, std::string> Session::identity_of(const reports::CheckReport& report) const {
  std::string text;
  for (const auto& source : report.sources) {
    if (!source->path().empty()) text += fmt::format("{}\n{}", source->text().size(), source->text());
  }
  // Stably, since the last value for a name is the one that counts.
  std::vector<std::string> definitions = report.definitions;
  std::ranges::stable_sort(definitions, {}, [](const std::string& each) { return each.substr(0, each.find('=')); });
  std::map<std::string, std::string> identity{
      {"model", text},
      {"--variant", report.variant.empty() ? std::string(lang::default_variant) : report.variant},
      {"-D", definitions.empty() ? "(none)" : fmt::format("{}", fmt::join(definitions, " "))},
      {"--symmetry", symmetry_},
      {"--loop-limit", std::to_string(loop_limit_)}};
  if (stuck_) identity["--stuck"] = "on";
  return identity;
}

reports::CheckReport Session::check(const ModelFile& file, const Job& job,
                                    const std::function<ExitCode(const reports::CheckReport&)>& give_up) const {
  const Supervisor::Clock::time_point began = Supervisor::Clock::now();
  properties::CheckOptions options = options_for(file, job);
  reports::CheckReport report{.model = file.source->path(), .variant = job.variant, .all = options.all};
  for (const auto& [name, value, option] : job.definitions)
    report.definitions.push_back(fmt::format("{}={}", name, value));

  explorer::Control control;
  properties::KnownViolations known;
  options.known = &known;
  const std::function<void()> abandon = [&] {
    report.verdict.limit = control.limit();
    known.add_to(report.verdict, options.all);
    report.verdict.counts = control.counts();
    report.time = Supervisor::Clock::now() - began;
    std::_Exit(static_cast<int>(give_up(report)));
  };
  std::optional<Supervisor> supervisor;
  // Reading runs the model's constants, which may take long.
  if (time_limit_ != no_time_limit && options.scale.ranks() == 1)
    supervisor.emplace(control, start_, time_limit_, abandon);
  // Such a search must end in good order, however long that takes.
  const bool is_patient = !options.scale.checkpoint.empty() || options.scale.ranks() > 1;
  const bool ends_at_a_violation = !options.all && !job.method && !is_patient && options.scale.spill.empty();
  const auto loaded = std::make_shared<LoadedModel>(
      file.lower(job.variant, {job.definitions, loop_limit_, ends_at_a_violation, "--loop-limit"}),
      lang::SystemOptions{engine_named(engine_), symmetry_ == "on" && job.symmetry, options.only, stuck_, options.all});
  supervisor.reset();
  const ir::Model& model = *loaded->model;
  lang::ModelSystem& system = loaded->system;
  options.traces = {{loaded, &system}, [this] {
                      if (const auto limits = trace_limits_.lock()) limits->poll();
                    }};

  check_names(system, job, report.model);
  report.settings = model.settings;
  report.warnings = model.warnings;
  report.sources = model.sources;
  report.verdict = properties::open_verdict(system, options);
  if (model.objection) {
    report.warnings.push_back(*model.objection);
    options.max_memory = max_memory_ == 0 ? memory_despite_objection : std::min(max_memory_, memory_despite_objection);
  }
  if (is_patient) {
    options.scale.identity = identity_of(report);
    options.scale.meaning = fmt::format("{}\n{}", engine_semantics, ir::print(model));
  }

  if (!job.interactive) supervisor.emplace(control, start_, time_limit_, is_patient ? nullptr : abandon);
  properties::Verdict verdict =
      job.method ? job.method(system, options, control, report) : properties::check(system, options, control);
  supervisor.reset();

  if (model.objection && !claims_only_a_run(verdict)) throw InputError(*model.objection);
  report.verdict = std::move(verdict);
  report.native = system.compiled();
  report.time = Supervisor::Clock::now() - began;
  return report;
}

void Session::write_traces(explorer::Limit so_far, const std::function<void()>& work) const {
  explorer::Control control;
  control.stop(so_far);
  const auto limits = std::make_shared<properties::TraceLimits>(control, max_memory_);
  trace_limits_ = limits;
  const Supervisor supervisor(control, start_, time_limit_, nullptr, [] { return "writing the trace"; });
  work();
}

}  // namespace weft::cli
