#include "reports/format/diagnostic_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::reports {

std::string to_text(const Diagnostic& diagnostic, Severity severity, const Terminal& terminal) {
  const Terminal::Tone tone = severity == Severity::Error ? Terminal::Tone::Bad : Terminal::Tone::Warning;
  std::string place = diagnostic.file.empty() ? "weft" : printable(diagnostic.file);
  if (diagnostic.line > 0) place += fmt::format(":{}:{}", diagnostic.line, diagnostic.column);
  std::string text = fmt::format("{}: {}: {}\n", terminal.paint(Terminal::Tone::Strong, place),
                                 terminal.paint(tone, severity == Severity::Error ? "error" : "warning"),
                                 printable(diagnostic.message));
  if (diagnostic.line == 0) return text;

  // A long line is cut down to the part around the caret. Tabs stay tabs under it, so that it lines up.
  const std::size_t first = diagnostic.column > terminal.columns ? diagnostic.column - (terminal.columns / 2) : 1;
  std::string shown;
  std::string lead;
  std::size_t column = 0;
  for (const char c : diagnostic.source_line) {
    const bool starts = count_characters({&c, 1}) == 1;
    column += starts ? 1 : 0;
    if (column < first || column >= first + (2 * terminal.columns)) continue;
    shown += c;
    if (starts && column < diagnostic.column) lead += c == '\t' ? '\t' : ' ';
  }
  const std::string caret = "^" + std::string(std::clamp<std::size_t>(diagnostic.width, 1, terminal.columns) - 1, '~');
  return fmt::format("{}{:>5} | {}\n{:>5} | {}{}\n", text, diagnostic.line, printable(shown), "", lead,
                     terminal.paint(tone, caret));
}

}  // namespace weft::reports
