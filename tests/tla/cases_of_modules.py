"""The standard modules, assumptions and instances."""

from tla_case import INIT_NEXT, Case, facts, verified, violated

BAGS = r"""A == ("a" :> 2) @@ ("b" :> 1) B == ("b" :> 3) @@ ("c" :> 1)"""

MAIL = r"""EXTENDS Naturals, Bags
VARIABLE mail
Init == mail = EmptyBag
Send(m) == BagCardinality(mail) < 4 /\ mail' = mail (+) SetToBag({m})
Take(m) == mail' = mail (-) SetToBag({m})
Next == (\E m \in [to : 1..3] : Send(m)) \/ (\E m \in BagToSet(mail) : Take(m))
Sound == IsABag(mail) /\ \A part \in SubBag(mail) : part \sqsubseteq mail
Few == CopiesIn([to |-> 2], mail) < 3"""

COUNTER = r"""EXTENDS Naturals
CONSTANT Limit
VARIABLE n
Init == n = 0
Up == n < Limit /\ n' = n + 1
Spec == Init /\ [][Up]_n /\ WF_n(Up)"""


def halves(mapping: str, fairness: str = r"/\ WF_x(Next)") -> str:
    return rf"""EXTENDS Naturals
VARIABLE x
Next == x < 6 /\ x' = x + 1
Spec == x = 0 /\ [][Next]_x {fairness}
C == INSTANCE Counter WITH n <- {mapping}, Limit <- 3
Refines == C!Spec"""


REFINES = "SPECIFICATION Spec PROPERTY Refines CHECK_DEADLOCK FALSE"
WITH_COUNTER = {"Counter.tla": COUNTER}

