#pragma once

#include <functional>

#include "cli/common/console.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace weft::cli {

/// A Command is what runs once the command line is parsed. It throws InputError.
using Command = std::function<ExitCode()>;

// Each adds its options to `command`, which has `--json` already.
Command add_cache(CLI::App& command, const bool& json);
Command add_check(CLI::App& command, const bool& json);
Command add_compare(CLI::App& command, const bool& json);
Command add_graph(CLI::App& command, const bool& json);
Command add_list(CLI::App& command, const bool& json);
Command add_litmus(CLI::App& command, const bool& json);
Command add_lsp(CLI::App& command, const bool& json);
Command add_new(CLI::App& command, const bool& json);
Command add_pipeline(CLI::App& command, const bool& json);
Command add_replay(CLI::App& command, const bool& json);
Command add_schedule(CLI::App& command, const bool& json);
Command add_simulate(CLI::App& command, const bool& json);
Command add_test(CLI::App& command, const bool& json);
Command add_topology(CLI::App& command, const bool& json);

}  // namespace weft::cli
