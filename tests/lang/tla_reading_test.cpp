// From the text of TLA+ modules and configurations to a Spec. What is accepted, and what it means, is as in SANY and
// TLC.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lang/tla/modules/standard_modules.h"
#include "lang/tla/resolve/print.h"
#include "lang/tla/resolve/read_spec.h"
#include "lang/tla/syntax/outline.h"
#include "support/refusal.h"

namespace weft::tla::reading_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Files = std::map<std::string, std::string>;
using Table = std::vector<std::pair<std::string, std::string>>;

std::string module(const std::string& name, const std::string& units) {
  return fmt::format("---- MODULE {} ----\n{}\n====\n", name, units);
}

std::shared_ptr<const ParsedSpec> parse(const Files& files, const std::string& first = "Root.tla",
                                        const std::string& config = "") {
  const auto read = [&](const std::string& path) {
    if (!files.contains(path)) throw InputError(Diagnostic{.file = path, .message = "there is no such file"});
    return std::make_shared<const Source>(path, files.at(path));
  };
  return parse_spec({read(first), config, {"library"}, read});
}

std::unique_ptr<Spec> spec_of(const std::string& units, const std::string& configuration = "", Files files = {},
                              const std::vector<text::Definition>& definitions = {}) {
  files.insert({{"Root.tla", module("Root", units)}, {"Root.cfg", configuration}});
  return resolve(*parse(files), definitions);
}

/// Returns the first assumption, and after it the definitions, on one line.
std::string meaning_of(const std::string& units, const std::string& configuration = "", const Files& files = {}) {
  const std::string all = print(*spec_of(units, configuration, files));
  std::string text = all.substr(all.find(": ", all.find("\nassume")) + 2);
  text.pop_back();
  std::ranges::replace(text, '\n', ';');
  return text;
}

std::string expression(const std::string& text) {
  const auto spec = spec_of("EXTENDS Integers, Sequences, TLC\nVARIABLES x, y\nE ==\n" + text, "INIT E NEXT E");
  return print(*spec, *spec->definitions.front().body);
}