CASES = [
    facts("Integers", "Integers",
          r"7 + 2 = 9 /\ 2 - 7 = -5 /\ 7 * (-2) = -14 /\ 2 ^ 10 = 1024 /\ 5 ^ 0 = 1",
          r"7 \div 2 = 3 /\ (-7) \div 2 = -4 /\ -7 \div 2 = -3 /\ (-7) % 2 = 1",
          r"1 < 2 /\ 2 > 1 /\ 2 =< 2 /\ 2 \leq 2 /\ 2 \geq 2 /\ ~(2 >= 3)",
          r"3..2 = {} /\ -1..1 = {1, 0, -1} /\ 0 \in Nat /\ -1 \notin Nat /\ -1 \in Int",
          r"2147483646 + 1 = 2147483647 /\ \b101 = 5 /\ \o17 = 15 /\ \hFF = 255"),
    facts("Sequences", "Naturals, Sequences",
          r"Len(<<>>) = 0 /\ Len(<<4, 5>>) = 2 /\ Head(<<4, 5>>) = 4 /\ Tail(<<4, 5>>) = <<5>>",
          r"Append(<<4>>, 5) = <<4>> \o <<5>> /\ Append([i \in 1..2 |-> i], 3) = <<1, 2, 3>>",
          r"SubSeq(<<4, 5, 6>>, 2, 3) = <<5, 6>> /\ SubSeq(<<4>>, 3, 2) = <<>>",
          r"SelectSeq(<<1, 2, 3, 4>>, LAMBDA e : e % 2 = 0) = <<2, 4>>",
          r"<<1, 2>> \in Seq(Nat) /\ <<>> \in Seq({}) /\ <<3>> \notin Seq(1..2) /\ <<<<1>>>> \in Seq(Seq({1}))",
          r'"ab" \o "c" = "abc" /\ Len("abc") = 3 /\ Tail("abc") = "bc" /\ SubSeq("abc", 2, 2) = "b"'),
    facts("FiniteSets", "Naturals, FiniteSets",
          r"Cardinality({}) = 0 /\ Cardinality({1, 1, 2}) = 2 /\ Cardinality(SUBSET (1..4)) = 16",
          r"Cardinality([1..3 -> BOOLEAN]) = 8 /\ Cardinality((1..2) \X (1..3)) = 6 /\ Cardinality([{} -> {}]) = 1",
          r"IsFiniteSet(1..3) /\ ~IsFiniteSet(Nat)"),
    facts("TLC", "Integers, FiniteSets, TLC",
          r"(1 :> 7) = <<7>> /\ (1 :> 7) @@ (1 :> 8) @@ (2 :> 9) = <<7, 9>>", '("a" :> 1) = [a |-> 1]',
          r"Permutations({1, 2}) = {<<1, 2>>, <<2, 1>>} /\ Cardinality(Permutations(1..4)) = 24",
          r"SortSeq(<<3, 1, 2, 1>>, <) = <<1, 1, 2, 3>> /\ SortSeq(<<1, 2>>, LAMBDA a, b : a > b) = <<2, 1>>",
          'ToString(<<-1, TRUE, {2}>>) = "<<-1, TRUE, {2}>>"', 'ToString([a |-> 1]) = "[a |-> 1]"',
          r'Assert(TRUE, "no") /\ Print("seen", 3) = 3 /\ PrintT("seen") /\ TLCEval(1 + 1) = 2',
          r"RandomElement(1..3) \in 1..3", r"TLCSet(1, 42) /\ TLCGet(1) = 42", 'TLCGet("config").mode = "bfs"'),
    facts("TLCExt", "Naturals, TLC, TLCExt",
          r"AssertEq(1 + 1, 2) /\ ~AssertEq(1, 2)", r"TLCNoOp(3) = 3 /\ TLCCache(1 + 2, {}) = 3",
          r'TLCModelValue("m") = TLCModelValue("m") /\ TLCModelValue("m") # TLCModelValue("n")'),
    facts("Randomization", "Naturals, FiniteSets, Randomization",
          r"\E S \in {RandomSubset(3, 1..10)} : Cardinality(S) = 3 /\ S \subseteq 1..10",
          r"RandomSubset(0, 1..3) = {} /\ RandomSubset(3, 1..3) = 1..3",
          r"\E S \in {RandomSubset(5, [1..20 -> 1..20])} : Cardinality(S) = 5 /\ S \subseteq [1..20 -> 1..20]",
          r"\E S \in {RandomSetOfSubsets(4, 2, 1..9)} : Cardinality(S) \in 1..4 /\ S \subseteq SUBSET (1..9)"),
    Case("random initial states",
         r"EXTENDS Naturals, Randomization VARIABLE x Init == x \in RandomSubset(5, 1..100) Next == UNCHANGED x",
         INIT_NEXT, verified(5), ["drawn at random"]),
    facts("the order of CHOOSE", "Integers",
          r'(CHOOSE s \in {"zebra", "apple"} : TRUE) = "zebra"', r"(CHOOSE i \in {3, -1, 2} : i > 0) = 2",
          r"(CHOOSE S \in {{1, 2}, {3}} : TRUE) = {3}", r"(CHOOSE t \in {<<1, 1>>, <<2>>} : TRUE) = <<2>>"),

    facts("Bags", "Naturals, FiniteSets, Bags",
          r'IsABag(A) /\ IsABag(EmptyBag) /\ ~IsABag("a" :> 0)',
          r'BagToSet(A) = {"a", "b"} /\ BagToSet(EmptyBag) = {}',
          r'SetToBag({"a", "b"}) = [a |-> 1, b |-> 1] /\ SetToBag({}) = EmptyBag /\ SetToBag({1}) = <<1>>',
          r'BagIn("a", A) /\ ~BagIn("c", A) /\ CopiesIn("a", A) = 2 /\ CopiesIn("c", A) = 0',
          r"BagCardinality(B) = 4 /\ BagCardinality(EmptyBag) = 0",
          r"A (+) B = [a |-> 2, b |-> 4, c |-> 1] /\ A \oplus EmptyBag = A",
          r"A (-) B = [a |-> 2] /\ B \ominus A = [b |-> 2, c |-> 1] /\ A (-) A = EmptyBag",
          r"A \sqsubseteq (A (+) B) /\ EmptyBag \sqsubseteq A /\ ~(A \sqsubseteq B) /\ ~([a |-> 3] \sqsubseteq A)",
          r"BagUnion({A, B}) = A (+) B /\ BagUnion({A, A}) = A /\ BagUnion({}) = EmptyBag",
          "BagOfAll(LAMBDA e : e % 2, <<1, 2, 3>>) = (0 :> 2) @@ (1 :> 4)",
          r'Cardinality(SubBag(A)) = 6 /\ SubBag("a" :> 2) = {EmptyBag, "a" :> 1, "a" :> 2}',
          units=BAGS),
    Case("a bag as a variable", MAIL, INIT_NEXT + "INVARIANT Sound", verified(35)),
    Case("a bag with too many copies", MAIL, INIT_NEXT + "INVARIANT Few", violated("invariant", 3),
         ["Send(m: [to |-> 2])"]),

    Case("a false assumption", "EXTENDS Naturals CONSTANT N\nASSUME N > 0\nASSUME N < 9 /\\ N % 2 = 0",
         "CONSTANT N = 3", violated("assumption", line=3), ["N % 2 = 0 is false"]),
    Case("a false assumption with a name", MAIL + "\nASSUME Roomy == 1 > 2", INIT_NEXT,
         violated("assumption", property="Roomy")),
    Case("a false assumption in an extended module", "EXTENDS Base", "", violated("assumption"), ["Base.tla"],
         files={"Base.tla": "ASSUME FALSE"}),
    Case("an assumption without a value", "EXTENDS Sequences ASSUME Head(<<>>) = 1", "", violated("assumption")),
    Case("a false theorem is not checked", "ASSUME TRUE THEOREM FALSE OBVIOUS", "", verified(0)),

    Case("a refinement with stuttering", halves(r"x \div 2"), REFINES, verified(7), files=WITH_COUNTER),
    Case("a refinement that starts wrong", halves("x + 1"), REFINES, violated("refinement", 0), files=WITH_COUNTER),
    Case("a refinement that steps wrong", halves("x"), REFINES, violated("refinement", 4),
         ["n < Limit is false", "Counter.tla"], files=WITH_COUNTER),
    Case("a refinement that lacks fairness", halves(r"x \div 2", ""), REFINES, violated("liveness"),
         files=WITH_COUNTER),
    Case("an instance with parameters", r"""VARIABLES a, b
C(v, limit) == INSTANCE Counter WITH n <- v, Limit <- limit
Init == C(a, 2)!Init /\ C(b, 3)!Init
Next == (C(a, 2)!Up /\ UNCHANGED b) \/ (C(b, 3)!Up /\ UNCHANGED a)""",
         INIT_NEXT + "CHECK_DEADLOCK FALSE", verified(12), files=WITH_COUNTER),
    Case("an instance without a name", "VARIABLE n Limit == 4 INSTANCE Counter",
         "SPECIFICATION Spec CHECK_DEADLOCK FALSE", verified(5), files=WITH_COUNTER),
    Case("a definition that is replaced", r"EXTENDS Naturals VARIABLE x Few == 0..3 Init == x \in Nat Next == x' = x",
         INIT_NEXT + "CONSTANT Nat <- Few", verified(4)),
]
