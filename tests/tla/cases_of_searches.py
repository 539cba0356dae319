"""What a configuration asks of a search, and how its traces read."""

from tla_case import INIT_NEXT, Case, verified, violated

WALK = r"""EXTENDS Integers, TLC
VARIABLE x
Init == x = 0
Next == \E d \in {-1, 1, 2} : x' = x + d
Spec == Init /\ [][Next]_x
Near == x \in 0..5
Rises == x' > x
Leaps == x' = x + 2
Never == x' = x
Natural == x >= 0
NotSeven == x # 7
Rising == [][Rises]_x
Shallow == TLCGet("level") < 3"""

LADDER = r"""EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x < 3 /\ x' = x + 1
Resting == Next \/ (x = 3 /\ UNCHANGED x)
Spec == Init /\ [][Next]_x
Fair == Spec /\ WF_x(Next)
Ends == <>[](x = 3)
Low == x < 2"""

LOCK = r"""EXTENDS Naturals, FiniteSets, TLC
CONSTANT Proc
VARIABLES pc, turns
vars == <<pc, turns>>
Init == pc = [p \in Proc |-> "idle"] /\ turns = 0
Ask(p) == pc[p] = "idle" /\ pc' = [pc EXCEPT ![p] = "wait"] /\ UNCHANGED turns
Enter(p) == pc[p] = "wait" /\ (\A q \in Proc : pc[q] # "in") /\ pc' = [pc EXCEPT ![p] = "in"] /\ UNCHANGED turns
Leave(p) == pc[p] = "in" /\ pc' = [pc EXCEPT ![p] = "idle"] /\ turns' = (turns + 1) % 3
Next == \E p \in Proc : Ask(p) \/ Enter(p) \/ Leave(p)
Weak == Init /\ [][Next]_vars /\ \A p \in Proc : WF_vars(Enter(p)) /\ WF_vars(Leave(p))
Strong == Weak /\ \A p \in Proc : SF_vars(Enter(p))
Served == \A p \in Proc : pc[p] = "wait" ~> pc[p] = "in"
Perms == Permutations(Proc)
Places == pc
Busy == Cardinality({p \in Proc : pc[p] # "idle"})
Calm == Busy < 3
Outside == /\ turns \in 0..2
           /\ \A p \in Proc \ {CHOOSE q \in Proc : TRUE} : pc[p] # "in"
Only(p) == \A q \in Proc \ {p} : pc[q] # "in"
FirstOnly == Only(CHOOSE p \in Proc : TRUE)
LastOnly == Only(CHOOSE p \in Proc : p # CHOOSE q \in Proc : TRUE)
Summary == [busy |-> Busy]
Broken == [busy |-> 1 \div turns]"""
THREE = "CONSTANT Proc = {a, b, c} "

# It looks symmetric, but CHOOSE always takes the same member.
LEADER = r"""EXTENDS TLC
CONSTANT Proc
VARIABLES awake, led
Init == awake = {} /\ led = FALSE
Wake(p) == awake = {} /\ awake' = {p} /\ UNCHANGED led
Lead == awake # {} /\ (CHOOSE p \in Proc : TRUE) \notin awake /\ led' = TRUE /\ UNCHANGED awake
Next == Lead \/ \E p \in Proc : Wake(p)
Perms == Permutations(Proc)
Unled == ~led"""
LEADING = INIT_NEXT + THREE + "SYMMETRY Perms CHECK_DEADLOCK FALSE "

POST = r"""EXTENDS Naturals, Sequences, TLC
VARIABLES box, log, still
Init == box = {} /\ log = [count |-> 0, items |-> <<>>] /\ still = "calm"
Put(n, tag) == /\ n = log.count + 1
               /\ PrintT(<<"put", n>>)
               /\ box' = box \cup {[n |-> n, tag |-> tag]}
               /\ log' = [log EXCEPT !.count = n]
               /\ UNCHANGED still
Next == \E n \in 1..3 : Put(n, "t")
Small == \A m \in box : m.tag = "t" /\ m.n < 2"""


def late(start: str, tick: str, then: str) -> str:
    """The variable takes a value of a new form only after more steps than a sample has."""
    return rf"""EXTENDS Integers, Sequences, TLC
CONSTANT Nil
VARIABLES clock, v
Init == clock = 0 /\ v = {start}
Next == clock < 300 /\ clock' = clock + 1 /\ v' \in IF clock < 200 THEN {{{tick}}} ELSE {{{then}}}"""


LATE = INIT_NEXT + "CONSTANT Nil = Nil CHECK_DEADLOCK FALSE"

