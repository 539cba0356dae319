#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft::cli {

std::filesystem::path library_folder();

/// The `.weft` files under a folder, in order, but for those in a folder `parts` that others import.
/// Throws InputError.
std::vector<std::filesystem::path> models_under(const std::filesystem::path& folder);

/// The file of that name if there is one, or else the library's model. Throws InputError if a bare name is neither.
std::string find_model(const std::string& name);

}  // namespace weft::cli
