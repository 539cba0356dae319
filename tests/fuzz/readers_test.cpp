// Every reader, on files as people save them.

#include "fuzz/readers.h"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "support/process.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

class Readers : public testing::Test {
 protected:
  std::string answer(std::string_view reader, const std::string& text) const {
    try {
      return reader_named(reader).read(folder_.write("input", text));
    } catch (const InputError& refusal) {
      return std::string("refused: ") + refusal.what();
    }
  }

 private:
  Scratch folder_;
};

std::string with_each(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char& c : text) result += c == from ? to : std::string_view(&c, 1);
  return result;
}

struct Sample {
  const char* reader;
  const char* file;
  std::string comment;  ///< with `@` for its text
};

const std::vector<Sample>& samples() {
  static const std::vector<Sample> all{
      {"weft", "tests/traces/transfer.weft", "// @"},          {"murphi", "tests/traces/directory.m", "-- @"},
      {"litmus", "examples/litmus/MP.litmus", "(* @ *)"},      {"litmus", "examples/litmus/SB.litmus", "(* @ *)"},
      {"litmus", "examples/litmus/publish.litmus", "(* @ *)"}, {"tasks", "tests/fuzz/samples/fork.stg", "# @"},
      {"tasks", "examples/schedule/graham.dot", "// @"},       {"network", "tests/fuzz/samples/star.dot", "/* @ */"},
      {"routing", "tests/fuzz/samples/dateline.table", "# @"}, {"assembly", "examples/pipeline/daxpy.s", "# @"},
      {"assembly", "tests/fuzz/samples/sum.s", "# @"},         {"machine", "machines/r10000.machine", "# @"},
      {"cache", "tests/fuzz/samples/short.din", "# @"},        {"cache", "tests/fuzz/samples/extended.din", "# @"},
      {"cache", "tests/fuzz/samples/short.lackey", "# @"},     {"cache", "tests/fuzz/samples/cores.trace", "# @"},
      {"itf", "tests/traces/version_1.itf.json", ""},          {"tla", "tests/fuzz/samples/Relay.tla", "(* @ *)"}};
  return all;
}

std::string text_of(const Sample& sample) { return read_file(std::string(WEFT_ROOT "/") + sample.file); }

TEST_F(Readers, GiveOneAnswerHoweverTheFileIsSaved) {
  for (const Sample& sample : samples()) {
    const std::string text = text_of(sample);
    const std::string expected = answer(sample.reader, text);
    ASSERT_THAT(expected, testing::Not(testing::AnyOf("large", HasSubstr("refused")))) << sample.file;
    const bool has_comments = !sample.comment.empty();
    const std::map<std::string, std::string> forms{
        {"CRLF", with_each(text, '\n', "\r\n")},
        {"CR", with_each(text, '\n', "\r")},
        {"a byte-order mark", "\xef\xbb\xbf" + text},
        {"tabs", has_comments ? with_each(text, ' ', "\t") : with_each(text, '\n', "\n\t")},
        {"trailing blanks", with_each(text, '\n', " \t\n")},
        {"empty lines", "\n" + with_each(text, '\n', "\n\n")},
        {"no final newline", text.substr(0, text.find_last_not_of('\n') + 1)},
        {"UTF-8 in a comment", text + with_each(sample.comment, '@', "Gödel’s → 模型")},
        {"Latin-1 in a comment", text + with_each(sample.comment, '@', "G\366del, caf\351")}};
    for (const auto& [form, saved] : forms)
      EXPECT_EQ(answer(sample.reader, saved), expected) << sample.file << " with " << form;
  }
}

TEST_F(Readers, GiveOnlyInputErrorsForDamagedTla) {
  const std::string text = read_file(WEFT_ROOT "/tests/fuzz/samples/Relay.tla");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must come again
  const auto place = [&] { return random() % text.size(); };
  std::set<std::string> answers;
  for (int round = 0; round < 400; ++round) {
    std::string damaged = text;
    const std::size_t at = place();
    const std::size_t size = 1 + (random() % 8);
    if (round % 4 == 0)
      damaged.resize(at);
    else if (round % 4 == 1)
      damaged.erase(at, size);
    else
      damaged.replace(at, round % 4 == 2 ? 0 : size, text, place(), size);
    answers.insert(answer("tla", damaged));
  }
  EXPECT_GT(answers.size(), 100U);
}

TEST_F(Readers, NameUtf16AsTheCause) {
  for (const Sample& sample : samples()) {
    std::string wide = "\xff\xfe";
    for (const char c : text_of(sample)) wide += {c, '\0'};
    EXPECT_THAT(answer(sample.reader, wide), HasSubstr("UTF-16")) << sample.file;
  }
}

TEST_F(Readers, RefuseAnEmptyFile) {
  for (const Sample& sample : samples()) EXPECT_THAT(answer(sample.reader, ""), HasSubstr("refused")) << sample.reader;
}

}  // namespace
}  // namespace weft::test
