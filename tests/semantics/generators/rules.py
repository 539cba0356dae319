"""Models of rules alone. They have the richest data and code."""

from dataclasses import replace

from generators.builder import BIT, SMALL
from generators.context import Binding
from generators.statements import Statements
from language import syntax as s
from language import types as t


class Rules(Statements):
    ID_SIZES = (2, 2, 3)

    def build(self) -> s.Program:
        self.add_constants()
        self.omits_types = self.chance(0.15)
        if self.omits_types:
            self.add_global(t.Bag(self.pick([BIT, SMALL, t.BOOL]), 2))
        self.add_global(self.scalar_type())
        for _ in range(self.pick([1, 1, 2])):
            self.add_global(self.any_type())
        if self.chance(0.3):
            self.add_global(self.any_type(), "ghost")
        if self.chance(0.35):
            self.add_init()
        self.declarations += [self.rule(self.step_context(), self.pick([1, 2])) for _ in range(self.pick([2, 2, 3]))]
        self.add_constraint()
        return self.program()

    def add_init(self) -> None:
        parameters = self.parameters(self.pick([0, 1, 1]))
        first: list[s.Tree] = []
        if self.uses_ids:
            # An identity has no default, so nothing may read this variable before it is set.
            parameters.append(Binding(self.fresh("a"), self.id))
            first.append(s.Assign(s.Name(self.add_global(self.id).name), s.Name(parameters[-1].name)))
        context = self.step_context().plus(*parameters)
        guard = self.guard(replace(context, reads_state=False), 0.3 * bool(parameters))[0]
        body = s.block(*first, *self.block(context, 1).statements)
        self.declarations.append(s.Init(tuple((binding.name, binding.type) for binding in parameters), guard, body))
