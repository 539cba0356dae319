A bit of everything in the language. The configuration follows the module.
---- MODULE Relay ----
EXTENDS Integers, Sequences, FiniteSets, Bags, TLC
CONSTANTS Node, Limit, Weight(_)
VARIABLES queue, seen
ASSUME Positive == Limit \in Nat \ {0}

(* --algorithm Idle { variable ticks = 0;
     macro tick(n) { ticks := ticks + n }
     { Loop: while (ticks < 3) { tick(1) } } } *)
\* BEGIN TRANSLATION
Loop(ticks, pc) == IF ticks < 3 THEN ticks + 1 ELSE pc = 0
\* END TRANSLATION

---- MODULE Counter ----
CONSTANT Step(_)
VARIABLE count
Next == count' = Step(count) /\ count < Limit
Spec == count = 0 /\ [][Next]_count /\ WF_count(Next)
====

None == CHOOSE v : v \notin Node
a ++ b == [k \in DOMAIN a |-> a[k] + b[k]]
Fold(Op(_, _), base, set) ==
  LET RECURSIVE Go(_)
      Go(rest) == IF rest = {} THEN base ELSE LET x == CHOOSE y \in rest : TRUE IN Op(x, Go(rest \ {x}))
  IN Go(set)
fact[n \in 0..\h5] == CASE n = 0 -> 1 [] OTHER -> n * fact[n - 1]
One(n) == 1
Length(by) == INSTANCE Counter WITH count <- Len(queue), Step <- LAMBDA n : n + by

Init == queue = <<>> ∧ seen = [n ∈ Node ↦ EmptyBag]
Next ==
  \/ \E from, to \in Node :
       /\ send(from, to) :: queue' = Append(queue, [kind |-> "ping", path |-> <<from, to>>])
       /\ UNCHANGED seen
  \/ \E <<i, n>> \in (DOMAIN queue) \X Node :
       /\ seen' = [seen EXCEPT ![n] = @ (+) SetToBag({queue[i].kind})]
       /\ queue' = SelectSeq(queue, LAMBDA m : m.path[2] # n)
Spec == Init /\ [][Next]_<<queue, seen>> /\ \A n \in Node : SF_queue(Next!send(n, n))
Small == Fold(+, 0, {Weight(n) : n \in {m \in Node : m # None}}) <= fact[3] /\ Cardinality(SUBSET Node) > -1
Short == Small!1 => ENABLED <<Next>>_queue
Refines == LET Twice == INSTANCE Counter WITH count <- seen, Step <- One IN Length(1)!Spec \/ (Twice!Spec ~> <>Small)

THEOREM Safe == ASSUME NEW n \in Node PROVE Spec => []Small
<1>1. Init => Small BY Positive DEF Init, ++
<1> DEFINE G(x) == x
<1>2. CASE n = None
  <2> QED OBVIOUS
<1> QED BY <1>1, <1>2
====
CONSTANTS Node = {a, b} Limit = 2 None = None Weight <- One Nat <- [Naturals] Node
SPECIFICATION Spec
INVARIANTS Small Short
PROPERTY Refines
CHECK_DEADLOCK FALSE
