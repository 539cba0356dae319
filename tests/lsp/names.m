-- `$n` before a name marks a declaration, and `^n` a name that means it.
const $1 N: 2;
type
  $2 Id: 1..^1 N;
  $3 State: enum { $4 Idle, Busy };
  $5 Cell: record $6 x: ^3 State; end;
  Other: record $7 x: boolean; end;
var
  $8 x: ^2 Id;
  $9 cells: array [^2 Id] of ^5 Cell;
  other: Other;
  $10 bag: multiset [^1 N] of ^2 Id;

function $11 idle($12 x: ^2 Id): boolean;
begin
  return ^9 cells[^12 x].^6 x = ^4 Idle & other.^7 x;
end;

startstate ^8 x := 1; clear ^9 cells; clear other; end;

ruleset $13 i: ^2 Id do
  rule "work" ^11 idle(^13 i) ==>
  var $14 Id: ^2 Id;
  begin
    ^14 Id := ^13 i;
    for $15 i := ^13 i to 2 by 1 do ^8 x := ^15 i; end;
    alias $16 x: ^9 cells[^8 x] do ^16 x.^6 x := ^4 Idle; end;
  end;
end;

choose $17 i: ^10 bag do
  rule ^8 x := ^10 bag[^17 i]; end;
end;

invariant "some" exists $18 x: ^2 Id do ^11 idle(^18 x) end | ^8 x = 1;
