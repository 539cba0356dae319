"""Expressions that have no value, and what is refused."""

from tla_case import INIT_NEXT, Case, refused, verified, violated

MODULES = "Integers, Sequences, FiniteSets, TLC"


def stepping(action: str, units: str = "", modules: str = MODULES) -> str:
    """The action stands alone on line 3, and is taken when x is 2."""
    return rf"""EXTENDS {modules} VARIABLE x
Init == x = 0 Next == IF x < 2 THEN x' = x + 1 ELSE
{action}
Spec == Init /\ [][Next]_x {units}"""


def caret(line: str, part: str) -> str:
    return "| " + " " * line.index(part) + "^".ljust(len(part), "~") + "\n"


def failing(name: str, kind: str, action: str, part: str, *shows: str) -> Case:
    return Case(name, stepping(action), INIT_NEXT, violated(kind, 3, line=3), [caret(action, part), *shows])


def refused_step(name: str, action: str, *shows: str, modules: str = MODULES) -> Case:
    return refused(name, stepping(action, modules=modules), INIT_NEXT, "M.tla:3:", *shows)


def refused_formula(name: str, section: str, formula: str, *shows: str) -> Case:
    cfg = f"{section} F" if section == "SPECIFICATION" else f"SPECIFICATION Spec {section} F"
    return refused(name, stepping("x' = 0", f"\nF == {formula}"), cfg, *shows)


CYCLE = stepping("x' = 0")

