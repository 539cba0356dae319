#include <gmock/gmock.h>

#include <filesystem>
#include <iterator>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

using testing::HasSubstr;

/// The first group of each match.
std::vector<std::string> all_of(const std::string& pattern, const std::string& text) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

std::vector<std::string> commands() {
  const std::string help = test::run_weft({"--help"}).out;
  return all_of(R"(\n  (\w+)   )", help.substr(help.find("Subcommands:")));
}

/// In order, as one may use what another wrote. A pipe's other commands are left out.
void run_examples(const std::string& help) {
  const test::Scratch folder;
  for (const std::string name : {"examples", "models"})
    std::filesystem::create_directory_symlink(WEFT_ROOT "/" + name, folder.path(name));
  const std::vector<std::string> examples = all_of(R"((?:\n |\|) weft ([^|>\n]+))", help);
  EXPECT_FALSE(examples.empty()) << help;
  for (const std::string& example : examples) {
    std::istringstream words(example);
    const std::string input = example.ends_with(" -") ? " L 1000,4\n" : "";
    const test::Weft::Result result =
        test::Weft({std::istream_iterator<std::string>(words), {}}, folder.path(""), input).finish();
    EXPECT_THAT(result.exit_code, testing::AnyOf(0, 1, 3)) << example << "\n" << result.err;
  }
}

TEST(Help, EachCommandHasExamplesThatRun) {
  ASSERT_THAT(commands(), testing::IsSupersetOf({"check", "new", "topology"}));
  run_examples(test::run_weft({"--help"}).out);
  for (const std::string& command : commands()) run_examples(test::run_weft({command, "--help"}).out);
}

TEST(Help, TheManPageAndCompletionHaveEveryOption) {
  const std::string manual = std::regex_replace(test::run_weft({"--manual"}).out, std::regex(R"(\\-)"), "-");
  for (const std::string& command : commands()) {
    const std::size_t start = manual.find(".SS weft " + command + " ");
    ASSERT_NE(start, std::string::npos) << command;
    const std::string section = manual.substr(start, manual.find("\n.S", start) - start);
    const std::string offered = test::run_weft({"--complete", command, "--"}).out;
    for (const std::string& option : all_of(R"(\n  (?:-\w,)?(--[\w-]+))", test::run_weft({command, "--help"}).out)) {
      EXPECT_THAT(offered, HasSubstr(option + "\t"));
      EXPECT_TRUE(option == "--help" || section.find(option + "\\fR") != std::string::npos) << command << option;
    }
  }
}

}  // namespace
}  // namespace weft::cli
