// What straight-line programs do not show: branches, atomics, pointers, the readers, witnesses and fences.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>

#include "hw/memory/fences.h"
#include "hw/memory/machine.h"
#include "properties/check.h"
#include "reports/hw/litmus/report.h"
#include "support/random.h"
#include "support/random_litmus.h"
#include "support/refusal.h"

namespace weft::hw::memory {
namespace {

using testing::HasSubstr;

/// `0:X0=0; | 0:X0=1;`
std::string states(const std::string& text, std::optional<Model> model = {}) {
  const Test test = test::read_litmus(text);
  std::vector<std::string> all;
  for (const FinalState& state : test::outcomes_of(test, model.value_or(default_model(test.architecture))).states)
    all.push_back(reports::state_of(test, state.values));
  return fmt::format("{}", fmt::join(all, " | "));
}

/// Without the column.
std::string refusal(const std::string& text) {
  std::string error = test::refusal_of([&] { states(text); });
  if (const std::size_t colon = error.find(':'); colon != std::string::npos)
    error.erase(colon, error.find(": ") - colon);
  return error;
}

/// P1 runs `code`, with X1 = x, X2 = y and X3 = z. Its first access reads P0's flag y into W0.
bool arm_allows(const std::string& first, const std::vector<std::string>& code, const std::string& outcome) {
  std::string text = "AArch64 T\n{ 0:X1=x; 0:X2=y; 1:X1=x; 1:X2=y; 1:X3=z; 0:X9=1; 1:X9=1 }\nP0|P1;\n" + first +
                     "|;\nSTLR W9,[X2]|LDR W0,[X2];\n";
  for (const std::string& line : code) text += "|" + line + ";\n";
  return test::outcomes_of(test::read_litmus(text + "exists 1:X0=1 /\\ " + outcome), Model::Armv8).has_asked_outcome;
}

/// Can a load of x, whose address depends on W5, run before the load of the flag?
bool load_passes(std::vector<std::string> code) {
  code.insert(code.end(), {"EOR W6,W5,W5", "LDR W7,[X1,W6,SXTW]"});
  return arm_allows("STR W9,[X1]", code, "1:X7=0");
}

bool store_passes(std::vector<std::string> code) {
  code.insert(code.end(), {"EOR W6,W5,W5", "STR W9,[X1,W6,SXTW]"});
  return arm_allows("LDR W0,[X1]", code, "0:X0=1");
}

TEST(Armv8, ABranchHoldsBackStoresButNotLoads) {
  EXPECT_TRUE(store_passes({}));
  EXPECT_FALSE(store_passes({"CBZ W0,Skip", "NOP", "Skip:"}));
  EXPECT_TRUE(load_passes({"CBZ W0,Skip", "STR W9,[X3]", "LDR W5,[X3]", "Skip:"}));
  EXPECT_FALSE(load_passes({"CMP W0,#1", "B.NE Skip", "ISB", "Skip:"}));
}

TEST(Armv8, DependenciesGoThroughMemory) {
  EXPECT_FALSE(load_passes({"STR W0,[X3]", "LDR W5,[X3]"}));
  EXPECT_TRUE(load_passes({"STR W0,[X3]", "STR W9,[X3]", "LDR W5,[X3]"}));
  EXPECT_FALSE(load_passes({"LDADD W0,W4,[X3]", "LDR W5,[X3]"}));
  EXPECT_TRUE(load_passes({"SWP W0,W5,[X3]"}));
}

TEST(Armv8, WhatACompareAndSwapComparesHoldsBackOnlyStores) {
  const std::vector<std::string> code{"EOR W4,W0,W0", "CAS W4,W9,[X3]", "LDR W5,[X3]"};
  EXPECT_TRUE(load_passes(code));
  EXPECT_FALSE(store_passes(code));
}

TEST(Armv8, ACompareAndSwapThatSucceedsMayTakeItsResultFromEitherSide) {
  const std::vector<std::string> through_address{"EOR W4,W0,W0", "ADD X3,X3,W4,SXTW", "CAS W5,W9,[X3]"};
  EXPECT_TRUE(load_passes(through_address));
  EXPECT_FALSE(store_passes(through_address));
  EXPECT_TRUE(store_passes({"EOR W5,W0,W0", "CAS W5,W9,[X3]"}));
  EXPECT_FALSE(load_passes({"EOR W5,W0,W0", "ADD X3,X3,W5,SXTW", "CAS W5,W9,[X3]"}));
}

TEST(Armv8, AnExclusiveStoreMayFailAndNeverLosesAnUpdate) {
  EXPECT_EQ(states("AArch64 T\n{0:X1=x; 1:X1=x}\nP0|P1;\nLDXR W0,[X1]|LDXR W0,[X1];\nADD W0,W0,#1|ADD W0,W0,#1;\n"
                   "STXR W2,W0,[X1]|STXR W2,W0,[X1];\nlocations [0:X2; 1:X2; x]"),
            "0:X2=0; 1:X2=0; [x]=2; | 0:X2=0; 1:X2=1; [x]=1; | 0:X2=1; 1:X2=0; [x]=1; | 0:X2=1; 1:X2=1; [x]=0;");
  EXPECT_EQ(states("AArch64 T\n{0:X1=x}\nP0;\nSTXR W2,W0,[X1];\nexists 0:X2=0"), "0:X2=1;");
}

TEST(Litmus, FollowsPointersThatAreRead) {
  const std::string text =
      "AArch64 T\n{a=1; b=2; int *p=&a; 0:X1=p; 0:X2=b; 1:X1=p}\nP0|P1;\nSTR X2,[X1]|LDR X3,[X1];\n|LDR "
      "W4,[X3];\nlocations [1:X3; 1:X4]";
  EXPECT_EQ(states(text), "1:X3=a; 1:X4=1; | 1:X3=b; 1:X4=2;");
  EXPECT_EQ(refusal("AArch64 T\n{0:X1=p}\nP0;\nLDR X3,[X1];\nLDR W4,[X3];"),
            "5: P0 can come here with an address that is no location");
}

TEST(Litmus, MindsTheWidthOfAnAccessThroughAPointer) {
  const std::string start = "AArch64 T\n{a=-1; int *p=&a; 0:X1=p; 0:X2=a; uint64_t 0:X4}\nP0;\nLDR X3,[X1];\n";
  EXPECT_EQ(states(start + "LDR W4,[X3];\nlocations [0:X4]"), "0:X4=4294967295;");
  EXPECT_THAT(refusal(start + "STR WZR,[X3];\nLDR X4,[X2];"), HasSubstr("5: 'a' is accessed with 32 and with 64"));
  EXPECT_THAT(refusal(start + "STR WZR,[X3];\nLDR X4,[X3];"), HasSubstr("6: 'a' is accessed with 32 and with 64"));
}

TEST(Litmus, AnImplicationBindsTighterThanAConjunctionAsInHerd) {
  const memory::Test test = test::read_litmus("X86 T\n{x=2}\nP0;\nexists x=0 /\\ x=1 => x=2");
  EXPECT_FALSE(test::outcomes_of(test, Model::Sc).has_asked_outcome);
  EXPECT_EQ(reports::condition_of(test), "exists ([x]=0 /\\ ([x]=1 => [x]=2))");
  const std::string grouped = R"(forall (([x]=0 /\ [x]=1) => ([x]=2 \/ [x]=3 /\ not ([x]=4))))";
  EXPECT_EQ(reports::condition_of(test::read_litmus("X86 T\n{}\nP0;\n" + grouped)), grouped);
}

TEST(Litmus, ShowsRegistersInHerdsOrder) {
  EXPECT_EQ(states("X86 T\n{}\nP0;\nlocations [x; 0:EBP; 0:EDI; 0:ESI; 0:EBX]"),
            "0:EBX=0; 0:ESI=0; 0:EDI=0; 0:EBP=0; [x]=0;");
  EXPECT_EQ(states("X86_64 T\n{}\nP0;\nlocations [0:r10d; 0:r8; 0:eax]"), "0:rax=0; 0:r8=0; 0:r10=0;");
  EXPECT_EQ(states("AArch64 T\n{}\nP0;\nlocations [0:X10; 0:W2]"), "0:X2=0; 0:X10=0;");
}

TEST(Litmus, RefusesPathsThatComputeTooMuch) {
  std::string text = "AArch64 T\n{0:X1=x}\nP0;\n";
  for (int i = 0; i < 11; ++i) text += fmt::format("LDR W0,[X1];\nCBZ W0,L{0};\nNOP;\nL{0}:;\n", i);
  for (int i = 0; i < 600; ++i) text += "ADD W2,W0,#1;\n";
  EXPECT_THAT(refusal(text), HasSubstr("a million values"));
}

TEST(Fences, SayWhenTheyAreWhatPassesALimit) {
  std::string text = "X86 T\n{}\nP0;\n";
  for (int i = 0; i < 30; ++i) text += "MOV [x],$1;\n";
  explorer::Control control;
  const auto repair = [&] { find_repair(test::read_litmus(text + "exists x=1"), Model::Tso, {control, 1U << 24U, 1}); };
  EXPECT_THAT(test::refusal_of(repair), HasSubstr("48 accesses and fences; the repair passes that limit"));
}

TEST(Litmus, WrapsAtTheWidthOfTheInstruction) {
  EXPECT_EQ(states("X86_64 T\n{y=-1; uint64_t z; uint32_t w}\nP0;\ndecl (x);\nincl (y);\ndecq (z);\ndecl "
                   "(w);\nlocations [w;x;y;z]"),
            "[w]=4294967295; [x]=-1; [y]=0; [z]=18446744073709551615;");
}

TEST(Litmus, GivesDeclaredCellsTheirTypesInAssembly) {
  EXPECT_EQ(states("AArch64 T\n{uint32_t 0:X1=-1; uint64_t 0:X2; int 0:X3}\nP0;\nADD X2,X1,#1;\nADD X3,X2,#5;\n"
                   "locations [0:X2; 0:X3]"),
            "0:X2=4294967296; 0:X3=5;");
  EXPECT_EQ(states("AArch64 T\n{0:X1=0x1ffffffff; int64_t 0:X2; int64_t 0:X3}\nP0;\nADD X2,X2,W1;\nADD X3,X3,W1,SXTW;\n"
                   "locations [0:X2; 0:X3]"),
            "0:X2=4294967295; 0:X3=-1;");
  EXPECT_THAT(refusal("X86_64 T\n{int x}\nP0;\nmovq $1,(x);"),
              HasSubstr("4: 'x' is declared with 32 and accessed with 64"));
  EXPECT_THAT(refusal("X86_64 T\n{int64_t x=-1}\nP0;\nmovl $1,(x);"), HasSubstr("4: 'x' is declared with 64"));
  EXPECT_THAT(refusal("X86 T\n{uint8_t x}\nP0;\nINC [x];"), HasSubstr("4: 'x' is declared with 8"));
}

TEST(Litmus, CUpdatesWrapAtTheWidthOfTheLocation) {
  const auto after_adding = [](const char* type, const char* start) {
    return states(
        fmt::format("C T\n{{x={}}}\nP0({}* x) {{ long old = atomic_fetch_add(x, 1); int sign = *x < 0; }}\n"
                    "locations [0:old; 0:sign; x]",
                    start, type));
  };
  EXPECT_EQ(after_adding("atomic_int", "2147483647"), "0:old=2147483647; 0:sign=1; [x]=-2147483648;");
  EXPECT_EQ(after_adding("atomic_long", "2147483647"), "0:old=2147483647; 0:sign=0; [x]=2147483648;");
  EXPECT_EQ(after_adding("_Atomic(unsigned)", "-1"), "0:old=4294967295; 0:sign=0; [x]=0;");
  EXPECT_EQ(after_adding("_Atomic int8_t", "127"), "0:old=127; 0:sign=1; [x]=-128;");
  EXPECT_EQ(after_adding("unsigned short int", "65535"), "0:old=65535; 0:sign=0; [x]=0;");
  EXPECT_EQ(after_adding("atomic_size_t", "-2"), "0:old=-2; 0:sign=0; [x]=18446744073709551615;");
  EXPECT_EQ(states("C T\n{x=-1}\nP0(int* x, int* e) { *e = 4294967295; int r = atomic_compare_exchange_strong(x, e, "
                   "4294967298); }\nlocations [0:r; x]"),
            "0:r=1; [x]=2;");
}

TEST(Litmus, CConvertsAsCDoes) {
  const std::map<std::string, std::string> cases{{"int r = 4294967297", "1"},
                                                 {"unsigned char r = -1", "255"},
                                                 {"long r = (short)65535", "-1"},
                                                 {"long r = (unsigned)-1", "4294967295"},
                                                 {"long r = -1 < 0u", "0"},
                                                 {"long r = -1L < 0u", "1"},
                                                 {"long r = -1 < 1UL", "0"},
                                                 {"long r = -1 == 0xffffffff", "1"},
                                                 {"long r = -1 == 4294967295", "0"},
                                                 {"long r = -0x80000000", "2147483648"},
                                                 {"uint8_t a = 255; long r = a + a", "510"},
                                                 {"unsigned a = 65536; long r = a * a", "0"},
                                                 {"int a = 4294967296; int r = 0; if (a) r = 1", "0"},
                                                 {"short r; r = 32768", "-32768"},
                                                 {"r = 4294967295", "4294967295"}};
  for (const auto& [code, value] : cases)
    EXPECT_EQ(states("C T\n{}\nP0() { " + code + "; }\nlocations [0:r]"), "0:r=" + value + ";") << code;
}

TEST(Litmus, CFollowsPointersWithTheirTypes) {
  EXPECT_EQ(
      states("C T\n{short a=-2; short* p=&a}\nP0(short** p) { short* q = *p; long r = *q; }\nlocations [0:q; 0:r]"),
      "0:q=a; 0:r=-2;");
  EXPECT_EQ(states("C T\n{a=-2; p=a}\nP0(int* p) { int q = *p; int r = *q; }\nlocations [0:q; 0:r]"), "0:q=a; 0:r=-2;");
}

TEST(Litmus, RefusesTypesThatAreUnknownOrDisagree) {
  const std::map<std::string, std::string> cases{
      {"{pid_t x}\nP0() {}", "2: the type 'pid_t' is not supported"},
      {"{float x=1}\nP0() {}", "2: the type 'float'"},
      {"{}\nP0(atomic_t* x) {}", "3: the type 'atomic_t'"},
      {"{}\nP0(volatile void* x) {}", "3: the type 'void'"},
      {"{}\nP0() { bool r = 2; }", "3: the type 'bool'"},
      {"{}\nP0() { short long r; }", "3: the type 'short long'"},
      {"{}\nP0(char* x) {}", "3: 'char' is signed on some machines"},
      {"{}\nP0() { int r = 010; }", "3: C reads a number with a leading zero as octal"},
      {"{}\nP0() { { int r; }\n{ long r; } }", "4: 'r' has another type already"},
      {"{long x}\nP0(int* x) {}", "3: 'x' is declared with 64 and with 32 bits"},
      {"{}\nP0(int* x, long* e) { atomic_compare_exchange_weak(x, e, 1); }", "3: the location and the expected value"},
      {"{}\nP0(int* x) {}\nexists x=4294967296", "4: this does not fit in the 32 bits of 'x'"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal("C T\n" + text), HasSubstr(message));
}

TEST(Litmus, RefusesWhatHerdGivesASpecialMeaning) {
  const std::map<std::string, std::string> cases{
      {"{0:X1=pte_x}\nP0;", "2: herd7's page-table entries are not supported, and 'pte_x' is for those"},
      {"{[PTE(x)]=(valid:0)}\nP0;", "2: herd7's page-table entries"},
      {"{0:X1=TTD(x)}\nP0;", "2: herd7's page-table entries"},
      {"{0:X1=(oa:PA(x))}\nP0;", "2: herd7's page-table entries"},
      {"{phy_x=1}\nP0;", "2: herd7's physical addresses"},
      {"{}\nP0;\nexists [PA(x)]=1", "4: herd7's physical addresses"},
      {"{0:X1=x:green}\nP0;", "2: herd7's memory tags"},
      {"{x.atag=1}\nP0;", "2: herd7's memory tags"},
      {"{[tag(x)]=:red}\nP0;", "2: herd7's memory tags"},
      {"{0:X1=:red}\nP0;", "2: herd7's memory tags"},
      {"{0:X1=pacda(x,0)}\nP0;", "2: herd7's authenticated pointers"},
      {"{}\nP0;\nexists ~fault(P0,x)", "4: herd7's faults"},
      {"{}\nP0;\nlocations [Fault(P0)]", "4: herd7's faults"},
      {"{}\nP0|P0.F;", "3: herd7's fault handlers"},
      {"{0:X1=NOP}\nP0;", "2: herd7's instructions as values"},
      {"{0:X1=instr:\"B .+4\"}\nP0;", "2: herd7's instructions as values"},
      {"{0:X1=P0:L}\nP0;\nL:;", "2: herd7's labels"},
      {"{0:X1=label:\"P0:L\"}\nP0;\nL:;", "2: herd7's labels"},
      {"{0:X1=L}\nP0;\nL:;", "4: 'L' is used as an address"},
      {"{%x0=x}\nP0;", "2: herd7's symbolic registers"},
      {"{pteval_t 0:X1}\nP0;", "2: the type 'pteval_t'"},
      {"{}\nP0;\nlocations [0:X0 uint64_t]", "4: expected ';' or ']'"},
      {"variant = vmsa\n{}\nP0;", "2: herd7's variants"},
      {"TTHM=P0:HD\n{}\nP0;", "2: herd7's hardware updates"},
      {"EL0=P0\n{}\nP0;", "2: herd7's exception levels"},
      {"MT=x:UC\n{}\nP0;", "2: herd7's memory types"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal("AArch64 T\n" + text), HasSubstr(message));
  EXPECT_EQ(states("C T\nUser code\n{tag=1; packet=2}\nP0(int* tag) {}\nlocations [packet; tag]"),
            "[packet]=2; [tag]=1;");
}

TEST(Litmus, OnlyALockedIncrementIsAtomic) {
  EXPECT_EQ(states("X86 T\n{}\nP0|P1;\nINC [x]|LOCK INC [x];\nforall x=2", Model::Sc), "[x]=1; | [x]=2;");
  EXPECT_EQ(states("X86 T\n{}\nP0|P1;\nLOCK; INC [x]|LOCK INC [x];\nforall x=2"), "[x]=2;");
}

TEST(Litmus, CEvaluatesOperandsInEitherOrder) {
  EXPECT_EQ(states("C T\n{}\nP0(int* x) { atomic_store(x, 1); }\nP1(int* x) { int r = atomic_load(x) - atomic_load(x); "
                   "}\nexists 1:r=1"),
            "1:r=-1; | 1:r=0; | 1:r=1;");
}

TEST(Litmus, AWeakCompareExchangeMayFailAndAFailureWritesBack) {
  EXPECT_EQ(states("C T\n{}\nP0(int* x, int* e) { int r = atomic_compare_exchange_weak(x, e, 2); }\nexists 0:r=0"),
            "0:r=0; | 0:r=1;");
  EXPECT_EQ(states("C T\n{x=5}\nP0(int* x, int* e) { if (!atomic_compare_exchange_strong(x, e, 2) && *e > 4) *x = 7; "
                   "else *x = 8; }\nlocations [e; x]"),
            "[e]=5; [x]=7;");
}

TEST(Litmus, RefusesWhatItCannotJudgeByNameAndLine) {
  const std::map<std::string, std::string> cases{
      {"PPC T\n{}", "1: the architecture 'PPC' is not supported"},
      {"X86 T\nVariant=mixed\n{}", "2: herd7's variants"},
      {"X86 T\n{}\nP0;\nSFENCE;", "4: the instruction 'SFENCE' is not supported"},
      {"X86 T\n{}\nP0;\nLOCK MOV [x],$1;", "4: the instruction 'LOCK MOV' is not supported"},
      {"X86 T\n{}\nP0|P1;\nMOV [x],$1;", "4: each row must have 2 cells"},
      {"X86 T\n{}\nP0;\nL:;\nJMP L;", "5: this branch goes backward"},
      {"X86 T\n{}\nP0;\nexists 1:EAX=0", "4: there is no thread P1"},
      {"X86 T\n{}\nP0;\nexists 0:EXX=0", "4: 'EXX' is not a register"},
      {"X86 T\n{}\nP0;\nexists x=0 x=1", "4: expected the end of the file"},
      {"X86 T\n{ (* }\nP0;", "2: this comment is never closed"},
      {"X86_64 T\n{}\nP0;\nmovl $1,(x);\nmovq $1,(x);", "5: 'x' is accessed with 32 and with 64 bits"},
      {"AArch64 T\n{}\nP0;\nLDRB W0,[X1];", "4: the instruction 'LDRB' is not supported"},
      {"AArch64 T\n{0:X1=x}\nP0;\nLDR W0,[X1],#4;", "4: expected '|' or ';'"},
      {"AArch64 T\n{0:X1=x;\n0:X1=y}\nP0;", "3: '0:X1' has another initial value"},
      {"AArch64 T\n{int t[2]}\nP0;", "2: arrays are not supported"},
      {"C T\n{}\nP0(int* x) {\nwhile (*x) {}\n}", "4: loops are not supported"},
      {"C T\n{}\nP0(int* x) {\nWRITE_ONCE(*x, 1);\n}", "4: the function 'WRITE_ONCE' is not supported"},
      {"C T\n{}\nP0(int* x) {\natomic_load_explicit(x, memory_order_consume);\n}",
       "4: the order 'memory_order_consume'"},
      {"C T\n{}\nP0(int* x) {\nint r = 1; *x = --r;\n}", "4: '++' and '--' are not supported"},
      {"C T\n{}\nP0(int* x) {\n*y = 1;\n}", "4: 'y' is not declared"},
      {"X86 T\n{}\nP0;\nexists " + std::string(100'000, '('), "4: the condition is nested"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text), HasSubstr(message));
}

TEST(Litmus, AMachineIsASystemLikeAnyOther) {
  const memory::Test test = test::read_litmus("X86 T\n{}\nP0|P1;\nINC [x]|INC [x];");
  explorer::Control control;
  const properties::Verdict verdict =
      properties::check(*reordering_machine(test, Model::Tso, false), {.threads = 2}, control);
  EXPECT_EQ(verdict.outcome, properties::Outcome::Verified);
  EXPECT_EQ(verdict.counts.states, test::outcomes_of(test, Model::Tso).explored);
}

/// A random program that asks about one of its outcomes: one that no interleaving gives, if it has any.
Test random_question(Model model) {
  const test::LitmusProgram program = test::random_litmus_program(false);
  const std::string text = model == Model::Armv8 ? test::as_aarch64(program) : test::as_c(program);
  const Test open = test::read_litmus(text);
  const FinalState state =
      std::ranges::min(test::outcomes_of(open, model, true).states, {}, &FinalState::is_sequential);
  std::string condition = reports::state_of(open, state.values);
  for (std::size_t at = 0; (at = condition.find(';')) != std::string::npos;) condition.replace(at, 1, " /\\");
  RC_LOG() << text << condition;
  return test::read_litmus(text + "exists " + condition + " true");
}

RC_GTEST_PROP(Witness, ReadsWhatMemoryOrItsOwnStoreHolds, ()) {
  using Kind = Witness::Step::Kind;
  const Model model = test::one_of({Model::Tso, Model::Pso, Model::Armv8, Model::Rc11});
  const Test test = random_question(model);
  const Witness witness = test::outcomes_of(test, model, true).witness.value_or(Witness{});
  RC_ASSERT(!witness.steps.empty());
  std::map<std::string, Reading> memory;
  for (const Witness::Step& step : witness.steps) {
    if ((step.kind == Kind::Write || step.kind == Kind::Drain) && !step.newer) memory[step.location] = step.value;
    if (step.kind != Kind::Read) continue;
    RC_ASSERT(step.value == (step.source ? witness.steps[*step.source].value : Reading{}));
    RC_ASSERT(step.is_forwarded || step.newer || step.value == memory[step.location]);
  }
  RC_ASSERT(std::vector({memory["x0"], memory["x1"]}) ==
            std::vector(witness.final_state.end() - 2, witness.final_state.end()));
}

RC_GTEST_PROP(Fences, AreEnoughAndNoOneOrTwoEditsAreBetter, ()) {
  const Model model = test::one_of({Model::Tso, Model::Pso, Model::Armv8, Model::Rc11});
  const Test test = random_question(model);
  explorer::Control control;
  const Repair repair = find_repair(test, model, {control, std::size_t{1} << 28U, 1}).value_or(Repair{});
  RC_ASSERT((repair.kind == Repair::Kind::Impossible) == test::outcomes_of(test, Model::Sc).has_asked_outcome);
  if (repair.kind != Repair::Kind::Found) return;
  const auto suffice = [&](const std::vector<Edit>& edits) {
    return !test::outcomes_of(edited(test, edits), model).has_asked_outcome;
  };
  const auto price = [](const std::vector<Edit>& edits) {
    unsigned cost = 0;
    for (const Edit& edit : edits) cost += edit.cost;
    return std::pair(edits.size(), cost);
  };
  RC_ASSERT(suffice(repair.edits));
  const std::vector<Edit> edits = possible_edits(test);
  for (std::size_t i = 0; i < edits.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const std::vector<Edit> other = i == j ? std::vector{edits[i]} : std::vector{edits[i], edits[j]};
      RC_ASSERT(price(other) >= price(repair.edits) || !suffice(other));
    }
  }
}

}  // namespace
}  // namespace weft::hw::memory
