// Whether the translation of a PlusCal algorithm is up to date. The translations here are what pcal.trans 1.12 wrote.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lang/tla/pluscal/translation.h"
#include "support/refusal.h"

namespace weft::tla::pluscal_test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr std::string_view processes = R"tla(
(* --algorithm A
variables x = 0, y = 1, log = <<>>;
define Small == x < 5 end define;
macro add(v, by) begin v := v + by; log := Append(log, [by |-> by]) end macro;
macro unused() begin x := 7 end macro;
procedure Set(to = 0) variable old = x; begin
  s: x := to - old; return
end procedure;
fair process W \in {1, 2} variable i = 0; begin
  a: while i < 2 do
    await y = 1;
    add(x, 1);
    b:+ i := i + 1
  end while;
  c:- either call Set(i) or with z \in {1, 2} do y := z || x := x end with end either
end process;
process R = 3 variable i; begin
  a: if x = 7 then goto a elsif x = 8 then print "eight" end if;
  d: assert x > 0; call Set(4)
end process
end algorithm *)
\* BEGIN TRANSLATION
\* Label a of process W at line 11 col 6 changed to a_
\* Process variable i of process W at line 10 col 36 changed to i_
CONSTANT defaultInitValue
VARIABLES pc, x, y, log, stack
(* define statement *)
Small == x < 5
VARIABLES to, old, i_, i
vars == << pc, x, y, log, stack, to, old, i_, i >>
ProcSet == ({1, 2}) \cup {3}
Init == (* Global variables *)
        /\ x = 0
        /\ y = 1
        /\ log = <<>>
        (* Procedure Set *)
        /\ to = [ self \in ProcSet |-> 0]
        /\ old = [ self \in ProcSet |-> x]
        (* Process W *)
        /\ i_ = [self \in {1, 2} |-> 0]
        (* Process R *)
        /\ i = defaultInitValue
        /\ stack = [self \in ProcSet |-> << >>]
        /\ pc = [self \in ProcSet |-> CASE self \in {1, 2} -> "a_"
                                        [] self = 3 -> "a"]
s(self) == /\ pc[self] = "s"
           /\ x' = to[self] - old[self]
           /\ pc' = [pc EXCEPT ![self] = Head(stack[self]).pc]
           /\ old' = [old EXCEPT ![self] = Head(stack[self]).old]
           /\ to' = [to EXCEPT ![self] = Head(stack[self]).to]
           /\ stack' = [stack EXCEPT ![self] = Tail(stack[self])]
           /\ UNCHANGED << y, log, i_, i >>
Set(self) == s(self)
a_(self) == /\ pc[self] = "a_"
            /\ IF i_[self] < 2
                  THEN /\ y = 1
                       /\ x' = x + 1
                       /\ log' = Append(log, [by |-> 1])
                       /\ pc' = [pc EXCEPT ![self] = "b"]
                  ELSE /\ pc' = [pc EXCEPT ![self] = "c"]
                       /\ UNCHANGED << x, log >>
            /\ UNCHANGED << y, stack, to, old, i_, i >>
b(self) == /\ pc[self] = "b"
           /\ i_' = [i_ EXCEPT ![self] = i_[self] + 1]
           /\ pc' = [pc EXCEPT ![self] = "a_"]
           /\ UNCHANGED << x, y, log, stack, to, old, i >>
c(self) == /\ pc[self] = "c"
           /\ \/ /\ /\ stack' = [stack EXCEPT ![self] = << [ procedure |->  "Set",
                                                             pc        |->  "Done",
                                                             old       |->  old[self],
                                                             to        |->  to[self] ] >>
                                                         \o stack[self]]
                    /\ to' = [to EXCEPT ![self] = i_[self]]
                 /\ old' = [old EXCEPT ![self] = x]
                 /\ pc' = [pc EXCEPT ![self] = "s"]
                 /\ UNCHANGED <<x, y>>
              \/ /\ \E z \in {1, 2}:
                      /\ x' = x
                      /\ y' = z
                 /\ pc' = [pc EXCEPT ![self] = "Done"]
                 /\ UNCHANGED <<stack, to, old>>
           /\ UNCHANGED << log, i_, i >>
W(self) == a_(self) \/ b(self) \/ c(self)
a == /\ pc[3] = "a"
     /\ IF x = 7
           THEN /\ pc' = [pc EXCEPT ![3] = "a"]
           ELSE /\ IF x = 8
                      THEN /\ PrintT("eight")
                      ELSE /\ TRUE
                /\ pc' = [pc EXCEPT ![3] = "d"]
     /\ UNCHANGED << x, y, log, stack, to, old, i_, i >>