CASES = [
    Case("a constraint", WALK, INIT_NEXT + "CONSTRAINT Near", verified(6, bounded=True)),
    Case("a state beyond a constraint is checked", WALK, INIT_NEXT + "CONSTRAINT Near INVARIANT NotSeven",
         violated("invariant", 4)),
    Case("an action constraint", WALK, INIT_NEXT + "CONSTRAINT Near ACTION_CONSTRAINT Leaps", verified(3)),
    Case("two action constraints", WALK, INIT_NEXT + "CONSTRAINT Near ACTION_CONSTRAINTS Rises Never", verified(1)),
    Case("a state beyond an action constraint is checked", WALK,
         INIT_NEXT + "CONSTRAINT Near ACTION_CONSTRAINT Rises INVARIANT Natural", violated("invariant", 1)),
    Case("a step beyond an action constraint is checked", WALK,
         "SPECIFICATION Spec CONSTRAINT Near ACTION_CONSTRAINT Rises PROPERTY Rising", violated("step", 1),
         ["x' > x is false"]),
    Case("a constraint on the level", WALK, INIT_NEXT + "CONSTRAINT Shallow", verified(4)),

    Case("a deadlock", LADDER, INIT_NEXT, violated("deadlock", 3)),
    Case("a deadlock, though [Next]_x may stutter", LADDER, "SPECIFICATION Spec CHECK_DEADLOCK TRUE",
         violated("deadlock", 3)),
    Case("a deadlock that the configuration allows", LADDER, INIT_NEXT + "CHECK_DEADLOCK FALSE", verified(4),
         ["does not check for deadlock"]),
    Case("a deadlock that the command allows", LADDER, INIT_NEXT, verified(4), command="check M.tla --no-deadlock"),
    Case("a step to the same state is no deadlock", LADDER, "INIT Init NEXT Resting", verified(4)),
    Case("a step beyond a constraint is no deadlock", LADDER, INIT_NEXT + "CONSTRAINT Low", verified(2)),
    Case("a deadlock at the start", r"VARIABLE x Init == x = 0 Next == x = 1 /\ x' = 0", INIT_NEXT,
         violated("deadlock", 0)),

    Case("a run may stutter for ever", LADDER, "SPECIFICATION Spec PROPERTY Ends CHECK_DEADLOCK FALSE",
         violated("liveness")),
    Case("fairness forbids stuttering", LADDER, "SPECIFICATION Fair PROPERTY Ends CHECK_DEADLOCK FALSE", verified(4)),
    Case("weak fairness starves", LOCK, THREE + "SPECIFICATION Weak PROPERTY Served", violated("liveness")),
    Case("strong fairness serves", LOCK, THREE + "SPECIFICATION Strong PROPERTY Served", verified(60)),

    Case("SYMMETRY", LOCK, INIT_NEXT + THREE + "SYMMETRY Perms", verified(21)),
    Case("SYMMETRY that the command turns off", LOCK, INIT_NEXT + THREE + "SYMMETRY Perms", verified(60),
         command="check M.tla --symmetry off"),
    Case("SYMMETRY keeps a trace real", LOCK, INIT_NEXT + THREE + "SYMMETRY Perms INVARIANT Calm",
         violated("invariant", 3), ["Ask(p: a)", "Ask(p: b)", "Ask(p: c)"]),
    # TLC is unsound in these, so they have its answers without SYMMETRY.
    Case("SYMMETRY is dropped with liveness", LOCK, THREE + "SPECIFICATION Strong PROPERTY Served SYMMETRY Perms",
         verified(60), ["unsound with liveness"]),
    Case("SYMMETRY is dropped if an action breaks it", LEADER, LEADING, verified(6), ["not symmetric", "CHOOSE"]),
    Case("false SYMMETRY hides no violation", LEADER, LEADING + "INVARIANT Unled", violated("invariant", 2)),
    *[Case(f"SYMMETRY that the invariant {name} breaks", LOCK, INIT_NEXT + THREE + f"SYMMETRY Perms INVARIANT {name}",
           violated("invariant", 2)) for name in ("FirstOnly", "LastOnly")],
    *[Case(f"SYMMETRY hides no error that comes first in the order of {name}", rf"""EXTENDS Integers, TLC
CONSTANT Proc VARIABLE n
Init == n = [p \in Proc |-> 0] Next == \E p \in Proc : n' = [q \in Proc |-> IF q = p THEN 1 ELSE 0]
Perms == Permutations(Proc)
Safe == (\A p \in Proc : n[p] = 0) \/ \E p \in Proc : 1 \div {divisor} = 1""",
           INIT_NEXT + THREE + "SYMMETRY Perms INVARIANT Safe", violated("error", 1))
      for name, divisor in (("the least", "n[p]"), ("the greatest", "(1 - n[p])"))],

    Case("VIEW of a variable", LOCK, INIT_NEXT + THREE + "VIEW Places", verified(20), ["the same Places"]),
    Case("VIEW of a value", WALK + "\nRest == x % 5", INIT_NEXT + "VIEW Rest", verified(5)),
    Case("VIEW with SYMMETRY", LOCK, INIT_NEXT + THREE + "VIEW Places SYMMETRY Perms", verified(7)),
    Case("VIEW leaves a trace whole", LOCK, INIT_NEXT + THREE + "VIEW Places INVARIANT Calm", violated("invariant", 3),
         ["turns = 0"]),
    Case("VIEW keeps the successor of the earlier state", r"""VARIABLES x, from
Init == x \in {0, 1} /\ from = 9
Next == (x = 1 /\ x' = 5 /\ from' = 1) \/ (x = 0 /\ x' = 5 /\ from' = 0)
Place == x
NotFromZero == from # 0""", INIT_NEXT + "VIEW Place INVARIANT NotFromZero CHECK_DEADLOCK FALSE",
         violated("invariant", 1)),
    Case("VIEW keeps the successor of the action that is written first", r"""VARIABLES x, by
Go(who) == x = 0 /\ x' = 1 /\ by' = who
Other == x = 0 /\ x' = 1 /\ by' = 2
Init == x = 0 /\ by = 0
Next == (x = 9 /\ Go(9)) \/ Other \/ Go(1)
Place == x
NotOther == by # 2""", INIT_NEXT + "VIEW Place INVARIANT NotOther CHECK_DEADLOCK FALSE", violated("invariant", 1)),
    Case("VIEW keeps the successor that TLC comes to first among two names", r"""EXTENDS Naturals VARIABLES x, by
Init == x = 0 /\ by = 0
Next == x = 0 /\ \E i, j \in 1..2 : i # j /\ x' = 1 /\ by' = i
Place == x
NotTwo == by # 2""", INIT_NEXT + "VIEW Place INVARIANT NotTwo CHECK_DEADLOCK FALSE", violated("invariant", 1)),
    Case("a loop that closes only under a VIEW is replayed", WALK + "\nRest == x % 5 Stops == <>(x = x + 1)",
         "SPECIFICATION Spec VIEW Rest PROPERTY Stops", violated("liveness", reproduced=True),
         command="replay M.tla bug.itf.json", earlier=["check M.tla --trace bug.itf.json"]),
    Case("ALIAS", LOCK, INIT_NEXT + THREE + "ALIAS Summary INVARIANT Calm", violated("invariant", 3),
         ["busy = 0", "busy = 3"], ["turns"]),
    Case("ALIAS with a prime", LADDER + "\nAhead == [next |-> x']", INIT_NEXT + "ALIAS Ahead INVARIANT Low",
         violated("invariant", 2), ["an ALIAS cannot show the next state", "x = 2"]),
    Case("ALIAS without a value", LOCK, INIT_NEXT + THREE + "ALIAS Broken INVARIANT Calm", violated("invariant", 3),
         ["turns = 0"]),

    Case("a trace names actions and the false conjunct", LOCK, INIT_NEXT + "CONSTANT Proc = {a, b} INVARIANT Outside",
         violated("invariant", 2, property="Outside"),
         ['1 Ask(p: b) pc[b] = "wait"\n', '2 Enter(p: b) pc[b] = "in"\n',
          'pc[p] # "in" is false, for p = b (line 18)']),
    Case("a trace has only what changed", POST, INIT_NEXT + "INVARIANT Small", violated("invariant", 2),
         ['Put(n: 2, tag: "t")', "log.count = 2", '<<"put", 2>>', "m.n < 2 is false"], ['<<"put", 3>>']),

    Case("a set late gets new elements", late("{}", "{1}", "{clock}, {-clock}"), LATE, verified(401)),
    Case("a set late becomes a model value", late("{}", "{1}", "Nil, {2}"), LATE, verified(401)),
    Case("a function late gets a new domain", late("<<0>>", "<<1>>", "<<1, 2>>, <<>>"), LATE, verified(401)),
    Case("a field late gets new values", late("[a |-> 0]", "[a |-> 1]", "[a |-> clock], [b |-> 0]"), LATE,
         verified(401)),
]
