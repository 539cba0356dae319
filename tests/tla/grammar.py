r"""The forms of expressions, each in TLA+ and in Python.

`$int` is a hole for an expression of that type, and `$0` is the first hole again. `#int` is a bound name, which the
holes with a `+` may use. `#at_int` is the `@` of an EXCEPT. No form can fail: what might is behind a guard.
"""

PRELUDE = r"""EXTENDS Integers, Sequences, FiniteSets, TLC, Bags
CONSTANTS Proc, First, Nil
Msg(val, who) == [val |-> val, who |-> who]
RECURSIVE Sum(_)
Sum(S) == IF S = {} THEN 0 ELSE LET e == CHOOSE e \in S : TRUE IN e + Sum(S \ {e})
Last2(S) == IF Len(S) > 2 THEN SubSeq(S, Len(S) - 1, Len(S)) ELSE S
Count(S, Test(_)) == Cardinality({e \in S : Test(e)})
AtMost2(B) == [e \in DOMAIN B |-> IF B[e] > 2 THEN 2 ELSE B[e]]
Becomes(v, e) == v' = e
Keep(v) == UNCHANGED v
Grows(e) == e' > e
Both(A, B) == A /\ B
Either(A, B) == A \/ B
Perms == Permutations(Proc)"""

Form = tuple[str, str]

VARIABLES = {"x": "int", "y": "int", "flag": "bool", "ids": "ints", "more": "ints", "net": "msgs", "log": "msgs",
             "own": "proc", "up": "procs", "queue": "seq", "tab": "table", "inbox": "boxes", "map": "map",
             "opt": "option", "pile": "intbag", "mail": "msgbag"}

# These are also the initial values.
CONSTANTS: dict[str, list[Form]] = {
    "bool": [("TRUE", "True"), ("FALSE", "False")],
    "int": [("0", "0"), ("1", "1"), ("2", "2")],
    "ints": [("{}", "of()"), ("{1}", "of(1)"), ("0..2", "of(0, 1, 2)")],
    "msgs": [("{}", "of()"), ("{}", "of()"), ("[val : {1}, who : Proc]", "of(*(message(1, e) for e in Proc))")],
    "procs": [("{}", "of()"), ("Proc", "Proc")],
    "seq": [("<<>>", "()"), ("<<1, 0>>", "(1, 0)")],
    "table": [(r"[e \in Proc |-> [num |-> 0, set |-> {}]]", "Function({e: Function(num=0, set=of()) for e in Proc})")],
    "boxes": [(r"[e \in Proc |-> {}]", "Function({e: of() for e in Proc})")],
    "map": [("<<>>", "Function()"), ("0 :> 1", "Function({0: 1})")],
    "option": [("Nil", "'Nil'"), ("{}", "of()")],
    "intbag": [("EmptyBag", "bag([])"), ("SetToBag({1})", "bag([1])")],
    "msgbag": [("EmptyBag", "bag([])")],
}


def infix(left: str, right: str, operators: dict[str, str]) -> list[Form]:
    return [(f"${left} {tla} ${right}", f"$0 {python} $1") for tla, python in operators.items()]


def tests_of_sets(kind: str) -> list[Form]:
    return [
        *infix(kind, f"{kind}s", {r"\in": "in", r"\notin": "not in"}),
        *infix(f"{kind}s", f"{kind}s", {r"\subseteq": "<=", "=": "=="}),
        (f"${kind}s # {{}}", "bool($0)"),
        (rf"\E #{kind} \in ${kind}s : $bool+", f"any($1 for #{kind} in $0)"),
        (rf"\A #{kind} \in ${kind}s : $bool+", f"all($1 for #{kind} in $0)"),
    ]


def sets(kind: str, element: str = "") -> list[Form]:
    """`element` is what keeps a new element within bounds."""
    return [
        *[(rf"${kind}s \cup {{${kind}{element}}}", f"$0 | of($1{element})")] * 3,
        *[(rf"${kind}s \ {{${kind}}}", "$0 - of($1)")] * 2,
        (rf"(${kind}s \ {{${kind}}}) \cup {{${kind}{element}}}", f"($0 - of($1)) | of($2{element})"),
        (rf"(${kind}s \cup {{${kind}{element}}}) \ {{${kind}}}", f"($0 | of($1{element})) - of($2)"),
        *infix(f"{kind}s", f"{kind}s", {r"\cup": "|", r"\cap": "&", "\\": "-"}),
        (rf"{{#{kind} \in ${kind}s : $bool+}}", f"of(*(#{kind} for #{kind} in $0 if $1))"),
        (rf"{{${kind}+{element} : #{kind} \in ${kind}s}}", f"of(*($0{element} for #{kind} in $1))"),
    ]


def tests_of_bags(kind: str) -> list[Form]:
    return [
        (f"BagIn(${kind}, ${kind}bag)", "$0 in $1"),
        (f"${kind}bag = ${kind}bag", "$0 == $1"),
        (rf"${kind}bag \sqsubseteq ${kind}bag", "not without($0, $1)"),
        (rf"\E #{kind} \in DOMAIN ${kind}bag : $0[#{kind}] > 1 /\ $bool+",
         f"any($0[#{kind}] > 1 and $1 for #{kind} in $0)"),
    ]


