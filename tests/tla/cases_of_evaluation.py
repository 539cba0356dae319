"""What is evaluated only on demand, and the operators of community modules that are built in."""

from tla_case import INIT_NEXT, Case, facts, refused, verified, violated

# Only the names and the numbers of parameters count. If a body were used, the facts below would be false.
COMMUNITY = {
    "FiniteSetsExt.tla": "Quantify == 0 SymDiff == 0 FoldSet(op(_, _), base, set) == 0 kSubset(k, S) == {}",
    "Functions.tla": """Restrict == 0 Injection == 0 Bijection == 0
FoldFunction(op(_, _), base, f) == 0 FoldFunctionOnSet(op(_, _), base, f, keys) == 0""",
    "BagsExt.tla": "BagAdd == 0 BagRemove == 0 FoldBag(op(_, _), base, bag) == 0",
    "SequencesExt.tla": """ToSet == 0 TupleOf == 0 IsPrefix == 0
SetToSeq(S) == <<>> FoldLeft(op(_, _), base, s) == 0 FoldRight(op(_, _), s, base) == 0
SelectInSubSeq(s, from, to, Test(_)) == 9 SelectLastInSubSeq(s, from, to, Test(_)) == 9""",
    "Combinatorics.tla": "factorial == 0 choose(n, k) == 0",
    "IOUtils.tla": "IOSerialize == 0 IODeserialize == 0 atoi(text) == 0 IOExec(command) == 0",
}
DIGITS = "Digit(d, rest) == 10 * rest + d"
# The condition has no value for the empty set.
HOLED = r"Big(n) == {s \in SUBSET (1..n) : (CHOOSE m \in s : \A k \in s : k <= m) > 1} "
QUEUE = r"""EXTENDS Naturals, Sequences VARIABLE q
Next == q' = IF q = <<>> THEN <<1>> ELSE <<>>
Spec == q = <<>> /\ [][Next]_q /\ WF_q(Next)
F == """


def built_in(module: str, *formulas: str) -> Case:
    return facts(f"built-in {module}", f"Integers, TLC, {module}", *formulas, units=DIGITS)._replace(files=COMMUNITY)


def counting(units: str) -> str:
    return rf"""EXTENDS Integers, Sequences VARIABLE x
Init == x = 0 Next == x' = (x + 1) % 4 Spec == Init /\ [][Next]_x /\ WF_x(Next)
{units}"""


