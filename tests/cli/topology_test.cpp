#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

json topology(int exit_code, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"topology", "--json"});
  const test::Weft::Result result = test::run_weft(arguments);
  EXPECT_EQ(result.exit_code, exit_code) << result.out << result.err;
  return json::parse(result.out);
}

std::string refusal(const std::vector<std::string>& arguments) {
  return topology(2, arguments)["errors"][0]["message"];
}

TEST(TopologyCommand, NamesTheOptionForMoreVirtualChannels) {
  const test::Scratch folder;
  EXPECT_THAT(refusal({"ring:4", "--routing", folder.write("a.txt", "0 * 1:1")}),
              HasSubstr("--virtual-channels gives"));
}

TEST(TopologyCommand, AnswersInJson) {
  const json result = topology(0, {"mesh:32x32", "--routing", "xy", "--time-limit", "10m"});
  EXPECT_EQ(result["nodes"], 1024);
  EXPECT_EQ(result["links"], 1984);
  EXPECT_EQ(result["degree"], 4);
  EXPECT_EQ(result["diameter"], 62);
  EXPECT_EQ(result["bisection"], 32);
  EXPECT_EQ(result["deadlock_free"], true);
  EXPECT_NEAR(result["mean_distance"].get<double>(), 64.0 / 3, 1e-9);
}

TEST(TopologyCommand, AJamIsAViolation) {
  const json result = topology(1, {"mesh:2x2", "--routing", "adaptive"});
  EXPECT_EQ(result["deadlock_free"], false);
  ASSERT_EQ(result["jam"].size(), 4);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(result["jam"][i]["waits_for"], result["jam"][(i + 1) % 4]["holds"]);
}

TEST(TopologyCommand, OutOfTimeItGivesBoundsAndNoWidth) {
  const json result = topology(3, {"mesh:9x9x9", "--time-limit", "50ms"});
  EXPECT_EQ(result["verdict"], "incomplete");
  EXPECT_TRUE(result["bisection"].is_null());
  EXPECT_LE(result["bisection_bounds"]["lower"], 91);
  EXPECT_GE(result["bisection_bounds"]["upper"], 91);
}

TEST(TopologyCommand, ReadsDotAndKeepsNamesAsText) {
  const test::Scratch scratch;
  const std::string dot =
      scratch.write("net.dot", R"(digraph { hub [switch=true]; a -> "</script>" -> hub -> c -> a })");
  const std::string table = scratch.write("table", "a * </script>\n</script> * hub\nhub * c\nc * a\n");
  const json result = topology(
      1, {dot, "--routing", table, "--report", scratch.path("page.html"), "--dependencies", scratch.path("out.dot")});
  EXPECT_EQ(result["terminals"], 3);
  EXPECT_EQ(result["diameter"], 3);
  EXPECT_THAT(test::read_file(scratch.path("page.html")), Not(HasSubstr("\"</script>")));
  EXPECT_THAT(test::read_file(scratch.path("out.dot")), HasSubstr(R"([label="hub->c"])"));
}

TEST(TopologyCommand, KeepsNamesAsTextForGraphviz) {
  const test::Scratch scratch;
  const std::string dot = scratch.write("net.dot", R"(graph { "&lt;" -- "\"" })");
  topology(0, {dot, "--routing", "shortest", "--dependencies", scratch.path("out.dot")});
  EXPECT_THAT(test::read_file(scratch.path("out.dot")), HasSubstr(R"([label="&amp;lt;->\""])"));
}

TEST(TopologyCommand, RefusesWithTheCause) {
  const test::Scratch scratch;
  const std::string dot = scratch.write("net.dot", "digraph { a -> b }");
  EXPECT_THAT(refusal({dot}), HasSubstr("no path leads from 'b' to 'a'"));
  EXPECT_THAT(refusal({dot, "--report", dot}), HasSubstr("already uses"));
  EXPECT_THAT(refusal({scratch.write("loop.dot", "graph { a -- b -- b }")}), HasSubstr("to itself"));
  EXPECT_THAT(refusal({"missing.dot"}), HasSubstr("cannot read"));
  EXPECT_THAT(refusal({"star:4", "--routing", "xy"}), HasSubstr("needs a line, ring, mesh"));
  EXPECT_THAT(refusal({"mesh:4x4", "--routing", "westfirst"}), HasSubstr("did you mean 'west-first'?"));
  EXPECT_THAT(refusal({"ring:4", "--routing", "dateline", "--buffers", "node"}), HasSubstr("buffers on links"));
  EXPECT_THAT(refusal({"ring:4", "--bandwidth", "0"}), HasSubstr("positive"));
}

}  // namespace
}  // namespace weft::cli
