"""Whether each step of a model is no change or one step of a spec."""

import functools
from collections.abc import Iterable

from language import syntax as s
from oracle.graph import Graph
from oracle.model import Key, Model, State
from oracle.steps import Successors, initial_states
from oracle.values import Failure, Value, stored

Image = frozenset[tuple[Key, Value]]  # A state of the spec.


def images(states: Iterable[State | None], has_faults: object) -> set[Image]:
    """A spec that has a fault here allows nothing."""
    return set() if has_faults else {frozenset(state.items()) for state in states if state is not None}


def image(graph: Graph, spec: Model, claim: s.Refines, number: int) -> Image | None:
    """This is None where the mapping fails."""
    places = [spec.places[None, s.find(line.place, s.Name)[0].name] for line in claim.mapping]
    try:
        mapped = [graph.value(line.value, number, {}) for line in claim.mapping]
        return frozenset((place.root, stored(place.type, value)) for place, value in zip(places, mapped))
    except Failure:
        return None


def first_failure(graph: Graph, spec: Model, claim: s.Refines) -> int | None:
    """The length of the shortest run that the spec does not allow."""
    mapped = [image(graph, spec, claim, number) for number in range(len(graph.states))]
    starts, faults = initial_states(spec)
    if not {mapped[number] for number in graph.initial} <= images((state for state, _ in starts), faults):
        return 0

    @functools.cache
    def following(before: Image) -> set[Image]:
        successors = Successors(spec, dict(before))
        successors.expand()
        return images((step.target for step in successors.steps), successors.violations)

    for before, after in graph.changes():
        if mapped[after] != mapped[before] and mapped[after] not in following(mapped[before]):
            return graph.depth[before] + 1
    return None
