#include <gmock/gmock.h>

#include <regex>

#include "support/commands.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using test::read_file;
using test::replaced;
using test::sample;
using testing::HasSubstr;

constexpr auto lost_update = R"(atomic var x: 0..2
atomic var log: 0..2
thread Worker[me: 0..1] {
  let t = x
  x = t + 1
}
final counted: x == 2
)";

class Replay : public test::Commands {
 protected:
  json save(const std::string& model, std::vector<std::string> options = {}) const {
    options.insert(options.end(), {model, "--trace", "t.itf.json"});
    options.insert(options.begin(), "check");
    return answer(1, options);
  }

  json on(int exit_code, const std::string& text, const std::string& name = "m.weft") const {
    return answer(exit_code, {"replay", write(name, text), "t.itf.json"});
  }
};

TEST_F(Replay, GivesTheSameTraceOnTheSameModel) {
  const auto expect_same = [&](const std::string& model, const std::vector<std::string>& options) {
    const json found = save(model, options);
    const json again = answer(1, {"replay", model, "t.itf.json", "--no-deadlock"});
    EXPECT_EQ(again["reproduced"], true) << model;
    EXPECT_EQ(again["adapted"], 0);
    EXPECT_EQ(again["trace"], found["trace"]);
    EXPECT_EQ(again["violation"]["message"], found["violation"]["message"]);
  };
  expect_same(sample("paxos.weft"), {"--variant", "own_value", "-D", "ACCEPTORS=2"});
  expect_same(sample("directory.m"), {"--no-deadlock"});
  expect_same(sample("unreliable.weft"), {});
  expect_same(sample("polite.weft"), {});
  expect_same(write("choice.weft",
                    "var x: 0..9\nvar y: 0..9\nrule go when x == 0 { choose n in 1..9; x = n }\nrule copy { y = x "
                    "}\ninvariant i: y != 7\n"),
              {"--no-deadlock"});
  expect_same(write("range.m", "var x: 0..1; startstate x := 0 end; rule x := x + 1 end"), {});
  expect_same(write("start.m", "var x: 0..1; startstate error \"no\" end; rule x := 0 end"), {});
}

TEST_F(Replay, NamesTheStepThatAFixForbids) {
  save(sample("paxos.weft"), {"--variant", "own_value"});
  const std::string text = run(0, {"replay", sample("paxos.weft"), "t.itf.json", "--variant", "default"}).out;
  EXPECT_THAT(text, testing::StartsWith("not-reproduced"));
  EXPECT_THAT(text,
              testing::ContainsRegex(
                  "step 14 can no longer be taken: Proposer.2. propose.value: ..\n  in its place there is: propose"));
}

TEST_F(Replay, SeesThroughEditsThatFixNothing) {
  save(write("m.weft", lost_update));
  EXPECT_EQ(on(1, "// A comment.\n\n" + std::string(lost_update))["adapted"], 0);
  const json longer = on(1, replaced(lost_update, "  x = t + 1", "  log = 1\n  x = t + 1"));
  EXPECT_EQ(longer["reproduced"], true);
  EXPECT_EQ(longer["adapted"], 2);
  EXPECT_EQ(longer["violation"]["steps"], 6);

  const json fixed = on(0, replaced(lost_update, "let t = x\n  x = t + 1", "atomic { x += 1 }"));
  EXPECT_EQ(fixed["verdict"], "not-reproduced");
  EXPECT_EQ(fixed["stuck_at"], 1);
}

TEST_F(Replay, KnowsUnnamedRulesAfterTheyMove) {
  const std::string model =
      "var x: 0..3;\nstartstate x := 0 end;\nrule x := 1 end;\nrule x := 2 end;\ninvariant x != 2";
  save(write("m.m", model));
  const json again = on(1, "\n\n" + model, "m.m");
  EXPECT_EQ(again["adapted"], 0);
  EXPECT_EQ(again["violation"]["property"], "invariant at line 7");
}

