"""Linearizability by its definition: each history of the model is listed, and each order of its operations is tried."""

import functools
import math
from typing import NamedTuple

from oracle.choices import Disabled, TooLarge, every_way
from oracle.evaluator import Evaluator
from oracle.graph import FAILED, Graph
from oracle.model import Event, Model
from oracle.refinement import Image, images
from oracle.steps import initial_states
from oracle.values import Failure, Value, stored

MOST_PAIRS = 8000
MOST_OPERATIONS = 8
History = tuple[Event, ...]


class Operation(NamedTuple):
    function: str
    arguments: tuple[Value, ...]
    start: int
    end: float = math.inf
    result: Value = None

    @property
    def is_open(self) -> bool:
        return self.end == math.inf


def operations(history: History) -> frozenset[Operation]:
    """A response ends its actor's latest operation. An earlier one that is open was left by a crash."""
    found: list[Operation] = []
    latest = {}
    for moment, (actor, function, value) in enumerate(history):
        if function:
            latest[actor] = len(found)
            found.append(Operation(function, value, moment))
        else:
            found[latest[actor]] = found[latest[actor]]._replace(end=moment, result=value)
    if len(found) > MOST_OPERATIONS:
        raise TooLarge
    return frozenset(found)


class Orders:
    def __init__(self, spec: Model) -> None:
        self.spec = spec
        starts, faults = initial_states(spec)
        self.starts = images((state for state, _ in starts), faults)
        self.outcomes = functools.cache(self.run)

    def run(self, state: Image, name: str, arguments: tuple[Value, ...]) -> set[tuple[Image, Value]] | None:
        """Each state and result that an operation can give, or None if it can fail."""
        function = self.spec.functions[name]
        scope = {parameter: value for (parameter, _), value in zip(function.parameters, arguments)}
        found = set()
        for choices in every_way():
            evaluator = Evaluator(self.spec, dict(state), choices)
            try:
                result = evaluator.run(function.body, scope)
                result = stored(function.result, result) if function.result else None
                found.add((frozenset(evaluator.state.items()), result))
            except Disabled:
                pass
            except Failure:
                return None
            if evaluator.false_assertions:
                return None
        return found

    def explain(self, history: History) -> bool:
        """Whether some order gives these results, and no open operation can fail if it takes effect next."""
        tried = [(state, operations(history)) for state in self.starts]
        seen = set(tried)
        is_explained = False
        for state, left in tried:
            is_complete = all(operation.is_open for operation in left)
            is_explained |= is_complete
            for first in left:
                if any(other.end < first.start for other in left):
                    continue
                outcomes = self.outcomes(state, first.function, first.arguments)
                if outcomes is None and is_complete:
                    return False
                fitting = {after for after, result in outcomes or () if first.is_open or result == first.result}
                fresh = {(after, left - {first}) for after in fitting} - seen
                seen |= fresh
                tried += fresh
        return is_explained


def first_failure(graph: Graph, spec: Model) -> int | None:
    """The length of the shortest run whose history no order explains."""
    is_explained = functools.cache(Orders(spec).explain)
    level = set(graph.starts)
    seen = set(level)
    depth = 0
    while level:
        histories = {history for _, history in level}
        if not all(is_explained(history[:end]) for history in histories for end in range(len(history) + 1)):
            return depth
        steps = ((edge, history) for number, history in level for edge in graph.edges[number])
        level = {(edge.target, history + edge.events) for edge, history in steps if edge.target != FAILED} - seen
        seen |= level
        depth += 1
        if len(seen) > MOST_PAIRS:
            raise TooLarge
    return None
