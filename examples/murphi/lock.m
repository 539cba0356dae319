-- Clients take turns with a lock.

const CLIENTS: 3;

type Client: scalarset(CLIENTS);

var holding: array [Client] of boolean;
    locked: boolean;

startstate
  for c: Client do holding[c] := false; end;
  locked := false;
end;

ruleset c: Client do
  rule "enter" !locked ==> begin locked := true; holding[c] := true; end;
  rule "leave" holding[c] ==> begin locked := false; holding[c] := false; end;
end;

invariant "one holder"
  forall a: Client do forall b: Client do holding[a] & holding[b] -> a = b end end;
