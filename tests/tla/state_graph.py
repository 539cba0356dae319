"""The oracle: a breadth-first search, and a search for fair cycles."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from meanings import PROCS, Function, State, renamed

Node = Function
Edge = tuple[Node, Node]


class TooLarge(Exception):
    pass


class Fairness(NamedTuple):
    is_strong: bool
    enabled: set[Node]
    taken: set[Edge]


class Graph:
    def __init__(self, initial: list[State], successors: Callable[[State], list[State]],
                 allows: Callable[[State | None, State], bool], most: int) -> None:
        self.initial = [Node(it) for it in initial]
        self.depth = {it: 0 for it in self.initial if allows(None, it)}
        self.met = dict.fromkeys(self.initial, 0)  # With the states beyond a constraint, which are checked too.
        self.steps: dict[Node, list[Node]] = {}  # Likewise.
        self.edges: dict[Node, list[Node]] = {}
        queue = list(self.depth)
        for s in queue:
            self.steps[s] = list(dict.fromkeys(map(Node, successors(s))))
            self.edges[s] = [t for t in self.steps[s] if allows(s, t)]
            for t in self.steps[s]:
                self.met.setdefault(t, self.depth[s] + 1)
            for t in self.edges[s]:
                if t not in self.depth:
                    self.depth[t] = self.depth[s] + 1
                    queue.append(t)
            if len(queue) > most:
                raise TooLarge

    def count(self, view: Sequence[str], is_symmetric: bool) -> int:
        renamings = [dict(zip(PROCS, it)) for it in (itertools.permutations(PROCS) if is_symmetric else [PROCS])]
        views = {tuple(s[name] for name in view) for s in self.depth}
        return len({frozenset(renamed(it, names) for names in renamings) for it in views})

    def reach(self, starts: Iterable[Node], within: set[Node]) -> set[Node]:
        return closure(starts, lambda s: (t for t in self.edges[s] if t in within))

    def components(self, nodes: set[Node], without: set[Edge]) -> list[set[Node]]:
        """Each is what one node reaches and is reached by. A node alone is one too, since a run may stutter."""
        after = {s: [t for t in self.edges[s] if t in nodes and (s, t) not in without] for s in nodes}
        before: dict[Node, list[Node]] = {s: [] for s in nodes}
        for s in nodes:
            for t in after[s]:
                before[t].append(s)
        found: list[set[Node]] = []
        left = set(nodes)
        for node in reversed(self.depth):
            if node in left:
                ahead = closure([node], lambda s: (t for t in after[s] if t in left))
                found.append(closure([node], lambda t: (s for s in before[t] if s in ahead)))
                left -= found[-1]
        return found

    def has_fair_cycle(self, fairness: Sequence[Fairness], nodes: set[Node], through: set[Node],
                       without: set[Edge]) -> bool:
        for component in self.components(nodes, without):
            if not component & through:
                continue
            edges = {(s, t) for s in component for t in self.edges[s] if t in component} - without
            untaken = [it for it in fairness if not it.taken & edges]
            if any(component <= it.enabled for it in untaken):
                continue
            rest = component.difference(*(it.enabled for it in untaken if it.is_strong))
            if rest == component or self.has_fair_cycle(fairness, rest, through, without):
                return True
        return False


def closure(starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> set[Node]:
    queue = list(starts)
    seen = set(queue)
    for node in queue:
        new = set(neighbours(node)) - seen
        seen |= new
        queue += new
    return seen