d == /\ pc[3] = "d"
     /\ Assert(x > 0, "Failure of assertion at line 20, column 6.")
     /\ /\ stack' = [stack EXCEPT ![3] = << [ procedure |->  "Set",
                                              pc        |->  "Done",
                                              old       |->  old[3],
                                              to        |->  to[3] ] >>
                                          \o stack[3]]
        /\ to' = [to EXCEPT ![3] = 4]
     /\ old' = [old EXCEPT ![3] = x]
     /\ pc' = [pc EXCEPT ![3] = "s"]
     /\ UNCHANGED << x, y, log, i_, i >>
R == a \/ d
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars
Next == R
           \/ (\E self \in ProcSet: Set(self))
           \/ (\E self \in {1, 2}: W(self))
           \/ Terminating
Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in {1, 2} : /\ WF_vars((pc[self] # "c") /\ W(self))
                                /\ SF_vars(b(self))
                                /\ WF_vars(Set(self))
Termination == <>(\A self \in ProcSet: pc[self] = "Done")
\* END TRANSLATION
)tla";

constexpr std::string_view unlabelled = R"tla(
(* --fair algorithm A { variables x = 0, y \in 1..2;
  { while (x < 3) { if (y = 1) { x := x + 1; x := x * 2 } else print y; y := 2 }; print x } } *)
\* BEGIN TRANSLATION
VARIABLES pc, x, y
vars == << pc, x, y >>
Init == (* Global variables *)
        /\ x = 0
        /\ y \in 1..2
        /\ pc = "Lbl_1"
Lbl_1 == /\ pc = "Lbl_1"
         /\ IF x < 3
               THEN /\ IF y = 1
                          THEN /\ x' = x + 1
                               /\ pc' = "Lbl_2"
                          ELSE /\ PrintT(y)
                               /\ pc' = "Lbl_3"
                               /\ x' = x
               ELSE /\ PrintT(x)
                    /\ pc' = "Done"
                    /\ x' = x
         /\ y' = y
Lbl_3 == /\ pc = "Lbl_3"
         /\ y' = 2
         /\ pc' = "Lbl_1"
         /\ x' = x
Lbl_2 == /\ pc = "Lbl_2"
         /\ x' = x * 2
         /\ pc' = "Lbl_3"
         /\ y' = y
Terminating == pc = "Done" /\ UNCHANGED vars
Next == Lbl_1 \/ Lbl_3 \/ Lbl_2
           \/ Terminating
Spec == /\ Init /\ [][Next]_vars
        /\ WF_vars(Next)
Termination == <>(pc = "Done")
\* END TRANSLATION
)tla";

constexpr std::string_view endless = R"tla(
(* --algorithm A { variable f = [k \in 1..2 |-> 0];
  process (P \in 1..2) variable n = 0; { l: while (TRUE) { f[self] := n; n := 1 - n } } } *)
\* BEGIN TRANSLATION
VARIABLES f, n
vars == << f, n >>
ProcSet == (1..2)
Init == (* Global variables *)
        /\ f = [k \in 1..2 |-> 0]
        (* Process P *)
        /\ n = [self \in 1..2 |-> 0]
P(self) == /\ f' = [f EXCEPT ![self] = n[self]]
           /\ n' = [n EXCEPT ![self] = 1 - n[self]]
Next == (\E self \in 1..2: P(self))
Spec == Init /\ [][Next]_vars
\* END TRANSLATION
)tla";

std::string warning_of(std::string_view units, bool is_root = true, std::string_view after = "") {
  const Source source("A.tla", fmt::format("---- MODULE A ----\n{}\n====\n{}", units, after));
  const auto warning = syntax::check_translation(syntax::parse_file(source)->module(), is_root);
  return warning ? warning->message : "";
}

std::string edited(std::string_view text, std::string_view from, std::string_view to) {
  return std::string(text).replace(text.find(from), from.size(), to);
}

TEST(TlaPlusCal, AcceptsWhatTheTranslatorWrote) {
  for (const std::string_view text : {processes, unlabelled, endless}) EXPECT_THAT(warning_of(text), IsEmpty());
  EXPECT_THAT(warning_of(edited(processes, "await y = 1;", "when (* so *) y=1; skip;")), IsEmpty());
  EXPECT_THAT(warning_of(edited(processes, "x := 7", "x := 8")), IsEmpty());
  EXPECT_THAT(warning_of(edited(unlabelled, "--fair algorithm", "PlusCal options (wf) --algorithm")), IsEmpty());
}

