#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weft::cli {

/// Says before the work, and not after it, that `path` cannot be written or is one of `others`: the command's inputs
/// and its other outputs. It changes no file. An empty path stands for none. Throws InputError.
void check_output(const std::string& path, std::span<const std::string> others);

/// Throws InputError.
void write_output(const std::string& path, std::string_view content);

/// Likewise, but only if nothing has that name.
void create_output(const std::string& path, std::string_view content);

/// For when the answer has been printed, and must not be followed by another: a failure goes to standard error.
bool write_after_answer(const std::string& path, std::string_view content);

}  // namespace weft::cli