CASES = [
    failing("an index outside a sequence", "index", "x' = <<7>>[x] + 1", "<<7>>[x]"),
    failing("a missing field", "index", "x' = [a |-> x].b", "[a |-> x].b"),
    failing("the head of nothing", "index", "x' = Head(Tail(<<x>>))", "Head(Tail(<<x>>))"),
    failing("a division by zero", "error", r"x' = 1 \div (x - 2)", r"1 \div (x - 2)"),
    failing("an overflow", "overflow", "x' = 2147483646 + x", "2147483646 + x", "32 bits"),
    failing("nothing to choose", "error", r"x' = CHOOSE i \in 0..2 : i > x", r"CHOOSE i \in 0..2 : i > x"),
    failing("no arm of a CASE", "error", "x' = CASE x = 0 -> 1", "CASE x = 0 -> 1"),
    failing("unlike kinds", "error", r"""x = "two" /\ x' = 0""", 'x = "two"', '2 cannot be compared with "two"'),
    failing("a number as a guard", "error", r"x + 1 /\ x' = 0", "x + 1"),
    failing("an assertion", "assertion", r"""Assert(x < 2, "too far") /\ x' = 0""", 'Assert(x < 2, "too far")',
            "too far"),
    Case("a variable that is read too early", stepping(r"x' > 0 /\ x' = 1"), INIT_NEXT, violated("undefined-read", 3),
         ["x' is used before it is given a value"]),
    Case("a variable that is given no value", stepping("TRUE"), INIT_NEXT, {"verdict": "violated", "steps": 3},
         ["x'"]),
    Case("an error in the initial predicate", "VARIABLE x Init == x = <<>>[1] Next == x' = x", INIT_NEXT,
         violated("index", 0)),
    Case("an error in an invariant", stepping("x' = 0", "F == <<1, 1>>[x + 1] = 1"), INIT_NEXT + "INVARIANT F",
         violated("index", 2)),
    Case("an error in a constraint", stepping("x' = 0", "F == <<1, 1>>[x + 1] = 1"), INIT_NEXT + "CONSTRAINT F",
         violated("index", 2)),
    Case("a guard protects what follows", stepping(r"(x = 1 /\ x' = <<7>>[x]) \/ x' = 0"), INIT_NEXT, verified(3)),

    refused_step("TLCSet in an action", r"TLCSet(1, x) /\ x' = 0", "TLCSet is supported only in an ASSUME"),
    refused_step("RandomElement in an action", "x' = RandomElement(0..x)", "RandomElement is supported only"),
    refused_step("RandomSubset in an action", r"x' \in RandomSubset(1, 0..x)", "RandomSubset is supported only",
                 modules="Naturals, Randomization"),
    refused_step("a key of TLCGet", """x' = TLCGet("duration")""", 'TLCGet("duration") is not supported'),
    *[refused_step(f"{module}!{name}", f"x' = {call}", f"'{name}' of module {module} is not supported",
                   modules=f"Naturals, {module}")
      for module, name, call in [("Json", "ToJson", "ToJson(x)"), ("TLC", "JavaTime", "JavaTime"),
                                 ("TLCExt", "Trace", "Trace"), ("TLCExt", "TLCFP", "TLCFP(x)"),
                                 ("TLCExt", "TLCGetOrDefault", "TLCGetOrDefault(1, x)"), ("Reals", "/", "x / 2")]],
    refused_step("a decimal number", "x' = 1.5", "decimal number", caret("x' = 1.5", "1.5")),
    refused_step("a number beyond 32 bits", "x' = 2147483648", "too large"),
    refused_step("an infinite set", r"x' \in Nat", "Nat is infinite"),
    refused_step("a huge set", "x' = SUBSET (x..40)", "the limit for a set that is built"),
    Case("a set that outgrows the memory", stepping(r"x' = Cardinality({S \in SUBSET (1..20) : x \in S}) % 2"),
         INIT_NEXT, {"verdict": "incomplete", "limit": "memory"}, command="check M.tla --max-memory 48M"),
    refused_step("a quantifier without a set", r"\E i : x' = i", "without a set"),
    refused_step("CHOOSE without a set", "x' = CHOOSE i : i > x", "without a set"),
    refused_step("an unknown name", "x' = y", "'y'", caret("x' = y", "y")),
    refused("endless recursion", "EXTENDS Naturals RECURSIVE F(_) F(n) == 1 + F(n + 1) ASSUME F(0) = 0", "",
            "does it end?"),
    Case("what is refused may stand where it is not used", stepping("x' = 0", "Unused == JavaTime + 1"), INIT_NEXT,
         verified(3)),

    refused_formula("POSTCONDITION", "POSTCONDITION", "TRUE", "POSTCONDITION is not supported"),
    refused_formula("[]P in a specification", "SPECIFICATION", r"Spec /\ [](x < 2)", "cannot have a conjunct []P"),
    refused_formula("a second [][Next]_v", "SPECIFICATION", r"Spec /\ [][x' > x]_x", "only one conjunct"),
    refused_formula("a specification without steps", "SPECIFICATION", "Init", "no next-state action"),
    refused_formula("an action deep in a temporal formula", "PROPERTY", "<><<Next>>_x", "an action can stand"),
    refused_formula("a hidden variable", "PROPERTY", r"\EE y : [](y = x)", "cannot be checked"),
    refused_formula("the operator -+->", "PROPERTY", "[](x < 3) -+-> [](x < 4)", "cannot be checked"),
    refused_formula("a changing set around a temporal formula", "PROPERTY", r"\A i \in 0..x : <>(x = i)",
                    "the same in all states"),
    refused_formula("a temporal invariant", "INVARIANT", "<>(x = 1)", "temporal formula"),
    refused_formula("a prime in an invariant", "INVARIANT", "x' > x", "next state"),
    refused_formula("a SYMMETRY of numbers", "SYMMETRY", "Permutations(0..2)", "cannot be the SYMMETRY"),
    refused_formula("a VIEW without a value", "VIEW", "<<1>>[x]", "the VIEW has no value"),
    refused("VIEW with a checkpoint", CYCLE + "F == x % 2", INIT_NEXT + "VIEW F", "VIEW",
            command="check M.tla --checkpoint saved"),

    refused("INIT without NEXT", CYCLE, "INIT Init", "M.cfg:1:", "INIT needs a NEXT"),
    refused("SPECIFICATION beside INIT", CYCLE, INIT_NEXT + "SPECIFICATION Spec", "not both"),
    refused("an invariant that is not defined", CYCLE, INIT_NEXT + "INVARIANT Missing", "M.cfg:1:", "Missing"),
    refused("a constant without a value", "CONSTANT Size ASSUME Size = 1", "", "Size"),
    refused("a missing module", "EXTENDS Elsewhere", "", "there is no Elsewhere.tla"),
    refused("modules in a cycle", "EXTENDS Other", "", "cannot need itself", files={"Other.tla": "EXTENDS M"}),
    refused("PlusCal without its translation", "(* --algorithm A { { skip } } *)", "", "has not been translated"),
]
