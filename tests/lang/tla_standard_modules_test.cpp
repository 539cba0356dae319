// What the standard modules that are written in TLA+ evaluate to. The values are TLC's.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "lang/frontend.h"
#include "support/checking.h"

namespace weft::tla::standard_modules_test {
namespace {

bool holds(const std::string& units, const std::string& configuration = "") {
  const auto read = [&](const std::string& path) {
    if (path == "A.cfg") return std::make_shared<const Source>(path, configuration);
    if (path != "A.tla") throw InputError(Diagnostic{.file = path, .message = "there is no such file"});
    return std::make_shared<const Source>(path, fmt::format("---- MODULE A ----\n{}\n====\n", units));
  };
  const lang::Frontend& frontend = lang::frontend_for("A.tla");
  const auto loaded = lang::load(frontend, frontend.parse(read("A.tla"), read, {}), lang::default_variant, {},
                                 {lang::EngineChoice::Interpret});
  explorer::Control control;
  return test::summary(properties::check(loaded->system(), {.threads = 1}, control)).starts_with("verified");
}

TEST(TlaBags, LackAnItemWithNoCopies) {
  const std::string assume = "EXTENDS Bags, Integers  ASSUME ";
  EXPECT_TRUE(holds(assume + R"(~BagIn(1, <<0, 2>>) /\ BagIn(2, <<0, 2>>) /\ ~BagIn(3, <<0, 2>>))"));
  EXPECT_TRUE(holds(assume + R"(IsABag(<<1>>) /\ IsABag(<<>>) /\ ~IsABag(<<0>>) /\ ~IsABag(<<"a">>))"));
  EXPECT_TRUE(holds(assume + R"(<<1>> (+) <<1, 2>> = <<2, 2>> /\ BagCardinality(<<1, 2>>) = 3)"));
  for (const char* error : {"<<0>> (+) <<1>> = <<1>>", "<<1>> (+) <<0>> = <<1>>", "BagCardinality(<<0, 1>>) = 1"})
    EXPECT_FALSE(holds(assume + error)) << error;
}

TEST(TlaBags, AreNotChangedByReplacingAnotherOperator) {
  EXPECT_TRUE(holds(R"(EXTENDS Bags  Seven(item, bag) == 7  ASSUME CopiesIn(1, <<1>>) = 7 /\ <<1>> (+) <<1>> = <<2>>)",
                    "CONSTANT CopiesIn <- Seven"));
}

TEST(TlaToolbox, TakesItsTraceFromTheConfiguration) {
  EXPECT_TRUE(holds("EXTENDS Toolbox  Given == <<1>>  ASSUME _TETrace[1] = 1", "CONSTANT _TETrace <- Given"));
}

TEST(TlaRealTime, DeclaresTheTime) {
  EXPECT_TRUE(holds("EXTENDS RealTime  Init == now = 0  Next == now' = 1 - now", "INIT Init NEXT Next"));
}

}  // namespace
}  // namespace weft::tla::standard_modules_test
