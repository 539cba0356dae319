#pragma once

// The characters and words of assembly.

#include <string_view>

namespace weft::hw::pipeline {

bool is_name_character(char c);

/// Whether `word` is one of the blank-separated `words`.
bool among(std::string_view word, std::string_view words);

}  // namespace weft::hw::pipeline
