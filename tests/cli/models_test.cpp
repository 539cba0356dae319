// Models that say what must happen to them: those in tests/models and tests/large_models, and the rejected ones in
// tests/diagnostics.

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

void expect_to_pass(std::vector<std::string> options, const std::string& folder = "tests/models") {
  options.insert(options.begin(), {"test", folder});
  const test::Weft::Result result = test::run_weft(options);
  EXPECT_EQ(result.exit_code, 0) << result.out << result.err;
}

TEST(Models, MeetTheirExpectationsWhenInterpreted) { expect_to_pass({"--engine", "interpret"}); }
TEST(Models, MeetTheirExpectationsInNativeCode) { expect_to_pass({"--engine", "native"}); }
TEST(Models, MeetTheirExpectationsWithoutSymmetry) { expect_to_pass({"--symmetry", "off"}); }

TEST(Models, MeetTheirExpectationsWithPartialOrderReduction) { expect_to_pass({"--por", "on"}); }

TEST(LargeModels, MeetTheirExpectationsInEachWay) {
  expect_to_pass({"--engine", "interpret"}, "tests/large_models");
  expect_to_pass({"--engine", "native"}, "tests/large_models");
  expect_to_pass({"--symmetry", "off"}, "tests/large_models");
  expect_to_pass({"--por", "on"}, "tests/large_models");
}

TEST(Diagnostics, MatchTheGoldenFiles) {
  const std::string folder = WEFT_ROOT "/tests/diagnostics";
  int seen = 0;
  for (std::filesystem::path file : std::filesystem::directory_iterator(folder)) {
    if (file.extension() != ".weft") continue;
    SCOPED_TRACE(file.filename());
    const test::Weft::Result result = test::run_weft({"check", file.filename()}, folder);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_EQ(result.err, test::read_file(file.replace_extension(".txt")));
    ++seen;
  }
  EXPECT_GT(seen, 0);
}

}  // namespace
}  // namespace weft::cli
