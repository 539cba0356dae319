// Under Open MPI's mpirun, on this machine alone.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "support/crashing.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using test::german;
using testing::HasSubstr;

class Ranks : public testing::Test {
 protected:
  void SetUp() override {
    if (std::string_view(WEFT_MPIRUN).empty()) GTEST_SKIP() << "weft was built without MPI";
  }

  /// Through TCP on the loopback interface, as between machines.
  static std::vector<std::string> mpirun(int ranks) {
    std::vector<std::string> command{WEFT_MPIRUN, "-n", std::to_string(ranks), "--oversubscribe", "--bind-to", "none"};
    for (const auto& [name, value] : {std::pair{"pml", "ob1"},
                                      {"btl", "self,tcp"},
                                      {"btl_tcp_if_include", "lo"},
                                      {"oob_tcp_if_include", "lo"},
                                      {"mpi_yield_when_idle", "1"},
                                      {"odls_base_sigkill_timeout", "0"}})
      command.insert(command.end(), {"--mca", name, value});
    if (geteuid() == 0) command.emplace_back("--allow-run-as-root");
    return command;
  }

  static test::Weft::Result run(int ranks, const std::vector<std::string>& arguments) {
    return test::Weft(arguments, WEFT_ROOT, "", mpirun(ranks)).finish();
  }

  static json essence(const test::Weft::Result& result) {
    json answer = json::parse(result.out);
    for (const char* key : {"storage", "seconds", "engine"}) answer.erase(key);
    return answer;
  }
};

TEST_F(Ranks, CountAsOneProcessDoes) {
  for (const int ranks : {1, 2, 3}) {
    const json answer = test::expect_all_of_german(run(ranks, german({"--threads", ranks == 2 ? "2" : "1"})));
    EXPECT_EQ(answer.value("storage", json::object()).value("ranks", 1), ranks);
  }
}

TEST_F(Ranks, GiveTheTraceAndTheFilesOfOneProcess) {
  const test::Scratch scratch;
  const auto arguments = [&](const std::string& trace) {
    return std::vector<std::string>{"check",  "two_phase", "--variant=majority", "--property=invariant", "--por=off",
                                    "--json", "--trace",   scratch.path(trace)};
  };
  const test::Weft::Result alone = test::run_weft(arguments("alone.log"));
  const test::Weft::Result together = run(3, arguments("together.log"));
  EXPECT_EQ(together.exit_code, 1);
  EXPECT_EQ(essence(together), essence(alone));
  EXPECT_THAT(test::read_file(scratch.path("together.log")),
              testing::AllOf(testing::Not(""), test::read_file(scratch.path("alone.log"))));
}

TEST_F(Ranks, ReduceAsOneProcessDoes) {
  const std::vector<std::string> arguments{"check", "bench/partial_sums.weft", "--json"};
  const json alone = essence(test::run_weft(arguments));
  EXPECT_THAT(alone["assumptions"], testing::Contains("partial-order reduction"));
  EXPECT_EQ(essence(run(2, arguments)), alone);
}

TEST_F(Ranks, StopTogetherAtALimitOrSpill) {
  const test::Weft::Result stopped = run(2, german({"--max-memory=4M"}));
  EXPECT_EQ(stopped.exit_code, 3);
  EXPECT_EQ(json::parse(stopped.out)["limit"], "memory");
  const test::Scratch scratch;
  test::expect_all_of_german(run(2, german({"--max-memory=4M", "--spill", scratch.path("")})));
}

TEST_F(Ranks, ResumeInAnyNumberAfterOneWasKilled) {
  const test::Scratch scratch;
  test::Crashes crashes(scratch.path(""), 2);
  for (const auto& [ranks, victim] : {std::pair{3, 2}, {2, 0}, {2, 1}, {3, 0}}) {
    const test::Weft launch(german({"--checkpoint", scratch.path(""), "--checkpoint-every=5ms"}), WEFT_ROOT, "",
                            mpirun(ranks));
    crashes.await_moment(launch);
    std::istringstream children(test::read_file(fmt::format("/proc/{0}/task/{0}/children", launch.pid())));
    const std::vector<pid_t> pids{std::istream_iterator<pid_t>(children), {}};
    ASSERT_EQ(pids.size(), ranks);
    kill(pids[victim], SIGKILL);
    EXPECT_NE(launch.finish().exit_code, 0);
  }
  EXPECT_GT(test::expect_all_of_german(run(2, german({"--checkpoint", scratch.path("")})))["storage"]["resumed"], 0);
}

TEST_F(Ranks, RefuseOnceAndByNameWhatTheyCannotDo) {
  const auto refusal = [](const std::vector<std::string>& arguments) {
    const test::Weft::Result result = run(2, arguments);
    EXPECT_EQ(result.exit_code, 2);
    return json::parse(result.out)["errors"][0]["message"].get<std::string>();
  };
  EXPECT_THAT(refusal({"check", "dining_philosophers", "--json"}), HasSubstr("cannot be checked on several ranks"));
  EXPECT_THAT(refusal(german({"--stats"})), HasSubstr("--stats"));
  EXPECT_THAT(refusal({"simulate", "two_phase", "--json"}), HasSubstr("'weft simulate' does not run on several ranks"));
}

TEST_F(Ranks, DoNotWaitForOneThatHasOtherWorkOrNone) {
  const auto with_model = [](const std::string& name) {
    std::vector<std::string> launcher = mpirun(2);
    launcher.insert(launcher.end(), {"sh", "-c", R"(exec "$0" check )" + name});
    return test::Weft({}, WEFT_ROOT, "", launcher).finish();
  };
  EXPECT_THAT(with_model("bench/german.m -DNODES=$((2 + PMIX_RANK))").err, HasSubstr("given different models"));
  const test::Weft::Result missing = with_model("$([ $PMIX_RANK = 0 ] && echo bench/german.m || echo absent.m)");
  EXPECT_NE(missing.exit_code, 0);
  EXPECT_THAT(missing.err, HasSubstr("absent.m: error: cannot read"));
}

}  // namespace
}  // namespace weft::cli
