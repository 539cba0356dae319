#include "cli/common/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "reports/format/diagnostic_text.h"

namespace weft::cli {
namespace {

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

reports::Terminal terminal_of(std::FILE* stream) {
  reports::Terminal terminal;
  if (isatty(fileno(stream)) == 0) return terminal;
  terminal.colour = environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  if (winsize size{}; ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0) terminal.columns = size.ws_col;
  return terminal;
}

void print(std::FILE* stream, std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!written && stream == stdout) throw std::system_error(errno, std::generic_category(), "cannot write the answer");
}

void print_warning(const Diagnostic& warning) {
  print(stderr, reports::to_text(warning, reports::Severity::Warning, terminal_of(stderr)));
}

void print_error(const Diagnostic& error) {
  print(stderr, reports::to_text(error, reports::Severity::Error, terminal_of(stderr)));
}

}  // namespace weft::cli
