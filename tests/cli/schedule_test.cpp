#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::string example(const std::string& name) { return WEFT_ROOT "/examples/schedule/" + name; }

json answer(int exit_code, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"schedule", "--json"});
  const test::Weft::Result result = test::run_weft(arguments);
  EXPECT_EQ(result.exit_code, exit_code) << result.out << result.err;
  return json::parse(result.out);
}

std::string complaint(const std::vector<std::string>& arguments) {
  return answer(2, arguments)["errors"][0]["message"];
}

/// Long weights and delays leave a gap between the bounds that no search closes.
std::string hard_graph(int tasks) {
  std::minstd_rand random(tasks);
  std::string text = "digraph {\n";
  for (int task = 0; task < tasks; ++task) {
    text += fmt::format("{} [Weight={}]\n", task, 1 + (random() % 100'000));
    for (int edge = 0; task > 0 && edge < 2; ++edge) {
      const auto from = random() % task;
      text += fmt::format("{} -> {} [Weight={}]\n", from, task, 1000 * (1 + ((from + task) % 200)));
    }
  }
  return text + "}";
}

TEST(ScheduleCommand, ReproducesTheWorkedExamples) {
  std::istringstream table(test::read_file(example("expected.tsv")));
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (std::string file, processors; table >> file >> processors; ++rows) {
    json plain = answer(0, {example(file), "-m", processors, "--anomalies"});
    json copies = answer(0, {example(file), "-m", processors, "--duplicate"});
    for (const json& got :
         {plain["bounds"]["work"], plain["bounds"]["critical_path"], plain["greedy"]["list"], plain["greedy"]["lpt"],
          plain["greedy_choices"]["best"], plain["makespan"], copies["makespan"]}) {
      std::string expected;
      table >> expected;
      EXPECT_THAT(expected, testing::AnyOf("-", got.dump())) << file << " on " << processors;
    }
  }
  EXPECT_EQ(rows, 21);
}

TEST(ScheduleCommand, FindsGrahamsAnomalies) {
  json result = answer(0, {example("graham.dot"), "-m", "3", "--anomalies", "--list", "T1,T2,T4,T5,T6,T3,T9"});
  EXPECT_EQ(result["greedy"]["given"], 14);
  std::vector<std::string> found;
  for (const json& anomaly : result["anomalies"]["found"]) {
    if (anomaly["rule"] == "list")
      found.push_back(anomaly["description"].get<std::string>() + ": " + anomaly["after"].dump());
  }
  EXPECT_THAT(found,
              testing::IsSupersetOf({"one more processor: 15", "every task shorter by 1: 13", "no edges from T4: 16"}));
}

TEST(ScheduleCommand, TheTightFamiliesMeetTheirGuarantees) {
  json list = answer(0, {example("list_tight_m4.dot"), "-m", "4"});
  EXPECT_EQ(list["ratios"]["list"], list["guarantee"]["ratio"]);
  EXPECT_EQ(list["greedy"]["list"], list["guarantee"]["makespan"]);
  json lpt = answer(0, {example("lpt_tight_m4.dot"), "-m", "4"});
  EXPECT_DOUBLE_EQ(lpt["ratios"]["lpt"], lpt["guarantee"]["lpt_ratio"]);
  EXPECT_FALSE(answer(0, {example("graham.dot"), "-m", "4"})["guarantee"].contains("lpt_ratio"));
  EXPECT_FALSE(answer(0, {example("dup_fork.dot"), "-m", "2"})["guarantee"].contains("ratio"));
}

TEST(ScheduleCommand, SweepsOverProcessors) {
  json sweep = answer(0, {example("dup_tree.dot"), "-m", "4", "--sweep"})["sweep"];
  ASSERT_EQ(sweep["points"].size(), 4);
  EXPECT_EQ(sweep["points"][0]["makespan"], 17);
  EXPECT_EQ(sweep["points"][1]["makespan"], 13);
  EXPECT_EQ(sweep["points"][3]["makespan"], 11);
  EXPECT_DOUBLE_EQ(sweep["points"][3]["efficiency"], 17.0 / 44);
  EXPECT_DOUBLE_EQ(sweep["serial_fraction"], 1.0 / 17);
  EXPECT_DOUBLE_EQ(sweep["points"][3]["amdahl"], 17.0 / 5);
}

TEST(ScheduleCommand, SaysWhoFoundTheSchedule) {
  json result = answer(0, {example("must_idle.dot"), "-m", "2", "--solver", "z3"});
  EXPECT_EQ(result["found_by"], "z3");
  result = answer(3, {example("must_idle.dot"), "-m", "2", "--solver", "none"});
  EXPECT_EQ(result["lower_bound"], 7);
  EXPECT_EQ(result["makespan"], 9);
  EXPECT_FALSE(result.contains("limit"));
}

TEST(ScheduleCommand, GivesItsBestAtTheTimeLimit) {
  const test::Scratch scratch;
  json result = answer(
      3, {scratch.write("g.dot", hard_graph(5000)), "-m", "8", "--time-limit", "50ms", "--sweep", "--anomalies"});
  EXPECT_EQ(result["verdict"], "incomplete");
  EXPECT_EQ(result["limit"], "time");
  EXPECT_LT(result["lower_bound"], result["makespan"]);
  EXPECT_EQ(result["schedule"].size(), 5000);
}

TEST(ScheduleCommand, GivesItsBestOnAnInterrupt) {
  const test::Scratch scratch;
  const test::Weft weft(
      {"schedule", scratch.write("g.dot", hard_graph(150)), "-m", "8", "--time-limit", "1h", "--json"});
  weft.interrupt();
  const test::Weft::Result result = weft.finish();
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_EQ(json::parse(result.out)["limit"], "interrupt");
  EXPECT_EQ(json::parse(result.out)["schedule"].size(), 150);
}

TEST(ScheduleCommand, KeepsNamesAsText) {
  const test::Scratch scratch;
  const std::string graph = scratch.write("g.dot", "digraph { \"</script>\x1b\xff\" [Weight=9] }");
  const test::Weft::Result result = test::run_weft({"schedule", graph, "-m", "1", "--report", scratch.path("g.html")});
  EXPECT_THAT(result.out, HasSubstr("|</script>\\x1b"));
  const std::string page = test::read_file(scratch.path("g.html"));
  EXPECT_THAT(page, HasSubstr("\"rivals\""));
  EXPECT_THAT(page, testing::Not(HasSubstr("</script>\\u001b")));
}

TEST(ScheduleCommand, RefusesBadOptions) {
  const test::Scratch scratch;
  const std::string graph = scratch.write("g.dot", test::read_file(example("graham.dot")));
  EXPECT_THAT(complaint({graph}), HasSubstr("--processors is required"));
  EXPECT_THAT(complaint({graph, "-m", "0"}), HasSubstr("not in range"));
  EXPECT_THAT(complaint({graph, "-m", "2", "--list", "T1,t2"}), HasSubstr("did you mean 'T2'"));
  EXPECT_THAT(complaint({graph, "-m", "2", "--list", "T1,T1"}), HasSubstr("--list names 'T1' twice"));
  EXPECT_THAT(complaint({graph, "-m", "999", "--sweep"}), HasSubstr("up to 256"));
  EXPECT_THAT(complaint({graph, "-m", "2", "--report", graph}), HasSubstr("write to another"));
}

}  // namespace
}  // namespace weft::cli
