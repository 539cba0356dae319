#include "cli/model/session.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

namespace weft::cli {

Session::Session(CLI::App& command) {
  const CLI::IsMember on_or_off({"on", "off"});
  command.add_option("-D", definitions_, "Set a parameter, or a constant of Murphi or TLA+")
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

void Session::forbid_reductions(CLI::App& command) {
  const auto only_off = [name = command.get_name()](const std::string& value) {
    return value == "off" ? "" : "'weft " + name + "' works without this reduction";
  };
  command.get_option("--symmetry")->check(only_off)->group("");
  command.get_option("--por")->group("");
  keep_states_apart();
  require_all_successors();
}

properties::CheckOptions Session::check_options(const ModelFile& file, properties::CheckOptions own) const {
  if (needs_all_successors_ && por_ == "on")
    throw InputError(
        {.message = "--por on does not go with --stats, simulate, replay or graph, which look at all successors"});
  if (stuck_ && file.declares_rest())
    throw InputError({.message = "--stuck is for Murphi; a weft model says with 'final' where it may rest"});
  if (stuck_ && file.language->deadlock_is_stuck) {
    throw InputError(
        {.message = fmt::format("--stuck is for Murphi; in {}, only a state without any step is a deadlock",
                                file.language->name)});
  }
  if (no_deadlock_ && std::ranges::count(own.only, "deadlock") > 0)
    throw InputError(
        {.file = file.source->path(), .message = "deadlock is asked about, and --no-deadlock leaves it out"});
  own.threads = threads_;
  own.max_memory = max_memory_;
  own.deadlock = !no_deadlock_;
  if (!needs_all_successors_ && por_ != "off") own.por = por_ == "on" ? properties::Por::On : properties::Por::Auto;
  return own;
}

lang::SystemOptions Session::system_options() const {
  using enum lang::EngineChoice;
  const lang::EngineChoice chosen = engine_ == "native" ? Native : Interpret;
  return {engine_ == "auto" ? Auto : chosen, symmetry_ == "on", stuck_, merges_states_, max_memory_};
}

/// The paths of the files are no part of the identity.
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

void Session::poll_trace_limits() const {
  if (const auto limits = trace_limits_.lock()) limits->poll();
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
