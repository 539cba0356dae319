// Analysis and verification, on the figures that the textbooks work out.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>

#include "hw/pipeline/support.h"
#include "reports/hw/pipeline/report.h"

namespace weft::hw::pipeline {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

pipeline::Run pass_of(const std::string& text, const Machine& machine = machine_named("classic")) {
  return study_of(text, machine).analysis.pass;
}

/// With neither forwarding nor the split register file, with the split file, and with both.
std::array<int, 3> three_ways(const std::string& text, int Run::* figure) {
  Machine machine = machine_named("classic");
  const int forwarded = pass_of(text, machine).*figure;
  machine.forwarding = false;
  const int split = pass_of(text, machine).*figure;
  machine.split_register_file = false;
  return {pass_of(text, machine).*figure, split, forwarded};
}

std::string repeated(const std::string& line, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += line + "\n";
  return text;
}

std::string summary(const Hazard& hazard) {
  return fmt::format("{} {} {}>{} +{}", reports::name_of(hazard.kind), hazard.subject, hazard.first->span.line(),
                     hazard.second->span.line(), hazard.cost);
}

std::vector<std::string> hazards_of(const std::string& text, const Machine& machine) {
  const Study result = study_of(text, machine);
  std::vector<std::string> list;
  list.reserve(result.analysis.pass.hazards.size() + result.analysis.taken.size());
  for (const ResolvedHazard& each : result.analysis.pass.hazards) list.push_back(summary(each.hazard));
  for (const ResolvedHazard& each : result.analysis.taken) list.push_back("taken: " + summary(each.hazard));
  return list;
}

std::vector<std::string> violations_of(const std::string& text, const Machine& machine,
                                       const ReadOptions& options = {}) {
  const Study result = study_of(text, machine, {.verify = true}, options);
  std::vector<std::string> list;
  for (const Violation& each : held(result.verification).violations)
    list.push_back(fmt::format("{} in {}", summary(each.hazard), each.cycle));
  return list;
}

TEST(PipelineAnalysis, StallsDependOnTheDistanceToTheUse) {
  const auto stalls = [](const std::string& producer, int distance) {
    return three_ways(producer + "\n" + repeated("or r9,r8,r8", distance - 1) + "sub r4,r1,r3", &pipeline::Run::stalls);
  };
  EXPECT_THAT(stalls("add r1,r2,r3", 1), ElementsAre(3, 2, 0));
  EXPECT_THAT(stalls("add r1,r2,r3", 2), ElementsAre(2, 1, 0));
  EXPECT_THAT(stalls("add r1,r2,r3", 3), ElementsAre(1, 0, 0));
  EXPECT_THAT(stalls("lw r1,0(r2)", 1), ElementsAre(3, 2, 1));
  EXPECT_THAT(stalls("lw r1,0(r2)", 2), ElementsAre(2, 1, 0));
  EXPECT_THAT(stalls("lw r1,0(r2)", 3), ElementsAre(1, 0, 0));
}

TEST(PipelineAnalysis, CountsTheCyclesOfTheClassicSequences) {
  EXPECT_THAT(
      three_ways("add r1,r2,r3; sub r4,r1,r3; and r6,r1,r7; or r8,r1,r9; xor r10,r1,r11", &pipeline::Run::cycles),
      ElementsAre(12, 11, 9));
  EXPECT_THAT(three_ways("lw r1,0(r2); sub r4,r1,r3; and r6,r1,r7", &pipeline::Run::cycles), ElementsAre(10, 9, 8));
  EXPECT_THAT(three_ways("lw r1,0(r0); add r2,r1,r1; lw r3,4(r0); add r4,r3,r3", &pipeline::Run::cycles),
              ElementsAre(14, 12, 10));
  EXPECT_THAT(three_ways("lw r1,0(r0); lw r3,4(r0); add r2,r1,r1; add r4,r3,r3", &pipeline::Run::cycles),
              ElementsAre(10, 9, 8));
}

TEST(PipelineAnalysis, SaysHowEachOperandArrives) {
  const Machine machine = machine_named("classic");
  const Study result =
      study_of("add r1,r2,r3; sub r4,r1,r3; and r6,r1,r7; or r8,r1,r9; lw r2,0(r0); sw r2,8(r0)", machine);
  std::vector<std::string> cures;
  cures.reserve(result.analysis.pass.hazards.size());
  for (const ResolvedHazard& each : result.analysis.pass.hazards) cures.push_back(reports::cure_of(each, machine));
  EXPECT_THAT(cures, ElementsAre("forwarded from EX to EX", "forwarded from MEM to EX",
                                 HasSubstr("split register file"), "forwarded from MEM to MEM"));
}

TEST(PipelineAnalysis, AFetchWaitsForTheOneMemoryPort) {
  Machine machine = machine_named("classic");
  machine.one_memory_port = true;
  for (int loads = 1; loads <= 3; ++loads) {
    const pipeline::Run pass = pass_of(repeated("lw r1,0(r2)", loads) + repeated("or r9,r8,r8", 4 - loads), machine);
    EXPECT_EQ(pass.stalls, loads);
    EXPECT_EQ(pass.rows[3].enters[0], 4 + loads);
  }
  EXPECT_THAT(violations_of("lw r1,0(r2)\nnop\nnop\nor r9,r8,r8", machine),
              ElementsAre("structural memory port 1>4 +1 in 4"));
}

TEST(PipelineAnalysis, ABranchCostsACycleForEachStageUntilItIsResolved) {
  Machine machine = machine_named("classic");
  for (machine.branch = 1; machine.branch <= 3; ++machine.branch)
    EXPECT_THAT(hazards_of("beq r1,r2,l\nor r9,r8,r8\nl:", machine),
                ElementsAre(fmt::format("control  1>2 +{}", machine.branch)));
  machine.branch = 1;
  machine.predict_not_taken = true;
  EXPECT_THAT(hazards_of("l: lw r1,0(r1)\nbnez r1,l\nnop", machine),
              ElementsAre("RAW r1 1>2 +2", "control  2>3 +0", "taken: control  2>1 +1"));
}

TEST(PipelineAnalysis, ComparesTheThreeDesigns) {
  const Analysis analysis =
      study_of(repeated("add r1,r2,r3", 100), machine_named("classic", "clock ", "multi_cycle_cpi 3.8\nclock "))
          .analysis;
  EXPECT_DOUBLE_EQ(held(analysis.designs).single_cycle, 4500);
  EXPECT_DOUBLE_EQ(held(analysis.designs).multi_cycle, 3800);
  EXPECT_DOUBLE_EQ(held(analysis.designs).pipelined, 1040);
  const Analysis mixed =
      study_of("lw r1,0(r2); sw r3,0(r2); add r4,r5,r6; l: beq r0,r0,l", machine_named("classic")).analysis;
  EXPECT_DOUBLE_EQ(held(mixed.designs).multi_cycle_cpi, (5 + 4 + 4 + 3) / 4.0);
}

TEST(PipelineAnalysis, LongOperationsBringTheOtherHazards) {
  const Machine machine = machine_named("classic_fp");
  EXPECT_THAT(hazards_of("mul.d f0,f2,f4\nadd.d f0,f6,f8", machine), ElementsAre("WAW f0 1>2 +3"));
  EXPECT_THAT(hazards_of("div.d f0,f2,f4\ndiv.d f6,f2,f4", machine), ElementsAre("structural divider unit 1>2 +24"));
  EXPECT_THAT(hazards_of("add.d f0,f2,f4\nnop\nnop\nl.d f6,0(r1)", machine),
              ElementsAre("structural floating-point write port 1>4 +1"));
  EXPECT_THAT(hazards_of("sw r1,0(r2)\naddi r2,r2,4", machine_named("r10000", "width", "overwrite_wait 1\nwidth")),
              ElementsAre("WAR r2 1>2 +1"));
}

TEST(PipelineVerification, FindsAHazardOnOneBranchOutcomeOnly) {
  const Machine machine = machine_named("r10000");
  EXPECT_THAT(violations_of("lwc1 $f0,0($a0) | beqz $t0,l\nnop\nnop\nl: add.s $f2,$f0,$f0", machine),
              ElementsAre("RAW $f0 1>4 +2 in 2"));
  EXPECT_THAT(violations_of("lwc1 $f0,0($a0) | beqz $t0,l\nl: nop\nnop\nadd.s $f2,$f0,$f0", machine), IsEmpty());
}

TEST(PipelineVerification, FindsAHazardBetweenRoundsOfALoop) {
  const Machine machine = machine_named("r10000");
  EXPECT_THAT(violations_of("l: div.s $f0,$f2,$f4\n" + repeated("nop", 18) + "bnez $t0,l", machine),
              ElementsAre("structural divider unit 1>1 +1 in 21"));
  const std::string loop = "l: lw $t0,{}($a0)\nnop\nsw $t0,0($a0) | addi $a0,$a0,4 | bnez $t1,l";
  EXPECT_THAT(violations_of(fmt::format(fmt::runtime(loop), -4), machine), ElementsAre("RAW memory 3>1 +1 in 4"));
  EXPECT_THAT(violations_of(fmt::format(fmt::runtime(loop), 0), machine), IsEmpty());
}

TEST(PipelineVerification, FollowsCallsReturnsAndJumpTables) {
  const Machine machine = machine_named("r10000");
  EXPECT_THAT(violations_of("jal f\nadd $t0,$v0,$v0\nsyscall\nf: lw $v0,0($a0) | jr $ra", machine),
              ElementsAre("RAW $v0 4>2 +1 in 3"));
  EXPECT_THAT(violations_of("lw $t1,0($a0) | jr $t0\nnop\ncase: add $t2,$t1,$t1\n.data\n.word case", machine),
              ElementsAre("RAW $t1 1>3 +1 in 2"));
}

TEST(PipelineVerification, FollowsAReturnToAnAddressThatTheCodeSets) {
  EXPECT_THAT(violations_of("la $ra,back\nj f\nback: add $t0,$v0,$v0\nsyscall\nf: lw $v0,0($a0) | jr $ra",
                            machine_named("r10000")),
              ElementsAre("RAW $v0 5>3 +1 in 4"));
}

TEST(PipelineVerification, ABranchToAnotherFileReturnsButOneToTheEndDoesNot) {
  const Machine machine = machine_named("r10000");
  const std::string caller = "jal f\nadd $t0,$v0,$v0\nsyscall\nf: lw $v0,0($a0) | ";
  EXPECT_THAT(violations_of(caller + "beqz $a0,other\njr $ra", machine), ElementsAre("RAW $v0 4>2 +1 in 3"));
  EXPECT_THAT(violations_of(caller + "j end\nend:", machine), IsEmpty());
}

TEST(PipelineVerification, AnAnnulledDelaySlotOverwritesNothing) {
  const Machine machine =
      read_machine(Source("deep",
                          "stages IF ID EX M1 M2 M3 WB\nread ID\nexecute EX\nmemory M3\nbranch ID\nbranches not-taken\n"
                          "class load 4 1\nclass other 1 1"));
  EXPECT_THAT(violations_of("lw r1,0(r2)\nbeql r3,r0,l\nli r1,0\nadd r4,r1,r1\nl:", machine),
              ElementsAre("RAW r1 1>4 +1 in 4"));
}

TEST(PipelineVerification, TakesFewStepsForManyCallsAndForASlowLoad) {
  const auto outcome = [](const std::string& text, const Machine& machine) {
    int steps = 0;
    return study(assemble(text), machine, {.verify = true}, [&] { return ++steps > 2000; }).outcome;
  };
  std::string functions;
  std::string branches = "lw $t0,0($a0)\n";
  for (int i = 0; i < 100; ++i) {
    functions += fmt::format("f{}: jal f{}\nnop\nlw $ra,0($sp)\nnop\nnop\njr $ra\nnop\n", i, (i + 1) % 100);
    branches += fmt::format("beqz $t1,l{0}\nnop\nl{0}:\n", i);
  }
  EXPECT_EQ(outcome(functions, machine_named("classic")), Outcome::HazardFree);
  EXPECT_EQ(outcome(branches, read_machine(Source("slow", "stages EX\nclass load 24 1\nclass other 1 1"))),
            Outcome::HazardFree);
}

TEST(PipelineVerification, CountsWhatSharesACycle) {
  const Machine machine = machine_named("r10000");
  EXPECT_THAT(violations_of("lw r1,0(r9); lw r2,0(r9)", machine), ElementsAre("structural memory unit 1>1 +1 in 1"));
  EXPECT_THAT(violations_of("add r1,r9,r9 # cycle 1\nadd r2,r1,r9 # Cycle 1: twice", machine),
              ElementsAre("RAW r1 1>2 +1 in 1"));
  EXPECT_THAT(violations_of("add r2,r1,r9 || add r1,r9,r9", machine), IsEmpty());
  EXPECT_THAT(error_of([&] { violations_of("l: bnez r1,l; add r1,r9,r9", machine); }), HasSubstr("a cycle of its own"));
  EXPECT_THAT(error_of([&] { violations_of("beq r1,r2,28\nnop", machine); }), HasSubstr("must be a label"));
}

TEST(PipelineVerification, WhatFollowsABranchIsANopOrADelaySlot) {
  const Machine machine = machine_named("classic");
  const std::string code = "beqz r1,l\nadd r2,r3,r4\nl: add r5,r6,r7";
  EXPECT_THAT(violations_of(code, machine), ElementsAre("control  1>2 +1 in 2"));
  EXPECT_THAT(violations_of(code, machine, {.delay_slots = true}), IsEmpty());
}

TEST(PipelineVerification, IsIncompleteWhenStopped) {
  EXPECT_EQ(study(assemble("nop"), machine_named("classic"), {.verify = true}, [] { return true; }).outcome,
            Outcome::Incomplete);
}

}  // namespace
}  // namespace weft::hw::pipeline
