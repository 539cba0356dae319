#include "cli/library.h"

#include <algorithm>
#include <set>
#include <system_error>

#include "base/diagnostic.h"
#include "lang/weft/program.h"

namespace weft::cli {

namespace fs = std::filesystem;

namespace {

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".weft") files.push_back(entry->path());
  }
  if (error) throw InputError({.file = folder, .message = "cannot read the folder: " + error.message()});
  std::ranges::sort(files);
  return files;
}

bool is_among_parts(const fs::path& file) { return file.parent_path().filename() == "parts"; }

}  // namespace

fs::path library_folder() { return WEFT_MODELS; }

std::vector<fs::path> models_under(const fs::path& folder) {
  std::vector<fs::path> files = files_under(folder);
  if (std::ranges::none_of(files, is_among_parts)) return files;
  std::set<fs::path> imported;
  for (const fs::path& file : files) {
    try {
      if (!is_among_parts(file)) imported.merge(std::set(language::Program(Source::read(file)).files()));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): whoever uses the file will say what is wrong
    }
  }
  std::erase_if(files, [&](const fs::path& file) {
    return is_among_parts(file) && imported.contains(fs::weakly_canonical(file));
  });
  return files;
}

std::string find_model(const std::string& name) {
  std::error_code unknown;
  const fs::path path = name;
  if (fs::exists(path, unknown) || path.has_parent_path() || !fs::is_directory(library_folder(), unknown)) return name;
  std::vector<std::string> names;
  for (const fs::path& file : files_under(library_folder())) {
    if (is_among_parts(file)) continue;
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
