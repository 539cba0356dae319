#include "base/char_cursor.h"

namespace weft {

std::vector<std::vector<Span>> words_by_line(const Source& source) {
  std::vector<std::vector<Span>> lines(1);
  for (CharCursor cursor(source); !cursor.at_end(); cursor.skip(1)) {
    if (const Span word = cursor.skip_until(" \t\r\n#"); !word.text().empty()) lines.back().push_back(word);
    if (cursor.at("#")) cursor.skip_until("\n");
    if (cursor.at("\n") && !lines.back().empty()) lines.emplace_back();
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

}  // namespace weft