std::string error_of(const std::string& units, const std::string& configuration = "", const Files& files = {}) {
  return test::refusal_of([&] { spec_of(units, configuration, files); });
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(TlaSyntax, HasThePrecedenceOfSany) {
  for (const auto& [text, expected] : Table{
           {"1 + 2 * 3 - 4", "(plus 1 (minus (times 2 3) 4))"},
           {"1 - 2 - 3 + 4", "(plus (minus (minus 1 2) 3) 4)"},
           {"-1 * 2 - -3 ^ 2", "(minus (negate (times 1 2)) (negate (power 3 2)))"},
           {R"(~ x = y /\ x /\ y => x)", "(implies (and (not (equal $x $y)) $x $y) $x)"},
           {R"(SUBSET x \cup y)", "(union (powerset $x) $y)"},
           {R"(x \X y \X (x \X y))", "(product $x $y (product $x $y))"},
           {"x'[1, 2].a # y.IF'",
            R"((not (equal (apply (apply (prime $x) (tuple 1 2)) "a") (prime (apply $y "IF")))))"},
           {"1 :> 2 @@ x", "(TLC.@@ (TLC.:> 1 2) $x)"},
           {"1 + IF x THEN 2 ELSE 3 + 4", "(plus 1 (if $x 2 (plus 3 4)))"},
           {"[]<>x ~> y", "(leads-to (always (eventually $x)) $y)"},
           {"1 * name :: 2 + 3", "(plus (times 1 2) 3)"},
           {"+(1, 2) =< 3", "(less-or-equal (plus 1 2) 3)"},
           {"∀ i ∈ ℕ : ⟨i⟩ ∉ x ∨ ¬ y", "(forall i (nat) (or (not (in (tuple #0) $x)) (not $y)))"},
       })
    EXPECT_EQ(expression(text), expected) << text;
}

TEST(TlaSyntax, EndsJunctionListsByColumn) {
  for (const auto& [text, expected] : Table{
           {"/\\ \\/ 1\n   \\/ 2\n/\\ 3", "(and (or 1 2) 3)"},
           {"/\\ 1\n/\\ 2\n=> 3", "(implies (and 1 2) 3)"},
           {"/\\ 1\n/\\ 2\n => 3", "(and 1 (implies 2 3))"},
           {"/\\ \\E i \\in x : 1\n/\\ 2", "(and (exists i $x 1) 2)"},
           {"/\\ \\E i \\in x : 1\n /\\ 2", "(and (exists i $x (and 1 2)))"},
           {"CASE 1 -> /\\ CASE 2 -> 3\n[] OTHER -> 4", "(case 1 (and (case 2 3)) 4)"},
           {"\\/ 1\n\\lor 2 => 3", "(implies (or (or 1) 2) 3)"},
           {"(*😀*) /\\ 1 => 2\n       /\\ 3", "(and (implies 1 2) 3)"},
           {"(*\xB0*) /\\ 1 => 2\n      /\\ 3", "(and (implies 1 2) 3)"},
           {"  \t\\/ 1 => 2\n        \\/ 3", "(or (implies 1 2) 3)"},
           {"(* é→ *) ∨ 1 ⇒ 2\n         ∨ 3", "(or (implies 1 2) 3)"},
       })
    EXPECT_EQ(expression(text), expected) << text;
}

TEST(TlaSyntax, ReadsEachForm) {
  for (const auto& [text, expected] : Table{
           {R"(<<\b101, \o17, \hFf, "a\"\\", BOOLEAN>> (* (* *) \* *))",
            R"((tuple 5 15 255 "a\"\\" (set FALSE TRUE)))"},
           {R"({x \in y})", "(set (in $x $y))"},
           {R"({<<a, b>> \in y : a})", "(filter <a b> $y #1)"},
           {R"({a - c : a, b \in x, c \in y})", "(map a b c $x $x $y (minus #2 #0))"},
           {R"([a \in x |-> [b \in a, 1c \in a |-> a]])", "(function a $x (function b 1c #0 #0 #2))"},
           {R"(\A a \in x : \E b, c \in a : b)", "(forall a $x (exists b #0 (exists c #1 #1)))"},
           {"[[a |-> 1] -> [a : x]]", R"((function-set (record "a" 1) (record-set "a" $x)))"},
           {"[x EXCEPT ![1].a = @, ![2] = [@ EXCEPT ![@] = @]]",
            R"((except (except $x 1 "a" #0) 2 (except #0 #0 #0)))"},
           {R"([x \in y /\ y]_x)", "(step-or-stutter (and (in $x $y) $y) $x)"},
           {R"(WF_x(y) /\ SF_<<x>>(<<y>>_x))",
            "(and (weak-fairness $y $x) (strong-fairness (step-that-changes $y $x) (tuple $x)))"},
           {"SortSeq(x, <)", "(TLC.SortSeq $x (lambda:2 (less #1 #0)))"},
           {"LET a == 1 F(b) == a c == 2 IN F(c)", "(let 1 (let 2 (F^1 #0)))"},
       })
    EXPECT_EQ(expression(text), expected) << text;
}

TEST(TlaSyntax, PassesOverProofs) {
  EXPECT_EQ(meaning_of(R"(THEOREM ASSUME NEW n \in {}, NEW F(_), ASSUME TRUE PROVE TRUE PROVE F(n)
                          <1>a. PICK m \in {} : TRUE BY ONLY <1>a, Unknown DEF +, I!Op
                          <1> DEFINE p == 1  q(z) == 2
                          <1>2 CASE TRUE
                            <2> SUFFICES ASSUME NEW k PROVE TRUE OBVIOUS
                            <2> QED
                          <1>. QED
                            PROOF <*> TAKE r <*> QED <+> QED OMITTED
                          USE TRUE
                          LEMMA Named == 1 BY DEF Named
                          a ++ b == 2
                          AXIOM FALSE
                          ASSUME Named ++ Named!:)"),
            "(++ (Named) (Named!:));Named == 1;Named!: == 1;++(a b) == 2");
}

