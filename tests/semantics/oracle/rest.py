"""Which states are at rest, and which of those are deadlocks."""

from language import syntax as s
from oracle.graph import FAILED, Graph
from oracle.model import State
from oracle.steps import OPTIONAL

SHARED = ("variable", "channel", "crashed")


def shared_part(graph: Graph, number: int) -> State:
    return {key: value for key, value in graph.without_ghosts[number].items() if key[0] in SHARED}


def owed_closure(graph: Graph, start: int) -> list[int] | None:
    """All that owed steps can reach, or None if they can fail, leave the constraint or change what is shared."""
    shared = shared_part(graph, start)
    found = [start]
    for number in found:
        if number in graph.outside_constraint:
            return None
        for edge in graph.edges[number]:
            if edge.is_owed and edge.target not in found:
                if edge.target == FAILED or shared_part(graph, edge.target) != shared:
                    return None
                found.append(edge.target)
    return found


def states_at_rest(graph: Graph) -> dict[int, list[int]]:
    """Each state at rest, with the states that spinning threads go through from there."""
    closures = {number: closure for number in graph.all if (closure := owed_closure(graph, number))}

    def comes_back(number: int, start: int) -> bool:
        return any(graph.without_ghosts[later] == graph.without_ghosts[start] for later in closures[number])

    return {start: closure for start, closure in closures.items() if all(comes_back(n, start) for n in closure)}


def deadlocks(graph: Graph, at_rest: dict[int, list[int]], program: s.Program) -> set[int]:
    model = graph.model
    has_final = any(claim.kind == "final" for claim in program.all(s.Property))
    must_go_on = (model.nodes or not model.threads) and not has_final

    def is_stuck(closure: list[int]) -> bool:
        for thread in model.threads:
            positions = [graph.states[number]["thread", thread] for number in closure]
            if not any(position is None or "idle" in position.labels for position in positions):
                return True
        return False

    def is_excused(number: int) -> bool:
        return any(edge.fairness == OPTIONAL and edge.counts for edge in graph.edges[number])

    return {n for n, closure in at_rest.items() if is_stuck(closure) or (must_go_on and not is_excused(n))}
