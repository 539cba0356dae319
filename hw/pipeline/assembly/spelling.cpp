#include "hw/pipeline/assembly/spelling.h"

#include <algorithm>

#include "base/spelling.h"

namespace weft::hw::pipeline {

bool is_name_character(char c) { return in_word(c) || c == '.' || c == '$'; }

bool among(std::string_view word, std::string_view words) {
  for (std::size_t begin = 0; begin < words.size();) {
    const std::size_t end = std::min(words.find(' ', begin), words.size());
    if (words.substr(begin, end - begin) == word) return true;
    begin = end + 1;
  }
  return false;
}

}  // namespace weft::hw::pipeline
