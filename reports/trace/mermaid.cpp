#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "reports/format/terminal.h"
#include "reports/format/xml.h"
#include "reports/trace/messages.h"
#include "reports/trace/trace_files.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

constexpr std::size_t note_width = 44;

/// All that could be syntax, markup or a formula becomes a character code.
std::string literal(std::string_view text) {
  constexpr std::string_view harmless = " ()[],.=+-*/_!?:{}";
  std::string result;
  for (const char c : well_formed(printable(text))) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = byte >= 0x80 || std::isalnum(byte) != 0 || harmless.find(c) != std::string_view::npos;
    result += plain ? std::string(1, c) : fmt::format("#{};", byte);
  }
  return result;
}

class Diagram {
 public:
  explicit Diagram(const properties::Trace& trace)
      : trace_(trace), participants_(participants_of(trace)), messages_(messages_of(trace)) {
    if (participants_.empty()) participants_.emplace_back("rules");
    for (const std::string& actor : participants_) line(fmt::format("participant {} as {}", id(actor), literal(actor)));
  }

  void line(const std::string& text) { text_ += "  " + text + "\n"; }

  void step(std::size_t index) {
    const lts::StepDescription step = trace_.step(index);
    std::vector<std::string> lines = fill(undrawn_effects(trace_, index), note_width);
    const auto ended =
        std::ranges::find_if(messages_, [&](const MessageInFlight& each) { return each.ended == index; });
    const bool is_drawn = index > 0 && ended != messages_.end();
    if (is_drawn) {
      const bool lost = ended->delivery == MessageInFlight::Delivery::Lost;
      arrow(*ended, lost ? "-x" : "->>", fmt::format("{}. {}{}", index, ended->text, lost ? " is lost" : ""));
    } else {
      lines.insert(lines.begin(), fmt::format("{}. {}", index, to_string(step)));
    }
    for (const MessageInFlight& each : messages_) {
      const std::string sends = "sends " + each.text;
      if (each.sent == index && std::ranges::count(lines, sends) == 0) lines.push_back(sends);
    }
    if (trace_.fails(index)) lines.emplace_back("fails");
    note(step.actor, lines);
  }

  void undelivered() {
    for (const MessageInFlight& each : messages_) {
      if (each.delivery == MessageInFlight::Delivery::Undelivered) arrow(each, "--)", each.text + ", not delivered");
    }
  }

  /// Over all, unless it is an actor's.
  void note(const std::string& actor, std::vector<std::string> lines) {
    if (lines.empty()) return;
    std::ranges::transform(lines, lines.begin(), literal);
    const bool has_lane = std::ranges::count(participants_, actor) > 0;
    line(fmt::format("Note over {}: {}",
                     has_lane ? id(actor) : id(participants_.front()) + "," + id(participants_.back()),
                     fmt::join(lines, "<br>")));
  }

  const std::string& text() const { return text_; }

 private:
  std::string id(const std::string& actor) const {
    return fmt::format("p{}", std::ranges::find(participants_, actor) - participants_.begin());
  }

  void arrow(const MessageInFlight& message, std::string_view shape, const std::string& label) {
    line(fmt::format("{}{}{}: {}", id(message.from), shape, id(message.to), literal(label)));
  }

  const properties::Trace& trace_;
  std::vector<std::string> participants_;
  std::vector<MessageInFlight> messages_;
  std::string text_ = "sequenceDiagram\n";
};

}  // namespace

std::string to_mermaid(const CheckReport& report) {
  const properties::Trace& trace = report.trace();
  const std::optional<properties::Violation>& violation = report.verdict.violation;
  const std::size_t first_repeated = violation && violation->loop ? *violation->loop + 1 : trace.size();
  Diagram diagram(trace);
  for (std::size_t i = 0; i < trace.size(); ++i) {
    if (i == first_repeated) diagram.line("loop for ever");
    diagram.step(i);
  }
  if (first_repeated < trace.size()) diagram.line("end");
  diagram.undelivered();
  if (!violation) return diagram.text();
  // A note over several lanes does not grow with its text.
  const std::size_t width = std::max<std::size_t>(participants_of(trace).size(), 2) * 17;
  diagram.note("", wrapped("violated: " + subject_of(violation->flaw) + "\n" + violation->flaw.message, width));
  return diagram.text();
}

}  // namespace weft::reports
