"""Whether a fair run can stay among some states for ever."""

import collections
from collections.abc import Iterator

from oracle.graph import Edge, Graph
from oracle.steps import ALLOWED, STRONG

Runs = list[list[Edge]]  # The steps that leave each state.


def with_stuttering(graph: Graph) -> Runs:
    """A run may repeat a state, as long as that is fair, unless a constraint has cut it there."""
    return [
        [] if number in graph.outside_constraint else [*edges, Edge(number, ALLOWED, None, False)]
        for number, edges in enumerate(graph.edges)
    ]


def in_order_of_finishing(runs: Runs, states: set[int]) -> list[int]:
    """By a depth-first search."""
    unseen, finished = set(states), []
    while unseen:
        root = unseen.pop()
        path = [(root, iter(runs[root]))]
        while path:
            target = next((edge.target for edge in path[-1][1] if edge.target in unseen), None)
            if target is None:
                finished.append(path.pop()[0])
            else:
                unseen.remove(target)
                path.append((target, iter(runs[target])))
    return finished


def components(runs: Runs, states: set[int]) -> Iterator[set[int]]:
    """The strongly connected components that have a cycle, by Kosaraju's method."""
    sources = collections.defaultdict(set)
    for number in states:
        for edge in runs[number]:
            sources[edge.target].add(number)
    left = set(states)
    for root in reversed(in_order_of_finishing(runs, states)):
        if root in left:
            left.remove(root)
            found = [root]
            for number in found:
                found += sources[number] & left
                left -= sources[number]
            if len(found) > 1 or root in sources[root]:
                yield set(found)


def can_stay(runs: Runs, states: set[int], visiting: list[set[int]]) -> bool:
    """Whether a fair run can stay in `states`, and be in each of `visiting` again and again."""
    for component in components(runs, states):
        if not all(component & wanted for wanted in visiting):
            continue
        edges = {number: [edge for edge in runs[number] if edge.counts] for number in component}
        taken = {edge.turn for leaving in edges.values() for edge in leaving if edge.target in component}
        always_enabled = set.intersection(*({e.turn for e in leaving if e.is_owed} for leaving in edges.values()))
        if always_enabled - taken:
            continue
        # A strong turn that is never taken here must not be enabled again and again, so the run keeps away from it.
        starving = {n for n in component if any(e.fairness == STRONG and e.turn not in taken for e in edges[n])}
        if not starving or can_stay(runs, component - starving, visiting):
            return True
    return False
