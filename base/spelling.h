#pragma once

// What every reader does to the words of its input. Only ASCII letters have a case.

#include <string>
#include <string_view>

namespace weft {

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\n");

}  // namespace weft
