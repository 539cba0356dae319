"""Temporal formulas of any shape."""

import copy
import random
from collections.abc import Sequence

from generators.builder import need
from generators.claims import Claims, pairs
from generators.context import Binding
from language import syntax as s
from language import types as t
from oracle.graph import Graph
from oracle.steps import ALLOWED, STRONG
from oracle.verdicts import VIOLATED, Judge

MOST_OPERATORS = 5


class Formulas(Claims):
    def __init__(self, dice: random.Random, graph: Graph) -> None:
        super().__init__(dice, graph)
        self.judge = Judge(graph)

    def claims(self) -> list[s.Tree]:
        simple = [self.simple() for _ in range(2)]
        return [self.property("invariant"), *simple, *(self.telling() for _ in range(3))]

    def telling(self) -> s.Property:
        """One whose verdict hangs on fairness if that is soon found, or else one with the verdict that dice ask for."""
        is_to_fail = self.chance(0.5)
        wrong = STRONG if is_to_fail else ALLOWED
        mistaken = copy.copy(self.judge)
        mistaken.runs = [[it._replace(fairness=wrong) if it.is_owed else it for it in edges] for edges in mistaken.runs]
        best = None
        for _ in range(min(2 + 100 // len(self.graph.states), 6)):
            claim = self.retry(self.general)
            if (self.judge.verdict(claim) == VIOLATED) == is_to_fail:
                best = claim
                if len(self.graph.states) > 100 or (mistaken.verdict(claim) == VIOLATED) != is_to_fail:
                    break
        return best or claim

    def simple(self) -> s.Property:
        bound = self.some_members()[:1]
        kind = self.pick(["~>", "~>", "eventually", "always eventually", "eventually always"])
        trigger = self.fact(bound) if kind == "~>" else None
        return s.Property(kind, self.fresh("simple"), self.fact(bound), trigger, pairs(bound))

    def general(self) -> s.Property:
        bound = self.some_members()
        goal = self.formula(bound, self.pick([2, 2, 3]))
        need(len(s.find(goal, s.Temporal)) <= MOST_OPERATORS)
        return s.Property("liveness", self.fresh("formula"), goal, None, pairs(bound))

    def formula(self, bound: Sequence[Binding], depth: int) -> s.Tree:
        def part() -> s.Tree:
            return self.formula(bound, self.dice.randrange(depth))

        def deep() -> s.Tree:
            return self.formula(bound, depth - 1)

        def both() -> list[s.Tree]:
            return self.dice.sample([deep(), part()], 2)

        if depth == 0:
            return self.fact(bound, may_fail=self.chance(0.015))
        return self.one_of(
            (2, lambda: s.temporal("always", deep())),
            (2, lambda: s.temporal("eventually", deep())),
            (2, lambda: s.temporal("always", s.temporal("eventually", part()))),
            (2, lambda: s.temporal("eventually", s.temporal("always", part()))),
            (5, lambda: s.temporal(self.pick(["until", "unless", "~>"]), *both())),
            (4 * (depth > 1), lambda: s.Binary(self.pick(["and", "or", "implies"]), *both())),
            (1.5 * (depth > 1), lambda: s.Unary("not", deep())),
            (4 * (depth > 1 and len(bound) < 2), lambda: self.quantified(bound, depth)),
        )

    def quantified(self, bound: Sequence[Binding], depth: int) -> s.Tree:
        each = Binding(self.fresh("k"), self.member)
        others = [s.Name(it.name) for it in bound] + [s.Literal(1)] * isinstance(self.member, t.Range)
        test = s.Binary(self.pick(["!=", "!=", "=="]), s.Name(each.name), self.pick(others)) if others else None
        clause = s.Clause(each.name, s.Every(self.member), test if self.chance(0.6) else None)
        inner = self.formula([*bound, each], depth - 1)
        need(len(s.find(inner, s.Temporal)) <= 2)
        return s.Fold(self.pick(["all", "any"]), s.Generator(inner, (clause,)))
