#include "reports/trace/messages.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <map>
#include <set>
#include <sstream>

#include "properties/explore/walk.h"
#include "reports/trace/trace_files.h"
#include "support/checking.h"
#include "support/random.h"

namespace weft::reports {
namespace {

/// Equal messages abound, so that it matters which one is taken.
properties::Trace random_run(const std::string& network) {
  const auto model = test::read_weft(fmt::format(R"(message Ping(bit: bool)
network {}
node Peer[me: 0..2] {{
  var heard: 0..3
  rule ping(other: 0..2, bit: bool) when other != me {{ send Ping(bit) to Peer[other] }}
  on Ping(_) from Peer[_] {{ heard = (heard + 1) % 4 }}
}})",
                                                 network));
  lang::ModelSystem system(*model, {lang::EngineChoice::Interpret, false});
  const properties::CheckOptions options;
  explorer::Control control;
  const properties::CheckContext context(system, options, control);
  properties::Walk walk(context);
  for (int steps = test::between(2, 30); steps > 0; --steps)
    walk.take(test::between(0, static_cast<int>(walk.options()) - 1));
  return walk.trace();
}

std::string random_channels() {
  return test::one_of<std::string>({"fifo", "unordered"}) +
         "(capacity: 3, lossy: true, duplicating: true, blocking: true)";
}

TEST(Messages, ThoseUndeliveredAreWhatTheChannelsHold) {
  EXPECT_TRUE(rc::check([] {
    const properties::Trace trace = random_run(random_channels());
    std::multiset<std::string> held;
    const lts::Datum state = trace.back().state.value_or(lts::Datum{});
    for (const lts::Datum& from : state.parts.back().parts) {
      for (const lts::Datum& to : from.parts) {
        for (const lts::Datum& message : to.parts)
          held.insert(fmt::format("Peer[{}] Peer[{}] {}", from.label, to.label, to_string(message)));
      }
    }
    std::multiset<std::string> undelivered;
    for (const MessageInFlight& each : messages_of(trace)) {
      if (each.delivery == MessageInFlight::Delivery::Undelivered)
        undelivered.insert(fmt::format("{} {} {}", each.from, each.to, each.text));
      RC_ASSERT(trace[each.sent].step.actor == each.from);
      RC_ASSERT(each.delivery == MessageInFlight::Delivery::Undelivered ||
                each.ended > std::max(each.sent, each.copied));
    }
    RC_ASSERT(undelivered == held);
  }));
}

TEST(Messages, NeverCrossInAChannelThatKeepsOrder) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<MessageInFlight> all =
        messages_of(random_run("fifo(capacity: 3, lossy: true, duplicating: true, blocking: true)"));
    for (const MessageInFlight& a : all) {
      for (const MessageInFlight& b : all) {
        if (a.from == b.from && a.to == b.to && a.sent < b.sent && b.delivery == MessageInFlight::Delivery::Received)
          RC_ASSERT(a.delivery != MessageInFlight::Delivery::Undelivered && a.ended < b.ended);
      }
    }
  }));
}

TEST(Shiviz, AClockCountsTheStepsThatHappenedBefore) {
  EXPECT_TRUE(rc::check([] {
    const CheckReport report{.run = random_run(test::one_in(3) ? "persistent" : random_channels())};
    std::istringstream log(to_shiviz(report));
    std::string line;
    std::getline(std::getline(log, line), line);
    std::vector<std::set<std::size_t>> past(report.run.size());
    for (std::size_t i = 1; i < past.size(); ++i) {
      const auto after = [&](std::size_t step) { past[i].insert(past[step].begin(), past[step].end()); };
      past[i].insert(i);
      for (std::size_t step = 1; step < i; ++step) {
        if (report.run[step].step.actor == report.run[i].step.actor) after(step);
      }
      for (const MessageInFlight& each : messages_of(report.run)) {
        if (each.ended == i) after(each.sent);
      }
      std::map<std::string, std::size_t> expected;
      for (const std::size_t step : past[i]) ++expected[report.run[step].step.actor];
      std::string host;
      std::string clock;
      std::getline(log >> host >> clock, line);
      RC_ASSERT(host == report.run[i].step.actor);
      RC_ASSERT(clock == nlohmann::json(expected).dump());
    }
  }));
}

}  // namespace
}  // namespace weft::reports
