#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace weft::reports {

/// Returns one HTML file that needs no other and no network: the shell, the styles and scripts of `pages/FOLDER/`, and
/// the data that those scripts show. The title and the data may hold any text.
std::string page(std::string_view folder, std::string_view title, const nlohmann::ordered_json& data);

}  // namespace weft::reports
