-- Symmetry over Node is given up on the way, that over Colour stays, and there are violations of several kinds.
type Node: scalarset(3); Colour: scalarset(2);
var held: array [Node] of 0..3;
    pool: multiset [2] of Colour;
    last: Node;
startstate for n: Node do held[n] := 0 end end;
ruleset n: Node do
  rule "take" held[n] < 3 ==> held[n] := held[n] + 1 end;
  rule "overdraw" held[n] = 3 & multisetcount(i: pool, true) = 2 ==> held[n] := held[n] + 1 end;
end;
ruleset c: Colour do rule "add" multisetcount(i: pool, true) < 2 ==> multisetadd(c, pool) end end;
rule "look" for n: Node do if held[n] > 0 then last := n end end end;
rule "start" isundefined(last) & forall n: Node do held[n] = 0 end ==> assert multisetcount(i: pool, true) < 2 "early" end;
rule "never" false ==> undefine last end;
invariant "few" forall n: Node do held[n] < 3 end;
cover "untouched" forall n: Node do held[n] = 0 end;
