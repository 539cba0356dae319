#pragma once

#include <string>
#include <vector>

#include "cli/common/console.h"

namespace weft::cli {

/// Runs the whole program. Whatever happens, it prints one answer and returns its exit code.
ExitCode run(const std::vector<std::string>& arguments);

}  // namespace weft::cli
