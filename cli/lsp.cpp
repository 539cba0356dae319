#include <CLI/CLI.hpp>

#include <memory>
#include <string>

#include "base/diagnostic.h"
#include "cli/commands.h"
#include "cli/quantities.h"
#include "editor/server.h"

namespace weft::cli {

Command add_lsp(CLI::App& command, const bool& json) {
  auto time_limit = std::make_shared<std::string>("5s");
  command.add_option("--time-limit", *time_limit, "For reading one model after an edit; default: 5s")
      ->option_text("TIME");
  command.add_flag("--stdio")->description("Changes nothing; some editors pass it");
  command.footer(
      "An editor starts this, and talks to it on standard input and output.\n\nExample:\n  weft lsp --time-limit 20s");
  return [&json, time_limit] {
    if (json) throw InputError({.message = "'weft lsp' speaks JSON-RPC, and takes no --json"});
    const bool was_shut_down = editor::serve({WEFT_VERSION, parse_duration("--time-limit", *time_limit)});
    // The protocol asks for 1.
    return was_shut_down ? ExitCode::Success : ExitCode::Violated;
  };
}

}  // namespace weft::cli
