#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/source.h"
#include "base/spelling.h"
#include "reports/hw/schedule/report.h"

namespace weft::reports {
namespace {

using hw::schedule::Slot;
using hw::schedule::Time;

constexpr std::size_t most_rows = 32;

struct Scale {
  Time span;
  std::size_t width;

  std::size_t column(Time time) const { return ((2 * time * width) + span) / (2 * span); }
};

std::string row(const hw::schedule::Schedule& slots, hw::schedule::Processor processor,
                std::span<const std::string> names, Scale scale, const Terminal& terminal) {
  std::vector<std::string> cells(scale.width + 1, " ");
  std::fill_n(cells.begin(), scale.column(makespan(slots)), terminal.paint(Terminal::Tone::Faint, "."));
  std::vector<int> starts(cells.size());
  for (const Slot& slot : slots) {
    if (slot.processor != processor || slot.start == slot.finish) continue;
    const std::size_t first = std::min(scale.column(slot.start), scale.width - 1);
    const std::size_t length = std::max(scale.column(slot.finish), first + 1) - first;
    std::string name = printable(names[slot.task]);
    if (count_characters(name) >= length || name.find('\t') != std::string::npos) name.clear();
    cells[first] = ++starts[first] == 1 ? "|" : "#";
    if (length == 1) continue;
    std::fill_n(&cells[first + 1], length - 1, "");
    cells[first + 1] =
        terminal.paint(Terminal::Tone::Strong, name) + std::string(length - 1 - count_characters(name), '=');
  }
  return fmt::format("{}", fmt::join(cells, ""));
}

std::string axis(Time end, Scale scale) {
  const std::string label = std::to_string(end);
  std::string line = fmt::format("0{:>{}}", label, std::max(scale.column(end), label.size() + 1));
  return line + spaces_after(line, scale.width + 1);
}

std::string trimmed(std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  return line + "\n";
}

}  // namespace

std::string gantt(const Chart& left, const Chart& right, std::span<const std::string> names, const Terminal& terminal) {
  const Time span = std::max(makespan(left.schedule), makespan(right.schedule));
  if (span == 0) return {};
  std::size_t rows = 0;
  for (const Chart* chart : {&left, &right}) {
    for (const Slot& slot : chart->schedule) rows = std::max<std::size_t>(rows, slot.processor + 1);
  }
  constexpr std::size_t margins = 12;
  constexpr Time widest_unit = 6;
  Scale scale{span, (std::max<std::size_t>(terminal.columns, 40) - margins) / 2};
  const std::size_t room = scale.width;
  // Whole columns for a unit of time, if it fits, so that equal tasks look equal.
  if (const Time unit = static_cast<Time>(room) / span; unit > 0) scale.width = span * std::min(unit, widest_unit);
  const std::size_t stride = std::max(scale.width + 1, count_characters(left.title)) + 3;
  const std::string gap(stride - scale.width - 1, ' ');

  std::string text = fmt::format("      {}{}{}\n", left.title, spaces_after(left.title, stride), right.title);
  for (hw::schedule::Processor processor = 0; processor < std::min(rows, most_rows); ++processor) {
    text += trimmed(fmt::format("  P{:<3}{}{}{}", processor, row(left.schedule, processor, names, scale, terminal), gap,
                                row(right.schedule, processor, names, scale, terminal)));
  }
  text += trimmed("      " + axis(makespan(left.schedule), scale) + gap + axis(makespan(right.schedule), scale));
  if (rows > most_rows) text += fmt::format("      and {} more; --report shows all\n", rows - most_rows);
  return text;
}

}  // namespace weft::reports
