#include <CLI/CLI.hpp>

#include <memory>

#include "base/diagnostic.h"
#include "cli/common/commands.h"
#include "cli/common/resource_options.h"
#include "lsp/server.h"

namespace weft::cli {

Command add_lsp(CLI::App& command, const bool& json) {
  const auto limits = std::make_shared<lsp::Worker::Limits>(Seconds(5), std::size_t{2} << 30U);
  add_time_limit(command, limits->time, "For reading one model after an edit; default: 5s");
  add_memory_limit(command, limits->bytes, "For the same; default: 2G");
  command.add_flag("--stdio")->description("Changes nothing; some editors pass it");
  command.footer(
      "An editor starts this, and talks to it on standard input and output.\n\nExample:\n  weft lsp --time-limit 20s");
  return [&json, limits] {
    if (json) throw InputError({.message = "'weft lsp' speaks JSON-RPC, and takes no --json"});
    const bool was_shut_down =
        lsp::serve({WEFT_VERSION, *limits, "'weft lsp --time-limit'", "'weft lsp --max-memory'"});
    // The protocol asks for 1.
    return was_shut_down ? ExitCode::Success : ExitCode::Violated;
  };
}

}  // namespace weft::cli