def bags(kind: str, element: str = "") -> list[Form]:
    return [
        *[(f"AtMost2(${kind}bag (+) SetToBag({{${kind}{element}}}))", f"bag([*copies($0), $1{element}])")] * 3,
        *[(f"${kind}bag (-) SetToBag(${kind}s)", "without($0, bag($1))")] * 2,
        (f"${kind}bag (-) SetToBag({{${kind}}})", "without($0, bag([$1]))"),
        (f"AtMost2(BagOfAll(LAMBDA #{kind} : ${kind}+{element}, ${kind}bag))",
         f"bag($0{element} for #{kind} in copies($1))"),
    ]


def choice(kind: str) -> Form:
    return (rf"IF \E #{kind} \in ${kind}s : $bool+ THEN CHOOSE #{kind} \in $0 : $1 ELSE ${kind}",
            f"choose((#{kind} for #{kind} in $0 if $1), $2)")


FORMS: dict[str, list[Form]] = {
    "bool": [
        *infix("bool", "bool", {"/\\": "and", r"\/": "or", "<=>": "==", "=>": "<="}) * 2,
        *infix("int", "int", {"=": "==", "#": "!=", "<": "<", ">=": ">="}) * 2,
        *infix("proc", "proc", {"=": "==", "#": "!="}),
        *tests_of_sets("int"), *tests_of_sets("msg"), *tests_of_sets("proc"),
        *tests_of_bags("int"), *tests_of_bags("msg"),
        ("~$bool", "not $0"),
        ("$seq = $seq", "$0 == $1"),
        ("$table = $table", "$0 == $1"),
        ("$option = Nil", "$0 == 'Nil'"),
        (r"$option # Nil /\ $int \in $0", "$0 != 'Nil' and $1 in $0"),
        (r"$seq # <<>> => Head($0) > $int", "not $0 or $0[0] > $1"),
        (r"$int # 0 => 4 \div $0 > $int", "$0 == 0 or 4 // $0 > $1"),
        (r"\E #int \in $ints : #int > 0 /\ 5 % #int = $int+", "any(#int > 0 and 5 % #int == $1 for #int in $0)"),
        (r"$msgs \in SUBSET [val : $ints, who : $procs]", "all(e['val'] in $1 and e['who'] in $2 for e in $0)"),
        (r"$table \in [Proc -> [num : $ints, set : SUBSET $ints]]",
         "all(e['num'] in $1 and e['set'] <= $2 for e in $0.values())"),
        (r"$seq \in Seq($ints)", "of(*$0) <= $1"),
        (r"\E #msg \in $msgs, #int \in $ints : $bool+", "any($2 for #msg in $0 for #int in $1)"),
    ],
    "int": [
        *infix("int", "int", {"+": "+", "-": "-"}),
        *[("$int + 1", "$0 + 1")] * 3,
        *[(f"Cardinality(${kind})", "len($0)") for kind in ("ints", "msgs", "procs")],
        *[("$msg.val", "$0['val']"), ("$table[$proc].num", "$0[$1]['num']")] * 2,
        *[(f"BagCardinality(${kind}bag)", "len(copies($0))") for kind in ("int", "msg")],
        *[(f"CopiesIn(${kind}, ${kind}bag)", "$1.get($0, 0)") for kind in ("int", "msg")],
        ("Len($seq)", "len($0)"),
        ("Sum($ints)", "sum($0)"),
        (r"Count($msgs, LAMBDA #msg : $bool+)", "sum($1 for #msg in $0)"),
        (r"IF $int \in DOMAIN $seq THEN $1[$0] ELSE $int", "$1[$0 - 1] if 1 <= $0 <= len($1) else $2"),
        (r"IF (2 * $int) \in DOMAIN $map THEN $1[2 * $0] ELSE $int", "$1.get(2 * $0, $2)"),
        ("CASE $bool -> $int [] $bool -> $int [] OTHER -> $int", "$1 if $0 else $3 if $2 else $4"),
        (r"LET #sum[#int \in 0..2] == $int+ + (IF #int = 0 THEN 0 ELSE #sum[#int - 1]) IN #sum[$int % 3]",
         "sum($0 for #int in range($1 % 3 + 1))"),
        choice("int"),
    ],
    "ints": [
        *sets("int", " % 4"),
        (r"{$int+ % 4 : #msg \in $msgs}", "of(*($0 % 4 for #msg in $1))"),
        (r"UNION {$ints+ : #proc \in $procs}", "of(*(e for #proc in $1 for e in $0))"),
        ("$table[$proc].set", "$0[$1]['set']"),
        ("DOMAIN $map", "of(*$0)"),
        ("BagToSet($intbag)", "of(*$0)"),
        ("IF $option = Nil THEN $ints ELSE $0", "$1 if $0 == 'Nil' else $0"),
    ],
    "msg": [
        ("Msg($int % 3, $proc)", "message($0 % 3, $1)"),
        ("[who |-> $proc, val |-> $int % 2]", "message($1 % 2, $0)"),
        ("[$msg EXCEPT !.val = $int+ % 3]", "update($0, 'val', lambda #at_int: $1 % 3)"),
    ],
    "msgs": [
        *sets("msg"),
        *[("$boxes[$proc]", "$0[$1]"), ("BagToSet($msgbag)", "of(*$0)")] * 2,
        (r"$msgs \cup {$msg+ : #proc \in $procs}", "$0 | of(*($1 for #proc in $2))"),
    ],
    "proc": [("$msg.who", "$0['who']")],
    "procs": [*sets("proc"), (r"{#msg.who : #msg \in $msgs}", "of(*(e['who'] for e in $0))")],
    "seq": [
        *[("Last2(Append($seq, $int % 3))", "(*$0, $1 % 3)[-2:]")] * 3,
        (r"Last2($seq \o $seq)", "($0 + $1)[-2:]"),
        ("IF $seq = <<>> THEN $0 ELSE Tail($0)", "$0[1:]"),
        ("SelectSeq($seq, LAMBDA #int : $bool+)", "tuple(#int for #int in $0 if $1)"),
        ("IF Len($seq) > 0 THEN [$0 EXCEPT ![1] = $int+ % 3] ELSE $0",
         "(*($1 % 3 for #at_int in $0[:1]), *$0[1:])"),
    ],
    "table": [
        ("[$table EXCEPT ![$proc].num = $int+ % 3]",
         "update($0, $1, lambda row: update(row, 'num', lambda #at_int: $2 % 3))"),
        ("[$table EXCEPT ![$proc].set = $ints+]",
         "update($0, $1, lambda row: update(row, 'set', lambda #at_ints: $2))"),
        ("[$table EXCEPT ![$proc].num = (@ + 1) % 2, ![$proc] = [@ EXCEPT !.num = $int+ % 3]]",
         "update(update($0, $1, lambda row: update(row, 'num', lambda old: (old + 1) % 2)), $2, "
         "lambda row: update(row, 'num', lambda #at_int: $3 % 3))"),
        ("[$table EXCEPT ![$proc] = $0[$proc]]", "update($0, $1, lambda row: $0[$2])"),
        (r"[#proc \in Proc |-> [num |-> $int+ % 2, set |-> $ints+]]",
         "Function({#proc: Function(num=$0 % 2, set=$1) for #proc in Proc})"),
    ],
    "boxes": [
        *[("[$boxes EXCEPT ![$proc] = $msgs+]", "update($0, $1, lambda #at_msgs: $2)")] * 2,
        (r"[$boxes EXCEPT ![$proc] = @ \cup {$msg}, ![$proc] = @ \ {$msg}]",
         "update(update($0, $1, lambda old: old | of($2)), $3, lambda old: old - of($4))"),
        (r"[#proc \in Proc |-> $msgs+]", "Function({#proc: $0 for #proc in Proc})"),
    ],
    # The keys are even, so that no map is a sequence.
    "map": [
        ("$map @@ ((2 * ($int % 3)) :> ($int % 2))", "Function({2 * ($1 % 3): $2 % 2, **$0})"),
        ("((2 * ($int % 3)) :> ($int % 2)) @@ $map", "Function({**$2, 2 * ($0 % 3): $1 % 2})"),
        ("[$map EXCEPT ![2 * ($int % 2)] = $int+ % 2]", "update($0, 2 * ($1 % 2), lambda #at_int: $2 % 2)"),
        (r"[#int \in (DOMAIN $map) \ {$int} |-> $0[#int]]", "Function({e: $0[e] for e in $0 if e != $1})"),
    ],
    "option": [("$ints", "$0"), ("IF $bool THEN Nil ELSE $ints", "'Nil' if $0 else $1")],
    "intbag": bags("int", " % 3"),
    "msgbag": bags("msg"),
}

# A conjunct of an action, and a number that has a value only where that is true.
GUARDED: list[tuple[Form, Form]] = [
    (("$seq # <<>>", "bool($0)"), ("Head($0)", "$0[0]")),
    (("$int # 0", "$0 != 0"), (r"3 \div $0", "3 // $0")),
    (("$ints # {}", "bool($0)"), (r"CHOOSE e \in $0 : TRUE", "min($0)")),
    ((r"$option \notin {Nil}", "$0 != 'Nil'"), ("Cardinality($0)", "len($0)")),
    *[((rf"${key} \in DOMAIN ${kind}", "$0 in $1"), ("$1[$0]", "$1[$0]"))
      for key, kind in [("int", "map"), ("int", "intbag"), ("msg", "msgbag")]],
]

# These tell the members of Proc apart.
ASYMMETRIC: dict[str, list[Form]] = {
    "proc": [choice("proc"), ("First", "'p1'")],
    "msg": [choice("msg")],
    "bool": [("$proc = First", "$0 == 'p1'")],
}
