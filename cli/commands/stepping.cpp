#include "cli/commands/stepping.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <random>
#include <sstream>

#include "base/numbers.h"
#include "cli/common/console.h"
#include "reports/trace/changes.h"
#include "reports/trace/trace_text.h"
#include "reports/words.h"

namespace weft::cli {
namespace {

using reports::printable;
using Tone = reports::Terminal::Tone;

constexpr std::string_view help =
    "a number takes that step; r [N] takes random ones; u [N] undoes; s shows the state, t the trace; q quits\n";

class Dialogue {
 public:
  Dialogue(properties::Walk& walk, std::uint64_t seed, std::FILE* screen)
      : walk_(walk), random_(seed), screen_(screen), terminal_(terminal_of(screen)) {}

  void hold() {
    print(screen_, terminal_.paint(Tone::Faint, help));
    if (walk_.options() == 1) walk_.take(0);
    first_choice_ = walk_.steps();
    if (first_choice_ > 0) show_state();
    show_options();
    for (std::string line; print(screen_, "> "), std::getline(std::cin, line);) {
      std::istringstream words(line);
      std::string command;
      std::string count = "1";
      words >> command >> count;
      if (command == "q" || command == "quit") break;
      execute(command, parse_integer<std::size_t>(count));
    }
    print(screen_, "\n");
  }

 private:
  void execute(const std::string& command, std::optional<std::size_t> count) {
    if (const auto number = parse_integer<std::size_t>(command)) {
      if (*number < 1 || *number > walk_.options()) {
        print(screen_, fmt::format("there is no step {}\n", *number));
        return;
      }
      take(*number - 1);
      show_options();
    } else if ((command == "r" || command == "random") && count) {
      for (std::size_t i = 0; i < *count && walk_.options() > 0 && (i == 0 || !walk_.verdict().violation); ++i)
        take(random_() % walk_.options());
      show_options();
    } else if ((command == "u" || command == "undo") && count) {
      if (walk_.steps() == first_choice_) print(screen_, "there is nothing to undo\n");
      for (std::size_t i = 0; i < *count && walk_.steps() > first_choice_; ++i) walk_.undo();
      show_options();
    } else if (command == "s" || command == "state") {
      show_state();
    } else if (command == "t" || command == "trace") {
      if (walk_.steps() > 0) print(screen_, reports::trace_text(walk_.trace(), std::nullopt, terminal_));
    } else {
      print(screen_, help);
    }
  }

  void take(std::size_t option) {
    print(screen_, reports::option_text(fmt::format("step {}:", walk_.steps()), walk_.preview(option), terminal_));
    walk_.take(option);
  }

  void show_options() {
    print(screen_, "\n");
    if (const auto& violation = walk_.verdict().violation) {
      print(screen_, fmt::format("{}  {}\n", terminal_.paint(Tone::Bad, "violated"),
                                 printable(reports::subject_of(violation->flaw))));
      print(screen_, reports::paragraph(violation->flaw.message, "  "));
    }
    constexpr std::size_t most_shown = 1000;
    for (std::size_t option = 0; option < std::min(walk_.options(), most_shown); ++option)
      print(screen_, reports::option_text(fmt::format("{:>4})", option + 1), walk_.preview(option), terminal_));
    if (walk_.options() > most_shown)
      print(screen_, fmt::format("and {} more\n", reports::with_commas(walk_.options() - most_shown)));
    if (walk_.options() == 0) print(screen_, "no step leads on from here\n");
  }

  void show_state() {
    const std::optional<lts::Datum> state = walk_.state();
    if (!state) return;
    for (const std::string& line : reports::fill(reports::values(*state), terminal_.columns - 2))
      print(screen_, "  " + printable(line) + "\n");
  }

  properties::Walk& walk_;
  std::mt19937_64 random_;
  std::FILE* screen_;
  reports::Terminal terminal_;
  std::size_t first_choice_ = 0;  ///< a single initial step is taken without asking
};

}  // namespace

void steer(properties::Walk& walk, std::uint64_t seed, std::FILE* screen) { Dialogue(walk, seed, screen).hold(); }

}  // namespace weft::cli
