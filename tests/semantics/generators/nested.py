"""Models with sets that have a capacity, collections within collections, and queues that are cut and joined.

As elsewhere, a value fits its type. One that may be too large is `loose`, and is stored only where code may fail.
"""

from dataclasses import replace
from functools import partial

from generators.builder import BIT, PAIR, ROW, SHAPE, SMALL, Production, literal, need
from generators.context import Binding, Context
from generators.expressions import element_type, holds
from generators.nodes import Nodes
from generators.rules import Rules
from generators.statements import Statements
from generators.threads import Threads
from language import syntax as s
from language import types as t
from oracle import values


def size_of(collection: s.Tree) -> s.Tree:
    return s.Unary(".size", s.copied(collection))


class Nested(Statements):
    def element(self) -> t.Type:
        atom = self.id if self.uses_ids and self.chance(0.7) else self.pick([BIT, BIT, SMALL, t.BOOL])
        inner: list[t.Type] = [t.Set(atom), t.Set(atom, 2), t.Bag(atom, 2), t.Queue(atom, 2), t.Array(atom, t.BOOL)]
        inner += [t.Optional(t.Queue(atom, 2)), t.Record((t.BOOL, t.Set(atom, 2))), t.Set(t.Queue(atom, 2), 2)]
        return self.pick([*inner[: 4 if atom == t.BOOL else None], ROW, atom, atom, SMALL, SMALL, SHAPE, PAIR])

    def collection_type(self) -> t.Type:
        element = self.element()
        sets = [t.Set(element, 2), t.Set(element, 2), t.Set(element, 3)]
        return self.pick([*sets, t.Bag(element, 2), t.Queue(element, 2)])

    def any_type(self) -> t.Type:
        return self.one_of((3, self.collection_type), (1, super().any_type))

    def like(self, context: Context, kind: t.Type) -> s.Tree:
        """A place with the same elements, but perhaps another capacity."""
        found = self.place(context, lambda other: holds(other, element_type(kind), type(kind)), 0)
        need(not found.binding.inferred)
        return found.tree

    def loose(self, context: Context, kind: t.Type, depth: int) -> s.Tree:
        need(isinstance(kind, t.Set | t.Queue))
        first = self.like(context, kind)
        one = s.Listing(kind, (self.value(context, element_type(kind), depth - 1),))
        second = self.one_of((2, lambda: one), *[(1.5, partial(it, context, kind)) for it in (self.like, self.part)])
        operator = "++" if isinstance(kind, t.Queue) else self.pick("|||&-")
        joined = s.Binary(operator, *self.dice.sample([first, second], 2))
        return self.pick([first, joined, joined, joined, joined, s.Binary(operator, joined, s.copied(one))])

    def part(self, context: Context, kind: t.Type) -> s.Tree:
        need(isinstance(kind, t.Queue))
        if self.chance(0.3):
            whole, most = self.loose(context.pure(), kind, 0), getattr(kind, "capacity")
            return s.Slice(whole, s.Literal(0), "..<", s.Builtin("min", (size_of(whole), s.Literal(most))))
        whole = self.place(context.pure(), lambda found: found == kind, 0).tree
        if context.may_fail and self.chance(0.6 * self.risk):
            return s.Slice(whole, self.number(context, 0), self.pick(["..", "..<"]), self.number(context, 0))
        middle = s.Builtin("min", (self.value(context, SMALL, 0), size_of(whole)))
        low, high = self.pick([(s.Literal(0), middle), (middle, size_of(whole))])
        if self.chance(0.4):
            return s.Slice(whole, low, "..", s.Binary("-", high, s.Literal(1)))
        return s.Slice(whole, low, "..<", high)

    def set_of(self, context: Context, kind: t.Set, depth: int, hinted: bool) -> s.Tree:
        def listed() -> s.Tree:
            size = self.pick([0, 1, 1, 2] if hinted else [1, 2])
            return s.Listing(kind, tuple(self.value(context, kind.element, depth - 1, hinted) for _ in range(size)))

        def fewer() -> s.Tree:
            whole = self.place(context, lambda found: found == kind, 0).tree
            if self.chance(0.6):
                return s.Binary(self.pick("&-"), whole, self.loose(context, kind, depth))
            each = Binding(self.fresh("i"), kind.element, inferred=True)
            test = self.condition(self.binds(context.in_any_order(), [each]), 0)[0]
            return s.Listing(kind, s.Generator(s.Name(each.name), (s.Clause(each.name, whole, test),)))

        if not kind.capacity:
            converted = (depth > 0, partial(self.loose, context, kind, depth))
            return self.one_of((2, partial(super().set_of, context, kind, depth, hinted)), converted)
        return self.one_of((1, listed), (2 * (depth > 0), fewer))

    def family_values(self, context: Context, kind: t.Type, depth: int) -> list[Production[s.Tree]]:
        def some_kind() -> t.Type:
            return self.place(context, lambda found: isinstance(found, t.Set | t.Queue), 0).type

        def compared() -> s.Tree:
            kind = some_kind()
            left = self.loose(context, kind, depth)
            if self.chance(0.4):
                return s.Binary("in", self.value(context, element_type(kind), 0), left)
            operator = self.pick(["==", "!="] + ["<="] * isinstance(kind, t.Set))
            return s.Binary(operator, left, self.loose(context, kind, depth))

        return [
            (6 * (depth > 0), lambda: self.part(context, kind)),
            (3 * (depth > 0 and kind == t.BOOL), compared),
            (3 * (depth > 0 and kind == t.INT), lambda: size_of(self.loose(context, some_kind(), depth))),
            *super().family_values(context, kind, depth),
        ]

    def change(self, context: Context) -> s.Tree:
        def store() -> s.Tree:
            target = self.place(context, lambda found: isinstance(found, t.Set | t.Queue), 0, writing=True)
            assert isinstance(target.type, t.Set | t.Queue)
            value = self.loose(context.pure(), target.type, 1)
            need(value != target.tree)
            if not target.type.capacity or (context.may_fail and self.chance(0.1 + self.risk)):
                return s.Assign(target.tree, value)
            fits = s.Binary("<=", size_of(value), s.Literal(target.type.capacity))
            return s.If(fits, s.block(s.Assign(target.tree, value)))

        def any_subset() -> s.Tree:
            need(context.has_effects)
            target = self.place(context, lambda found: found in (t.Set(SMALL, 2), t.Set(self.id, 2)), 0, writing=True)
            choice = s.Choose(s.Clause(name := self.fresh("i"), s.Every(target.type)))
            return s.If(s.TRUE, s.block(choice, s.Assign(target.tree, s.Name(name))))

        def cut() -> s.Tree:
            target = self.place(context, lambda found: isinstance(found, t.Queue), 0, writing=True)
            return s.Assign(target.tree, self.part(context, target.type))

        others = [(1, partial(self.in_order, context)), (3, partial(super().change, context))]
        return self.one_of((1.5, store), (2, cut), (0.5, any_subset), *others)

    def in_order(self, context: Context) -> s.Tree:
        """What is left is the first or the last element, which shows the order of the loop."""
        source = self.place(context, lambda found: isinstance(found, t.Set | t.Bag), 0)
        target = self.place(context, lambda found: found == element_type(source.type), 0, writing=True)
        each = s.Name(self.fresh("i"))
        body = s.block(s.Assign(target.tree, each), *[s.Jump("break")] * self.chance(0.5))
        return s.For(s.Clause(each.name, source.tree), body)