TEST(TlaSyntax, LimitsDepthButNotLength) {
  EXPECT_EQ(expression(repeated("x /\\ ", 10'000) + "x"), "(and" + repeated(" $x", 10'001) + ")");
  EXPECT_EQ(expression(repeated("\\/ x\n", 10'000)), "(or" + repeated(" $x", 10'000) + ")");
  std::string chain = "D0 == 0\n";
  for (int i = 1; i <= 5000; ++i) chain += fmt::format("D{} == D{}\n", i, i - 1);
  EXPECT_EQ(spec_of(chain + "ASSUME D5000")->definitions.size(), 5001U);
  EXPECT_EQ(error_of("ASSUME " + repeated("[a |-> ", 490) + "1" + repeated("]", 490)), "accepted");
  EXPECT_EQ(error_of("ASSUME " + repeated("{} \\cup ", 990) + "{}"), "accepted");
  for (const char* opening :
       {"(", "{", "~", "1 @@ ", "x[", "WF_", "[1]_", "LET a == ", "LET I == INSTANCE TLC WITH a <- "})
    EXPECT_THAT(error_of("ASSUME " + repeated(opening, 5000)), HasSubstr("deeper than the limit of")) << opening;
  EXPECT_THAT(error_of("", "CONSTANT C = " + repeated("{", 5000)), HasSubstr("deeper than the limit of"));
}

TEST(TlaNames, BecomeCallsAndLocals) {
  for (const auto& [units, expected] : Table{
           {"F(G(_), a) == G(a)  H(b) == b  ASSUME F(H, 1)", "(F (lambda:1 (H #0)) 1);H(b) == #0;F(G a) == (#1 #0)"},
           {"F(_**_, -._) == -(1 ** 2)  ASSUME F(=, ~)",
            "(F (lambda:2 (equal #1 #0)) (lambda:1 (not #0)));F(** -.) == (#0 (#1 1 2))"},
           {"a ^+ == a  a (+) b == b^+  ASSUME 1 \\oplus 2", "(\\oplus 1 2);\\oplus(a b) == (^+ #0);^+(a) == #0"},
           {"f[n \\in {}] == f[n]  ASSUME f", "(f);f == (function:1 n (set) (apply (f) #0))"},
           {"ASSUME \\E v \\in {} : LET RECURSIVE F(_)  a == F(v)  F(n) == a  b == 1 IN F(b)",
            "(exists v (set) (let 1 (F^1 #0)));F(n) == (a^1);a == (F^0 #0)"},
           {"A(p) == /\\ 1\n        /\\ \\A v \\in p : here(v) :: <<p, v>>\nASSUME <<A(0)!1, A(0)!here(2), "
            "A(0)!2!(3)!>> >>",
            "(tuple (A!1 0) (A!here 0 2) (A!2!!>> 0 3));A!1(p) == 1;A!here(p v) == (tuple #1 #0);A!2!!>>(p v) == #0"},
           {"A == LET a == 1 IN here :: a  ASSUME A!here", "(A!here);A!here == (let 1 #0)"},
       })
    EXPECT_EQ(meaning_of(units), expected) << units;
}

TEST(TlaNames, LeaveWhatCannotBeEvaluatedToTheEvaluator) {
  for (const auto& [units, expected] : Table{
           {"ASSUME 1.5", "a decimal number cannot be evaluated"},
           {"ASSUME 2147483648", "integers have 32 bits"},
           {"ASSUME \\A v : v", "'\\A' cannot be evaluated without a set"},
           {"ASSUME \\EE v : v", "'\\EE' cannot be checked"},
           {"ASSUME 1 -+-> 2", "'-+->' cannot be checked"},
           {"None == CHOOSE v : TRUE  ASSUME None", "with 'CONSTANT None = None' in the configuration"},
           {"EXTENDS Reals  ASSUME 1 / 2", "'/' of module Reals is not supported"},
           {"A == CASE 1 -> 2  ASSUME A!1!2", "this way of naming a part of a definition is not supported"},
           {"THEOREM T == ASSUME TRUE PROVE TRUE  ASSUME T", "ASSUME ... PROVE has no value"},
       })
    EXPECT_THAT(spec_of(units)->refusals, ElementsAre(HasSubstr(expected))) << units;
}

TEST(TlaInstances, SubstituteAndHandOnTheirParameters) {
  const Files files{{"M.tla", module("M", "CONSTANT C, Op(_)  ASSUME FALSE  A(n) == Op(C)  B == A(1)")},
                    {"library/N.tla", module("N", "CONSTANT D  J(q) == INSTANCE M WITH C <- <<D, q>>, Op <- ~")}};
  for (const auto& [units, expected] : Table{
           {"C == 1  Op(a) == a  INSTANCE M  ASSUME A(2)", "(A 2);A(n) == (Op (C));C == 1;Op(a) == #0"},
           {"I(C) == INSTANCE M WITH Op <- LAMBDA a : C  ASSUME I(5)!B",
            "(I!B 5);I!B(C) == (I!A #0 1);I!A(C n) == (I!Op #1 #1);I!Op(C a) == #1"},
           {"I(Op(_)) == INSTANCE M WITH C <- TRUE  ASSUME I(~)!B",
            "(I!B (lambda:1 (not #0)));I!B(Op) == (I!A (lambda:1 (#1 #0)) 1);I!A(Op n) == (#1 TRUE)"},
           {"I(D) == INSTANCE N  ASSUME I(1)!J(2)!A(3)",
            "(I!J!A 1 2 3);I!J!A(D q n) == (not (I!J!C #2 #1));I!J!C(D q) == (tuple #1 #0)"},
           {R"(ASSUME \E C \in {} : LET I == INSTANCE M WITH Op <- ~ IN \E v \in {} : I!B)",
            "(exists C (set) (exists v (set) (I!B^1)));I!B == (I!A^0 1);I!A(n) == (not #1)"},
           {"CONSTANT Z  K == 1\n---- MODULE In ----\nCONSTANT L  E == <<K, L>>\n====\nI == INSTANCE In WITH L <- K  "
            "ASSUME I!E",
            "(I!E);I!E == (tuple (K) (K));K == 1"},
           {"S(n) == INSTANCE Sequences  ASSUME S(1)!Len(2)", "(Sequences.Len 2)"},
       })
    EXPECT_EQ(meaning_of(units, "CONSTANT Z = 0", files), expected) << units;
}

TEST(TlaInstances, ShowTheirVariablesUnlessTheyOnlyRename) {
  const Files files{{"M.tla", module("M", "VARIABLES u, v  A == ENABLED <<u, v>>")},
                    {"N.tla", module("N", "VARIABLES u, v  INSTANCE M")}};
  for (const auto& [instance, expected] : Table{
           {"M WITH u <- y, v <- x", "(enabled (tuple $y $x))"},
           {"N WITH u <- y, v <- x", "(enabled (tuple $y $x))"},
           {"M WITH u <- x, v <- x", "(enabled:1 (tuple (substitute u:1 $x) (substitute v:1 $x)))"},
           {"N WITH u <- x, v <- {y}",
            "(enabled:2 (tuple (substitute u:2 (substitute u:1 $x)) (substitute v:2 (substitute v:1 (v)))))"},
       }) {
    const auto spec = spec_of("VARIABLES x, y  INSTANCE " + instance, "INIT A NEXT A", files);
    EXPECT_EQ(print(*spec, *spec->definitions.front().body), expected) << instance;
  }
}

TEST(TlaInstances, AreWarnedOfIfAnEarlierOneHidesThem) {
  const Files files{{"M.tla", module("M", "EXTENDS Naturals  CONSTANT C  A == C")}};
  const auto warnings = [&](const std::string& second) {
    return spec_of("INSTANCE M WITH C <- 1  INSTANCE M WITH C <- " + second, "", files)->warnings;
  };
  EXPECT_THAT(warnings("1"), IsEmpty());
  EXPECT_THAT(warnings("2"),
              ElementsAre(testing::Field(&Diagnostic::message, StartsWith("'A' of module M is already here"))));
}

TEST(TlaModules, KeepTheirOwnMeaningWhereTlcHasNoCodeForThem) {
  const auto most = [](const std::string& body) {
    return meaning_of("EXTENDS FiniteSetsExt  ASSUME Max({})", "",
                      {{"FiniteSetsExt.tla", module("FiniteSetsExt", "EXTENDS Naturals  Max(S) == " + body)}});
  };
  EXPECT_EQ(most(R"(CHOOSE a \in S : \A b \in S : a \geq b)"), "(FiniteSetsExt.Max (set))");
  EXPECT_THAT(most(R"(CHOOSE a \in S : \A b \in S : b \geq a)"), StartsWith("(Max (set))"));
  EXPECT_EQ(meaning_of("EXTENDS Reals  ASSUME 6 / 2", "", {{"Reals.tla", module("Reals", "a / b == a")}}),
            "(/ 6 2);/(a b) == #1");
  EXPECT_THAT(spec_of("EXTENDS TLC  ASSUME JavaTime", "", {{"TLC.tla", module("TLC", "JavaTime == 1")}})->refusals,
              ElementsAre(HasSubstr("not supported")));
}

TEST(TlaModules, ShareWhatTwoOfThemDeclareAlike) {
  const Files files{{"M.tla", module("M", "VARIABLE x  A == x")}, {"N.tla", module("N", "VARIABLE x  B == x")}};
  EXPECT_THAT(print(*spec_of("EXTENDS M, N", "INIT A NEXT B", files)),
              testing::AllOf(HasSubstr("variables x\n"), HasSubstr("B == $x")));
}

TEST(TlaModules, AreFoundBesideTheSpecThenOnThePathThenAmongTheStandardOnes) {
  const Files files{{"a/Root.tla", "prose \"\n-----\nMODULE history\n" + module("Root", "EXTENDS M, Bags, Last, TLC") +
                                       "more (*\n" + module("Last", "")},
                    {"a/Root.cfg", ""},
                    {"a/Other.cfg", ""},
                    {"a/M.tla", module("M", "")},
                    {"library/M.tla", "unread"},
                    {"library/Bags.tla", module("Bags", "")}};
  EXPECT_THAT(parse(files, "a/Root.cfg")->paths,
              ElementsAre("a/Root.tla", "a/Root.cfg", "a/M.tla", "library/Bags.tla"));
  EXPECT_EQ(parse(files, "a/Root.tla", "Other")->paths[1], "a/Other.cfg");
  EXPECT_THAT(test::refusal_of([&] { parse(files, "a/Other.cfg"); }), HasSubstr("there is no Other.tla beside this"));
  for (const StandardModule& standard : standard_modules())
    EXPECT_NO_THROW(check_names(*parse({{"Root.tla", module("Root", fmt::format("EXTENDS {}", standard.name))}})));
}

TEST(TlaConfiguration, ReplacesWhatTlcReplaces) {
  const Files files{{"M.tla", module("M", "LOCAL INSTANCE Naturals  CONSTANT C  A == C  B == <<A, Nat>>")}};
  const std::string instance = "EXTENDS Naturals  R == 1  INSTANCE M WITH C <- 2  ASSUME <<A, B, Nat>>";
  for (const auto& [configuration, expected] : Table{
           {"A = a", "(tuple (A) (B) (nat));A == @a;B == (tuple (A~2) (nat));A~2 == (C);C == 2"},
           {"A = [M] a", "(tuple (A) (B) (nat));A == @a;B == (tuple (A) (nat))"},
           {"A <- [M] R  Nat <- R", "(tuple (R) (B) (R));R == 1;B == (tuple (R) (nat))"},
           {"A <- [M] R  Nat <- [M] R  R = -3", "(tuple (R) (B) (R));R == -3;B == (tuple (R) (R))"},
       })
    EXPECT_EQ(meaning_of(instance, "CONSTANT " + configuration, files), expected) << configuration;
  EXPECT_EQ(
      meaning_of("EXTENDS M  R == C  I == INSTANCE M WITH C <- 2  ASSUME <<I!A, I!B>>", "CONSTANT C = 1 A <- R", files),
      "(tuple (I!A) (I!B));I!A == (I!C);I!B == (tuple (I!R) (nat));I!C == 2;I!R == (I!C)");
  EXPECT_THAT(
      meaning_of("CONSTANT F(_)  ASSUME F(1)", R"(CONSTANT F(1) = {"s", TRUE, {}} F(2) = 0)"),
      StartsWith(R"((F 1);F(_) == (case (and (equal #0 1)) (set "s" TRUE (set)) (and (equal #0 2)) 0 (refused)"));
}

TEST(TlaConfiguration, HasEachStatement) {
  const auto spec = spec_of(
      "CONSTANTS N, M  A == N  B == M",
      "CONSTANTS N = 1 M <- A a = a Nn = 2 \\* a comment\nSPECIFICATION A INVARIANTS A B INVARIANT A PROPERTY B "
      "CONSTRAINT A ACTION-CONSTRAINT B SYMMETRY A VIEW B ALIAS A POSTCONDITIONS A B CHECK_DEADLOCK FALSE",
      {}, {{"M", "{ b,c }"}});
  EXPECT_EQ(
      print(*spec),
      "names \"b\" \"c\"\nvariables\ndeadlock false\nspecification A: (A)\ninvariant A: (A)\ninvariant B: (B)\n"
      "invariant A: (A)\nproperty B: (B)\nconstraint A: (A)\naction-constraint B: (B)\nsymmetry A: (A)\nview B: (B)\n"
      "alias A: (A)\npostcondition A /\\ B: (and (A) (B))\nA == (N)\nB == (M)\nN == 1\nM == (set @b @c)\n");
  EXPECT_THAT(spec->settings, ElementsAre("N = 1", "M = {b, c}", "a = a", "Nn = 2"));
  ASSERT_EQ(spec->warnings.size(), 1U);
  EXPECT_THAT(spec->warnings[0].message,
              StartsWith("this has no effect, since module Root has no constant or definition 'Nn'"));
  EXPECT_THAT(test::refusal_of([] { spec_of("", "", {}, {{"N", "1"}}); }), HasSubstr("no constant or definition 'N'"));
}

TEST(TlaStrings, AreInTheOrderInWhichTlcMeetsThem) {
  const Files files{{"M.tla", module("M", R"(late == "second"  THEOREM TRUE BY "third")")}};
  const auto spec = spec_of(R"(EXTENDS M, TLC  CONSTANT C
                               ASSUME {"zebra", "apple", "val", "third", "second", "late", C, [field |-> {"of" : v \in "set"}]})",
                            R"(CONSTANT C = {z, "y"})", files);
  EXPECT_THAT(spec->names,
              ElementsAre("z", "y", "field", "late", "val", "second", "third", "zebra", "apple", "set", "of"));
  EXPECT_THAT(spec_of(R"(EXTENDS Integers  ASSUME {"none", "MODULE", "0", "7", ",", "-", "=", 7})")->names,
              ElementsAre("=", "-", ",", "7", "0", "none", "MODULE"));
}

TEST(TlaErrors, InModulesHaveAPlaceAndACause) {
  const Files files{{"M.tla", module("M", "CONSTANT C  LOCAL Hidden == 1  Shown == 2")},
                    {"Loop.tla", module("Loop", "EXTENDS Root")},
                    {"Misnamed.tla", module("Other", "")}};
  for (const auto& [units, expected] : Table{
           {"A == (* (* *)", "2:6: this comment has no end"},
           {"A == \"a", "2:6: this string has no end"},
           {R"(A == "\q")", "2:7: a string has no such escape"},
           {"A == 1 ; 2", "2:8: unexpected character ';'"},
           {"A == 1 != 2", "2:8: expected a definition, found '!'; 'is not equal to' is written '#' or '/='"},
           {"A == a != 2", "2:9: expected a name, found '='; 'is not equal to'"},
           {"A == IF 1 == 2", "2:11: expected 'THEN', found '=='; '==' defines a name, and '=' compares"},
           {R"(A == 1 /\ 2 \/ 3)", R"(2:13: it is not clear whether '/\' or this '\/' applies first)"},
           {"A == \\land 1", "2:6: expected an expression"},
           {"A == 1 = 2 = 3", "2:12: it is not clear whether"},
           {"A == /\\ 1 =\n  2", "3:3: expected an expression, but '2' ends the item of a list"},
           {"A == [a |-> 1, a |-> 2]", "2:16: the field 'a' is given twice"},
           {"A == LAMBDA a : a", "2:6: a LAMBDA can only be the argument of an operator"},
           {"A == CHOOSE a, b \\in {} : a", "2:16: CHOOSE binds one name, or one tuple"},
           {"THEOREM TRUE <1>1 TRUE", "3:1: expected a step of the proof, whose last one is QED"},
           {"---- MODULE In ----", "3:5: expected a definition, found the end of the file; a module ends with"},
           {"Count == 1  A == Cuont", "2:18: 'Cuont' is not defined; did you mean 'Count'?"},
           {"A == -1", "2:6: '-' is not defined; add Integers to EXTENDS"},
           {"A == B\nB == 1", "2:6: 'B' is not defined yet; its declaration on line 3 must come before this"},
           {"A(n) == A(n)",
            "2:9: 'A' is not defined yet; an operator that uses itself must first be declared RECURSIVE"},
           {R"(A == \E a \in {}, b \in a : b)", "2:25: 'a' is not defined"},
           {"A == @", "2:6: '@' has a meaning only in a new value of an EXCEPT"},
           {"a == 1  B(a) == 2", "2:11: 'a' is already declared on line 2"},
           {"EXTENDS Sequences  Len == 1", "2:20: 'Len' is already declared in module Sequences"},
           {"a \\cup b == 1", "2:3: '\\cup' is part of TLA+, and cannot be declared again"},
           {"F(a) == a  A == F(1, 2)", "2:17: 'F' takes 1 argument, but is given 2"},
           {"F(G(_)) == 1  A == F(1)", "2:22: an operator that takes 1 argument is needed here"},
           {"F(G(_)) == 1  A == F(=)", "2:22: an operator that takes 1 argument is needed here, which '=' is not"},
           {"F(G(_)) == 1  A == F(F)", "2:22: 'F' takes an operator, so it cannot be passed as one"},
           {"F(G(_)) == G(1)  A(b) == b  C == F(A(1))",
            "2:36: an operator is needed here, so 'A' must have no arguments"},
           {"F(a) == 1  A == F(LAMBDA b : b)", "2:19: a value is needed here, not an operator"},
           {"RECURSIVE F(_)", "2:11: 'F' is declared RECURSIVE, but is not defined after that"},
           {"RECURSIVE F(_)  F == 1", "2:17: RECURSIVE on line 2 says that 'F' takes 1 argument"},
           {"A == {1}  B == A!2", "2:18: '{1}' has no part 2"},
           {"A == {1}  B == A!b", "2:18: '{1}' has no label 'b'"},
           {"CONSTANT A  B == A!1", "2:20: 'A' is neither an instance nor a definition"},
           {"EXTENDS Sequence", "2:9: there is no Sequence.tla beside the spec or on the search path"},
           {"EXTENDS Loop", "2:9: a module cannot need itself: Root -> Loop -> Root"},
           {"EXTENDS Misnamed", "1:13: the module in Misnamed.tla must be named 'Misnamed'"},
           {"INSTANCE In\n---- MODULE In ----\n====", "2:10: the module 'In' is not visible here"},
           {"VARIABLE Shown  INSTANCE M WITH C <- 1", "2:26: 'Shown' of module M is also declared on line 2"},
           {"INSTANCE M", "2:10: module M declares 'C', which has no meaning here; add 'WITH C <- ...'"},
           {"INSTANCE M WITH D <- 1", "2:17: module M has no constant or variable 'D'"},
           {"INSTANCE M WITH C <- 1, C <- 2", "2:25: WITH replaces 'C' twice"},
           {"I(C) == INSTANCE M  A == I", "2:26: 'I' is an instance of a module; name one of its definitions"},
           {"I(C) == INSTANCE M  A == I(1)!Hidden", "2:31: 'Hidden' is LOCAL to module M"},
           {"I(C) == INSTANCE M  A == I(1)!Shwon", "2:31: module M does not define 'Shwon'; did you mean 'Shown'?"},
       })
    EXPECT_THAT(error_of(units, "", files), StartsWith(expected)) << units;
}

TEST(TlaErrors, InConfigurationsHaveAPlaceAndACause) {
  for (const auto& [configuration, expected] : Table{
           {"", "1:13: this module has variables, so its configuration needs 'SPECIFICATION Spec'"},
           {"INVARIANT Init", "1:11: there are no behaviours to apply 'Init' to"},
           {"INIT Init", "1:6: INIT needs a NEXT"},
           {"INIT Init NEXT Init SPECIFICATION Init",
            "1:6: a configuration has either SPECIFICATION, or INIT and NEXT"},
           {"VIEW Init VIEW Init", "1:11: VIEW is given twice"},
           {"_PERIODIC Init", "1:1: TLC's _PERIODIC is not supported"},
           {"INVARAINT Init",
            "1:1: expected a keyword such as CONSTANT, SPECIFICATION or INVARIANT, found 'INVARAINT'; did"},
           {"INVARIANT Init, Init", "1:15: expected a name, found ','; blanks separate the entries"},
           {"CHECK_DEADLOCK no", "1:16: expected TRUE or FALSE"},
           {"CONSTANT N = 1..2", "1:15: expected a name, found '..'; a configuration has no expressions"},
           {"CONSTANT N = 2147483648", "1:14: this is not an integer of 32 bits"},
           {"SPECIFICATION Init", "2:10: the constant 'N' has no value; write 'CONSTANT N = ...'"},
           {"CONSTANT N = 1 SPECIFICATION Inti",
            "1:30: module Root has no constant or definition 'Inti'; did you mean 'Init'?"},
           {"CONSTANT N = 1 SPECIFICATION F", "1:30: 'F' takes arguments, so a configuration cannot name it here"},
           {"SPECIFICATION Init CONSTANT N <- F", "1:34: 'N' takes no arguments, but 'F' takes 1 argument"},
           {"SPECIFICATION Init CONSTANT F(1, 2) = 3", "1:29: 'F' takes 1 argument, but is given 2"},
           {"SPECIFICATION Init CONSTANT N <- Init Init <- N", "1:34: 'Init' is itself replaced"},
           {"SPECIFICATION Init CONSTANT x = 1", "1:29: 'x' is a variable"},
           {"SPECIFICATION Init CONSTANT Init <- [M] N", "1:38: the spec uses no module 'M'"},
           {"SPECIFICATION Init CONSTANT N = [Root] 1",
            "1:29: 'N' is a constant, and only a definition can be replaced"},
       })
    EXPECT_THAT(error_of("CONSTANT N  VARIABLE x  Init == x  F(a) == a", configuration), StartsWith(expected))
        << configuration;
  const auto alone = parse({{"Root.tla", module("Root", "VARIABLE x")}});
  EXPECT_NO_THROW(check_names(*alone));
  EXPECT_THAT(test::refusal_of([&] { resolve(*alone, {}); }),
              HasSubstr("needs a configuration; write Root.cfg beside it"));
}

TEST(TlaEditors, GetAnOutlineAndReferences) {
  const auto parsed = parse({{"Root.tla", module("Root", "VARIABLE x\n\\* Steps.\nNext(by) == x' = by")}});
  const text::Outline outline = outline_of(*parsed->sources.front());
  ASSERT_EQ(outline.symbols.front().children.size(), 2U);
  EXPECT_EQ(outline.symbols.front().children[0].kind, text::SymbolKind::Variable);
  EXPECT_EQ(outline.symbols.front().children[1].summary, "\\* Steps.\nNext(by) == x' = by");
  text::References references;
  check_names(*parsed, &references);
  std::vector<std::string> uses;
  uses.reserve(references.uses.size());
  for (const auto& [name, declaration] : references.uses)
    uses.push_back(fmt::format("{} {}", name.text(), declaration.line()));
  EXPECT_THAT(uses, ElementsAre("x 2", "by 4"));
}

}  // namespace
}  // namespace weft::tla::reading_test
