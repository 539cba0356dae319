#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include <fstream>
#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr auto thrashing = "0 0\n0 100\n0 0\n0 100\n0 0\n0 100\n0 0\n0 100\n";

class CacheCommand : public testing::Test {
 protected:
  json answer(int exit_code, const std::string& trace, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"cache", "--json", scratch_.write("trace", trace)});
    const test::Weft::Result result = test::run_weft(options);
    EXPECT_EQ(result.exit_code, exit_code) << result.out << result.err;
    return json::parse(result.out);
  }
  std::string refusal(const std::vector<std::string>& options) const {
    return answer(2, thrashing, options)["errors"][0]["message"];
  }
  std::string pipe() const {
    mkfifo(scratch_.path("pipe").c_str(), S_IRUSR | S_IWUSR);
    return scratch_.path("pipe");
  }

  test::Scratch scratch_;
};

TEST_F(CacheCommand, AnswersInJson) {
  const json result = answer(
      0, thrashing, {"--size", "256", "--ways", "1", "--line", "64", "--level", "1K,full", "--times", "1,10,100"});
  EXPECT_EQ(result["accesses"], 8);
  EXPECT_EQ(result["hits"], 0);
  EXPECT_EQ(result["misses"],
            R"({"compulsory": 2, "capacity": 0, "conflict": 6, "true_sharing": 0, "false_sharing": 0})"_json);
  EXPECT_EQ(result["levels"][1]["hits"], 6);
  EXPECT_EQ(result["access_time"]["effective"], 32.5);
}

TEST_F(CacheCommand, EachPointOfTheCurveIsARunAtThatSize) {
  std::string trace;
  for (int i = 0; i < 3000; ++i) trace += fmt::format("{} {} {:#x}\n", i % 2, i % 7 == 0 ? 'W' : 'R', i * i % 9001);
  const json curve = answer(0, trace, {"--size", "1K", "--ways", "2", "--report", scratch_.path("page.html")})["curve"];
  ASSERT_EQ(curve.size(), 10);
  for (const json& point : curve)
    EXPECT_EQ(point["misses"], answer(0, trace, {"--size", point["size"].dump(), "--ways", "2"})["misses"]);
  EXPECT_THAT(test::read_file(scratch_.path("page.html")), HasSubstr(R"("curve":[{"size":128,)"));
}

TEST_F(CacheCommand, WarnsOfAddressesThatMayBeDecimal) {
  EXPECT_THAT(answer(0, "0 R 64\n")["warnings"].dump(), testing::HasSubstr("say --decimal"));
  EXPECT_EQ(answer(0, "0 R 64\n0 R 6c\n")["warnings"].size(), 0);
  EXPECT_EQ(answer(0, "0 R 64\n", {"--decimal"})["warnings"].size(), 0);
}

TEST_F(CacheCommand, RefusesWhatCannotBeBuilt) {
  EXPECT_THAT(refusal({"--line", "48"}), HasSubstr("power of two"));
  EXPECT_THAT(refusal({"--ways", "3"}), HasSubstr("no whole number of sets"));
  EXPECT_THAT(refusal({"--ways", "0"}), HasSubstr("or 'full'"));
  EXPECT_THAT(refusal({"--size", "0"}), HasSubstr("positive"));
  EXPECT_THAT(refusal({"--size", "1T"}), HasSubstr("limit"));
  EXPECT_THAT(refusal({"--level", "1M,8,32"}), HasSubstr("L2: its lines are shorter"));
  EXPECT_THAT(refusal({"--times", "1,10,100"}), HasSubstr("2 access times"));
  EXPECT_THAT(refusal({"--write", "through", "--protocol", "msi"}), HasSubstr("contradicts"));
  EXPECT_THAT(refusal({"--banks", "4", "--interleave", "high"}), HasSubstr("--bank-size"));
  EXPECT_THAT(refusal({"--report", scratch_.path("trace")}), HasSubstr("already uses"));
}

TEST_F(CacheCommand, StreamsAPipeInBoundedMemory) {
  const auto peak = [&](int blocks) {
    std::string block;
    for (int i = 0; i < 10'000; ++i) block += fmt::format("0 {:x}\n", i * 64);
    const test::Weft::Result result = test::measure_weft({"cache", pipe(), "--json"}, [&] {
      std::ofstream writer(pipe());
      for (int i = 0; i < blocks; ++i) writer << block;
    });
    EXPECT_EQ(json::parse(result.out)["accesses"], blocks * 10'000);
    return result.peak_bytes;
  };
  const std::size_t short_trace = peak(5);
  EXPECT_LT(peak(500), short_trace + (std::size_t{4} << 20));
}

TEST_F(CacheCommand, AnInterruptEndsAWaitForInput) {
  const test::Weft weft({"cache", pipe(), "--json"});
  const std::ofstream silent(pipe());
  weft.interrupt();
  const test::Weft::Result result = weft.finish();
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_EQ(json::parse(result.out)["verdict"], "incomplete");
}

}  // namespace
}  // namespace weft::cli
