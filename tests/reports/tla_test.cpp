// Values of TLA+, which may take another shape at each step.

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "reports/check/check_page.h"
#include "reports/trace/changes.h"
#include "reports/trace/itf.h"
#include "reports/trace/itf_reader.h"

namespace weft::reports {
namespace {

using lts::Datum;
using Fields = std::vector<std::pair<std::string, Datum>>;

Datum tla_number(std::int64_t value) { return {.scalar = value, .is_tla = true}; }
Datum tla_name(const std::string& name) { return {.scalar = name, .is_tla = true}; }
Datum tla_string(const std::string& text) { return {.scalar = text, .is_tla = true, .is_string = true}; }
Datum tla_sequence(std::vector<Datum> parts) {
  return {.kind = Datum::Kind::Queue, .parts = std::move(parts), .is_tla = true};
}

Datum tla_set(const std::vector<std::int64_t>& elements) {
  Datum set{.kind = Datum::Kind::Multiset, .is_set = true, .is_tla = true};
  for (const std::int64_t each : elements) set.parts.push_back(tla_number(each));
  return set;
}

Datum tla_record(const Fields& fields) {
  Datum record{.kind = Datum::Kind::Record, .is_tla = true};
  for (const auto& [name, value] : fields) record.parts.emplace_back(value).label = name;
  return record;
}

/// Its keys are model values.
Datum tla_function(const Fields& entries) {
  Datum function = tla_record(entries);
  function.kind = Datum::Kind::Array;
  for (const auto& [key, value] : entries) function.keys.push_back(tla_name(key));
  return function;
}

std::string change_of(const Datum& before, const Datum& after) {
  const Datum earlier = tla_record({{"same", tla_number(0)}, {"x", before}});
  return fmt::format("{}", fmt::join(changes(&earlier, tla_record({{"same", tla_number(0)}, {"x", after}})), ", "));
}

CheckReport report_of(const std::vector<Datum>& states) {
  std::vector<properties::TraceStep> steps;
  steps.reserve(states.size());
  for (const Datum& state : states) steps.push_back({{"Next"}, state});
  return {.run = properties::Trace(steps)};
}

TEST(TlaValues, AreWholeInTheFirstState) {
  const Datum state =
      tla_record({{"s", tla_set({})},
                  {"q", tla_sequence({{.scalar = true, .is_tla = true}, tla_string("a\"\\\n")})},
                  {"f", tla_function({{"n1", tla_record({{"a", tla_set({1, 2})}})}, {"n2", tla_sequence({})}})}});
  EXPECT_THAT(changes(nullptr, state),
              testing::ElementsAre("s = {}", R"(q = <<TRUE, "a\"\\\n">>)", "f = (n1 :> [a |-> {1, 2}] @@ n2 :> <<>>)"));
}

TEST(TlaValues, ChangeByPathOrWholeWhicheverIsShorter) {
  const Datum one = tla_number(1);
  const Datum two = tla_number(2);
  const auto log = [&](const Datum& term) {
    return tla_function({{"n1", tla_sequence({one, tla_record({{"term", term}})})}});
  };
  EXPECT_EQ(change_of(log(one), log(two)), "x[n1][2].term = 2");
  EXPECT_EQ(change_of(tla_sequence({one, two}), tla_sequence({two, one})), "x = <<2, 1>>");
  EXPECT_EQ(change_of(tla_sequence({one}), tla_sequence({one, two})), "x = <<1, 2>>");
  EXPECT_EQ(change_of(tla_set({1, 2, 3, 4, 5}), tla_set({2, 3, 4, 5, 6})), "x -= 1, x += 6");
  EXPECT_EQ(change_of(tla_set({1, 2}), tla_set({})), "x = {}");
  EXPECT_EQ(change_of(tla_name("a"), tla_string("a")), "x = \"a\"");
  EXPECT_EQ(change_of(tla_set({}), tla_sequence({})), "x = <<>>");
  EXPECT_EQ(change_of(tla_record({{"a", one}}), tla_record({{"b", one}})), "x = [b |-> 1]");
  const Datum wide = tla_set({1, 2, 3, 4});
  EXPECT_EQ(change_of(tla_function({{"a", one}, {"b", wide}}), tla_function({{"b", wide}, {"c", one}})),
            "x[c] = 1, DOMAIN x -= a");
}

TEST(TlaValues, AreReplacedOnAPageWhenTheirPathsChange) {
  const Datum one = tla_number(1);
  const std::string page =
      check_page(report_of({tla_record({{"x", tla_function({{"a", one}})}}),
                            tla_record({{"x", tla_function({{"b", one}})}}), tla_record({{"y", one}, {"z", one}})}));
  EXPECT_THAT(page, testing::HasSubstr(R"("edits":[[[0],["x",[["[b]","1"]]]]])"));
  EXPECT_THAT(page, testing::HasSubstr(R"("edits":[[[],null],[[0],["y","1"]],[[1],["z","1"]]])"));
}

TEST(TlaValues, KeepModelValuesApartFromStringsInASavedTrace) {
  const Datum saved = tla_record({{"x", tla_name("a")}, {"y", tla_string("a")}});
  const Datum swapped = tla_record({{"x", tla_string("a")}, {"y", tla_name("a")}});
  CheckReport report = report_of({saved});
  report.paths = {"small.cfg", {"../modules"}};
  const std::string text = to_itf(report);
  EXPECT_THAT(text, testing::HasSubstr(R"("x":"a","y":"a")"));
  const SavedTrace trace = read_itf(Source("t.json", text));
  EXPECT_GT(trace.run.likeness(0, saved), trace.run.likeness(0, swapped));
  EXPECT_EQ(trace.paths.config, "small.cfg");
  EXPECT_EQ(trace.paths.folders, report.paths.folders);
}

}  // namespace
}  // namespace weft::reports
