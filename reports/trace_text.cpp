#include "reports/trace_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/source.h"
#include "reports/changes.h"

namespace weft::reports {
namespace {

using Tone = Terminal::Tone;

/// Items with commas between them, on as few lines of `width` as hold them.
std::vector<std::string> fill(const std::vector<std::string>& items, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (lines.empty() || count_characters(lines.back()) + 2 + count_characters(item) > width) {
      lines.push_back(item);
    } else {
      lines.back() += ", " + item;
    }
  }
  return lines;
}

std::vector<std::string> effects(const properties::TraceStep& step, const explorer::Datum* before, std::size_t width,
                                 const Terminal& terminal) {
  std::vector<std::string> items = step.state ? changes(before, *step.state) : std::vector<std::string>{};
  // An actor's own variables need not repeat its name.
  const std::string own = step.step.actor + ".";
  for (std::string& item : items) item.erase(0, item.starts_with(own) ? own.size() : 0);
  std::vector<std::string> lines = fill(items, width);
  for (const std::string& remark : step.step.remarks) lines.push_back(printable(remark));
  if (!step.state) lines.push_back(terminal.paint(Tone::Bad, "fails"));
  return lines;
}

}  // namespace

std::string trace_text(const properties::Violation& violation, const Terminal& terminal) {
  const properties::Trace& trace = violation.trace;
  std::size_t actor_width = 0;
  for (const properties::TraceStep& step : trace) {
    if (!step.step.actor.empty()) actor_width = std::max(actor_width, count_characters(step.step.actor) + 2);
  }
  // A step with a longer label has its changes on the lines below.
  const std::size_t widest = terminal.columns * 2 / 5;
  std::vector<std::string> labels;
  std::size_t label_width = 0;
  for (const properties::TraceStep& step : trace) {
    const std::size_t width = count_characters(labels.emplace_back(printable(to_string(step.step))));
    label_width = std::max(label_width, width <= widest ? width : widest / 2);
  }
  const std::size_t number_width = std::to_string(trace.size() - 1).size() + 2;
  const std::size_t margin = number_width + 2 + actor_width + label_width + 3;

  std::string text;
  const explorer::Datum* before = nullptr;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const properties::TraceStep& step = trace[i];
    if (violation.loop && i == *violation.loop + 1)
      text += terminal.paint(Tone::Warning, "  then, again and again:") + "\n";
    text += terminal.paint(Tone::Faint, fmt::format("{:>{}}  ", i, number_width));
    text += step.step.actor + spaces_after(step.step.actor, actor_width) + terminal.paint(Tone::Strong, labels[i]);
    bool beside = count_characters(labels[i]) <= label_width;
    for (const std::string& line : effects(step, before, std::max(terminal.columns, margin + 20) - margin, terminal)) {
      text += std::exchange(beside, false) ? spaces_after(labels[i], label_width + 3) : "\n" + std::string(margin, ' ');
      text += line;
    }
    text += '\n';
    before = step.state ? &*step.state : nullptr;
  }
  return text;
}

}  // namespace weft::reports
