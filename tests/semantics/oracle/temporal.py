"""Looks for a run on which a temporal formula is false.

The negation is written with `until` and its dual `release`, and with `not` only inside conditions. A run is followed
together with its debts: the formulas that the rest of it must satisfy, for the negation to hold of the whole.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from language import syntax as s
from oracle import fairness, values
from oracle.choices import TooLarge
from oracle.graph import FAILED, Graph
from oracle.patterns import Scope

MOST_PAIRS = 6000
DUAL = {"and": "or", "or": "and", "until": "release", "release": "until"}


@dataclass(frozen=True, eq=False)
class Formula:
    operator: str  # A key of DUAL, or `condition`.
    parts: tuple["Formula", ...] = ()
    states: frozenset[int] = frozenset()  # Where a condition is true.


Debts = frozenset[Formula]


def bindings(graph: Graph, clauses: Sequence[s.Clause], scope: Scope) -> Iterator[Scope]:
    """The domains and the filters are constant, so any state will do for them."""
    if not clauses:
        yield scope
        return
    for value in values.in_order(graph.value(clauses[0].domain, 0, scope)):
        inner = {**scope, clauses[0].name: value}
        if graph.value(clauses[0].condition or s.TRUE, 0, inner):
            yield from bindings(graph, clauses[1:], inner)


def normal_form(graph: Graph, tree: s.Tree, scope: Scope, negated: bool) -> Formula:
    def joined(operator: str, *parts: s.Tree) -> Formula:
        normal = tuple(normal_form(graph, part, scope, negated) for part in parts)
        return Formula(DUAL[operator] if negated else operator, normal)

    match tree:
        case _ if not s.has(tree, s.Temporal):
            true = graph.where(tree, scope)
            return Formula("condition", states=frozenset(graph.all - true if negated else true))
        case s.Unary("not", inner):
            return normal_form(graph, inner, scope, not negated)
        case s.Binary("implies", left, right):
            return joined("or", s.Unary("not", left), right)
        case s.Binary(operator, left, right) | s.Temporal("until" as operator, (left, right)):
            return joined(operator, left, right)
        case s.Temporal("always", (inner,)):
            return joined("release", s.FALSE, inner)
        case s.Temporal("eventually", (inner,)):
            return joined("until", s.TRUE, inner)
        case s.Temporal("unless", (left, right)):
            return joined("release", right, s.Binary("or", left, right))
        case s.Temporal("~>", (left, right)):
            return joined("release", s.FALSE, s.Binary("implies", left, s.temporal("eventually", right)))
        case s.Fold(function, s.Generator(element, clauses)):
            parts = tuple(normal_form(graph, element, inner, negated) for inner in bindings(graph, clauses, scope))
            return Formula("and" if (function == "all") != negated else "or", parts)
    raise ValueError(f"not a formula: {tree}")


def least(ways: set[Debts]) -> set[Debts]:
    return {way for way in ways if not any(other < way for other in ways)}


def together(each: Iterable[set[Debts]]) -> set[Debts]:
    found = {Debts()}
    for ways in each:
        found = least({so_far | way for so_far in found for way in ways})
    return found


def holds_if_staying(formula: Formula, state: int) -> bool:
    """Whether it is true of the run that is in this state for ever."""
    match formula.operator:
        case "condition":
            return state in formula.states
        case "and" | "or":
            return (all if formula.operator == "and" else any)(holds_if_staying(part, state) for part in formula.parts)
    return holds_if_staying(formula.parts[1], state)


class Counterexamples:
    """The graph of pairs of a state and the debts that are left after it."""

    def __init__(self, graph: Graph, runs: fairness.Runs, tree: s.Tree, scope: Scope) -> None:
        self.graph = graph
        self.ways = functools.cache(self.ways_to_meet)
        self.pairs: list[tuple[int, Debts]] = []
        self.numbers: dict[tuple[int, Debts], int] = {}
        self.runs: fairness.Runs = []
        entering = functools.cache(self.entering)
        negation = Debts([normal_form(graph, tree, scope, negated=True)])
        for state in graph.initial:
            entering(state, negation)
        for state, debts in self.pairs:
            if not debts:
                break
            self.runs.append([it._replace(target=n) for it in runs[state] for n in entering(it.target, debts)])

    def ways_to_meet(self, formula: Formula, state: int) -> set[Debts]:
        """Each way in which a run from this state can satisfy the formula, as what it leaves to the next state."""
        parts = [self.ways(part, state) for part in formula.parts]
        later = {Debts([formula])}
        match formula.operator:
            case "and":
                return together(parts)
            case "or":
                return {way for ways in parts for way in ways}
            case "until":
                return parts[1] | together([parts[0], later])
            case "release":
                return together([parts[1], parts[0] | later])
        return {Debts()} if state in formula.states else set()

    def entering(self, state: int, debts: Debts) -> list[int]:
        """A step that leads to no pair is kept as one that fails, since for fairness it is enabled all the same."""
        pairs = [(state, left) for left in together(self.ways(it, state) for it in debts) if state != FAILED]
        for pair in pairs:
            if self.numbers.setdefault(pair, len(self.pairs)) == len(self.pairs):
                self.pairs.append(pair)
        if len(self.pairs) > MOST_PAIRS:
            raise TooLarge
        return [self.numbers[pair] for pair in pairs] or [FAILED]

    def has_one(self) -> bool:
        # A prefix without debts refutes the formula, whether its run goes on fairly or is cut.
        if any(not debts for _, debts in self.pairs):
            return True
        promises = {debt for _, debts in self.pairs for debt in debts if debt.operator == "until"}
        kept = [{n for n, (_, debts) in enumerate(self.pairs) if promise not in debts} for promise in promises]
        return fairness.can_stay(self.runs, set(range(len(self.pairs))), kept)

    def may_refute_a_cut_run(self) -> bool:
        """Debts that every continuation pays refute the formula too, but a checker need not see that."""
        staying = functools.cache(holds_if_staying)
        at_cuts: dict[int, set[Debts]] = {state: set() for state in self.graph.cut}
        for state, debts in self.pairs:
            at_cuts.get(state, set()).add(debts)

        def is_always_paid(ways: frozenset[Debts]) -> bool:
            return all(any(all(staying(debt, state) for debt in way) for way in ways) for state in self.graph.all)

        return any(is_always_paid(ways) for ways in {frozenset(ways) for ways in at_cuts.values()})
