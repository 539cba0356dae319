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
  auto max_memory = std::make_shared<std::string>("2G");
  command.add_option("--max-memory", *max_memory, "For the same; default: 2G")->option_text("SIZE");
  command.add_flag("--stdio")->description("Changes nothing; some editors pass it");
  command.footer(
      "An editor starts this, and talks to it on standard input and output.\n\nExample:\n  weft lsp --time-limit 20s");
  return [&json, time_limit, max_memory] {
    if (json) throw InputError({.message = "'weft lsp' speaks JSON-RPC, and takes no --json"});
    const editor::Worker::Limits limits{parse_duration("--time-limit", *time_limit),
                                        parse_bytes("--max-memory", *max_memory)};
    const bool was_shut_down = editor::serve({WEFT_VERSION, limits});
    // The protocol asks for 1.
    return was_shut_down ? ExitCode::Success : ExitCode::Violated;
  };
}

}  // namespace weft::cli
