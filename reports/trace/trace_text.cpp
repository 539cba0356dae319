#include "reports/trace/trace_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/source.h"
#include "reports/trace/changes.h"

namespace weft::reports {
namespace {

using Tone = Terminal::Tone;

std::vector<std::string> effects(const properties::Trace& trace, std::size_t index, const lts::StepDescription& step,
                                 std::size_t width, const Terminal& terminal, TraceView view) {
  const bool fails = trace.fails(index);
  std::vector<std::string> lines =
      fill(view == TraceView::Full && !fails ? values(*trace.state(index)) : changes(trace, index), width);
  for (const std::string& remark : step.remarks) lines.push_back(printable(remark));
  if (fails) lines.push_back(terminal.paint(Tone::Bad, "fails"));
  return lines;
}

}  // namespace

std::string trace_text(const properties::Trace& trace, std::optional<std::size_t> loop, const Terminal& terminal,
                       TraceView view) {
  // A step with a longer label has its changes on the lines below.
  const std::size_t widest = terminal.columns * 2 / 5;
  std::size_t actor_width = 0;
  std::size_t label_width = 0;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const lts::StepDescription step = trace.step(i);
    if (!step.actor.empty()) actor_width = std::max(actor_width, count_characters(step.actor) + 2);
    const std::size_t width = count_characters(printable(to_string(step)));
    label_width = std::max(label_width, width <= widest ? width : widest / 2);
  }
  const std::size_t number_width = std::to_string(trace.size() - 1).size() + 2;
  const std::size_t indent = number_width + 2 + actor_width + label_width + 3;

  std::string text;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const lts::StepDescription step = trace.step(i);
    const std::string label = printable(to_string(step));
    if (loop && i == *loop + 1) text += terminal.paint(Tone::Warning, "  then, again and again:") + "\n";
    text += terminal.paint(Tone::Faint, fmt::format("{:>{}}  ", i, number_width));
    text += step.actor + spaces_after(step.actor, actor_width) + terminal.paint(Tone::Strong, label);
    bool beside = count_characters(label) <= label_width;
    for (const std::string& line :
         effects(trace, i, step, std::max(terminal.columns, indent + 20) - indent, terminal, view)) {
      text += std::exchange(beside, false) ? spaces_after(label, label_width + 3) : "\n" + std::string(indent, ' ');
      text += line;
    }
    text += '\n';
  }
  return text;
}

std::string option_text(const std::string& key, const properties::Trace& trace, const Terminal& terminal) {
  const std::size_t last = trace.size() - 1;
  const lts::StepDescription step = trace.step(last);
  const std::string head = fmt::format("{} {}{}", key, step.actor, step.actor.empty() ? "" : "  ");
  const std::string label = printable(to_string(step));
  std::vector<std::string> items = changes(trace, last);
  for (const std::string& remark : step.remarks) items.push_back(printable(remark));
  const std::size_t used = count_characters(head + label) + 3;
  const std::string effect =
      clipped(fmt::format("{}", fmt::join(items, ", ")), std::max(terminal.columns, used + 20) - used);
  const std::string tail = trace.fails(last) ? terminal.paint(Tone::Bad, "fails") : terminal.paint(Tone::Faint, effect);
  return head + terminal.paint(Tone::Strong, label) + (effect.empty() && !trace.fails(last) ? "" : "   " + tail) + "\n";
}

}  // namespace weft::reports
