// Runs the code blocks of the docs.
//
//   ```weft           a whole model, which `weft test` must pass
//   ```weft FILE [+]  is written, or added, to that file
//   ```text FILE      likewise, in another format
//   ```sh             is not run
//   ```console        `$ weft ...` lines, each followed by all that it prints

#include <gtest/gtest.h>

#include <iterator>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

std::vector<std::string> words_of(const std::string& line) {
  std::istringstream words(line);
  return {std::istream_iterator<std::string>(words), {}};
}

std::string without_times(const std::string& text) {
  return std::regex_replace(text, std::regex(R"(\d+\.\d+ ?s\b)"), "_");
}

void run_console(const std::string& block, const test::Scratch& folder) {
  const std::string prompt = "$ weft ";
  std::istringstream lines(block);
  std::string transcript;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(prompt)) continue;
    const test::Weft::Result result = test::run_weft(words_of(line.substr(prompt.size())), folder.path(""));
    transcript += line + "\n" + result.out + result.err;
  }
  EXPECT_EQ(without_times(transcript), without_times(block));
}

void run_block(const std::vector<std::string>& head, const std::string& block, const test::Scratch& folder) {
  ASSERT_FALSE(head.empty()) << block;
  if (head[0] == "console") {
    run_console(block, folder);
    return;
  }
  if (head[0] == "sh") return;
  ASSERT_TRUE(head[0] == "weft" || (head[0] == "text" && head.size() > 1)) << block;
  if (head.size() > 1) {
    folder.write(head[1], (head.back() == "+" ? test::read_file(folder.path(head[1])) : "") + block);
    return;
  }
  const test::Weft::Result result = test::run_weft({"test", folder.write("block.weft", block)});
  EXPECT_EQ(result.exit_code, 0) << block << result.out << result.err;
}

void run_page(const std::string& page) {
  const test::Scratch folder;
  std::istringstream lines(test::read_file(WEFT_ROOT "/docs/" + page));
  int blocks = 0;
  for (std::string fence; std::getline(lines, fence);) {
    if (!fence.starts_with("```")) continue;
    std::string block;
    for (std::string line; std::getline(lines, line) && line != "```";) block += line + "\n";
    run_block(words_of(fence.substr(3)), block, folder);
    ++blocks;
  }
  EXPECT_GT(blocks, 0);
}

TEST(Docs, CachePageRunsAsShown) { run_page("cache.md"); }
TEST(Docs, PageOnMovingRunsAsShown) { run_page("from_murphi.md"); }
TEST(Docs, TlaPageRunsAsShown) { run_page("tla.md"); }
TEST(Docs, TopologyPageRunsAsShown) { run_page("topology.md"); }
TEST(Docs, TutorialRunsAsShown) { run_page("tutorial.md"); }
TEST(Docs, LanguageReferenceRunsAsShown) { run_page("language.md"); }

}  // namespace
}  // namespace weft::cli
