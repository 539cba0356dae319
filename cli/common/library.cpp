#include "cli/common/library.h"

#include <algorithm>
#include <system_error>

#include "base/diagnostic.h"
#include "cli/common/console.h"
#include "lang/frontend.h"

namespace weft::cli {

namespace fs = std::filesystem;

namespace {

std::vector<fs::path> library_files() {
  std::error_code unknown;
  if (!fs::is_directory(library_folder(), unknown)) return {};
  std::vector<fs::path> files = files_under(library_folder());
  std::erase_if(files, lang::is_among_parts);
  return files;
}

/// Whoever has changed a copy must not take the original's verdict for its own.
void warn_of_copy(const fs::path& original) {
  std::error_code unknown;
  const fs::path copy = original.filename();
  if (!fs::exists(copy, unknown) || fs::equivalent(copy, original, unknown)) return;
  print_warning({.file = copy, .message = "the library's model is used; for this file, give its suffix too"});
}

}  // namespace

fs::path data_folder() {
  std::error_code unknown;
  const fs::path binary = fs::read_symlink("/proc/self/exe", unknown);
  const fs::path installed = (binary.parent_path() / WEFT_BIN_TO_DATA).lexically_normal();
  return installed.is_absolute() && fs::is_directory(installed / "models", unknown) ? installed : WEFT_CHECKOUT;
}

fs::path library_folder() { return data_folder() / "models"; }

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (lang::frontend_for(entry->path()).is_model_in_folder(entry->path())) files.push_back(entry->path());
  }
  if (error) throw InputError({.file = folder, .message = "cannot read the folder: " + error.message()});
  std::ranges::sort(files);
  return files;
}

bool may_have_variants(const fs::path& file) {
  const lang::Frontend& language = lang::frontend_for(file);
  return language.has_variants && language.has_suffix(file);
}

std::vector<std::string> library_names() {
  std::vector<std::string> names;
  for (const fs::path& file : library_files()) names.push_back(file.stem());
  return names;
}

std::optional<fs::path> library_model(const std::string& name) {
  for (const fs::path& file : library_files()) {
    if (file.stem() == name || file.filename() == name) return file;
  }
  return std::nullopt;
}

std::string find_model(const std::string& name) {
  std::error_code unknown;
  const fs::path path = name;
  if (fs::exists(path, unknown) || path.has_parent_path()) return name;
  if (const std::optional<fs::path> file = library_model(name)) {
    warn_of_copy(*file);
    const fs::path near = fs::proximate(*file, unknown);
    return near.string().starts_with("..") || near.empty() ? *file : near;
  }
  if (path.has_extension()) return name;
  const std::string hint =
      fs::exists(name + ".weft", unknown) ? "; did you mean '" + name + ".weft'?" : did_you_mean(name, library_names());
  throw InputError({.file = name, .message = "there is no such file, and no such model in the library" + hint});
}

}  // namespace weft::cli
