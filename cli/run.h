#pragma once

#include <string>
#include <vector>

#include "cli/common/console.h"

namespace weft::cli {

/// The whole program. Whatever happens, it prints one answer and gives its exit code.
ExitCode run(const std::vector<std::string>& arguments);

}  // namespace weft::cli
