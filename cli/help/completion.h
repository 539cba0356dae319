#pragma once

#include <span>
#include <string>

#include "cli/common/commands.h"

namespace weft::cli {

/// Returns what can stand for the last of `words`, the arguments of `weft`, which is begun or empty. A line has a word,
/// and perhaps a tab and its meaning. The line `:files` leaves it to the shell to add the names of files.
std::string completions(const CLI::App& program, std::span<const std::string> words);

}  // namespace weft::cli
