#pragma once

// The files that commands write. `-` is standard output.

#include <span>
#include <string>
#include <string_view>

#include "cli/common/output_kind.h"

namespace weft::cli {

/// Says before the work, and not after it, that `path` cannot be written, holds something of another kind, or is one of
/// `others`: the command's inputs and its other outputs. It changes no file. An empty path stands for none. Throws
/// InputError.
void check_output(const std::string& path, std::span<const std::string> others, OutputKind kind = OutputKind::Trace);

/// Does check_output() for the page of `--report`.
inline void check_markup_output(const std::string& path, std::span<const std::string> others) {
  check_output(path, others, OutputKind::Page);
}

/// Writes an output. A file is replaced atomically; a link to it and its permissions stay. A pipe, a device or an open
/// descriptor is written to. Throws InputError.
void write_output(const std::string& path, std::string_view content);

/// Writes a new file atomically. Throws InputError if anything has that name.
void create_output(const std::string& path, std::string_view content);

/// Writes a file that goes with an answer, which a failure must not cost: that prints an error and gives false. Call it
/// before the answer is printed, since a closed pipe ends the process.
bool try_write_output(const std::string& path, std::string_view content);

}  // namespace weft::cli
