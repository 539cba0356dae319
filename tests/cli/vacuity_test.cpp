// What could not have failed does not hold, and what holds within bounds says so.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "support/commands.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;

constexpr auto restless = "var x: bool\nrule flip { x = not x }\n";
constexpr auto cut_counter = "var n: 0..9\nrule up { n += 1 }\nconstraint n < 5\n";

class Vacuity : public test::Commands {
 protected:
  /// The properties that are vacuous.
  static std::vector<std::string> names_in(const json& result) {
    std::vector<std::string> names;
    for (const json& property : result["properties"]) {
      if (!property.contains("vacuous")) continue;
      EXPECT_EQ(property["verdict"], "incomplete");
      names.push_back(property["name"]);
    }
    return names;
  }

  void expect_vacuous(const std::string& model, const std::string& reason, std::vector<std::string> options = {},
                      const std::string& file = "m.weft") const {
    SCOPED_TRACE(model);
    options.insert(options.begin(), {"check", write(file, model)});
    const json result = answer(3, options);
    EXPECT_EQ(result["verdict"], "incomplete");
    EXPECT_EQ(result["limit"], "vacuous");
    EXPECT_THAT(result.value("reason", ""), HasSubstr(reason));
  }

  json verified(const std::string& model, const std::string& file = "m.weft") const {
    SCOPED_TRACE(model);
    return answer(0, {"check", write(file, model)});
  }
};

TEST_F(Vacuity, AConstraintThatFailsCutsRunsToo) {
  const std::string model = "var n: 0..3\nrule up { n += 1 }\nconstraint 1 / (1 - n) >= 0\ninvariant low: n < 2\n";
  json invariant = answer(1, {"check", write("m.weft", model), "--all"})["properties"][1];
  EXPECT_EQ(invariant["name"], "low");
  EXPECT_EQ(invariant["runs_cut"], true);
}

TEST_F(Vacuity, AFinalSaysThatItTakesThePlaceOfTheDeadlockCheck) {
  EXPECT_EQ(verified("var x: bool\nfinal ok: not x\n")["assumptions"],
            json::array({"'final' takes the place of the check for deadlock"}));
}

TEST_F(Vacuity, ALoopTooLongToFollowIsABound) {
  const std::string model = "atomic var a: bool\nthread T { var n = 0; while not a { n = (n + 1) % 10_002 } }\n";
  const json result = answer(3, {"check", write("m.weft", model), "--max-depth", "2"});
  EXPECT_EQ(result["bounded"], true);
}

TEST_F(Vacuity, OfAModelWithoutStates) {
  const std::string rest = "rule x ==> x := false end;";
  for (const std::string start : {"", "startstate x := true; assume !x end;", "startstate x := true end; assume !x;"}) {
    expect_vacuous(fmt::format("var x: boolean; {}{} invariant false", start, rest), "there is no initial state", {},
                   "m.m");
    expect_vacuous(fmt::format("var x: boolean; {}{}", start, rest), "there is no initial state", {"--no-deadlock"},
                   "m.m");
  }
  EXPECT_EQ(answer(1, {"check", write("m.m", "var x: boolean;" + rest + "cover x")})["violation"]["kind"], "cover");
}

TEST_F(Vacuity, OfAFinalWithNoStateAtRest) {
  const std::string model = std::string(restless) + "final f: x or not x\ninvariant i: true\n";
  for (const std::vector<std::string>& options :
       std::vector<std::vector<std::string>>{{}, {"--all"}, {"--por", "on"}, {"--property", "f"}})
    expect_vacuous(model, "f could not have failed: no state is at rest", options);
  EXPECT_THAT(names_in(answer(3, {"check", "m.weft"})), testing::ElementsAre("f"));
  answer(0, {"check", "m.weft", "--property", "i"});
  expect_vacuous(std::string(restless) + "final f: 1 == 1", "no state is at rest");
  expect_vacuous(std::string(cut_counter) + "final f: false", "no state is at rest");
  verified(std::string(restless) + "final f: true");
  verified("var x: bool\noptional rule flip { x = not x }\nfinal f: x or not x");
  verified("atomic var x: bool\nthread T { loop { x = true; x = false } }");
}

