"""The options of `weft check`, and the other commands."""

from tla_case import INIT_NEXT, Case, refused, verified, violated

GRID = r"""EXTENDS Naturals
CONSTANTS N, Goal
VARIABLES at, seen
vars == <<at, seen>>
Init == at = [x |-> 0, y |-> 0] /\ seen = {}
Move(axis) == at' = [at EXCEPT ![axis] = (@ + 1) % N] /\ seen' = seen \cup {axis}
Next == \E axis \in {"x", "y"} : Move(axis)
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)
Short == at.x + at.y < Goal
Turns == <>("y" \in seen)"""
SAFE = "SPECIFICATION Spec INVARIANT Short CONSTANTS N = 3 Goal = 9"
UNSAFE = "SPECIFICATION Spec INVARIANT Short CONSTANTS N = 3 Goal = 4"
UNFAIR = SAFE + " PROPERTY Turns"

VALUES = r"""EXTENDS TLC
CONSTANT m
VARIABLE v
Init == v = [set |-> {1}, seq |-> <<"a">>, map |-> (m :> TRUE)]
Next == UNCHANGED v
Never == v.set = {}"""

SAVE = "check M.tla --trace bug.itf.json"
REPLAY = "replay M.tla bug.itf.json"
LARGE = "check M.tla -D N=30 -D Goal=99 --checkpoint saved"

CASES = [
    Case("a configuration as the argument", GRID, SAFE, verified(16), command="check M.cfg"),
    Case("--config", GRID, UNSAFE, verified(16), command="check M.tla --config Safe.cfg", files={"Safe.cfg": SAFE}),
    Case("-D replaces a value", GRID, SAFE, verified(25), command="check M.tla -D N=4"),
    Case("-D gives a missing value", GRID, INIT_NEXT, verified(9), command="check M.tla -D N=2 -D Goal=0"),
    Case("-D with a set", r"CONSTANT S VARIABLE x Init == x \in S Next == x' = x", INIT_NEXT + "CONSTANT S = {a}",
         verified(3), command="check M.tla -D S={a,b,c}"),
    Case("-D with a range", GRID, SAFE, violated("invariant", 9), command="check M.tla -D N=2..8"),
    refused("-D of an unknown name", GRID, SAFE, "Size", command="check M.tla -D Size=4"),
    Case("-I", "EXTENDS Grid", SAFE, verified(16), command="check M.tla -I lib", files={"lib/Grid.tla": GRID}),
    Case("-I is searched in order", "EXTENDS Grid", SAFE, verified(16), command="check M.tla -I one -I two",
         files={"one/Grid.tla": GRID, "two/Grid.tla": "ASSUME FALSE"}),
    Case("-I comes after the spec's folder", "EXTENDS Grid", SAFE, verified(16), command="check M.tla -I lib",
         files={"Grid.tla": GRID, "lib/Grid.tla": "ASSUME FALSE"}),
    Case("--property", GRID, UNFAIR, verified(16), command="check M.tla --property Short"),
    Case("--all", GRID, UNSAFE + " PROPERTY Turns", {"verdict": "violated", "states": 16}, ["Short", "Turns"],
         command="check M.tla --all"),
    Case("--all has one verdict for a property of several kinds",
         GRID + r" Mixed == [](at.x < 9) /\ [][seen \subseteq seen']_vars /\ Turns", SAFE + " PROPERTY Mixed",
         violated("liveness"), ["fails Mixed"], ["holds Mixed"], command="check M.tla --all"),
    Case("--all counts an error against its action property", GRID + " Partial == [][<<1>>[at'.x + 1] > 0]_vars",
         SAFE + " PROPERTY Partial", violated("index", 1), ["fails Partial"], ["holds Partial"],
         command="check M.tla --all"),
    Case("--stats", GRID, SAFE, verified(16), ["seen 4 0", "Move 6 32"], command="check M.tla --stats"),

    Case("ITF", VALUES, INIT_NEXT + "CONSTANT m = m INVARIANT Never", violated("invariant", 0), command=SAVE,
         writes={"bug.itf.json": ['"#set"', '"#map"', '"#bigint"', '"seq"']}),
    Case("replay", GRID, UNSAFE, violated("invariant", 4, reproduced=True), command=REPLAY, earlier=[SAVE]),
    Case("replay of a mended spec", GRID, UNSAFE, {"verdict": "not-reproduced"}, command=REPLAY + " -D Goal=9",
         earlier=[SAVE]),
    Case("replay keeps -D", GRID, SAFE, violated("invariant", 2, reproduced=True), command=REPLAY,
         earlier=[SAVE + " -D Goal=2"]),
    Case("replay of a loop", GRID, UNFAIR, violated("liveness", reproduced=True), command=REPLAY, earlier=[SAVE]),
    Case("replay of an error", GRID, SAFE, violated("error", reproduced=True), command=REPLAY,
         earlier=[SAVE + " -D N=0"]),
    Case("--report of a violation", GRID, UNSAFE, violated("invariant", 4), command="check M.tla --report page.html",
         writes={"page.html": ["<html", "Short", "Move"]}),
    Case("--report of a success", GRID, SAFE, verified(16), command="check M.tla --report page.html",
         writes={"page.html": ["<html", "Short"]}),

    Case("simulate finds a violation", GRID, UNSAFE, violated("invariant", 4), ["Move(axis:"],
         command="simulate M.tla --seed 1 --runs 20 --depth 50"),
    Case("simulate verifies nothing", GRID, SAFE, {"verdict": "incomplete", "runs": 20},
         command="simulate M.tla --seed 1 --runs 20 --depth 50"),
    Case("graph", GRID, SAFE, {"states": 16}, ["digraph", "Move(axis:"], command="graph M.tla"),

    Case("--checkpoint is resumed", GRID, SAFE, verified(961), ["resumed"], command=LARGE,
         earlier=[LARGE + " --max-depth 20"]),
    Case("--checkpoint keeps the way to a violation", GRID, SAFE, violated("invariant", 50), ["resumed"],
         command=LARGE.replace("99", "50"), earlier=[LARGE.replace("99", "50") + " --max-depth 20"]),
    refused("--checkpoint of other constants", GRID, SAFE, "checkpoint", command=LARGE.replace("30", "31"),
            earlier=[LARGE + " --max-depth 20"]),
]
