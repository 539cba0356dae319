"""A test case: a model, and what the oracle says of it."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from families import FAMILIES
from generators.builder import Unavailable
from generators.properties import CENSUS, census
from language import syntax as s
from oracle.choices import TooLarge, Unspecified
from oracle.graph import Graph
from oracle.verdicts import VERIFIED, Judge, Verdict

SAFETY = ("invariant", "final", "reachable", "step")
FEWEST_STATES = 5
MOST_STATES = 400
ATTEMPTS = 20


@dataclass(frozen=True)
class Case:
    program: s.Program
    verdicts: dict[str, Verdict]
    states: int | None  # The manual leaves the count open for threads, operations, and repetitions under fairness.
    bounded: bool | None  # Where a history fills, the manual leaves open whether that counts.
    refusals: frozenset[str]  # Why weft may refuse it.
    has_cut_runs: bool
    options: tuple[str, ...] = ()


def judged(program: s.Program, graph: Graph, refusals: frozenset[str]) -> Case:
    counted = census(graph)
    verdicts = Judge(graph).verdicts(program)
    verdicts |= {part.name: VERIFIED for part in counted if isinstance(part, s.Property)}
    is_duplicating = any("duplicating" in network.options for network in program.all(s.Network))
    has_liveness = any(claim.kind not in (*SAFETY, "possible") for claim in program.all(s.Property))
    has_more_state = graph.model.threads or program.all(s.Linearizable) or (is_duplicating and has_liveness)
    states = None if has_more_state else len(graph.states)
    bounded: bool | None = bool(graph.outside_constraint) or graph.met_a_bound
    if graph.met_a_bound and graph.model.memory and graph.model.memory.kind == "release_acquire":
        bounded = None
    return Case(program.plus(*counted), verdicts, states, bounded, refusals, bool(graph.cut))


def without(program: s.Program, names: set[str]) -> s.Program:
    return s.Program(tuple(part for part in program.declarations if getattr(part, "name", "") not in names))


def without_census(program: s.Program) -> s.Program:
    return without(program, set(CENSUS))


def without_liveness(case: Case) -> Case:
    return without_properties(case, lambda claim: claim.kind not in SAFETY)


def without_properties(case: Case, is_unwanted: Callable[[s.Property], object]) -> Case:
    dropped = {claim.name for claim in case.program.all(s.Property) if is_unwanted(claim)}
    verdicts = {name: verdict for name, verdict in case.verdicts.items() if name not in dropped}
    return replace(case, program=without(case.program, dropped), verdicts=verdicts)


def generate(family: str, dice: random.Random) -> Case | None:
    """A case that is neither trivial nor too large, if one of a few attempts gives that."""
    write_model, write_properties = dice.choice(FAMILIES[family].models), dice.choice(FAMILIES[family].properties)
    for _ in range(ATTEMPTS):
        try:
            builder = write_model(dice)
            program = builder.build()
            graph = Graph(program, MOST_STATES)
            if len(graph.states) >= FEWEST_STATES:
                properties = write_properties(dice, graph)
                program = program.plus(*properties.claims())
                return judged(program, graph, frozenset(builder.refusals | properties.refusals))
        except (Unavailable, TooLarge, Unspecified):
            continue
    return None
