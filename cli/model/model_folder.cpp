#include "cli/model/model_folder.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "base/file_identity.h"
#include "cli/common/library.h"

namespace weft::cli {

namespace fs = std::filesystem;

FoundModel::FoundModel(fs::path path) : path_(std::move(path)) {
  try {
    file_ = std::make_shared<ModelFile>(path_);
  } catch (const InputError&) {
    error_ = std::current_exception();
  }
}

const ModelFile& FoundModel::file() const {
  if (error_) std::rethrow_exception(error_);
  return *file_;
}

std::vector<std::string> FoundModel::files() const { return file_ ? file_->paths() : std::vector{path_.string()}; }

std::vector<FoundModel> models_under(const fs::path& folder) {
  const std::vector<fs::path> files = files_under(folder);
  std::vector<FoundModel> models;
  std::set<fs::path> imported;
  for (const fs::path& file : files) {
    if (lang::is_among_parts(file)) continue;
    for (const std::string& each : models.emplace_back(file).files()) imported.insert(file_identity(each));
  }
  for (const fs::path& file : files) {
    if (lang::is_among_parts(file) && !imported.contains(file_identity(file))) models.emplace_back(file);
  }
  std::ranges::sort(models, {}, &FoundModel::path);
  return models;
}

}  // namespace weft::cli