class NestedRules(Nested, Rules):
    def data_types(self) -> list[t.Type]:
        element = self.element()
        self.risk = self.pick([0, 0, 1])
        first = self.pick([t.Set(element, 2), t.Queue(element, 2)] * 3 + [t.Bag(element, 2)])
        kinds = [first, replace(first, capacity=3) if isinstance(first, t.Set | t.Queue) else first]
        if not t.contains(element, (t.Array, *t.COLLECTIONS)):
            kinds.append(t.Set(element))
        return [first, *self.dice.sample(kinds, self.pick([0, 1])), *[element] * (element != self.id)]

    def build(self) -> s.Program:
        program = super().build()
        collection = next(it for it in self.globals if it.is_state and isinstance(it.type, t.COLLECTIONS))
        growth = self.collection_change(self.step_context(), s.Name(collection.name), collection.type)
        filler = s.Rule(self.fresh("r"), (), None, s.block(growth))
        return self.program().plus(filler) if self.chance(0.7) else program


class Ascending(Nested):
    """Sets and bags of a few large values, whose order only a loop shows."""

    def build(self) -> s.Program:
        self.uses_ids = False
        element = self.one_of((3, self.element), (1, lambda: t.Array(SMALL, BIT)), (1, lambda: t.Bag(SMALL, 2)))
        collection = self.add_global(self.pick([t.Set(element, 2), t.Bag(element, 2)]))
        self.add_global(element)
        for _ in range(5):
            two = values.collect(collection.type, [self.random_value(element), self.random_value(element)])
            fill = s.Assign(s.Name(collection.name), literal(collection.type, two))
            body = s.block(fill, self.retry(lambda: self.in_order(self.step_context())))
            self.declarations.append(s.Rule(self.fresh("r"), (), None, body))
        return self.program()


class NestedThreads(Nested, Threads):
    def build(self) -> s.Program:
        self.add_global(self.pick([self.collection_type(), t.Queue(BIT, 2)]))
        self.add_global(self.scalar_type())
        self.add_threads()
        return self.program()


class NestedNodes(Nested, Nodes):
    def message(self, name: str) -> t.Case:
        field = self.pick([t.Queue(BIT, 2), t.Set(BIT), t.Set(SMALL, 2), t.Bag(BIT, 2), BIT, self.collection_type()])
        return t.Case(name, (field, BIT), ghosts=1) if self.chance(0.2) else t.Case(name, (field,))

    def network(self) -> s.Network:
        usual = super().network()
        is_kept = usual.kind != "persistent" and self.chance(0.2)
        return usual if is_kept else s.Network(self.messages, "persistent", self.pick([1, 2, 2, 3]))

    def any_type(self) -> t.Type:
        return self.pick(self.messages.cases).fields[0] if self.messages.cases else super().any_type()
