"""Makes a model smaller while weft and the oracle still disagree on it in the same way."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from case import MOST_STATES, Case, judged, without_census
from comparison import Disagreement
from language import syntax as s
from oracle.graph import Graph


def smaller(program: s.Program) -> Iterator[s.Program]:
    for part in reversed(program.declarations):
        yield s.Program(tuple(other for other in program.declarations if other is not part))
    for tree in s.find(program, s.Tree):
        for simpler in simpler_forms(tree):
            yield s.substitute(program, tree, simpler)


def simpler_forms(tree: s.Tree) -> Iterator[s.Tree]:
    match tree:
        case s.Node(members=members) | s.Spec(members=members):
            yield from (replace(tree, members=members[:n] + members[n + 1 :]) for n in range(len(members)))
        case s.Block(statements):
            for n, statement in enumerate(statements):
                inner = [child.statements for child in s.children(statement) if isinstance(child, s.Block)]
                yield from (s.Block(statements[:n] + rest + statements[n + 1 :]) for rest in [(), *inner])
        case s.Rule(guard=s.Tree()) | s.Handler(guard=s.Tree()):
            yield replace(tree, guard=None)
        case s.Binary(_, left, right):
            yield from (left, right)
        case s.Temporal(_, operands):
            yield from operands
        case s.Property(parameters=parameters) if parameters:
            yield from (replace(tree, parameters=parameters[:n] + parameters[n + 1 :]) for n in range(len(parameters)))
        case s.Old(inner) | s.Slice(inner) | s.Atomic(inner) | s.Locked(_, inner):
            yield inner
        case s.Unary(_, inner) | s.Labelled(_, inner) | s.If(_, s.Block((inner,))):
            yield inner
    if isinstance(tree, s.Binary | s.Call | s.Fold | s.Match | s.If | s.Is | s.Builtin | s.Temporal):
        yield from (s.TRUE, s.FALSE, s.Literal(0), s.Literal(1))


def shrink(case: Case, disagreement: Disagreement, compare: Callable[[Case], object]) -> Disagreement:
    def still_disagrees(program: s.Program) -> Disagreement | None:
        # Most candidates are not even well formed, and then the oracle may throw anything.
        with suppress(Exception):
            try:
                compare(judged(program, Graph(program, MOST_STATES), case.refusals))
            except Disagreement as found:
                return found if found.subject == disagreement.subject else None
        return None

    program, tried = without_census(case.program), 0
    while True:
        # Starting where the last success was saves trying the same failures first each time.
        candidates = list(enumerate(smaller(program)))
        for tried, candidate in candidates[tried:] + candidates[:tried]:
            if found := still_disagrees(candidate):
                program, disagreement = candidate, found
                break
        else:
            return disagreement
