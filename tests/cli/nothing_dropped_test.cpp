// What a user has written is followed or refused, and never dropped in silence.

#include <gmock/gmock.h>

#include <string>

#include "lang/frontend.h"
#include "support/process.h"

namespace weft::cli {
namespace {

using testing::HasSubstr;

std::string error_of_testing(const std::string& declarations) {
  const test::Scratch scratch;
  const auto result =
      test::run_weft({"test", scratch.write("m.weft", "var x: bool\nfinal ends: true\n" + declarations)});
  return result.out + result.err;
}

TEST(NothingDropped, AnImportWhosePathCannotBeResolved) {
  const std::string folder = "/" + std::string(300, 'a');
  const auto root = std::make_shared<const Source>(folder + "/m.weft", "import \"p.weft\"\nvar x: bool\n");
  const auto read = [](const std::string& path) { return std::make_shared<const Source>(path, "invariant p: x\n"); };
  EXPECT_THAT(lang::frontend_for(root->path()).parse(root, read).properties, testing::Contains("p"));
}

TEST(NothingDropped, ARangeThatALaterDefinitionWouldReplace) {
  const test::Scratch scratch;
  const std::string model = scratch.write("m.weft", "param N = 1\nvar x: bool\nfinal one: N == 1\n");
  EXPECT_THAT(test::run_weft({"check", model, "-D", "N=1..3", "-D", "N=1"}).err, HasSubstr("gives N a range"));
}

TEST(NothingDropped, AMisspeltExpectationBesideVerified) {
  EXPECT_THAT(error_of_testing("expect verified\nexpect holds nosuch\n"), HasSubstr("no property 'nosuch'"));
}

TEST(NothingDropped, AConstraintWithTheNameOfThoseThatHaveNone) {
  EXPECT_THAT(error_of_testing("constraint constraint: true\n"), HasSubstr("choose another"));
}

TEST(NothingDropped, AWordAfterCrashes) {
  EXPECT_THAT(error_of_testing("node S crashes.x(at_most: 0) { var y: bool }\n"), HasSubstr("say how often"));
}

TEST(NothingDropped, APropertyThatIsRemovedAsAHandler) {
  EXPECT_THAT(error_of_testing("invariant p: not x\nvariant v { without on p }\n"), HasSubstr("error"));
}

TEST(NothingDropped, AMinusIndentedWithNoBreakSpaces) {
  EXPECT_THAT(error_of_testing("fn g() -> int {\n  let y = 2\n\u00a0\u00a0  - 1\n}\ninvariant p: g() < 0\n"),
              HasSubstr("starts with '-'"));
}

}  // namespace
}  // namespace weft::cli
