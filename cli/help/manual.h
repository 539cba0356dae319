#pragma once

#include <string>

#include "cli/common/commands.h"

namespace weft::cli {

/// Returns the man page, in roff, from the same definitions as `--help`.
std::string manual(const CLI::App& program);

}  // namespace weft::cli
