#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/process.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using test::run_weft;
using testing::HasSubstr;

constexpr const char* load_use = "examples/pipeline/load_use.s";

json answer(std::vector<std::string> arguments, int exit_code = 0) {
  arguments.insert(arguments.begin(), {"pipeline", "--json"});
  const test::Weft::Result result = run_weft(arguments);
  EXPECT_EQ(result.exit_code, exit_code) << result.out << result.err;
  return json::parse(result.out);
}

TEST(PipelineCommand, GivesCyclesStallsAndHazardsUnderEachSwitch) {
  const json plain = answer({load_use});
  EXPECT_EQ(plain["cycles"], 10);
  EXPECT_EQ(plain["stalls"], 2);
  EXPECT_EQ(plain["hazards"][0]["kind"], "RAW");
  EXPECT_EQ(plain["hazards"][0]["second"]["line"], 4);
  EXPECT_EQ(answer({load_use, "--no-forwarding"})["cycles"], 12);
  EXPECT_EQ(answer({load_use, "--no-forwarding", "--no-split"})["cycles"], 14);
  EXPECT_EQ(answer({"examples/pipeline/daxpy.s", "--one-memory-port"})["cycles"], 15);
  EXPECT_EQ(answer({"examples/pipeline/daxpy.s", "--branch-stage", "mem"})["loops"][0]["cycles"], 11);
}

TEST(PipelineCommand, WhatItOptimizesItVerifies) {
  const test::Scratch folder;
  EXPECT_EQ(answer({load_use, "--verify"}, 1)["violations"][0]["cycle"], 2);
  const json best = answer({load_use, "--optimize", "-o", folder.path("best.s")});
  EXPECT_EQ(best["greedy_cycles"], 8);
  EXPECT_EQ(best["optimal_cycles"], 8);
  EXPECT_EQ(answer({folder.path("best.s"), "--verify"})["verdict"], "verified");
  EXPECT_EQ(answer({folder.path("best.s")})["cycles"], 8);
}

TEST(PipelineCommand, ReadsFilesAsWindowsSavesThem) {
  const test::Scratch folder;
  const std::string code = folder.write("a.s", "\xef\xbb\xbfLW\tR1,0(R2)\r\nADD\tR3,R1,R1");
  const std::string machine = folder.write("a.machine", "\xef\xbb\xbfstages EX\r\nclass load 5 1\r\nclass other 1 1");
  EXPECT_EQ(answer({code, "--machine", machine})["stalls"], 4);
}

TEST(PipelineCommand, NamesTheOptionThatWouldHelp) {
  const test::Scratch folder;
  const auto refusal = [&](const std::string& code) {
    return run_weft({"pipeline", folder.write("a.s", code), "--isa", "mips", "--unroll", "2"}).err;
  };
  EXPECT_THAT(refusal("ecall"), HasSubstr("use --isa riscv"));
  EXPECT_THAT(refusal("a: bnez r1,a\nb: bnez r1,b"), HasSubstr("with --loop: a, b"));
  EXPECT_THAT(refusal("l: lw r1,0(r1)\nbnez r1,l"), HasSubstr("give it with --trips"));
}

TEST(PipelineCommand, KeepsTheUsersTextAsTextInThePage) {
  const test::Scratch folder;
  answer({folder.write("a.s", "add r1,r2,r3 # </script><b>"), "--optimize", "--report", folder.path("a.html")});
  EXPECT_THAT(test::read_file(folder.path("a.html")), HasSubstr(R"(# \u003c/script>\u003cb>)"));
}

TEST(PipelineCommand, RefusesWhatItCannotDo) {
  const test::Scratch folder;
  const std::string code = folder.write("a.s", "nop\nfrob r1");
  EXPECT_EQ(answer({code}, 2)["errors"][0]["line"], 2);
  const auto refusal = [](const std::vector<std::string>& arguments) {
    return answer(arguments, 2)["errors"][0]["message"].get<std::string>();
  };
  EXPECT_THAT(refusal({code, "--optimize", "-o", code}), HasSubstr("already uses this file"));
  EXPECT_THAT(refusal({load_use, "-o", folder.path("b.s")}), HasSubstr("give one of them"));
  EXPECT_THAT(refusal({load_use, "--machine", "r1000"}), HasSubstr("classic, classic_fp, r10000"));
  EXPECT_THAT(refusal({load_use, "--machine", "r10000", "--no-forwarding"}), HasSubstr("only its latencies"));
  EXPECT_THAT(refusal({load_use, "--branch-stage", "IF"}), HasSubstr("cannot be resolved before"));
  EXPECT_THAT(refusal({load_use, "--no-nops"}), HasSubstr("--optimize"));
  EXPECT_THAT(refusal({load_use, "--machine", "r10000", "--multi-cycle-cpi", "4"}), HasSubstr("no clocks"));
  EXPECT_THAT(refusal({load_use, "--verify", "--optimize"}), HasSubstr("excludes"));
}

}  // namespace
}  // namespace weft::cli
