#include "cli/run.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <exception>
#include <map>

#include "cli/common/commands.h"
#include "cli/common/library.h"
#include "cli/common/ranks.h"
#include "cli/help/completion.h"
#include "cli/help/manual.h"
#include "explorer/refusal.h"
#include "explorer/threads.h"
#include "reports/check/json.h"

namespace weft::cli {
namespace {

/// CLI11 would read `010` as octal, and `-D` does not.
void read_numbers_as_decimal(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    if (!option->get_type_name().starts_with("INT") && !option->get_type_name().starts_with("UINT")) continue;
    option->transform([](std::string number) {
      while (number.size() > 1 && number[0] == '0' && std::isdigit(static_cast<unsigned char>(number[1])) != 0)
        number.erase(0, 1);
      return number;
    });
  }
}

/// Returns the error message for the first word that the program or its command could not place.
std::string unknown_argument_message(const CLI::App& program) {
  const std::string word = program.remaining(true).front();
  const CLI::App& command = program.get_subcommands().empty() ? program : *program.get_subcommands().front();
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
    return fmt::format("there is no option '{}'{}", word, did_you_mean(word.substr(0, word.find('=')), known));
  }
  if (&command != &program) return fmt::format("'{}' is an argument too many", word);
  for (const CLI::App* each : program.get_subcommands({})) known.push_back(each->get_name());
  return fmt::format("there is no command '{}'{}", word, did_you_mean(word, known));
}

ExitCode dispatch(const std::vector<std::string>& arguments) {
  CLI::App program("A model checker for protocols and hardware", "weft");
  program.set_version_flag("--version", "weft " WEFT_VERSION);
  program.require_subcommand(0, 1);
  bool json = false;
  std::map<std::string, Command> commands;
  const auto add = [&](const std::string& name, const std::string& description,
                       Command (*define)(CLI::App&, const bool&)) {
    CLI::App& command = *program.add_subcommand(name, description);
    commands[name] = define(command, json);
    command.add_flag("--json", json, "Print one JSON object");
    read_numbers_as_decimal(command);
  };
  add("check", "Verify a model, or find its shortest counterexample", add_check);
  add("compare", "Show which properties each variant of a model keeps", add_compare);
  add("test", "Check every variant against what it expects", add_test);
  add("list", "List the library of models", add_list);
  add("new", "Write a starter model, or a copy of one of the library", add_new);
  add("simulate", "Take random runs through a model, or step through one by hand", add_simulate);
  add("replay", "Run a saved trace again, to see whether its bug is still there", add_replay);
  add("graph", "Draw the states of a small instance", add_graph);
  add("litmus", "List what a litmus test can do under a memory model, and show how", add_litmus);
  add("schedule", "Schedule a task graph greedily, and prove its shortest makespan", add_schedule);
  add("pipeline", "Find the hazards in assembly code, verify a schedule, or compute the best", add_pipeline);
  add("cache", "Simulate caches on a trace, and class each miss by its cause", add_cache);
  add("topology", "Measure an interconnect, and prove its routing free of deadlock", add_topology);
  add("lsp", "Serve an editor: errors as you type, definitions, hovers and outlines", add_lsp);
  program.footer(fmt::format(
      "Examples:\n  weft check ricart_agrawala --variant no_tie_break -D SITES=2\n  weft new lock\n\n"
      "'weft COMMAND --help' has its options and examples. The folders docs, examples and models are in {}.",
      data_folder().string()));
  // These two are for the build and for shells.
  if (!arguments.empty() && (arguments.front() == "--manual" || arguments.front() == "--complete")) {
    print(stdout,
          arguments.front() == "--manual" ? manual(program) : completions(program, std::span(arguments).subspan(1)));
    return ExitCode::Success;
  }
  try {
    program.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    program.exit(request);
    return ExitCode::Success;
  } catch (const CLI::ParseError& error) {
    const std::string command =
        program.get_subcommands().empty() ? "weft" : "weft " + program.get_subcommands().front()->get_name();
    const std::string cause = program.remaining_size(true) > 0 ? unknown_argument_message(program) : error.what();
    throw InputError({.message = cause.ends_with('?') ? cause : fmt::format("{}; see '{} --help'", cause, command)});
  }
  if (program.get_subcommands().empty())
    throw InputError({.message = "a command is needed, as in 'weft check MODEL'; see 'weft --help'"});
  const std::string name = program.get_subcommands().front()->get_name();
  if (ranks().size() > 1 && name != "check")
    throw InputError({.message = fmt::format("'weft {}' does not run on several ranks; only 'weft check' does", name)});
  return commands.at(name)();
}

ExitCode reject(const InputError& error, bool json) {
  if (json) {
    print(stdout, reports::rejection_json(error.errors()));
  } else {
    std::ranges::for_each(error.errors(), print_error);
  }
  return ExitCode::BadInput;
}

ExitCode report_internal_error(const std::exception& error, bool json) {
  print(stderr, fmt::format("weft: internal error: {}\n", error.what()));
  if (json) std::fputs(reports::internal_error_json(error.what()).c_str(), stdout);
  return ExitCode::InternalError;
}

}  // namespace

ExitCode run(const std::vector<std::string>& arguments) {
  explorer::enlarge_main_stack();
  // Looked for here, since a mistake elsewhere on the command line must be answered in JSON too.
  const bool json = std::ranges::count(arguments, "--json") > 0;
  // An error of all ranks is told by the first, and one of a single rank by that rank.
  const auto is_told_elsewhere = [] { return !is_first_rank() && leave_ranks(); };
  ExitCode code = ExitCode::Success;
  try {
    try {
      join_ranks();
      code = dispatch(arguments);
    } catch (const explorer::Refusal& refusal) {
      if (!is_told_elsewhere()) code = reject(InputError({.message = refusal.what()}), json && is_first_rank());
    } catch (const InputError& error) {
      if (!is_told_elsewhere()) code = reject(error, json && is_first_rank());
    }
  } catch (const std::exception& error) {
    if (!is_told_elsewhere()) code = report_internal_error(error, json && is_first_rank());
  }
  finalize_ranks();
  return code;
}

}  // namespace weft::cli
