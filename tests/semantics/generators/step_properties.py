"""Properties of steps."""

from collections.abc import Sequence

from generators.claims import Claims, naming, pairs
from generators.context import Binding
from generators.properties import Observation
from language import syntax as s
from language import types as t


class StepProperties(Claims):
    def claims(self) -> list[s.Tree]:
        return [self.property("invariant"), *(self.of_steps() for _ in range(4))]

    def of_steps(self) -> s.Property:
        bound = self.some_members()
        goal = self.one_of(
            (3, lambda: s.Binary("implies", self.moves(bound), self.at_either_end(bound))),
            (2, lambda: s.Unary("not", s.Binary("and", self.moves(bound), self.moves(bound)))),
            (2, lambda: self.grows(bound)),
            (2, lambda: s.Binary("implies", s.Old(self.fact(bound)), self.at_either_end(bound))),
            (2, lambda: self.partly_old(self.boolean(self.context.plus(*bound), 2))),
            (1, self.something_moves),
        )
        if self.graph.model.threads:
            # The manual leaves open how many steps a thread takes that nothing can observe.
            goal = s.Binary("implies", self.moves(bound), goal)
        return s.Property("step", self.fresh("step"), goal, None, pairs(bound))

    def observation(self, bound: Sequence[Binding]) -> Observation:
        if bound and self.chance(0.8):
            expression, kind = self.pick(self.of_members)
            return Observation(naming(expression, self.pick(bound).name), kind)
        return self.pick(self.changing or list(self.seen))

    def moves(self, bound: Sequence[Binding]) -> s.Tree:
        expression = self.observation(bound).expression
        return s.Binary("!=", expression, s.Old(s.copied(expression)))

    def something_moves(self) -> s.Tree:
        """This tells whether a step that changes nothing, or only what is hidden, has been judged."""
        observed = [*self.seen, *[Observation(s.TRUE, t.BOOL)] * 2]
        row = s.MakeRecord(t.Record(tuple(it.type for it in observed)), tuple(it.expression for it in observed))
        return s.Binary("!=", row, s.Old(s.copied(row)))

    def grows(self, bound: Sequence[Binding]) -> s.Tree:
        expression, kind = self.observation(bound)
        sides = self.dice.sample([expression, s.Old(s.copied(expression))], 2)
        operator = "implies" if kind == t.BOOL else "<=" if isinstance(kind, t.Range | t.Int | t.Set) else "=="
        return s.Binary(operator, *sides)

    def at_either_end(self, bound: Sequence[Binding]) -> s.Tree:
        fact = self.fact(bound, may_fail=self.chance(0.05))
        return self.pick([fact, s.Old(fact), s.Binary("or", fact, s.Old(self.fact(bound)))])

    def partly_old(self, tree: s.Tree) -> s.Tree:
        """An index may then come from one state and its array from the other."""
        is_variable = isinstance(tree, s.Name) and any(binding.name == tree.name for binding in self.globals)
        if (is_variable or isinstance(tree, s.Member | s.Index | s.Field | s.Fold)) and self.chance(0.4):
            return s.Old(tree)
        return s.map_children(tree, self.partly_old)
