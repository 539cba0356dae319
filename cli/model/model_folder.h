#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "cli/model/model_file.h"

namespace weft::cli {

/// One of several models. It is read at once, but what is wrong with it is said only when its turn comes.
class FoundModel {
 public:
  explicit FoundModel(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  /// Returns the parsed model. Throws InputError if it could not be read.
  const ModelFile& file() const;
  /// Returns its own path, and those that it is known to import.
  std::vector<std::string> files() const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<const ModelFile> file_;
  std::exception_ptr error_;
};

/// Returns files_under() the folder, but for those in a folder `parts` that others import. Throws InputError.
std::vector<FoundModel> models_under(const std::filesystem::path& folder);

}  // namespace weft::cli