CASES = [
    built_in("FiniteSetsExt", "FoldSet(Digit, 0, {3, 1, 2}) = 123", "kSubset(2, 1..3) = {{1, 2}, {1, 3}, {2, 3}}"),
    built_in("Functions", "FoldFunction(Digit, 0, <<4, 5, 6>>) = 456",
             "FoldFunctionOnSet(Digit, 0, <<4, 5, 6>>, {3, 1}) = 46"),
    facts("folds of functions with holes", "Integers, Functions, FiniteSetsExt",
          r"FoldFunctionOnSet(+, 0, Some, {{1}, {2}}) = 3 /\ FoldFunctionOnSet(+, 0, [n \in Nat |-> n], 1..3) = 6",
          r"FoldSet(LAMBDA n, f : [f EXCEPT ![{n}] = 0], Some, {1, 2})[{2, 3}] = 2",
          units=r"Some == [s \in SUBSET (1..3) |-> CHOOSE m \in s : TRUE]")._replace(files=COMMUNITY),
    built_in("BagsExt", "FoldBag(LAMBDA rest, d : Digit(d, rest), 0, (4 :> 2) @@ (7 :> 1)) = 447"),
    built_in("SequencesExt", "SetToSeq({2, 1}) = <<1, 2>>",
             "FoldLeft(LAMBDA rest, d : Digit(d, rest), 0, <<1, 2>>) = 12", "FoldRight(Digit, <<1, 2>>, 0) = 21",
             "SelectInSubSeq(<<5, 6, 5, 5>>, 2, 4, LAMBDA e : e = 5) = 3",
             "SelectLastInSubSeq(<<5, 6, 5, 6>>, 1, 4, LAMBDA e : e = 5) = 3",
             "SelectInSubSeq(<<5, 6>>, 2, 2, LAMBDA e : e = 5) = 0"),
    built_in("Combinatorics", r"choose(30, 15) = 155117520 /\ choose(4, 0) = 1"),
    built_in("IOUtils", 'atoi("-12") = -12'),
    refused("a definition that only holds the place of Java", 'EXTENDS IOUtils ASSUME IOExec(<<"true">>) = 0', "",
            "'IOExec' of module IOUtils is not supported", files=COMMUNITY),
    facts("a module of the user's own with the name of a community module", "SequencesExt",
          "SetToSeq({1}) = 7")._replace(files={"SequencesExt.tla": "SetToSeq(S) == 7"}),

    facts("infinite sets are compared by their names", "Integers",
          r"Nat = Nat /\ Nat # Int", r"SUBSET (1..40) \subseteq SUBSET Int"),
    facts("a UNION with an infinite part", "Integers", r"-1 \in UNION {Nat, {-1}} /\ -2 \notin UNION {Nat, {-1}}",
          r"<<1, 1>> \in UNION {[1..n -> Nat] : n \in 1..2}"),
    facts("a function on an infinite set is applied where it is made", "Integers",
          "Pick(TRUE)[4] = 5", "Shift(3)[4] = 7", r"[i \in Nat |-> [j \in Nat |-> i * j]][6][7] = 42",
          units=r"""Pick(up) == IF up THEN [i \in Nat |-> i + 1] ELSE [i \in Nat |-> i]
RECURSIVE Shift(_) Shift(n) == IF n = 0 THEN [i \in Nat |-> i] ELSE [i \in Nat |-> Shift(n - 1)[i] + 1]"""),
    facts("a large bag is counted", "Naturals, Bags", "BagCardinality([i \\in 1..3000 |-> 2]) = 6000"),
    facts("a random constant is drawn once", "Integers, TLC", r"\A i \in 1..20 : Drawn = Drawn /\ Least \in Drawn",
          units=r"Drawn == [{1} -> {RandomElement(1..1000)}] Least == CHOOSE f \in Drawn : TRUE"),
    facts("strings are counted by their characters", "Naturals, Sequences",
          r'Len("é∀x") = 3 /\ Tail("é∀x") = "∀x" /\ SubSeq("é∀x", 2, 2) = "∀"'),
    facts("an item without a value is an error only if it is used", "Integers",
          r"[i \in 0..2 |-> 6 \div i][2] = 3", r"DOMAIN [i \in 0..2 |-> 6 \div i] = 0..2",
          r"[i \in Nat |-> i + 1][41] = 42", "Inverse[3] = 2", units=r"Inverse[i \in 0..3] == 6 \div i"),
    *[Case(f"a filter with a hole, in {use}", counting(rf"""Big(sets) == {{s \in sets : (CHOOSE m \in s : TRUE) > 0}}
Some == [sets |-> Big(SUBSET (1..x + 1))]
Safe == {use}"""), INIT_NEXT + "INVARIANT Safe", answer)
      for use, answer in ((r"{1} \in Some.sets", verified(4)), (r"{{1}, {9}} \cap Some.sets = {{1}}", verified(4)),
                          (r"{1} \notin [low |-> (SUBSET {1}) \ Some.sets].low", verified(4)),
                          (r"{2} \notin Some.sets", violated("invariant", 1)),
                          (r"{1} \ {x} \in Some.sets", violated("error", 1)),
                          (r"\A s \in Some.sets : TRUE", violated("error", 0)))],
    Case("a table of types", counting(r"""Types == [k \in {"a", "b"} |-> Nat]
Typed == \A k \in {"a", "b"} : x \in [Types EXCEPT !["a"] = 0..3][k] /\ -1 \notin [Types EXCEPT !["a"] = {}][k]"""),
         INIT_NEXT + "INVARIANT Typed", verified(4)),
    facts("a filter with a hole is finite", "Naturals, FiniteSets", r"IsFiniteSet({i \in 0..3 : 6 \div i > 1})"),
    Case("an error in a filter, deep in a recursion", counting(r"""RECURSIVE Peel(_), Deep(_)
Peel(S) == IF S = {} THEN 0 ELSE LET least == CHOOSE i \in S : TRUE IN Peel({i \in S : i > least /\ 9 \div (3 - x) > 0})
Deep(n) == IF n = 0 THEN 9 \div (3 - x) > 0 ELSE {i \in {1} : Deep(n - 1)} # {}
Peels == Peel(1..40) = 0 Dives == Deep(40)"""), INIT_NEXT + "INVARIANTS Peels Dives", violated("error", 3),
         command="check M.tla --all"),
    Case("an argument that is not used may fail", counting(r"""Pick(c, a, b) == IF \E i \in 1..2 : c = i THEN a ELSE b
Safe == Pick(x, 6 \div x, 0) < 7"""), INIT_NEXT + "INVARIANT Safe", verified(4)),
    Case("a function of the state with a hole", counting(r"Safe == x > 0 => [i \in 0..x |-> 6 \div i][x] > 1"),
         INIT_NEXT + "INVARIANT Safe", verified(4)),
    Case("the hole is an error where it is used", counting(r"Safe == [i \in 0..3 |-> 6 \div (2 - i)][x] > 0"),
         INIT_NEXT + "INVARIANT Safe", violated("error", 2)),
    Case("a constant protects a temporal formula", counting(r"""Table == <<>>
F == (Len(Table) > 0 => <>(x = Table[1])) /\ (Len(Table) = 0 \/ []<>(x = Table[1]))"""),
         "SPECIFICATION Spec PROPERTY F", verified(4)),
    Case("constants do not multiply the cases of a temporal formula",
         counting(r"F == \A i \in 1..14 : i = 3 => []<><<Next>>_x"), "SPECIFICATION Spec PROPERTY F", verified(4)),
    Case("a long chain of LETs that share their parts", counting("F == LET a0 == x a1 == x " + " ".join(
        f"a{i} == IF x < 9 THEN a{i - 1} ELSE a{i - 2}" for i in range(2, 40)) + " IN []<>(a39 = 2)"),
         "SPECIFICATION Spec PROPERTY F", verified(4)),
    *[Case(f"a guard in {formula}", QUEUE + formula, "SPECIFICATION Spec PROPERTY F", answer)
      for formula, answer in ((r"[](q # <<>> => (Head(q) = 1 /\ <>(q = <<>>)))", verified(2)),
                              (r"[](q = <<>> \/ Head(q) = 2 \/ <>(q = <<>>))", verified(2)),
                              (r"(q # <<>> /\ q[1] = 1 /\ <>(q = <<>>)) ~> q = <<>>", verified(2)),
                              (r"[](q # <<>> => (Head(q) = 2 /\ <>(q = <<>>)))", violated("liveness")),
                              (r"[](q = <<>> => (q[1] = 1 /\ <>(q = <<>>)))", violated("index", 0)),
                              (r"[](q # <<>> => (q[1] = 1 /\ <>(q[2] = 1)))", violated("index", 0)),
                              (r"[](q # <<>> => <>(q[1] = 1))", violated("index", 0)),
                              (r"[][q # <<>> /\ q' # <<>> => q' = q]_(q[1])", verified(2)),
                              (r"[][q' = <<>>]_(q[1])", violated("index", 1)))],
    Case("the level under an ENABLED in the initial predicate", r"""EXTENDS Naturals, TLC VARIABLE x
Next == TLCGet("level") \in 1..3 /\ x' = x + 1
Init == x = 0 /\ ENABLED Next""", INIT_NEXT + "CHECK_DEADLOCK FALSE", verified(4)),
    *[refused(f"the level in the subscript of {formula}", rf"""EXTENDS TLC VARIABLE x Spec == x = 0 /\ [][x' = x]_x
Depth == TLCGet("level") Of(v) == {formula} F == Of(<<x, Depth>>)""", "SPECIFICATION Spec PROPERTY F",
              "not supported in the subscript") for formula in ("[][x' # x]_v", "<>[][x' # x]_v", "WF_v(x' = x)")],
    Case("a variable of an instance that stands for an initial predicate",
         "EXTENDS Naturals VARIABLE x K == INSTANCE N WITH idle <- (x = 0) Init == K!Init Next == x' = 1 - x", INIT_NEXT,
         verified(2), files={"N.tla": "VARIABLE idle Init == idle"}),
    facts("nothing is unlike the elements of an empty set", "Naturals", r'"a" \notin {i \in 1..3 : i > 5}'),
    refused("a label with an argument that is not bound", r"""A == \E i, j \in {1} : part(i, TRUE) :: i = j
ASSUME A!part(1, 1)""", "", "is not supported"),
    Case("many ways to recur", r"""EXTENDS Naturals VARIABLE x
Spec == x = 1 /\ [][x' \in 1..20]_x /\ WF_x(x' \in 1..20)
Some == \E i \in 1..20 : []<>(x = i)""", "SPECIFICATION Spec PROPERTY Some", verified(20)),
    Case("too few ways to recur", counting(r"F == \E i \in 4..24 : []<>(x = i)"), "SPECIFICATION Spec PROPERTY F",
         violated("liveness")),
    Case("a bug that shows when the ways to recur have passed", r"""EXTENDS Naturals VARIABLE x
Next == x < 3 /\ x' = x + 1
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
Some == \E i \in 0..2 : []<>(x = i)""", "SPECIFICATION Spec PROPERTY Some CHECK_DEADLOCK FALSE", violated("liveness")),
    Case("a bug on a run that is fair by the last of very many steps", r"""EXTENDS Naturals VARIABLE x
Spec == x = 1..29 /\ [][x' \in {1..29, 1..30}]_x /\ WF_x(x' \in SUBSET (1..30))
F == <>(x = {})""", "SPECIFICATION Spec PROPERTY F", violated("liveness")),
    Case("a bug behind very many disjuncts of an ENABLED",
         counting(r"F == ~ENABLED \E a, b \in 1..200 : x' = a /\ a + b + x = 403 /\ x = 3"),
         INIT_NEXT + "INVARIANT F", violated("invariant", 3)),
    Case("fairness under [] and <>", counting(r"""Fair == Init /\ [][Next]_x /\ []WF_x(Next)
F == <>[]<><<Next>>_x /\ [](LET Unused == <>(x = 9) IN x < 4)"""), "SPECIFICATION Fair PROPERTY F", verified(4)),
    Case("no fairness under [] and <>", counting(r"Idle == Init /\ [][Next]_x F == [][]<><<Next>>_x"),
         "SPECIFICATION Idle PROPERTY F", violated("liveness")),
    Case("a fair action with very many steps", r"""EXTENDS Naturals VARIABLE x
Spec == x = {} /\ [][x' = {1}]_x /\ WF_x(x' = {1})
F == WF_x(x = {} /\ x' \in SUBSET (1..30))""", "SPECIFICATION Spec PROPERTY F", verified(2)),
    Case("an ENABLED with very many witnesses", counting(r"F == ENABLED \E a, b, c \in 1..1000 : x' = a + b + c"),
         INIT_NEXT + "INVARIANT F", verified(4)),
    Case("an action that is an item of a function", counting(r"""Down[n \in 0..2] == IF n = 0 THEN Next ELSE Down[n - 1]
Table == [i \in 1..2 |-> [j \in 1..2 |-> x' = (x + i * j) % 6]]
Both == Down[2] \/ Table[2][1]"""), "INIT Init NEXT Both", verified(6)),
    Case("an action that is an item of a record or a tuple", counting(r"""Pick(f, g) == IF x > 0 THEN f ELSE g
Acts == [up |-> [i \in 1..2 |-> x' = i], down |-> <<x' = -1, x' = -2>>]
Any == \E i \in 1..2 : Pick(Acts.down, Acts.up)[i]"""), "INIT Init NEXT Any", verified(5)),
    Case("an action that a tuple lacks", counting("Third == <<x' = 1, x' = 2>>[3]"), "INIT Init NEXT Third",
         {"verdict": "violated"}),
    Case("a random table is drawn once, wherever it is used", r"""EXTENDS Naturals, TLC VARIABLES x, y
Ok == [i \in 1..60 |-> i = 1 \/ RandomElement(BOOLEAN)]
Near == [i \in 1..60 |-> [j \in 1..60 |-> j = i \/ (Ok[j] /\ RandomElement(BOOLEAN))]]
Init == x \in 1..60 /\ Ok[x] /\ y = x
Next == x' \in 1..60 /\ Near[x][x'] /\ y' = x
Safe == Ok[x] /\ Near[y][x]""", INIT_NEXT + "INVARIANT Safe", {"verdict": "verified"}),
    *[facts(f"{size} elements of each form that is built on demand", "Integers, FiniteSets",
            *(rf"Cardinality({form} \cup {form}) = {size} /\ Cardinality({{e \in {form} : TRUE}}) = {size}"
              for form in (f"(1..{size})", f"[a : 1..{size // 2}, b : 1..2]", f"[{{1}} -> 1..{size}]",
                           rf"((1..{size // 2}) \X BOOLEAN)", f"(SUBSET (1..{size.bit_length() - 1}))")))
      for size in (256, 512)],
    facts("a union of sets of records with an infinite field", "Integers",
          r"[n |-> 5] \in [n : Nat] \cup [m : 1..2]", r"LET S == [n : Nat] \cup [m : 1..2] IN [n |-> -5] \notin S"),
    Case("a draw that is not made", r"""EXTENDS Integers, TLC VARIABLE x Init == x = 0 Next == x' = 1 - x
Values == IF FALSE THEN {RandomElement(0..9)} ELSE Nat
Typed == x \in Values""", INIT_NEXT + "INVARIANT Typed", verified(2)),
    Case("a fixpoint from a product", counting(r"""RECURSIVE Grow(_)
Grow(S) == LET more == S \cup {<<1, e[2] + 1>> : e \in {d \in S : d[1] = 1 /\ d[2] < 30}}
           IN IF more = S THEN S ELSE Grow(more)
F == <<1, 30>> \in Grow((1..(300 + x)) \X {0})"""), INIT_NEXT + "INVARIANT F", verified(4)),
    Case("EXCEPT on a recursive function with an item that has no value", r"""EXTENDS Integers, Sequences VARIABLE x
Sum[i \in 0..3] == IF i = 0 THEN 0 ELSE Sum[i - 1] + x[i]
Init == x = <<1, 2>> Next == x' = <<1, 2, 1>>
F == [Sum EXCEPT ![0] = 5][2] = 3 /\ [Sum EXCEPT ![1] = @ + 5, ![1] = @ * 2, ![7] = 0][1] = 12""",
         INIT_NEXT + "INVARIANT F", verified(2)),
    facts("EXCEPT on a function with an infinite or a large domain", "Integers",
          r"LET f == [Twice EXCEPT ![2] = @ + 1, ![-1] = 0] IN f[2] = 5 /\ f[3] = 6 /\ -1 \notin DOMAIN f",
          r"[[a |-> Twice] EXCEPT !.a[1] = 7].a[1] = 7",
          r"[[n \in 1..80000 |-> 0] EXCEPT ![2] = 1, ![2] = 3] = [n \in 1..80000 |-> IF n = 2 THEN 3 ELSE 0]",
          units=r"Twice[n \in Nat] == 2 * n"),
    *[Case(f"a filter with a hole {where}", counting(HOLED + units), INIT_NEXT + "INVARIANT F", verified(4))
      for where, units in {
          "in the key of a recursive function":
              r"id[n \in 0..1] == IF n = 0 THEN 0 ELSE id[0] + 1 F == id[IF {x + 2} \in Big(5) THEN 1 ELSE 0] = 1",
          "in a recursion":
              r"RECURSIVE G(_) G(n) == n < 2 \/ ({n} \in Big(n) /\ G(n - 1)) F == G(x + 1)",
          "of a union in a recursion": r"""RECURSIVE G(_)
G(n) == n = 0 \/ (LET S == {p \in {<<1, 1>>} \cup ((0..2) \X (0..2)) : 2 \div p[1] > 0} IN <<1, 1>> \in S \ {<<0, 0>>} /\ G(n - 1))
F == G(x + 1)""",
          "that the other operand settles":
              r"F == Big(3) \cap {{x + 1}} \subseteq {{2}, {3}} /\ {} \in Big(3) \cup {{}} /\ {} \notin Big(3) \ {{}}"
              r" /\ (Big(3) \cup {{}}) \ (Big(3) \ {{}}) = {{}}",
          "that is evaluated once": r"F == \A S \in {Big(x + 2)} : {2} \in S /\ {{2} \in T : T \in {S}} = {TRUE}",
          "that a map takes once": r"F == UNION {{{2} \in S} : k \in 1..2, S \in {Big(x + 2)}} = {TRUE}",
          "that CHOOSE takes once": r"F == {2} \in CHOOSE S \in {Big(n) : n \in {x + 2}} : TRUE",
          "as a subset": r"F == ~(Big(x + 2) \subseteq {{1}}) /\ Big(2) \subseteq SUBSET (1..2)",
          "as an item of a sequence": r"F == Len(SelectSeq(<<Big(2), Big(3)>>, LAMBDA S : {3} \in S)) = 1",
          "as an element": r"F == LET A == {Big(x + 2)} IN {x + 2} \in UNION A",
          "as an element of a map": r"F == LET A == {Big(n) : n \in 1..(x + 2)} IN {x + 2} \in UNION A /\ {1} \notin UNION A",
      }.items()],
    Case("a true error deep in nested filters", counting(r"""RECURSIVE G(_)
G(n) == {s \in SUBSET {} : IF n = 0 THEN 1 \div x = 0 ELSE s \in G(n - 1)}
F == {} \in G(60)"""), INIT_NEXT + "INVARIANT F", {"verdict": "violated"}),
    *[Case(f"a true error at each level of a recursion, in {what}", counting(rf"""RECURSIVE G(_, _)
G(S, n) == IF n = 0 THEN S ELSE {step}
F == {use}"""), INIT_NEXT + "INVARIANT F", {"verdict": "violated"})
      for what, step, use in [
          ("a filter", r"G({t \in 0..99 : 1 \div (t + x) < 2 /\ (t \in S \/ t - 1 \in S)}, n - 1)", r"G({1}, 60) # {}"),
          ("an argument", r"G({t \in 0..9 : t \in S} \cup {1 \div x}, n - 1)", r"G({1}, 60) # {}"),
          ("a UNION", r"G({t \in UNION {S, 0..99} : 1 \div (t + x) < 2 /\ t - 1 \in S \cup S}, n - 1)", r"G({1}, 60) # {}"),
          ("an EXCEPT", r"[[i \in 1..2 |-> G(S, n - 1)[3] + x] EXCEPT ![1] = 0]", "G(<<1, 2>>, 60)[2] > 0")]],
    Case("a fixpoint of a function definition", counting(r"""RECURSIVE Fix(_)
Fix(d) == LET e[i \in 1..40] == IF i = 1 \/ d[i] > d[i - 1] THEN d[i] ELSE d[i - 1]
          IN IF e = d THEN d ELSE Fix([e EXCEPT ![1] = x])
F == Fix([i \in 1..40 |-> IF i = 1 THEN x ELSE 0])[40] = x"""), INIT_NEXT + "INVARIANT F", verified(4)),
    facts("EXCEPT on a function with a hole", "Integers",
          r"[[s \in SUBSET (1..3) |-> CHOOSE m \in s : TRUE] EXCEPT ![{1}] = 0][{2, 3}] = 2"),
    facts("chains of recursive functions", "Integers, TLC", r"Sums([i \in 1..30 |-> 0], 20)[30] = 0",
          r"Fix([i \in 1..30 |-> IF i = 30 THEN 1 ELSE 99])[2] = 29", units=r"""RECURSIVE Sums(_, _), Fix(_)
Least(a, b) == IF a < b THEN a ELSE b
Sums(d, k) == LET e[i \in 1..30] == IF i = 1 THEN d[1] ELSE e[i - 1] + d[i] IN IF k = 0 THEN d ELSE Sums(TLCEval(e), k - 1)
Fix(d) == LET e[i \in 1..30] == IF i \in {1, 30} THEN d[i] ELSE Least(e[i - 1] + 1, Least(d[i], d[i + 1] + 1))
          IN IF e = d THEN d ELSE Fix([e EXCEPT ![30] = 1])"""),
    facts("a recursion over filters of a long range", "Integers", r"20 \in Sums(20)", units=r"""RECURSIVE Sums(_)
Sums(n) == IF n = 0 THEN {0} ELSE LET S == Sums(n - 1) IN {t \in 0..70000 : t \in S \/ t - 1 \in S}"""),
    Case("a hole that depends on the next state", r"""EXTENDS Integers VARIABLES s, t
Init == s = {} /\ t = {}
Next == t # {0} /\ LET top == CHOOSE m \in s' : \A k \in s' : k <= m
                       A == {e \in 1..3 : e < top} B == {e \in 1..3 : e = top}
                   IN s' \in SUBSET (1..3) /\ t' = (s' \cap A) \cup (s' \cap B)""", INIT_NEXT, verified(8)),
    Case("an error that is no hole, in an operand that does not matter", counting(r"F == x \in <<{0}>>[x + 1] \cup (0..3)"),
         INIT_NEXT + "INVARIANT F", violated("index", 1)),
    Case("a lazy value keeps its own step within an ENABLED", r"""EXTENDS Integers, Sequences VARIABLE x
Init == x = 0
Next == x < 2 /\ x' = x + 1 /\ \E f \in {[n \in 0..1 |-> x' \div n]} : ENABLED (x' = 7 /\ f[1] = x + 1)""",
         INIT_NEXT + "CHECK_DEADLOCK FALSE", verified(3)),
    Case("a false invariant beside a hole", counting(r"F == \A f \in {[i \in 0..3 |-> (6 * x) \div i]} : f[2] < 9"),
         INIT_NEXT + "INVARIANT F", violated("invariant", 3)),
    facts("many holes in filters within a filter", "Integers, FiniteSets", r"{<<1, 1, 1, 1, 1, 1>>} \cap Some # {}",
          units=r"Some == {r \in [1..6 -> 1..6] : Cardinality({i \in 1..6 : 1 \div (2 \div r[i]) = 0}) > 1}"),
    Case("a mistake in a filter within a filter", counting(r"""Large == SUBSET (1..12)
F == {a \in Large : {b \in Large : [n |-> x].m = 0} = {}} = {}"""), INIT_NEXT + "INVARIANT F", violated("index", 0)),
    facts("an intersection of filters with many holes is finite", "Integers, FiniteSets", r"IsFiniteSet(F(2) \cap F(3))",
          units=r"F(k) == {p \in (1..50) \X (1..50) : 1 \div (k \div p[1]) = 0}"),
    facts("one filter with many holes and with none", "Integers", r"F(1..3000) \cap F({1, 2}) = {1, 2}",
          r"F(1..3000) \cap F(-2000..-1) = {}", units=r"F(S) == {n \in S : 1 \div (IF n > 2 THEN 0 ELSE 1) = 1}"),
    facts("many holes behind several names", "Integers", r"{1} \cap Some = {1}", units=r"""
Some == {n \in 1..20000 : LET a == 1 \div (IF n = 1 THEN 1 ELSE 0) b == a + 0 c == b + 0 d == c + 0 IN d = 1}"""),
    Case("a hole of a filter that is asked about", counting(HOLED + r"""RECURSIVE G(_, _)
G(S, n) == IF n = 0 THEN {} \in S ELSE G(S \cup {{n}}, n - 1)
F == x < 2 \/ ~G(Big(3), 2)"""), INIT_NEXT + "INVARIANT F", violated("error", 2), ["CHOOSE finds no element"]),
    Case("a recursion in a part of a large product", counting(r"""RECURSIVE G(_)
G(n) == IF n = 0 THEN 1..(20 + x) ELSE {e[1] : e \in G(n - 1) \X (1..20)}
F == G(60) = 1..(20 + x)"""), INIT_NEXT + "INVARIANT F", verified(4)),
    facts("EXCEPT on a recursive function in its own body", "Integers", "f[3] = 3",
          units=r"f[n \in 0..3] == IF n = 0 THEN 0 ELSE [f EXCEPT ![0] = 0][n - 1] + 1"),
    facts("a named set of infinite sets", "Integers, FiniteSets", r"-1 \in UNION Types /\ -2 \notin UNION Types",
          r"IsFiniteSet(Types)", r"{} \notin {SUBSET (1..17)} /\ Cardinality({SUBSET (1..17), {}}) = 2",
          units="Types == {Nat, {-1}}"),
    facts("a type that is defined by recursion", "Integers", r"Ones(60) \in List(60) /\ Ones(60) \notin List(59)",
          units=r"""RECURSIVE List(_), Ones(_)
List(n) == IF n = 0 THEN {<<>>} ELSE {<<>>} \cup ((0..9) \X List(n - 1))
Ones(n) == IF n = 0 THEN <<>> ELSE <<1, Ones(n - 1)>>"""),
    refused("a recursive function that draws", r"""EXTENDS Integers, TLC
Time[i \in 1..3] == IF i = 1 THEN 0 ELSE Time[i - 1] + RandomElement(1..9) ASSUME Time[2] > 0""", "",
            "a recursive function cannot draw at random"),
    Case("an action that is passed to no use", counting("First(a, b) == a F == First(x < 9, x' = 0)"),
         "SPECIFICATION Spec INVARIANT F", verified(4)),

    *[refused(f"a prime behind a guard in {section}", counting(r"F == x < 9 \/ x' = 0"),
              f"SPECIFICATION Spec {section} F", "speaks of the next state")
      for section in ("INVARIANT", "CONSTRAINT", "PROPERTY")],
    Case("a prime under ENABLED is no action", counting("Can(A) == ENABLED A F == Can(x' = x + 1)"),
         "SPECIFICATION Spec INVARIANT F", verified(4)),
    Case("a predicate as a PROPERTY is about the start", counting("F == x = 0"), "SPECIFICATION Spec PROPERTY F",
         verified(4), ["only in the initial states"]),
]
