// The models under models/.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

using nlohmann::json;

TEST(Library, MeetsItsExpectations) {
  const test::Weft::Result result = test::run_weft({"test", "models"});
  EXPECT_EQ(result.exit_code, 0) << result.out << result.err;
}

/// But for the two folders whose models are too large for that.
TEST(Library, MeetsThemWithOtherReductionsToo) {
  std::vector<std::string> command{"test", "--symmetry", "off", "--por", "on"};
  for (const auto& entry : std::filesystem::directory_iterator(WEFT_ROOT "/models")) {
    const std::filesystem::path& folder = entry.path();
    if (folder.filename() != "consensus" && folder.filename() != "pipelines") command.push_back(folder);
  }
  const test::Weft::Result result = test::run_weft(command);
  EXPECT_EQ(result.exit_code, 0) << result.out << result.err;
}

TEST(Library, HasNoRuleThatNeverFires) {
  const json library = json::parse(test::run_weft({"list", "--json"}).out).at("models");
  EXPECT_GT(library.size(), 60);
  for (const json& model : library) {
    const json answer = json::parse(test::run_weft({"check", model.at("file"), "--json"}).out);
    EXPECT_EQ(answer.at("verdict"), "verified") << model.at("model");
    EXPECT_EQ(answer.value("never_fired", json::array()), json::array()) << model.at("model");
    const auto is_cover = [](const json& property) { return property.at("kind") == "cover"; };
    EXPECT_TRUE(std::ranges::any_of(answer.at("properties"), is_cover)) << model.at("model") << " has no 'reachable'";
  }
}

TEST(Library, HasTheKnownStateCounts) {
  std::istringstream table(test::read_file(WEFT_ROOT "/tests/models/state_counts.tsv"));
  std::string row;
  int rows = 0;
  for (std::getline(table, row); std::getline(table, row); ++rows) {
    std::istringstream cells(row);
    std::vector<std::string> words(std::istream_iterator<std::string>(cells), {});
    const int states = std::stoi(words.back());
    words.pop_back();
    words.insert(words.begin(), {"check", "--json", "--por", "off"});
    EXPECT_EQ(json::parse(test::run_weft(words).out).at("states"), states) << row;
  }
  EXPECT_GT(rows, 0);
}

TEST(Library, IsAsItsPageSays) {
  EXPECT_EQ(test::run_weft({"list", "--markdown"}).out, test::read_file(WEFT_ROOT "/docs/library.md"))
      << "run: ./run list --markdown > docs/library.md";
}

TEST(Parts, AreTestedOnlyThroughWhatImportsThem) {
  const test::Scratch scratch;
  std::filesystem::create_directory(scratch.path("parts"));
  scratch.write("parts/half.weft", "rule flip { on = not on }\n");
  scratch.write("whole.weft", "import \"parts/half.weft\"\nvar on: bool\n");
  scratch.write("parts/alone.weft", "var on: bool\nrule flip { on = not on }\n");
  const test::Weft::Result result = test::run_weft({"test", scratch.path("")});
  EXPECT_THAT(result.out, testing::AllOf(testing::HasSubstr("alone"), testing::HasSubstr("2 passed, 0 failed")));
}

}  // namespace
}  // namespace weft::cli
