"""Properties of a random spec, with the oracle's verdict on each.

A property that is drawn blindly nearly always fails at once. So most of these say that some expressions take only the
values that the oracle saw, and their twins leave out the value that it saw last.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from meanings import written
from random_formulas import Scope, join
from random_spec import RandomSpec, compiled
from state_graph import Fairness

ABSTRACT = r"""CONSTANTS Starts, Moves
VARIABLE image
Spec == image \in Starts /\ [][(<<image, image'>> \in Moves)]_image"""


class Claim(NamedTuple):
    section: str  # Its keyword in the configuration; none for a disjunct of the next-state action.
    tla: str
    kind: str
    fails: bool
    steps: int | None = None
    units: str = ""


def twins(section: str, kind: str, seen: Iterable[tuple[Any, int]], tla: Callable[[str], str]) -> Iterator[Claim]:
    """Takes values with the steps that it takes to see them, in the order of those."""
    first: dict[Any, int] = {}
    for value, steps in seen:
        first.setdefault(value, steps)
    yield Claim(section, tla(written(frozenset(first))), kind, False)
    if len(first) > 1:
        steps = first.popitem()[1]
        yield Claim(section, tla(written(frozenset(first))), kind, True, steps)


def safety(spec: RandomSpec) -> Iterator[Claim]:
    make, graph = spec.make, spec.graph

    def observation(scope: Scope) -> tuple[str, Callable[..., Any]]:
        parts = [make.expression(kind, scope, 3) for kind in ("bool", "bool", "int", "ints")]
        formula = join("<<$0, $1, $2, $3>>", "$0, $1, $2, $3", *parts)
        return formula.tla, compiled(formula)

    tla, value = observation(make.top)
    seen = ((value(s), steps) for s, steps in graph.met.items())
    yield from twins("INVARIANT", "invariant", seen, lambda known: rf"{tla} \in {known}")

    for _ in range(3):
        test = make.expression("bool", make.top, 3)
        holds = compiled(test)
        expected = holds(graph.initial[0])
        depth = next((steps for s, steps in graph.met.items() if holds(s) != expected), None)
        yield Claim("INVARIANT", test.tla if expected else f"~{test.tla}", "invariant", depth is not None, depth)

    moves = [(s, t, graph.depth[s] + 1) for s, targets in graph.steps.items() for t in targets
             if any(s[it] != t[it] for it in spec.view)]
    tla, value = observation(make.top.after(spec.data))
    seen = ((value(s, t), steps) for s, t, steps in moves)
    yield from twins("PROPERTY", "step", seen, lambda known: rf"[][{tla} \in {known}]_vars")

    tla, value = observation(make.top.reading(frozenset(spec.data)))
    images = {s: value(s) for s in graph.met}
    starts = written(frozenset(images[s] for s in graph.initial))
    seen = (((images[s], images[t]), steps) for s, t, steps in moves if images[s] != images[t])
    for claim in twins("PROPERTY", "refinement", seen, lambda known: known):
        name = make.fresh()
        units = f"{name} == INSTANCE Abstract WITH image <- {tla}, Starts <- {starts}, Moves <- {claim.tla}"
        yield claim._replace(tla=f"{name}!Spec", units=units)

    kind, failure = spec.dice.choice([("index", "Head(<<>>) = 0"), ("assertion", 'Assert(FALSE, "no")'),
                                      ("error", r"(CHOOSE e \in {} : TRUE) = 0")])
    seen = ((images[s], steps + 1) for s, steps in graph.depth.items())
    yield from twins("", kind, seen,
                     lambda known: rf"{tla} \notin {known} /\ {failure} /\ UNCHANGED <<{', '.join(spec.variables)}>>")

    depth = next((graph.depth[s] for s, targets in graph.steps.items() if not targets), None)
    yield Claim("CHECK_DEADLOCK", "", "deadlock", depth is not None, depth)


def liveness(spec: RandomSpec, assumed: list[Fairness]) -> Iterator[Claim]:
    graph = spec.graph
    nodes = set(graph.depth)

    def predicate() -> tuple[str, set[Any]]:
        for _ in range(8):
            test = spec.make.expression("bool", spec.make.top, 2)
            where = set(filter(compiled(test), nodes))
            if where and where != nodes:
                break
        return test.tla, where

    def claim(tla: str, fails: bool) -> Claim:
        return Claim("PROPERTY", tla, "liveness", fails)

    for _ in range(2):
        (p, where_p), (q, where_q) = predicate(), predicate()
        yield claim(f"[]<>{p}", graph.has_fair_cycle(assumed, nodes - where_p, nodes, set()))
        yield claim(f"<>[]{q}", graph.has_fair_cycle(assumed, nodes, nodes - where_q, set()))
        yield claim(f"[]<>{p} => []<>{q}", graph.has_fair_cycle(assumed, nodes - where_q, where_p, set()))
        waiting = graph.reach(where_p - where_q, nodes - where_q)
        yield claim(f"{p} ~> {q}", graph.has_fair_cycle(assumed, waiting, nodes, set()))
        waiting = graph.reach(nodes.intersection(graph.initial) - where_q, nodes - where_q)
        yield claim(f"<>{q}", graph.has_fair_cycle(assumed, waiting, nodes, set()))
    for name, is_strong in itertools.product(spec.actions, (False, True)):
        if is_strong or spec.make.chance(0.3):
            tla, conjuncts = spec.fairness(name, is_strong)
            yield claim(tla, any(graph.has_fair_cycle(assumed, nodes if is_strong else it.enabled, it.enabled, it.taken)
                                 for it in conjuncts))
