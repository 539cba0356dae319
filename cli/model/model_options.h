#pragma once

// What the commands that work on one variant of one model share.

#include <string>

#include "cli/model/session.h"

namespace weft::cli {

/// MODEL, `--variant` and `--property`.
void add_model_options(CLI::App& command, std::string& model, Job& job);

/// Hides `--symmetry` and `--por`, and refuses `on` for them.
void forbid_reductions(CLI::App& command, Job& job);

}  // namespace weft::cli
