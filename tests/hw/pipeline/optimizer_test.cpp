#include <gmock/gmock.h>

#include <array>

#include "hw/pipeline/support.h"
#include "support/process.h"

namespace weft::hw::pipeline {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

Study daxpy(const Machine& machine, const Request& request, bool no_alias = true) {
  return study_of(read_file(WEFT_ROOT "/examples/pipeline/daxpy.s"), machine, request, {.no_alias = no_alias});
}

int optimum(const Study& result) {
  EXPECT_EQ(result.outcome, Outcome::Optimal);
  return held(result.optimized).cycles;
}

std::array<int, 3> unrolled_1_2_4(const Machine& machine) {
  const auto unrolled = [&](int factor) { return optimum(daxpy(machine, {.optimize = true, .unroll = factor})); };
  return {unrolled(1), unrolled(2), unrolled(4)};
}

std::string optimized(const std::string& text, const std::string& machine = "classic") {
  return study_of(text, machine_named(machine), {.optimize = true}).assembly;
}

TEST(Daxpy, HasTheKnownOptimaUnderEachAssumption) {
  Machine machine = machine_named("r10000");
  EXPECT_THAT(unrolled_1_2_4(machine), ElementsAre(8, 10, 14));
  EXPECT_THAT(
      unrolled_1_2_4(machine_named("r10000", "fp_load          3   1   memory\nclass  fp_store         3   1   memory",
                                   "fp_load 3 1 memory floating-point\nclass fp_store 3 1 memory floating-point")),
      ElementsAre(8, 10, 14));
  EXPECT_THAT(unrolled_1_2_4(machine_named("r10000", "fp_multiply_add  3   1 ", "fp_multiply_add 3 1 multiplier")),
              ElementsAre(8, 10, 14));
  EXPECT_THAT(unrolled_1_2_4(machine_named("r10000", "fp_multiply_add  3", "fp_multiply_add 4")),
              ElementsAre(9, 11, 15));
  machine.overwrite_wait = 1;
  EXPECT_THAT(unrolled_1_2_4(machine), ElementsAre(9, 11, 15));
}

TEST(Daxpy, IsBoundByLatencyUpToSixCopiesAndThenByMemory) {
  for (int factor = 1; factor <= 8; ++factor) {
    const Study result = daxpy(machine_named("r10000"), {.optimize = true, .unroll = factor});
    EXPECT_EQ(optimum(result), std::max((2 * factor) + 6, 3 * factor));
    EXPECT_EQ(result.analysis.pass.rows.size(), (4 * factor) + 3);
  }
}

TEST(Daxpy, TakesTheKnownCyclesFor250Elements) {
  for (const auto& [factor, cycles] : {std::pair{1, 2000}, {2, 1250}, {4, 878}})
    EXPECT_EQ(held(daxpy(machine_named("r10000"), {.optimize = true, .unroll = factor}).total).cycles, cycles);
}

TEST(Daxpy, GainsLittleIfTheArraysMayOverlap) {
  EXPECT_EQ(optimum(daxpy(machine_named("r10000"), {.optimize = true, .unroll = 1}, false)), 8);
  EXPECT_EQ(optimum(daxpy(machine_named("r10000"), {.optimize = true, .unroll = 2}, false)), 17);
}

TEST(Daxpy, NeedsNoPromiseIfTheCodeBeforeItShowsTheArraysApart) {
  const auto cycles = [](const std::string& start) {
    return optimum(study_of(start + "\n" + read_file(WEFT_ROOT "/examples/pipeline/daxpy.s"), machine_named("r10000"),
                            {.optimize = true, .unroll = 2}));
  };
  EXPECT_EQ(cycles(".data\nx: .space 1000\ny: .space 1000\n.text\nla $a0,x\nla $a1,y"), 10);
  EXPECT_EQ(cycles(".data\nx: .space 996\ny: .space 1000\n.text\nla $a0,x\nla $a1,y"), 17);
  EXPECT_EQ(cycles("addiu $a1,$a0,400"), 10);
  EXPECT_EQ(cycles("addiu $a1,$a0,4"), 17);
}

TEST(Daxpy, HasTheKnownInitiationIntervals) {
  for (const auto& [factor, renamed, unrenamed] : {std::array{1, 3, 7}, std::array{2, 6, 8}}) {
    const Study result = daxpy(machine_named("r10000"), {.modulo = true, .unroll = factor});
    EXPECT_EQ(result.outcome, Outcome::Optimal);
    EXPECT_EQ(held(result.modulo).renamed.interval, renamed);
    EXPECT_EQ(held(result.modulo).renamed.resource.unit, "memory unit");
    EXPECT_EQ(held(result.modulo).renamed.resource.interval, renamed);
    EXPECT_EQ(held(result.modulo).unrenamed.interval, unrenamed);
  }
}

TEST(ModuloScheduling, ARecurrenceThroughMemorySpreadsOverItsDistance) {
  for (const auto& [back, interval] : {std::pair{4, 8}, {8, 4}, {400, 2}, {-4, 2}}) {
    const Study result = study_of("l: lwc1 $f0," + std::to_string(-back) +
                                      "($a0)\nadd.s $f0,$f0,$f2\nswc1 $f0,0($a0)\naddiu $a0,$a0,4\nbne $a0,$a1,l",
                                  machine_named("r10000"), {.modulo = true});
    EXPECT_EQ(held(result.modulo).renamed.interval, interval) << back;
  }
}

TEST(ModuloScheduling, ALoopThatIsNotCountedWaitsForItsBranch) {
  const Study result =
      study_of("l: lb $t0,0($a0)\naddiu $a0,$a0,1\nbnez $t0,l", machine_named("r10000"), {.modulo = true});
  EXPECT_EQ(held(result.modulo).renamed.recurrence.interval, 3);
  EXPECT_EQ(held(result.modulo).renamed.interval, 3);
}

TEST(Optimizer, BeatsListScheduling) {
  // The divider is better left idle for the division that has more ahead of it.
  const std::string code = "div.s $f0,$f2,$f2\nlwc1 $f4,0($a0)\ndiv.s $f6,$f4,$f4\nsqrt.s $f8,$f6\nswc1 $f8,0($a0)";
  const Study result = study_of(code, machine_named("r10000"), {.optimize = true});
  EXPECT_EQ(held(result.optimized).greedy_cycles, 74);
  EXPECT_EQ(optimum(result), 56);
  const Study stopped = study(assemble(code), machine_named("r10000"), {.optimize = true}, [] { return true; });
  EXPECT_EQ(stopped.outcome, Outcome::Incomplete);
  EXPECT_EQ(held(stopped.optimized).cycles, 74);
}

TEST(Optimizer, ProvesABlockOfFortyInstructions) {
  const std::string code = read_file(WEFT_ROOT "/examples/pipeline/forces.s");
  for (const char* name : {"classic", "classic_fp", "r10000"}) {
    const Study result = study_of(code, machine_named(name), {.optimize = true}, {.no_alias = true});
    EXPECT_EQ(result.analysis.pass.rows.size(), 40);
    EXPECT_LT(optimum(result), result.analysis.pass.cycles);
  }
}

TEST(Optimizer, FillsADelaySlotOnlyWithWhatMayGoThere) {
  EXPECT_THAT(optimized(".set noreorder\naddu $v0,$a0,$a1\njr $ra\nnop"), EndsWith("\tjr $ra\n\taddu $v0, $a0, $a1\n"));
  EXPECT_THAT(optimized(".set noreorder\nla $v0,table\njr $ra\nnop"), EndsWith("\tjr $ra\n\tnop\n"));
  EXPECT_THAT(optimized(".set noreorder\nsw $ra,0($sp)\njal f\nnop"), EndsWith("\tjal f\n\tnop\n"));
  EXPECT_THAT(optimized(".set noreorder\nli $t1,1\nl: li $t2,1\nbeql $t0,$0,l\nnop"),
              EndsWith("\tbeql $t0, $0, l\n\tnop\n"));
}

TEST(Optimizer, KeepsAValueThatMayNotFitOutOfADelaySlot) {
  EXPECT_THAT(optimized(".set noreorder\nli $v0,(1<<20)+1\njr $ra\nnop"), EndsWith("\tjr $ra\n\tnop\n"));
  EXPECT_THAT(optimized(".set noreorder\naddiu $v0,$v0,%lo(x)\njr $ra\nnop"), EndsWith("%lo(x)\n"));
}

TEST(Optimizer, KeepsAWritePortFreeForWhatAFunctionLeavesUnderWay) {
  // The return comes back to the nop after the call, and so the third addition would write with the multiplication.
  const std::string code = "jal f\nadd r1,r9,r9\nadd r2,r9,r9\nadd r3,r9,r9\nbreak\nf: mul r4,r9,r9\njr r31";
  const Machine machine = machine_named("classic_fp");
  EXPECT_EQ(study_of(optimized(code, "classic_fp"), machine, {.verify = true}).outcome, Outcome::HazardFree);
}

TEST(Optimizer, MayLeaveALabelWithNothingAfterIt) {
  EXPECT_THAT(optimized("jal f\nadd $t0,$v0,$v0\nlw $v0,0($a0)\nj end\nf: jr $ra\nend: nop", "r10000"),
              EndsWith("end:\n"));
}

TEST(Optimizer, GivesNoLowerBoundAboveItsAnswer) {
  // With interlocks the call issues before the multiplication takes the write port, and only its slot waits.
  const Study result = study_of(".set noreorder\nmul $t0,$t1,$t1\njal f\nadd $t2,$t0,$t0", machine_named("classic_fp"),
                                {.optimize = true});
  EXPECT_EQ(held(result.optimized).lower_bound, optimum(result));
}

TEST(Optimizer, KeepsDataCommentsAndTheLabelsOfRelocations) {
  EXPECT_EQ(
      optimized(".data\nv: .word 1\n.text\nmain: lw $t0,v # fetch\n# double it\nadd $t0,$t0,$t0\nli $t1,2\n.end main"),
      ".data\nv: .word 1\n.text\nmain:\n\t# double it\n\tlw $t0, v                       # fetch\n\tli $t1, 2\n\tadd "
      "$t0, $t0, $t0\n.end main\n");
  EXPECT_THAT(optimized("lw $25,0($28)\n.reloc 1f,R_MIPS_JALR,f\n1: jalr $25"), HasSubstr("\tnop\n1:\n\tjalr $25\n"));
  EXPECT_THAT(optimized("lw a1,0(a0)\n.L0: auipc a0,%pcrel_hi(v)\naddi a0,a0,%pcrel_lo(.L0)"),
              HasSubstr(".L0:\n\tauipc"));
}

TEST(Optimizer, RefusesCodeThatDependsOnItsPlace) {
  for (const char* code :
       {"lui $2,%hi(_gp_disp)", "auipc a0,0", "beq r1,r2,8", "l: j l+8", "la $t0,t; jr $t0; t: j a; j a; a: nop"})
    EXPECT_THAT(error_of([&] { optimized(code); }), testing::StartsWith("1: ")) << code;
}

TEST(Optimizer, ProvesThatOneBlockMustWaitForAnother) {
  EXPECT_EQ(optimum(study_of("lw r1,0(r2)\nl: add r3,r1,r1\nbnez r4,l", machine_named("classic"), {.optimize = true})),
            8);
}

TEST(Optimizer, DoesNotCallAPassOptimalWithoutAProof) {
  const Study result =
      study_of("div.s f0,f2,f2\nbeqz r1,l\nbeqz r2,l\nadd.s f4,f0,f0\nl:", machine_named("r10000"), {.optimize = true});
  EXPECT_EQ(result.outcome, Outcome::NearOptimal);
  EXPECT_EQ(held(result.optimized).cycles, 20);
}

TEST(Unrolling, StepsThePointerEarlyToRemoveTheLastStall) {
  const Study result = study_of("Loop: L.D F0,0(R1)\nADD.D F4,F0,F2\nS.D F4,0(R1)\nDADDUI R1,R1,#-8\nBNE R1,R2,Loop",
                                machine_named("classic_fp"), {.optimize = true, .unroll = 4});
  EXPECT_EQ(result.schedule[result.loop->index].length(), 14);
  EXPECT_THAT(result.assembly, HasSubstr("S.D F4, 8(R1)"));
}

TEST(Unrolling, TakesOnlyRegistersThatAFunctionMayOverwrite) {
  const std::string loop = "l: lw $t0,0($a0)\nsw $t0,0($a1)\naddiu $a0,$a0,4\naddiu $a1,$a1,4\nbne $a0,$a2,l\n";
  const auto scratch = [&](const std::string& ending) {
    return held(study_of(loop + ending, machine_named("classic"), {.unroll = 32, .trips = 32}).unrolling).scratch;
  };
  EXPECT_THAT(scratch("add $t1,$t2,$t3\nadd $v0,$v1,$t1\njal f\njr $ra"),
              ElementsAre("$v0", "$t1", "$t4", "$t5", "$t6", "$t7", "$t8", "$t9"));
  EXPECT_THAT(scratch("jr $ra\njal l\nadd $v0,$t1,$t1"), testing::Not(testing::Contains("$t1")));
  EXPECT_THAT(scratch("jr $t9"), testing::Not(testing::Contains("$v0")));
  EXPECT_THAT(scratch("jr $ra"), testing::AllOf(testing::Contains("$a3"), testing::Not(testing::Contains("$s0"))));
}

TEST(Unrolling, ALoopThatTestsAtItsTopStillLeavesForAnotherFile) {
  EXPECT_THAT(study_of("l: beqz r1,other\naddi r1,r1,-1\nj l", machine_named("classic"), {.unroll = 1}).assembly,
              EndsWith("\tj other\n"));
}

TEST(Unrolling, RefusesWhatItCannotDoRight) {
  const auto refusal = [](const std::string& text, const Request& request) {
    return error_of([&] { study_of(text, machine_named("classic"), request); });
  };
  EXPECT_THAT(refusal("add r1,r2,r3", {.unroll = 2}), HasSubstr("there is no loop"));
  EXPECT_THAT(refusal("a: bnez r1,a\nb: bnez r1,b", {.unroll = 2}), HasSubstr("with its label: a, b"));
  EXPECT_THAT(refusal("l: lw r1,0(r1)\nbnez r1,l", {.unroll = 2}), HasSubstr("give it with the trip count"));
  EXPECT_THAT(refusal("li r1,6\nl: addi r1,r1,-1\nbnez r1,l", {.unroll = 2, .trips = 4}), HasSubstr("makes 6 trips"));
}

}  // namespace
}  // namespace weft::hw::pipeline
