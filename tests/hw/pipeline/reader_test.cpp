#include <gmock/gmock.h>

#include <algorithm>

#include "hw/pipeline/dataflow/aliasing.h"
#include "hw/pipeline/support.h"

namespace weft::hw::pipeline {
namespace {

using namespace test;
using testing::HasSubstr;

/// `written <- read` for the first instruction.
std::string effect_of(const std::string& text) {
  const Program program = assemble(text);
  const auto names = [&](Registers registers) {
    std::string list;
    for (const Register reg : registers.members()) list += " " + spell(program.isa, reg);
    return list;
  };
  const Instruction& first = program.blocks.front().instructions.front();
  return (names(first.writes) + " <-" + names(first.reads)).substr(1);
}

/// The instructions, with a bar between blocks.
std::string listing_of(const std::string& text, const ReadOptions& options = {}) {
  std::string listing;
  for (const Block& block : assemble(text, options).blocks) {
    for (const Instruction& each : block.instructions)
      listing += each.text() + (&each == &block.instructions.back() ? " | " : "; ");
  }
  return listing.substr(0, listing.size() - 3);
}

TEST(PipelineReader, KnowsWhatEachInstructionReadsAndWrites) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ADD R8,R9,R10", "$t0 <- $t1 $t2"},
      {"add $8 $T1 $zero", "$t0 <- $t1"},
      {"addi $t0 $t1 -1", "$t0 <- $t1"},
      {"addi $t0, 4", "$t0 <- $t0"},
      {"add $0, $t1, $t1", "<- $t1"},
      {"DADDUI R8,R8,#-8 ;decrement pointer", "$t0 <- $t0"},
      {"SD 0(R8),F4", "<- $t0 $f4 $f5"},
      {"L.D F0, \u20138 (R8)", "$f0 $f1 <- $t0"},
      {"add.d f1, f2, f3", "$f1 <- $f2 $f3"},
      {"cvt.s.d $f1, $f2", "$f1 <- $f2 $f3"},
      {"mthc1 $t0, $f2", "$f2 $f3 <- $t0 $f2 $f3"},
      {"ldxc1 $f0, $t0($t1)", "$f0 $f1 <- $t0 $t1"},
      {"ld $t0, ($t2)", "$t0 $t1 <- $t2"},
      {"lwl $t0, 3($t1)", "$t0 <- $t0 $t1"},
      {"movn $t0, $t1, $t2", "$t0 <- $t0 $t1 $t2"},
      {"mult $t0, $t1", "HI LO <- $t0 $t1"},
      {"div $0, $t0, $t1", "HI LO <- $t0 $t1"},
      {"mul $t0, $t1, $t1", "$t0 <- $t1"},
      {"mul $t0, $t1, $t1\nmfhi $t2", "$t0 HI LO <- $t1"},
      {"madd $t0, $t1", "HI LO <- $t0 $t1 HI LO"},
      {"MADD F4, F4, R8, F2", "$f4 <- $t0 $f2 $f4"},
      {"c.lt.s $f0, $f1", "$fcc0 <- $f0 $f1"},
      {"c.eq.s 3, $f0, $f1", "$fcc3 <- $f0 $f1"},
      {"l: bc1t l", "<- $fcc0"},
      {"l: blt $t0, 5, l\nmove $t1, $at", "$at <- $t0"},
      {"jal f", "$ra <-"},
      {"j $31", "<- $ra"},
      {"lw $2, %lo(g+4)($3)", "$v0 <- $v1"},
      {".eqv sum $t0\n.eqv N 4\naddi sum, sum, N", "$t0 <- $t0"},
      {"li $t0, '#'", "$t0 <-"},
      {"fmadd.d fa0, f1, ft2, fs0, rne", "fa0 <- ft1 ft2 fs0"},
      {"sw a0, total, t0", "t0 <- a0"},
      {"jalr x0, 0(x1)", "<- ra"},
      {"call printf@plt\nret", "ra <-"},
      {"s1: la a0, s1", "a0 <-"},
  };
  for (const auto& [text, effect] : cases) EXPECT_EQ(effect_of(text), effect) << text;
}

TEST(PipelineReader, TellsSemicolonsThatSeparateFromThoseThatComment) {
  EXPECT_EQ(listing_of("add r1,r2,r3; sub r4,r1,r3 || nop"), "add r1, r2, r3; sub r4, r1, r3; nop");
  EXPECT_EQ(listing_of("add r1,r2,r3 ;add scalar in r2\n; sub r4,r1,r3\n/* a\nb */ nop // c"), "add r1, r2, r3; nop");
  EXPECT_EQ(listing_of("nop; sub r4 r1 r3#c\nnop; lw r1,4(r2) // c"), "nop; sub r4, r1, r3; nop; lw r1, 4(r2)");
  const Program doubtful = assemble("; sums\nadd r1,r2,r3 ; sub r4,r1,r3");
  EXPECT_EQ(doubtful.blocks.front().instructions.size(), 1);
  EXPECT_EQ(doubtful.warnings.size(), 1);
}

