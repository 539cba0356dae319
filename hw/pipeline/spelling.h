#pragma once

// The characters and words of assembly.

#include <string>
#include <string_view>

namespace weft::hw::pipeline {

std::string lower_case(std::string_view text);
bool is_name_character(char c);
std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\n");

/// Whether `word` is one of the blank-separated `words`.
bool among(std::string_view word, std::string_view words);

}  // namespace weft::hw::pipeline
