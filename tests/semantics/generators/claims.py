"""Conditions about one member of a type, or about one of its values, for the properties that quantify."""

import functools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generators.builder import BIT, SHIFTED, SMALL, literal
from generators.context import Binding
from generators.properties import Observation, Properties, of_node, of_thread, of_value
from language import syntax as s
from language import types as t
from oracle import values
from oracle.graph import Graph
from oracle.values import Value

SOMEONE = s.Name("someone")


def pairs(bound: Sequence[Binding]) -> s.Parameters:
    return tuple((binding.name, binding.type) for binding in bound)


def naming(tree: s.Tree, name: str) -> s.Tree:
    return s.Name(name) if tree == SOMEONE else s.map_children(tree, lambda child: naming(child, name))


def mentions(expression: s.Tree, kind: t.Type, member: t.Type) -> Iterator[Observation]:
    """What a value says about SOMEONE."""
    match kind:
        case _ if kind in (member, t.Optional(member)):
            yield Observation(s.Binary("==", expression, SOMEONE), t.BOOL)
        case t.Array(index, element) if index == member:
            yield from of_value(s.Index(expression, kind, SOMEONE), element)
            yield from mentions(s.Index(expression, kind, SOMEONE), element, member)
        case t.Array(index, element) if element == t.Optional(member):
            yield Observation(s.Binary("in", SOMEONE, expression), t.BOOL)
        case t.Set(element) | t.Bag(element) | t.Queue(element) if element == member:
            yield Observation(s.Binary("in", SOMEONE, expression), t.BOOL)


def about_someone(program: s.Program, member: t.Type) -> Iterator[Observation]:
    for variable in program.all(s.Variable):
        yield from mentions(s.Name(variable.name), variable.type, member)
    for node in program.all(s.Node):
        if node.index == member:
            yield from of_node(node, s.Instance(node.name, SOMEONE))
        for part in node.members if node.index in (None, member) else ():
            if isinstance(part, s.Variable):
                instance = s.Instance(node.name, SOMEONE if node.index else None)
                yield from mentions(s.Member(instance, part.name), part.type, member)
    for thread in program.all(s.Thread):
        if thread.index == member:
            yield from of_thread(program, thread, s.Instance(thread.name, SOMEONE))


class Claims(Properties):
    def __init__(self, dice: random.Random, graph: Graph) -> None:
        super().__init__(dice, graph)
        self.column = functools.cache(self.seen_of)
        identities = [it.type for it in self.model.all(s.TypeDeclaration) if isinstance(it.type, t.Symmetric)]
        kinds: list[t.Type] = [*dice.sample(identities, len(identities)), BIT, SMALL, SHIFTED]
        self.member = next((kind for kind in kinds if any(about_someone(self.model, kind))), BIT)
        self.of_members = [it for it in about_someone(self.model, self.member) if len(set(self.column(it, 0))) > 1]

    def seen_of(self, observation: Observation, position: int) -> list[Value]:
        """Its value in each state, for the member at this position."""
        scope = {SOMEONE.name: values.every(self.member)[position]}
        return [self.graph.value(observation.expression, n, scope) for n in range(len(self.graph.states))]

    def some_members(self) -> list[Binding]:
        count = self.pick([0, 1, 1, 1, 2]) if self.of_members else 0
        return [Binding(self.fresh("a"), self.member) for _ in range(count)]

    def about(self, name: str) -> s.Tree:
        observation = self.pick(self.of_members)
        expression = naming(observation.expression, name)
        if observation.type == t.BOOL:
            return expression
        return s.Binary("==", expression, literal(observation.type, self.pick(self.column(observation, 0))))

    def fact(self, bound: Sequence[Binding], may_fail: bool = False) -> s.Tree:
        """A condition on one state, mostly about the members that have names."""
        context = replace(self.context.plus(*bound), may_fail=may_fail)
        fact = self.one_of(
            (12, lambda: self.about(self.pick(bound).name)),
            (5, self.likeness),
            (1.5, lambda: self.boolean(context, 2)),
            (1, self.about_messages),
            (20 * may_fail, self.fallible),
        )
        return s.Unary("not", fact) if self.chance(0.4) else fact

    def fallible(self) -> s.Tree:
        observation = self.pick([it for it in self.seen if isinstance(it.type, t.Range | t.Int)])
        divisor = s.Binary("-", observation.expression, s.Literal(self.pick([0, 1, 2, 3])))
        return s.Binary(">", s.Binary("/", s.Literal(1), divisor), s.Literal(0))
