#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::cli {

/// Holds `models`, `machines`, `examples` and `docs`: beside an installed binary, or else the checkout.
std::filesystem::path data_folder();

std::filesystem::path library_folder();

/// The `.weft` files under a folder, in order. Throws InputError.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

/// Is it in a folder `parts`, where files are kept for others to import?
bool is_among_parts(const std::filesystem::path& file);

std::vector<std::string> library_names();

std::optional<std::filesystem::path> library_model(const std::string& name);

/// The file of that name if there is one, or else the library's model. Throws InputError if a bare name is neither.
std::string find_model(const std::string& name);

}  // namespace weft::cli
