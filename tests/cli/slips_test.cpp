// Mistakes on the command line that must cost nothing, and be named.

#include <gmock/gmock.h>

#include "support/commands.h"

namespace weft::cli {
namespace {

using testing::HasSubstr;

constexpr const char* stuck_model = "var n: 0..12\nrule up when n < 12 { n += 1 }\ninvariant small: n < 13\n";

class Slips : public test::Commands {
 protected:
  Slips() { write("m.weft", stuck_model); }
};

TEST_F(Slips, OfAReportsNameDestroyNoFile) {
  write("other.weft", stuck_model);
  EXPECT_THAT(refusal({"test", "--junit", "other.weft", "m.weft"}), HasSubstr("would replace this file"));
  EXPECT_THAT(refusal({"check", "m.weft", "--report", "other.weft"}), HasSubstr("would replace this file"));
  EXPECT_THAT(refusal({"topology", "ring:4", "--report", "other.weft"}), HasSubstr("would replace this file"));
  EXPECT_EQ(read("other.weft"), stuck_model);
  EXPECT_THAT(refusal({"check", "m.weft", "--report", "--all"}), HasSubstr("missing before --all"));
  EXPECT_THAT(refusal({"check", "m.weft", "--report", "chart.svg"}), HasSubstr("use --trace"));
}

TEST_F(Slips, LeaveAReportFreeToReplaceAnother) {
  for (int time = 0; time < 2; ++time) run(1, {"check", "m.weft", "--report", "page"});
  EXPECT_THAT(read("page"), HasSubstr("<!doctype html>"));
}

TEST_F(Slips, OfTheAnswersDestinationKeepTheReport) {
  const test::Scratch folder;
  const test::Weft weft({"check", write("m.weft", stuck_model), "--report", folder.path("page.html")}, WEFT_ROOT, "",
                        {"sh", "-c", R"(exec "$0" "$@" >/dev/full)"});
  EXPECT_EQ(weft.finish().exit_code, 4);
  EXPECT_THAT(test::read_file(folder.path("page.html")), HasSubstr("deadlock"));
}

TEST_F(Slips, OfAVariantThatMissesItsFunctionAreRefused) {
  write("v.weft", R"(node N { var n: 0..2; fn limit() -> int { 1 }; rule up when n < limit() { n += 1 } }
    final small: N.n <= 1
    variant misses { fn limit() -> int { 2 } }
    variant inherits: misses { }
    variant misspells { fn N.limt() -> int { limt() } }
    variant strays { node M { }; fn M.limit() -> int { 2 }; invariant low: N.limit() == 1 }
    variant helps { fn two() -> int { 2 }; fn N.limit() -> int { two() } })");
  for (const char* variant : {"misses", "inherits"})
    EXPECT_THAT(refusal({"check", "v.weft", "--variant", variant}), HasSubstr("did you mean 'N.limit'?"));
  for (const char* variant : {"misspells", "strays"})
    EXPECT_THAT(refusal({"check", "v.weft", "--variant", variant}), HasSubstr("nothing calls it"));
  run(1, {"check", "v.weft", "--variant", "helps"});
}

TEST_F(Slips, OfAMemoryLeftOutShowOnlyWhatFailsUnderAny) {
  const std::string threads =
      "var data: bool\natomic var flag: bool\nthread W { data = true; flag.store(true, release) }\n";
  write("races.weft", threads + "thread R { await flag.load(relaxed); assert data }\n");
  run(1, {"check", "races.weft"});
  EXPECT_THAT(refusal({"check", "races.weft", "--all"}), HasSubstr("must declare its memory"));
  EXPECT_THAT(refusal({"check", "races.weft", "--property", "deadlock"}), HasSubstr("must declare its memory"));
  write("unmet.weft", threads + "reachable never: flag and not data\n");
  EXPECT_THAT(refusal({"check", "unmet.weft"}), HasSubstr("must declare its memory"));
}

TEST_F(Slips, ThatLeaveTheQuestionOutGetNoAnswer) {
  EXPECT_THAT(refusal({"check", "m.weft", "--property", "deadlock", "--no-deadlock"}), HasSubstr("leaves it out"));
  run(1, {"check", "m.weft", "--trace", "t.json"});
  EXPECT_THAT(refusal({"replay", "m.weft", "t.json", "--no-deadlock"}), HasSubstr("failure of deadlock"));
  EXPECT_THAT(refusal({"replay", "m.weft", "t.json", "--property", "small"}), HasSubstr("failure of deadlock"));
  run(1, {"replay", "m.weft", "t.json", "--property", "deadlock"});
  EXPECT_THAT(refusal({"check", "m.weft", "--time-limit", ""}), HasSubstr("--time-limit"));
}

TEST_F(Slips, OfThePenAreNamed) {
  EXPECT_EQ(refusal({"chek", "m.weft"}), "there is no command 'chek'; did you mean 'check'?");
  EXPECT_EQ(refusal({"check", "m.weft", "--varient", "x"}),
            "there is no option '--varient'; did you mean '--variant'?");
  EXPECT_THAT(refusal({"check", "m.weft", "n.weft"}), HasSubstr("'n.weft' is an argument too many"));
  EXPECT_THAT(refusal({"check", write("pasted.weft", "var\u200b n: bool")}), HasSubstr("(U+200B)"));
  EXPECT_THAT(refusal({"check", write("m.txt", "// a lock")}), HasSubstr("unless its name ends in .weft"));
}

TEST_F(Slips, InAVariantRemoveNoProperty) {
  write("v.weft", std::string(stuck_model) + "rule small { n = 0 }\nvariant v { without small }\n");
  EXPECT_THAT(refusal({"check", "v.weft", "--variant", "v"}), HasSubstr("declarations of different kinds"));
}

TEST_F(Slips, OfALeadingZeroChangeNoNumber) {
  EXPECT_EQ(answer(3, {"check", "m.weft", "--max-depth", "010"})["depth"], 10);
}

}  // namespace
}  // namespace weft::cli
