"""The graph of all states of a model, by a breadth-first search that goes on as `weft check --all` does."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from language import syntax as s
from oracle import values
from oracle.choices import Choices, TooLarge
from oracle.evaluator import Evaluator
from oracle.model import OPERATIONS, Event, Model, State
from oracle.patterns import Scope
from oracle.steps import ALLOWED, STRONG, WEAK, Successors, initial_states, without_ghost_fields
from oracle.values import Value

FAILED = -1  # The target of a step that fails.


class Edge(NamedTuple):
    target: int
    fairness: str
    turn: object
    counts: bool  # It changes more than ghosts, or fails.
    events: tuple[Event, ...] = ()

    @property
    def is_owed(self) -> bool:
        return self.fairness in (WEAK, STRONG)


def without_operations(state: State) -> State:
    return {key: value for key, value in state.items() if key[0] not in OPERATIONS}


class Graph:
    """States are known by their numbers, which rise with their depth."""

    def __init__(self, program: s.Program, most_states: int) -> None:
        self.model = Model(program)
        self.most_states = most_states
        self.states: list[State] = []
        self.numbers: dict[Hashable, int] = {}
        self.depth: list[int] = []
        self.without_ghosts: list[State] = []
        self.edges: list[list[Edge]] = []
        self.outside_constraint: set[int] = set()
        self.met_a_bound = False

        starts, violations = initial_states(self.model)
        self.violations = dict.fromkeys(violations, 0)  # The length of the shortest trace to each.
        self.starts = [(self.add(state, 0), events) for state, events in starts]
        self.initial = {number for number, _ in self.starts}
        constraints = program.all(s.Constraint)
        for number, _ in enumerate(self.states):
            if all(self.value(constraint.condition, number, {}) for constraint in constraints):
                self.edges.append(self.expand(number))
            else:
                self.edges.append([])
                self.outside_constraint.add(number)
        self.all = set(range(len(self.states)))
        self.cut = self.outside_constraint | {n for n in self.all if any(e.target == FAILED for e in self.edges[n])}

    def add(self, state: State, depth: int) -> int:
        number = self.numbers.setdefault(frozenset(state.items()), len(self.states))
        if number == self.most_states:
            raise TooLarge
        if number == len(self.states):
            self.states.append(state)
            self.depth.append(depth)
            self.without_ghosts.append(self.erase_ghosts(state))
        return number

    def expand(self, number: int) -> list[Edge]:
        successors = Successors(self.model, self.states[number])
        successors.expand()
        self.met_a_bound |= successors.met_a_bound
        for name, length in successors.violations:
            self.note(name, self.depth[number] + length)
        edges = []
        for step in successors.steps:
            target = FAILED if step.target is None else self.add(step.target, self.depth[number] + 1)
            counts = target == FAILED or self.without_ghosts[target] != self.without_ghosts[number]
            counts |= step.fairness == ALLOWED and step.turn is not None  # A repetition always takes its turn.
            edges.append(Edge(target, step.fairness, step.turn, counts, step.events))
        return edges

    def note(self, violation: str, length: int) -> None:
        self.violations[violation] = min(length, self.violations.get(violation, length))

    def erase_ghosts(self, state: State) -> State:
        erased = {key: value for key, value in without_operations(state).items() if key not in self.model.ghosts}
        if network := self.model.network:
            for key in [key for key in state if key[0] == "channel"]:
                messages = [without_ghost_fields(network, message) for message in state[key]]
                if network.kind == "persistent":
                    erased[key] = set(messages)
                else:
                    erased[key] = messages if network.kind == "fifo" else values.ascending(messages)
        return erased

    def changes(self) -> Iterator[tuple[int, int]]:
        """The steps that change the state, as the states before and after, shallowest first."""
        seen = [without_operations(state) for state in self.states]
        for before, edges in enumerate(self.edges):
            targets = sorted({edge.target for edge in edges} - {FAILED})
            yield from ((before, after) for after in targets if seen[after] != seen[before])

    def value(self, expression: s.Tree, number: int, scope: Scope, before: int | None = None) -> Value:
        """A property that comes to a false assertion fails with it."""
        evaluator = Evaluator(self.model, self.states[number], Choices([]))
        evaluator.state_before = self.states[number if before is None else before]
        value = evaluator.evaluate(expression, scope)
        for name in evaluator.false_assertions:
            self.note(name, self.depth[number])
        return False if evaluator.false_assertions else value

    def where(self, condition: s.Tree, scope: Scope) -> set[int]:
        return {number for number in self.all if self.value(condition, number, scope)}

    def reach(self, starts: set[int], within: set[int]) -> set[int]:
        found = starts & within
        queue = list(found)
        for number in queue:
            for edge in self.edges[number]:
                if edge.target in within and edge.target not in found:
                    found.add(edge.target)
                    queue.append(edge.target)
        return found

    def reach_backwards(self, ends: set[int], within: set[int]) -> set[int]:
        found = ends & within
        while more := {n for n in within - found if any(edge.target in found for edge in self.edges[n])}:
            found |= more
        return found
