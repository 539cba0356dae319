#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::cli {

/// Returns the folder of `models`, `machines`, `examples` and `docs`: beside an installed binary, or else the checkout.
std::filesystem::path data_folder();

std::filesystem::path library_folder();

/// Returns the files under a folder that may have variants or have a configuration, in order. Throws InputError.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

/// Does the file have the suffix of a language with variants and expectations?
bool may_have_variants(const std::filesystem::path& file);

std::vector<std::string> library_names();

std::optional<std::filesystem::path> library_model(const std::string& name);

/// Returns the file of that name, or else the library's model. Throws InputError if a bare name is neither.
std::string find_model(const std::string& name);

}  // namespace weft::cli
