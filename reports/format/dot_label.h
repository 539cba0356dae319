#pragma once

#include <string>
#include <string_view>

#include "reports/format/terminal.h"
#include "reports/format/xml.h"

namespace weft::reports {

/// Escapes text for the inside of a quoted label, in which Graphviz also reads escapes and entities.
inline std::string dot_label(std::string_view text) {
  std::string result;
  for (const char c : well_formed(printable(text))) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '&' ? "&amp;" : std::string(1, c);
  }
  return result;
}

}  // namespace weft::reports
