"""A test case: a model, and what the oracle says of it."""

import random
from dataclasses import dataclass, replace

from generators.builder import Unavailable
from generators.locks import Locks
from generators.mixed import Mixed
from generators.nodes import Nodes
from generators.ordered import Ordered, OrderedLocks
from generators.properties import CENSUS, Properties, census
from generators.rules import Collections, Rules
from generators.threads import Threads
from generators.weak import Weak
from language import syntax as s
from oracle.choices import TooLarge, Unspecified
from oracle.graph import Graph
from oracle.verdicts import VERIFIED, Judge, Verdict

FAMILIES: dict[str, type[Rules | Nodes | Threads]] = {
    "rules": Rules,
    "collections": Collections,
    "nodes": Nodes,
    "threads": Threads,
    "locks": Locks,
    "weak": Weak,
    "ordered": Ordered,
    "ordered-locks": OrderedLocks,
    "mixed": Mixed,
}
SAFETY = ("invariant", "final", "reachable")
FEWEST_STATES = 5
MOST_STATES = 400
ATTEMPTS = 20


@dataclass(frozen=True)
class Case:
    program: s.Program
    verdicts: dict[str, Verdict]
    states: int | None  # The manual fixes the count only for models without threads, and without repetitions under fairness.
    bounded: bool | None  # Where a history fills, the manual leaves open whether that counts.
    refusals: frozenset[str]  # Why weft may refuse it.
    options: tuple[str, ...] = ()


def judged(program: s.Program, graph: Graph, refusals: frozenset[str]) -> Case:
    counted = census(graph)
    verdicts = Judge(graph).verdicts(program)
    verdicts |= {part.name: VERIFIED for part in counted if isinstance(part, s.Property)}
    is_duplicating = any("duplicating" in network.options for network in program.all(s.Network))
    has_liveness = any(claim.kind not in (*SAFETY, "possible") for claim in program.all(s.Property))
    states = None if graph.model.threads or (is_duplicating and has_liveness) else len(graph.states)
    bounded: bool | None = bool(graph.outside_constraint) or graph.met_a_bound
    if graph.met_a_bound and graph.model.memory and graph.model.memory.kind == "release_acquire":
        bounded = None
    return Case(program.plus(*counted), verdicts, states, bounded, refusals)


def without(program: s.Program, names: set[str]) -> s.Program:
    return s.Program(tuple(part for part in program.declarations if getattr(part, "name", "") not in names))


def without_census(program: s.Program) -> s.Program:
    return without(program, set(CENSUS))


def without_liveness(case: Case) -> Case:
    dropped = {claim.name for claim in case.program.all(s.Property) if claim.kind not in SAFETY}
    verdicts = {name: verdict for name, verdict in case.verdicts.items() if name not in dropped}
    return replace(case, program=without(case.program, dropped), verdicts=verdicts)


def generate(family: str, dice: random.Random) -> Case | None:
    """A case that is neither trivial nor too large, if one of a few attempts gives that."""
    for _ in range(ATTEMPTS):
        builder = FAMILIES[family](dice)
        try:
            program = builder.build()
            graph = Graph(program, MOST_STATES)
            if len(graph.states) >= FEWEST_STATES:
                properties = Properties(dice, graph)
                program = program.plus(*properties.build())
                return judged(program, graph, frozenset(builder.refusals | properties.refusals))
        except (Unavailable, TooLarge, Unspecified):
            continue
    return None
