// Memory runs out at each expansion in turn. From the moment that a violation is found, it must be in the verdict.

#include <gmock/gmock.h>

#include <atomic>
#include <new>
#include <string>

#include "properties/explore/simulation.h"
#include "support/checking.h"
#include "support/forwarding_system.h"

namespace weft::properties {
namespace {

/// A letter for each number of calls that succeed before all fail: `.` for no violation, `v` for one without a trace,
/// and `T` for one with. Equal neighbours are joined.
std::string outcomes(const ir::Model& model, const CheckOptions& options, bool simulates = false) {
  std::string letters;
  for (std::int64_t allowed = 0;; ++allowed) {
    lang::ModelSystem real(model, {lang::EngineChoice::Interpret, !simulates});
    std::atomic<std::int64_t> left = allowed;
    test::ForwardingSystem system(real, [&](std::size_t /*states*/) {
      if (--left < 0) throw std::bad_alloc();
    });
    explorer::Control control;
    const Verdict verdict = simulates ? simulate({system, options, control}, {.runs = 1, .depth = 20}).verdict
                                      : check(system, options, control);
    const char with_violation = verdict.violation && verdict.violation->missing ? 'v' : 'T';
    const char letter = verdict.violation ? with_violation : '.';
    EXPECT_EQ(verdict.outcome == Outcome::Violated, verdict.violation.has_value());
    if (!letters.ends_with(letter)) letters += letter;
    if (left >= 0) return letters;
    EXPECT_EQ(verdict.limit, explorer::Limit::Memory);
  }
}

constexpr auto counter = "var n: 0..5\nrule up when n < 5 { n += 1 }\n";

TEST(KnownViolations, OutlastMemoryInEveryKindOfSearch) {
  for (const std::string property : {"invariant i: n < 4", "final f: n == 0", "", "rule r when n == 3 { assert false }",
                                     "rule r when n == 3 { n += 3 }"}) {
    const auto model = test::read_weft(counter + property);
    EXPECT_EQ(outcomes(*model, {.threads = 1}), ".vT") << property;
    EXPECT_EQ(outcomes(*model, {.threads = 1}, true), ".vT") << property;
  }
  for (const std::string property : {"possible p: n == 1", "liveness l: always eventually n == 1"})
    EXPECT_EQ(outcomes(*test::read_weft(counter + property), {.threads = 1, .deadlock = false}), ".vT") << property;
}

TEST(KnownViolations, KeepTheirTraceThroughTheSearchForAShorterOne) {
  const auto model =
      test::read_weft("var n: [0..2]0..2\nrule up(i: 0..2) when n[i] < 2 { n[i] += 1 }\ninvariant low: n[2] < 2\n");
  EXPECT_EQ(outcomes(*model, {.threads = 1, .deadlock = false, .por = Por::On}), ".vT");
}

/// Only one element is defined. Under symmetry `exists` reads them all, but really it stops at the first that is true.
std::unique_ptr<const ir::Model> searching_model(const std::string& value) {
  return test::read_murphi(R"(type Node: scalarset(2);
    var flag: array [Node] of boolean; n: 0..3;
    startstate n := 0; for i: Node do if n = 0 then flag[i] := )" +
                           value + R"(; n := 1 end end end;
    rule n < 3 ==> n := n + 1 end;
    rule n = 3 ==> if exists i: Node do flag[i] end then n := 1 end end)");
}

TEST(KnownViolations, AreNeverThoseThatOnlySymmetryCauses) {
  EXPECT_EQ(outcomes(*searching_model("true"), {.threads = 1}), ".");
  EXPECT_THAT(outcomes(*searching_model("false"), {.threads = 1}), testing::EndsWith("T"));
}

TEST(KnownViolations, HaveATraceThatOutlivesItsSystem) {
  const Verdict verdict = test::check(*test::read_weft(std::string(counter) + "invariant i: n < 2"));
  std::string states;
  const Violation violation = verdict.violation.value_or(Violation{});
  for (const TraceStep& each : violation.trace) states += each.state ? to_string(*each.state) : "fails";
  EXPECT_EQ(states, "{n: 0}{n: 1}{n: 2}");
}

}  // namespace
}  // namespace weft::properties