TEST_F(Replay, TellsAnotherViolationFromTheSavedOne) {
  save(write("m.weft", lost_update));
  const json other = on(1, replaced(lost_update, "final counted: x == 2", "invariant zero: x == 0"));
  EXPECT_EQ(other["reproduced"], false);
  EXPECT_EQ(other["violation"]["property"], "zero");
}

TEST_F(Replay, ALoopMustStillBeFair) {
  const std::string model =
      "var lit: bool\nvar over: bool\nrule blink { lit = not lit }\nrule end when lit { over = true }\nliveness ends: "
      "eventually over\n";
  save(write("m.weft", model));
  EXPECT_EQ(on(1, model)["reproduced"], true);
  EXPECT_EQ(on(0, replaced(model, " when lit", ""))["reproduced"], false);
}

TEST_F(Replay, ATrapMustStillHaveNoWayOut) {
  const std::string model =
      "var x: 0..3\nrule up when x < 2 { x += 1 }\nrule spin when x >= 2 { x = 5 - x }\npossible home: x == 0\n";
  save(write("m.weft", model));
  EXPECT_EQ(on(1, model)["reproduced"], true);
  EXPECT_EQ(on(0, model + "rule back when x == 3 { x = 0 }\n")["reproduced"], false);
}

TEST_F(Replay, SavedSettingsCanBeOverriddenOrLeftOut) {
  const std::string model = "param LIMIT = 5\nvar x: 0..3\nrule up { x = (x + 1) % 4 }\ninvariant low: x < LIMIT\n";
  save(write("m.weft", model), {"-D", "LIMIT=2"});
  run(1, {"replay", "m.weft", "t.itf.json"});
  run(0, {"replay", "m.weft", "t.itf.json", "-D", "LIMIT=4"});
  EXPECT_THAT(on(2, replaced(model, "param", "const"))["errors"][1]["message"], HasSubstr("--no-settings"));
  run(0, {"replay", "m.weft", "t.itf.json", "--no-settings"});
}

// This file must never be written again: it stands for those that users have kept.
TEST_F(Replay, ReadsVersionOne) {
  const std::string saved = read_file(sample("version_1.itf.json"));
  for (const std::string& text :
       {saved, "\xef\xbb\xbf" + std::regex_replace(json::parse(saved).dump(1, '\t'), std::regex("\n"), "\r\n")}) {
    const json again = answer(1, {"replay", sample("transfer.weft"), write("t.json", text)});
    EXPECT_EQ(again["reproduced"], true);
    EXPECT_EQ(again["adapted"], 0);
    EXPECT_EQ(again["violation"]["steps"], 10);
  }
}

TEST_F(Replay, RefusesWhatItCannotRead) {
  const std::string saved = read_file(sample("version_1.itf.json"));
  const auto complaint = [&](const std::string& text) {
    return refusal({"replay", sample("transfer.weft"), write("t.json", text)});
  };
  EXPECT_THAT(complaint(replaced(saved, "\"version\":1", "\"version\":2")),
              HasSubstr("format version 2, and this weft reads up to version 1"));
  EXPECT_THAT(complaint(R"({"vars": [], "states": [{}]})"), HasSubstr("weft did not write this trace"));
  EXPECT_THAT(complaint("[1]"), HasSubstr("not an ITF trace"));
  EXPECT_THAT(complaint(""), HasSubstr("a saved trace is JSON"));
  EXPECT_THAT(complaint(std::string(100'000, '[')), HasSubstr("nest deeper"));
  EXPECT_THAT(complaint(replaced(saved, "\"index\":3,\"actor\"", "\"who\"")),
              HasSubstr("state 3 is not as weft wrote it"));
  EXPECT_THAT(complaint(replaced(saved, "\"states\":", "\"loop\":11,\"states\":")), HasSubstr("past the last state"));
  EXPECT_EQ(answer(2, {"replay", sample("transfer.weft"), write("t.json", "{\n\n  oops")})["errors"][0]["line"], 3);
  EXPECT_THAT(refusal({"replay", sample("transfer.weft"), write("t.json", saved), "--trace", "t.json"}),
              HasSubstr("already uses"));
}

}  // namespace
}  // namespace weft::cli