TEST(TlaPlusCal, NoticesAnEditOfTheAlgorithm) {
  using Edit = std::tuple<std::string_view, std::string_view, std::string_view>;
  for (const auto& [text, from, to] : std::vector<Edit>{
           {processes, "x = 0, y = 1", "x = 1, y = 0"},
           {processes, "x < 5", "x < 2"},
           {processes, "v + by", "by + v"},
           {processes, "to = 0", "to"},
           {processes, "; return", ""},
           {processes, "fair process W", "process W"},
           {processes, "fair process W", "fair+ process W"},
           {processes, "process R", "fair process R"},
           {processes, "{1, 2}", "{1}"},
           {processes, "await y = 1;", ""},
           {processes, "add(x, 1)", "add(y, 1)"},
           {processes, "add(x, 1)", "add(x, 1); unused()"},
           {processes, "b:+", "b:"},
           {processes, "b:+", ""},
           {processes, "c:-", "c:"},
           {processes, "Set(i)", "Set(x)"},
           {processes, "z \\in", "z ="},
           {processes, "goto a", "goto d"},
           {processes, "goto a", "skip"},
           {processes, "assert x", "await x"},
           {processes, "; call Set(4)", "; e: call Set(4)"},
           {unlabelled, "--fair ", "--"},
           {unlabelled, "x := x + 1; x := x * 2", "x := x * 2; x := x + 1"},
           {unlabelled, "y := 2 }; print x", "y := 2; print x }"},
           {endless, "f[self] := n; n := 1 - n", "n := 1 - n; f[self] := n"},
           {endless, "f[self]", "f[1]"},
           {endless, "(TRUE)", "(n < 1)"},
       })
    EXPECT_THAT(warning_of(edited(text, from, to)), StartsWith("the translation seems stale")) << from << " to " << to;
  EXPECT_THAT(warning_of(edited(processes, "i < 2", "i < 5")),
              testing::ContainsRegex("it has '2' on line [0-9]+ where the PlusCal algorithm has '5'"));
}

TEST(TlaPlusCal, NoticesAnEditOfTheTranslation) {
  const auto with_checksum = [](std::string_view sum) {
    return warning_of(
        edited(endless, "BEGIN TRANSLATION", fmt::format(R"(BEGIN TRANSLATION (chksum(tla) = "{}"))", sum)));
  };
  EXPECT_THAT(with_checksum("cc75bdee"), IsEmpty());
  EXPECT_THAT(with_checksum("1f"), HasSubstr("has been edited"));
}

TEST(TlaPlusCal, SaysSoIfItCannotReadTheAlgorithm) {
  std::string macros = "macro m0(v) { print v }";
  for (int i = 1; i < 40; ++i) macros += fmt::format("macro m{0}(v) {{ m{1}(v + v) }}", i, i - 1);
  for (const std::string& text :
       {edited(endless, "n := 1", "n = 1"), edited(endless, "l:", std::string(5000, '{')),
        edited(endless, "process (P", macros + "process (P"), edited(processes, "end define", "")})
    EXPECT_THAT(warning_of(text), HasSubstr("could not be read"));
}

TEST(TlaPlusCal, GivesOnlyInputErrorsForDamagedText) {
  for (std::size_t at = 0; at < processes.size(); at += 7)
    EXPECT_NO_THROW(test::refusal_of([&] { warning_of(std::string(processes).erase(at, 1 + (at % 13))); })) << at;
}

TEST(TlaPlusCal, NeedsATranslationOnlyIfThereIsNothingElseToCheck) {
  const std::string algorithm = "(* --fair algorithm A begin skip end algorithm *)";
  EXPECT_THAT(test::refusal_of([&] { warning_of(algorithm); }),
              StartsWith("2:4: this PlusCal algorithm has not been translated"));
  for (const std::string& warning : {warning_of(algorithm + " ASSUME TRUE"), warning_of(algorithm + " VARIABLE x"),
                                     warning_of(algorithm, false), warning_of("", true, algorithm)})
    EXPECT_THAT(warning, HasSubstr("has no translation"));
  EXPECT_THAT(warning_of("(* The --algorithm is elsewhere. *)"), IsEmpty());
}

}  // namespace
}  // namespace weft::tla::pluscal_test
