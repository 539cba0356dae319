#include "reports/trace/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace weft::reports {

std::vector<OperationSpan> history_of(const properties::Trace& trace) {
  using Kind = lts::OperationEvent::Kind;
  std::vector<OperationSpan> history;
  std::map<std::string, std::size_t> last_of;
  std::size_t events = 0;
  for (std::size_t step = 0; step < trace.size(); ++step) {
    for (const auto& [kind, actor, text] : trace.step(step).operations) {
      if (kind == Kind::Invoke) {
        last_of[actor] = history.size();
        history.push_back({.actor = actor, .call = text, .invoked = {step, events++}});
      }
      if (kind == Kind::Invoke || !last_of.contains(actor)) continue;
      OperationSpan& open = history[last_of[actor]];
      open.result = text;
      if (kind == Kind::Respond) open.responded = {step, events++};
      if (kind == Kind::Crash) open.crashed_in = step;
    }
  }
  return history;
}

std::vector<std::string> history_lines(const std::vector<OperationSpan>& history) {
  std::size_t actor_width = 0;
  std::size_t text_width = 0;
  std::size_t events = 0;
  for (const OperationSpan& each : history) {
    actor_width = std::max(actor_width, each.actor.size());
    text_width = std::max(text_width, each.text().size());
    events += each.responded ? 2 : 1;
  }
  const std::size_t scale = events <= 16 ? 2 : 1;
  constexpr std::size_t most_drawn = 60;
  std::vector<std::string> lines;
  for (const OperationSpan& each : history) {
    std::string bar(events > most_drawn ? 0 : (events * scale) + 3, ' ');
    if (!bar.empty()) {
      const std::size_t first = each.invoked.event * scale;
      const std::size_t last = (each.responded ? each.responded->event : events) * scale;
      bar.replace(first, last + 1 - first, "[" + std::string(last - first - 1, '-') + (each.responded ? "]" : ">"));
    }
    const std::size_t from = each.invoked.step;
    std::string when = fmt::format("from step {}", from);
    if (each.crashed_in) when += fmt::format(", crashed in step {}", *each.crashed_in);
    if (each.responded)
      when = each.responded->step == from ? fmt::format("step {}", from)
                                          : fmt::format("steps {} to {}", from, each.responded->step);
    lines.push_back(fmt::format("{:<{}}  {:<{}}  {}{}", each.actor, actor_width, each.text(), text_width, bar, when));
  }
  return lines;
}

}  // namespace weft::reports
