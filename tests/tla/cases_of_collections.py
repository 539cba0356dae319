"""Variables that hold a large set or a bag, which the fast path looks at an element at a time."""

from tla_case import INIT_NEXT, Case, verified, violated

# Each message is sent once, and then it may be doubled, received or lost.
NETWORK = r"""EXTENDS Naturals, FiniteSets, TLC
CONSTANTS Node, Most
VARIABLES net, sent, heard
vars == <<net, sent, heard>>
Init == net = <<>> /\ sent = [n \in Node |-> 0] /\ heard = 0
With(m, bag) == IF m \in DOMAIN bag THEN [bag EXCEPT ![m] = @ + 1] ELSE bag @@ (m :> 1)
Without(m, bag) == IF bag[m] = 1 THEN [k \in DOMAIN bag \ {m} |-> bag[k]] ELSE [bag EXCEPT ![m] = @ - 1]
Send(n) == /\ sent[n] < Most
           /\ sent' = [sent EXCEPT ![n] = @ + 1]
           /\ net' = With([from |-> n, seq |-> sent[n] + 1], net)
           /\ UNCHANGED heard
Double(m) == net[m] = 1 /\ net' = With(m, net) /\ UNCHANGED <<sent, heard>>
Receive(m) == net' = Without(m, net) /\ heard' = (IF net' = <<>> THEN 1 ELSE 0) /\ UNCHANGED sent
Take == \E m \in DOMAIN net : Receive(m)
Next == (\E n \in Node : Send(n)) \/ (\E m \in DOMAIN net : Double(m)) \/ Take
Spec == Init /\ [][Next]_vars /\ WF_vars(Take)
Sound == /\ \A m \in DOMAIN net : m.seq <= sent[m.from] /\ net[m] \in 1..2
         /\ DOMAIN net \subseteq [from : Node, seq : 1..Most]
         /\ (ENABLED Take) = (DOMAIN net # {})
FewDoubles == Cardinality({m \in DOMAIN net : net[m] = 2}) < 4
NeverLast == \A n \in Node : [from |-> n, seq |-> Most] \notin DOMAIN net
Reads == \A n \in Node : sent[n] > 1 => net[[from |-> n, seq |-> 1]] > 0
Gentle == [][Cardinality(DOMAIN net' \ DOMAIN net) <= 1]_vars
Grows == [][DOMAIN net \subseteq DOMAIN net']_vars
Drains == []<>(net = <<>>)
Perms == Permutations(Node)
Flight == <<net, sent>>"""
NODES = "SPECIFICATION Spec CHECK_DEADLOCK FALSE CONSTANTS Node = {a, b} Most = 3 "

# The bits that the sets would need are too many for a state.
SIEVE = r"""EXTENDS Naturals, FiniteSets
CONSTANT Nil
VARIABLES n, window, copy
Init == n = 0 /\ window = {} /\ copy = {}
Slide == /\ n < 3000
         /\ n' = n + 1
         /\ window' = {i \in window : i + 3 > n} \cup {n}
         /\ UNCHANGED copy
Next == Slide \/ (\E i \in window : i % 1000 = 999 /\ n = i + 1 /\ copy' = window /\ UNCHANGED <<n, window>>)
Ends == (n < 3000 /\ Next) \/ (n = 3000 /\ window' = Nil /\ n' = n + 1 /\ copy' = {})
Narrow == Cardinality(window) <= 3 /\ \A i \in window : i < n
Early == 2500 \notin window"""
SIEVING = "CHECK_DEADLOCK FALSE CONSTANT Nil = Nil "

# The answers are those of TLC.
CASES = [
    Case("a bag", NETWORK, NODES + "INVARIANT Sound PROPERTY Gentle", verified(2036)),
    Case("a bag with SYMMETRY", NETWORK, NODES + "INVARIANT Sound SYMMETRY Perms", verified(1042)),
    Case("a bag with a VIEW", NETWORK, NODES + "VIEW Flight", verified(40 * 40)),
    Case("a bag with a VIEW and SYMMETRY", NETWORK, NODES + "VIEW Flight SYMMETRY Perms", verified(40 * 41 // 2)),
    Case("a filter of a bag", NETWORK, NODES + "INVARIANT FewDoubles", violated("invariant", 8)),
    Case("a member of a bag", NETWORK, NODES + "INVARIANT NeverLast", violated("invariant", 3)),
    Case("an item that a bag lacks", NETWORK, NODES + "INVARIANT Reads", violated("index", 3)),
    Case("a step of a bag", NETWORK, NODES + "PROPERTY Grows", violated("step", 2)),
    Case("fairness on a bag", NETWORK, NODES + "PROPERTY Drains", violated("liveness")),
    Case("a set of ever new elements", SIEVE, INIT_NEXT + SIEVING + "INVARIANT Narrow", verified(6004)),
    Case("a late member of such a set", SIEVE, INIT_NEXT + SIEVING + "INVARIANT Early", violated("invariant", 2501)),
    Case("very many items of one function", r"""EXTENDS Naturals, FiniteSets VARIABLES f, n
D == 1..420
Init == n = 0 /\ \E k \in 1..40 : f = [i \in D |-> IF i = k THEN 1 ELSE 0]
Next == n' = 1 - n /\ UNCHANGED f
Few == f[40] = 1 => Cardinality({f[i] + f[j] : i, j \in D}) = 3""", INIT_NEXT + "INVARIANT Few", verified(80)),
    Case("a bug that lies past the longest path of a tree", r"""EXTENDS Naturals VARIABLE f
D == 1..2200
Init == \E k \in 2141..2200 : f = [i \in D |-> IF i = k THEN 1 ELSE 0]
Next == UNCHANGED f
Missing == 2170 \notin {f[i] * i : i \in D}""", INIT_NEXT + "INVARIANT Missing", violated("invariant", 0)),
    Case("such a set becomes a model value", SIEVE, "INIT Init NEXT Ends " + SIEVING, verified(6004)),
]
