"""Whether a fair run can stay among some states for ever."""

from collections.abc import Iterator

from oracle.graph import Graph
from oracle.steps import STRONG


def components(graph: Graph, states: set[int]) -> Iterator[set[int]]:
    """The strongly connected components. A state alone is one too, since a run may stutter."""
    left = set(states)
    while left:
        start = {max(left)}
        component = graph.reach_backwards(start, graph.reach(start, left))
        left -= component
        yield component


def can_stay(graph: Graph, states: set[int], visiting: set[int]) -> bool:
    """Whether a fair run can stay in `states`, and be in `visiting` again and again."""
    for component in components(graph, states - graph.outside_constraint):
        if not component & visiting:
            continue
        edges = {number: [edge for edge in graph.edges[number] if edge.counts] for number in component}
        taken = {edge.turn for leaving in edges.values() for edge in leaving if edge.target in component}
        always_enabled = set.intersection(*({e.turn for e in leaving if e.is_owed} for leaving in edges.values()))
        if always_enabled - taken:
            continue
        # A strong turn that is never taken here must not be enabled again and again, so the run keeps away from it.
        starving = {n for n in component if any(e.fairness == STRONG and e.turn not in taken for e in edges[n])}
        if not starving or can_stay(graph, component - starving, visiting):
            return True
    return False
