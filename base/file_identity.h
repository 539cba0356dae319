#pragma once

#include <filesystem>

namespace weft {

/// Returns a key that no other file has. All paths of a file give the same one, unless they cannot be resolved, as
/// under a folder that the user may not search.
inline std::filesystem::path file_identity(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(path, error);
  return error ? path : canonical;
}

}  // namespace weft
