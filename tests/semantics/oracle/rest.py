"""Which states are at rest, and which of those are deadlocks."""

from language import syntax as s
from oracle.graph import FAILED, Graph
from oracle.model import Actor, State
from oracle.steps import OPTIONAL

SHARED = ("variable", "channel", "crashed")


def shared_part(graph: Graph, number: int) -> State:
    return {key: value for key, value in graph.without_ghosts[number].items() if key[0] in SHARED}


def owed_closure(graph: Graph, start: int) -> list[int] | None:
    """All that owed steps can reach, or None if they can leave the constraint or change what is shared."""
    shared = shared_part(graph, start)
    found = [start]
    for number in found:
        if number in graph.outside_constraint:
            return None
        for edge in graph.edges[number]:
            if edge.is_owed and edge.target != FAILED and edge.target not in found:
                if shared_part(graph, edge.target) != shared:
                    return None
                found.append(edge.target)
    return found


def busy_threads(graph: Graph, number: int) -> set[Actor]:
    """Those that have neither ended nor stopped at an `idle` label."""
    positions = {thread: graph.states[number]["thread", thread] for thread in graph.model.threads}
    return {thread for thread, position in positions.items() if position and "idle" not in position.labels}


def states_at_rest(graph: Graph, ignored: tuple[str, ...] = ()) -> set[int]:
    """A spinning thread must come back to the same state, but for ghosts and the `ignored` kinds of key."""
    closures = {number: closure for number in graph.all if (closure := owed_closure(graph, number))}

    def seen(number: int) -> State:
        return {key: value for key, value in graph.without_ghosts[number].items() if key[0] not in ignored}

    def comes_back(number: int, start: int) -> bool:
        return any(seen(later) == seen(start) for later in closures[number])

    def rests_elsewhere(start: int) -> bool:
        """A thread that spins through an `idle` label rests at that."""
        return any(busy_threads(graph, start) - busy_threads(graph, number) for number in closures[start])

    def fails(start: int) -> bool:
        """Ghosts have no say, so neither has a step that fails only on a later trip, once they have changed."""
        found = closures[start]
        views = [graph.without_ghosts[number] for number in found]
        failing = (n for n in found if any(edge.is_owed and edge.target == FAILED for edge in graph.edges[n]))
        return any(found[views.index(graph.without_ghosts[number])] == number for number in failing)

    returning = (n for n in closures if all(comes_back(later, n) for later in closures[n]))
    return {n for n in returning if not fails(n) and not rests_elsewhere(n)}


def deadlocks(graph: Graph, at_rest: set[int], program: s.Program) -> set[int]:
    model = graph.model
    has_final = any(claim.kind == "final" for claim in program.all(s.Property))
    must_go_on = (model.nodes or not model.threads) and not has_final

    def is_excused(number: int) -> bool:
        return any(edge.fairness == OPTIONAL and edge.counts for edge in graph.edges[number])

    return {n for n in at_rest if busy_threads(graph, n) or (must_go_on and not is_excused(n))}