TEST(PipelineReader, EndsBlocksAtBranchesAndAtLabelsThatAreUsed) {
  EXPECT_EQ(listing_of("I1: nop\nI2: nop\nLoop: nop\nbnez r1, LOOP\nnop\nsyscall\nnop"),
            "nop; nop | nop; bnez r1, LOOP | nop; syscall | nop");
  EXPECT_EQ(listing_of(".set noreorder\n1: b 1b\nnop\n.set reorder\nb 1f\nnop\n1: nop"),
            "b 1b; nop | b 1f | nop | nop");
  EXPECT_EQ(listing_of(".data\ns: .asciiz \"a # b; add r1,r2,r3\"\nv: .word 1,\n 2, 3\n.text\nmain: nop"), "nop");
}

TEST(PipelineReader, NamesTheLineAndTheCauseOfAnError) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"nop\nadddi $t0, $t0, 1", "2: unknown MIPS instruction 'adddi'; did you mean"},
      {"add r1,r2,r3; sbu r4,r1,r3", "1: unknown MIPS instruction 'sbu'"},
      {"add r1, r2, r33", "1: there is no register or label 'r33'"},
      {"lw $t0, 4($t10)", "1: there is no register or label '$t10'"},
      {"add $t0, $t1, total", "1: 'add' takes (register, register, register)"},
      {"addi $t0, $t1, 4($t2)", "1: 'addi' takes (register, register, immediate)"},
      {"lw $t0, 4($t1", "1: "},
      {"add.d $f0, $t0, $f2", "1: 'add.d' takes (float register"},
      {"a: nop\na: nop", "2: the label 'a' is already defined"},
      {".macro done\n.end_macro", "1: '.macro' is not supported"},
      {".data\nadd $t0, $t0, $t0", "2: this instruction is in a data section"},
      {".set noreorder\nb l\nl: nop", "3: this is in a delay slot"},
      {".set noreorder\nl: b l", "2: this has no delay slot"},
      {"# nothing", "0: there are no instructions"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(error_of([&text = text] { assemble(text); }), HasSubstr(message));
}

TEST(PipelineReader, NamesTheLineAndTheCauseOfAnErrorInAMachine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"stages EX\nwidht 2", "2: 'widht' is not a keyword; did you mean 'width'?"},
      {"stages EX\nwidth 0", "2: expected a number from 1 to 32"},
      {"stages EX\nwidth 2\nwidth 2", "3: 'width' is given twice"},
      {"stages EX\nclass load 2 1", "0: give 'class integer', or 'class other'"},
      {"stages EX\nunit a 1\nclass other 2 2 b", "3: 'b' is not a unit; there are: a"},
      {"stages EX\nclass other 2 2", "2: a repeat above 1 needs a unit to hold"},
      {"stages A B\nclass other 1 1", "0: the line 'read' is missing"},
      {"stages A B\nread B\nexecute A\nmemory B\nbranch B\nclass other 1 1", "must come in that order"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(error_of([&text = text] { read_machine(Source("m", text)); }), HasSubstr(message));
}

bool conflict(const std::string& text, bool no_alias) {
  const Program program =
      assemble(".data\nx: .word 1, 2\nalso_y:\ny: .space 8\n.text\n" + text, {.no_alias = no_alias});
  const std::vector<Instruction>& code = program.blocks.front().instructions;
  return Aliasing(program).conflict(*std::ranges::find_if(code, &Instruction::is_store), code.back(), {0});
}

TEST(PipelineAliasing, AddressesShowThatAccessesAreApart) {
  for (const char* text : {"sw $t0, 0($a0); lw $t1, 4($a0)", "sw $t0, 0($a0); addi $a1, $a0, 8; lb $t1, -4($a1)",
                           "sw $t0, x+4; lw $t1, y", "la $a0, x; sw $t0, 4($a0); lw $t1, y+4"})
    EXPECT_FALSE(conflict(text, false)) << text;
}

TEST(PipelineAliasing, OnlyTheUserCanSayThatPointersAreApart) {
  for (const char* text : {"sw $t0, 0($a0); lw $t1, 4($a1)", "sw $t0, x+8; lw $t1, y", "sw $t0, also_y; lw $t1, y",
                           "sll $t2, $a2, 2; add $a0, $a0, $t2; add $a1, $a1, $t2; sw $t0, ($a0); lw $t1, ($a1)"}) {
    EXPECT_TRUE(conflict(text, false)) << text;
    EXPECT_FALSE(conflict(text, true)) << text;
  }
}

TEST(PipelineAliasing, SomeAccessesMayMeetWhateverTheUserSays) {
  for (const char* text : {"sw $t0, 0($a0); lb $t1, 3($a0)", "sdc1 $f0, 0($a0); lw $t1, 4($a0)",
                           "sw $t0, 0($a0); move $a1, $a0; lw $t1, 0($a1)", "sw $t0, 0($a0); lwl $t1, 6($a0)",
                           "sw $t0, 0($a0); addiu $a0, $a0, 0xfffc; lw $t1, 4($a0)", "sw $t0, 8($sp); lw $t1, 0($fp)",
                           "lw $a0, ($sp); lw $a1, ($sp); sw $t0, ($a0); lw $t1, ($a1)",
                           "add $a1, $a0, $t2; add $a2, $a0, $t3; sw $t0, ($a1); lw $t1, ($a2)"})
    EXPECT_TRUE(conflict(text, true)) << text;
}

}  // namespace
}  // namespace weft::hw::pipeline
