"""Models of rules alone. They have the richest data and code."""

from dataclasses import replace
from functools import partial

from generators.builder import BIT, SMALL
from generators.context import Binding, Context
from generators.expressions import element_type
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
        for kind in self.data_types():
            self.add_global(kind)
        if self.chance(0.3):
            self.add_global(self.any_type(), "ghost")
        if self.chance(0.35):
            self.add_init()
        self.declarations += [self.rule(self.step_context(), self.pick([1, 2])) for _ in range(self.pick([2, 3, 4]))]
        if self.chance(0.5):
            self.declarations += self.latch(self.step_context())
        self.add_invariant_with_calls()
        self.add_constraint()
        return self.program()

    def data_types(self) -> list[t.Type]:
        return [self.any_type() for _ in range(self.pick([1, 2, 2, 3]))]

    def add_init(self) -> None:
        parameters = self.parameters(self.pick([0, 1, 1]))
        first: list[s.Tree] = []
        if self.uses_ids:
            # An identity has no default, so nothing may read this variable before it is set.
            parameters.append(Binding(self.fresh("a"), self.id))
            first.append(s.Assign(s.Name(self.add_global(self.id).name), s.Name(parameters[-1].name)))
        context = self.step_context().plus(*parameters)
        guard = self.guard(replace(context, reads_state=False), 0.3 * bool(parameters))[0]
        if guard and s.has(guard, s.Call):
            self.refusals.add("guard of init")  # An assertion in the function may read the state.
        body = s.block(*first, *self.block(context, 1).statements)
        self.declarations.append(s.Init(tuple((binding.name, binding.type) for binding in parameters), guard, body))


class Collections(Rules):
    """Two collections of like elements, so that they meet in operators and methods."""

    def data_types(self) -> list[t.Type]:
        self.risk = self.pick([0, 0, 1])
        element = self.pick([BIT, BIT, SMALL, t.BOOL, self.flat_type()])
        first = self.pick([t.Set(element), t.Queue(element, 2), t.Queue(element, 2), t.Bag(element, 2)])
        self.add_global(element)
        return [first, self.pick([first, first, t.Set(element), t.Optional(element) if element == BIT else first])]

    def change(self, context: Context) -> s.Tree:
        def from_a_collection() -> s.Tree:
            kind = self.place(context, lambda found: isinstance(found, t.COLLECTIONS), 0).type
            if isinstance(kind, t.Set):
                target = self.place(context, lambda found: found == kind, 0, writing=True)
                return s.Assign(target.tree, self.set_of(context, kind, 1, hinted=True))
            target = self.place(context, lambda found: found == element_type(kind), 0, writing=True)
            return s.Assign(target.tree, self.taken_out(context, target.type, 1, hinted=True))

        return self.one_of((1, from_a_collection), (2, partial(super().change, context)))
