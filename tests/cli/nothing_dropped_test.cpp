// What a user has written is followed or refused, and never dropped in silence.

#include <gmock/gmock.h>

#include <filesystem>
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
  EXPECT_THAT(lang::frontend_for(root->path()).parse(root, read, {}).properties, testing::Contains("p"));
}

TEST(NothingDropped, TheImportsOfAFileThatIsAlsoReachedByALink) {
  const test::Scratch scratch;
  const std::filesystem::path library = scratch.write("lib.weft", "import \"p.weft\"\n");
  std::filesystem::create_directory(library.parent_path() / "other");
  std::filesystem::create_symlink(library, library.parent_path() / "other/lib.weft");
  scratch.write("p.weft", "invariant bad: false\n");
  scratch.write("other/p.weft", "invariant good: true\n");
  const auto check = [&](const std::string& first) {
    const std::string model = "var x: bool\nfinal f: true\nimport \"" + first + "\"\nimport \"lib.weft\"\n";
    return test::run_weft({"check", scratch.write("m.weft", model)});
  };
  EXPECT_THAT(check("other/lib.weft").err, HasSubstr("use one path"));
  EXPECT_THAT(check("other/../lib.weft").out, HasSubstr("violated"));
}

TEST(NothingDropped, AMemberThatItsOwnFileOverrides) {
  const test::Scratch scratch;
  scratch.write("n.weft", "node B { var got: bool\n rule r { got = true } }\n");
  const std::string model = scratch.write("m.weft",
                                          "import \"n.weft\"\noverride node B { var got: bool\n rule r { got = true } "
                                          "}\noverride rule B.r { got = false }\n");
  EXPECT_THAT(test::run_weft({"check", model}).err, HasSubstr("overrides all of 'B'"));
}

TEST(NothingDropped, TheFirstOfTwoSettingsInAVariant) {
  EXPECT_THAT(error_of_testing("param N = 0\nvariant v { N = 2; N = 1 }\n"), HasSubstr("already set"));
  EXPECT_THAT(error_of_testing("rule b { x = true }\nvariant v { optional rule b; rule b }\n"),
              HasSubstr("already set"));
}

TEST(NothingDropped, AFunctionWithTheNameOfAStatement) {
  for (const std::string name : {"await", "assert"})
    EXPECT_THAT(error_of_testing("fn " + name + "(b: bool) { x = b }\n"), HasSubstr("a meaning of its own"));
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
