#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "reports/format/terminal.h"
#include "reports/format/xml.h"
#include "reports/trace/changes.h"
#include "reports/trace/messages.h"
#include "reports/trace/trace_files.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using Clock = std::map<std::string, std::size_t>;

/// Its name has no spaces, since those of actors and of their indices have none.
std::string host_of(const lts::StepDescription& step) { return step.actor.empty() ? "rules" : step.actor; }

/// For each step, the others that it comes after although another host took them: the sending of its message, and the
/// last release of each mutex that it takes.
std::multimap<std::size_t, std::size_t> causes(const properties::Trace& trace) {
  std::multimap<std::size_t, std::size_t> result;
  for (const MessageInFlight& message : messages_of(trace)) {
    if (message.delivery != MessageInFlight::Delivery::Undelivered) result.emplace(message.ended, message.sent);
  }
  std::map<std::string, std::size_t> last_held;  // by lock: the last step that an actor began while it held it
  for (std::size_t i = 1; i < trace.size(); ++i) {
    const std::string actor = trace.step(i).actor;
    const auto locks_after = [&](std::size_t step) {
      const std::vector<lts::ActorStatus> actors = trace.actors(step);
      const auto own = std::ranges::find(actors, actor, &lts::ActorStatus::actor);
      return own == actors.end() ? std::vector<std::string>{} : own->locks;
    };
    for (const std::string& lock : locks_after(i - 1)) last_held[lock] = i;
    for (const std::string& lock : locks_after(i)) {
      if (last_held.contains(lock) && last_held[lock] != i) result.emplace(i, last_held[lock]);
    }
  }
  return result;
}

}  // namespace

std::string to_shiviz(const CheckReport& report) {
  const properties::Trace& trace = report.trace();
  const std::multimap<std::size_t, std::size_t> earlier = causes(trace);
  std::string log = "(?<host>\\S+) (?<clock>\\{[^}]*\\}) (?<event>.*)\n\n";
  std::map<std::string, Clock> latest;
  std::vector<Clock> clocks(trace.size());
  for (std::size_t i = trace.size() > 1 ? 1 : 0; i < trace.size(); ++i) {
    const lts::StepDescription step = trace.step(i);
    Clock& clock = latest[host_of(step)];
    for (auto [cause, end] = earlier.equal_range(i); cause != end; ++cause) {
      for (const auto& [host, time] : clocks[cause->second]) clock[host] = std::max(clock[host], time);
    }
    ++clock[host_of(step)];
    clocks[i] = clock;
    std::vector<std::string> effects = changes(trace, i);
    effects.insert(effects.end(), step.remarks.begin(), step.remarks.end());
    if (i + 1 == trace.size() && report.verdict.violation)
      effects.push_back("violated: " + subject_of(report.verdict.violation->flaw));
    const std::string event =
        fmt::format("{}. {}{}{}", i, to_string(step), effects.empty() ? "" : ": ", fmt::join(effects, ", "));
    log += fmt::format("{} {} {}\n", host_of(step), nlohmann::json(clock).dump(), well_formed(printable(event)));
  }
  return log;
}

}  // namespace weft::reports
