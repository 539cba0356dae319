#include "cli/help/manual.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <string_view>
#include <vector>

namespace weft::cli {
namespace {

constexpr std::string_view opening = R"(.SH SYNOPSIS
.B weft
.I COMMAND
.RI [ OPTIONS ]
.br
.B weft
.RI [ COMMAND ]
.B \-\-help
.br
.B weft \-\-version
.SH DESCRIPTION
.B weft
explores every state that a model can reach, and answers
.B verified
or shows the shortest counterexample.
A model is a .weft file, a Murphi file, a TLA+ specification, or the name of one in the library.
Other commands analyse litmus tests, task graphs, pipelines, caches and interconnects.
.SH COMMANDS
)";

constexpr std::string_view closing = R"(.SH EXIT STATUS
.IP 0
Verified, or the analysis finished.
.IP 1
A property is violated.
.IP 2
Bad input or usage.
.IP 3
Incomplete: a limit or an interrupt ended the search.
.IP 4
An internal error.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If it is not empty, a terminal gets no colour.
.TP
.B TLA_LIBRARY
Folders with TLA+ modules, separated by colons. They are searched after those of
.BR \-I .
.SH FILES
The examples above name files under
.IR PREFIX /share/weft,
whose place
.B weft \-\-help
gives.
.TP
.I docs/
The full manual. Start with tutorial.md.
.TP
.I models/
The library.
.TP
.IR examples/ ", " machines/
Sample inputs, and the machines of
.BR "weft pipeline" .
)";

/// Escapes text so that it is no roff request, and its dashes and quotes can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': result += "\\e"; break;
      case '-': result += "\\-"; break;
      case '\'': result += "\\(aq"; break;
      default: result += c;
    }
  }
  return result;
}

/// What is indented stays as it is laid out.
std::string footer_of(const CLI::App& command) {
  std::string text;
  std::istringstream lines(command.get_footer());
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) text += line.starts_with(' ') ? ".EX\n" + roff(line) + "\n.EE\n" : ".PP\n" + roff(line) + "\n";
  }
  return text;
}

std::string section_of(const CLI::App& command) {
  std::string operands;
  std::string entries;
  std::vector<const CLI::Option*> options = command.get_options();
  std::ranges::stable_partition(options, &CLI::Option::get_positional);
  for (const CLI::Option* option : options) {
    if (option->get_group().empty() || option == command.get_help_ptr()) continue;
    const std::string name = option->get_name(option->get_positional(), !option->get_positional());
    if (option->get_positional()) operands += " " + name + (option->get_expected_max() > 1 ? "..." : "");
    entries += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(name), roff(option->get_option_text()),
                           roff(option->get_description()));
  }
  return fmt::format(".SS weft {} [OPTIONS]{}\n{}.\n{}{}", command.get_name(), operands,
                     roff(command.get_description()), entries, footer_of(command));
}

}  // namespace

std::string manual(const CLI::App& program) {
  std::string text = fmt::format(".TH WEFT 1 \"\" \"{}\"\n.SH NAME\nweft \\- {}\n{}", program.version(),
                                 program.get_description(), opening);
  for (const CLI::App* command : program.get_subcommands({})) text += section_of(*command);
  return text.append(closing);
}

}  // namespace weft::cli
