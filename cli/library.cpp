#include "cli/library.h"

#include <algorithm>
#include <system_error>

#include "base/diagnostic.h"

namespace weft::cli {

namespace fs = std::filesystem;

fs::path library_folder() { return WEFT_MODELS; }

std::vector<fs::path> models_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    // What lies there is only imported.
    if (entry->path().filename() == "parts") entry.disable_recursion_pending();
    if (entry->path().extension() == ".weft") files.push_back(entry->path());
  }
  if (error) throw InputError({.file = folder, .message = "cannot read the folder: " + error.message()});
  std::ranges::sort(files);
  return files;
}

std::string find_model(const std::string& name) {
  std::error_code unknown;
  const fs::path path = name;
  if (fs::exists(path, unknown) || path.has_parent_path() || !fs::is_directory(library_folder(), unknown)) return name;
  std::vector<std::string> names;
  for (const fs::path& file : models_under(library_folder())) {
    if (file.stem() != path && file.filename() != path) {
      names.push_back(file.stem());
      continue;
    }
    const fs::path near = fs::proximate(file, unknown);
    return near.string().starts_with("..") || near.empty() ? file : near;
  }
  if (path.has_extension()) return name;
  throw InputError(
      {.file = name, .message = "there is no such file, and no such model in the library" + did_you_mean(name, names)});
}

}  // namespace weft::cli