TEST_F(Vacuity, OfAFinalIsTheSameInAResumedSearch) {
  // The only state at rest is the first, which the second run does not expand again.
  write("rests.weft",
        "var n: 0..9\noptional rule go when n == 0 { n = 1 }\nrule on when n > 0 { n = n % 9 + 1 }\n"
        "final f: n == 0");
  write("never.weft", "var n: 0..9\nrule on { n = n % 9 + 1 }\nfinal f: n == 0");
  for (const auto& [model, code] : {std::pair("rests", 0), std::pair("never", 3)}) {
    const std::string file = std::string(model) + ".weft";
    EXPECT_EQ(answer(3, {"check", file, "--checkpoint", model, "--max-depth", "4"})["limit"], "depth");
    EXPECT_EQ(answer(code, {"check", file, "--checkpoint", model})["storage"]["resumed"], 5);
  }
}

TEST_F(Vacuity, OfAGoalThatOnlyCutRunsExcuse) {
  const std::string model = cut_counter;
  for (const std::string form : {"possible p:", "liveness p: eventually", "liveness p: always eventually",
                                 "liveness p: eventually always", "liveness p: n == 2 ~>"}) {
    expect_vacuous(model + form + " n == 7", "p could not have failed: no state meets its goal");
    // The state beyond the constraint is still looked at.
    verified(model + form + " n == 5");
  }
  verified(model + "liveness p: n == 8 ~> n == 7");
  verified(model + "possible p: n == 1");
  expect_vacuous(model + "possible p(i: 4..6): n == i", "for 1 of its 3 instances");
  expect_vacuous(model + "liveness p(i: 4..7): n == i - 1 ~> n == i", "for 1 of its 4 instances");
}

TEST_F(Vacuity, GivesWayToAViolation) {
  write("m.weft", "var n: 0..3\nrule up { n += 1 }\npossible p: false\nliveness l: eventually false\nfinal f: false");
  const json result = answer(1, {"check", "m.weft", "--all"});
  EXPECT_EQ(result["violation"]["kind"], "range");
  EXPECT_FALSE(result.contains("limit"));
  EXPECT_THAT(names_in(result), testing::ElementsAre("p", "l", "f"));
}

TEST_F(Vacuity, IsToldByEveryCommand) {
  write("m.weft", std::string(restless) +
                      "final f: false\ninvariant i: true\n"
                      "variant kept { expect holds f }\n"
                      "variant other { expect holds i }\n");
  const std::string reason = "could not have failed: no state is at rest";
  EXPECT_THAT(run(3, {"check", "m.weft", "--report", "m.html"}).out,
              testing::AllOf(StartsWith("incomplete"), HasSubstr(reason), HasSubstr("holds  i")));
  EXPECT_THAT(read("m.html"), HasSubstr(reason));
  EXPECT_THAT(run(3, {"check", "m.weft", "--style", "murphi"}).out, HasSubstr("Search incomplete."));
  EXPECT_THAT(run(3, {"compare", "m.weft"}).out, testing::AllOf(HasSubstr("vacuous"), HasSubstr(reason)));
  const json results = answer(1, {"test", "m.weft", "--junit", "m.xml"})["results"];
  EXPECT_THAT(results[0]["mismatches"].dump(), HasSubstr(reason));
  EXPECT_THAT(results[1]["mismatches"].dump(), HasSubstr("expected f to hold, but it " + reason));
  EXPECT_EQ(results[2]["ok"], true);
  EXPECT_THAT(read("m.xml"), testing::AllOf(HasSubstr("failures=\"2\""), HasSubstr(reason)));
}

TEST_F(Vacuity, ABoundThatWasMetIsInTheFirstLine) {
  const auto is_bounded = [&](const std::string& model, const std::string& file = "m.weft") {
    const bool bounded = verified(model, file).value("bounded", false);
    EXPECT_THAT(run(0, {"check", file}).out, StartsWith(bounded ? "verified within bounds  " : "verified  ")) << model;
    return bounded;
  };
  EXPECT_TRUE(is_bounded(cut_counter));
  EXPECT_FALSE(is_bounded(std::string(restless) + "constraint x or not x"));

  const std::string stores =
      "atomic var x: bool\natomic var y: bool\n"
      "thread A { x.store(true, relaxed); y.store(true, relaxed) }\n"
      "thread B { let a = x.load(relaxed); let b = y.load(relaxed); assert a or b or true }\n";
  EXPECT_TRUE(is_bounded("memory tso(buffer: 1)\n" + stores));
  EXPECT_FALSE(is_bounded("memory tso(buffer: 2)\n" + stores));
  EXPECT_FALSE(is_bounded("memory sc\n" + stores));

  const std::string ring = "var n: 0..9; startstate n := 0 end; rule n := (n + 1) % 5 end;";
  EXPECT_TRUE(is_bounded(ring + "assume n < 3", "m.m"));
  EXPECT_FALSE(is_bounded(ring + "assume n < 5", "m.m"));
}

}  // namespace
}  // namespace weft::cli
