"""Properties for a model whose states are known, so that they hold about as often as they fail."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from generators.builder import Unavailable, literal
from generators.context import Binding, Context, Owner
from generators.expressions import Expressions
from language import syntax as s
from language import types as t
from oracle import values
from oracle.graph import Graph
from oracle.model import Actor, instances

CENSUS = ("ROWS", "only_these_rows", "every_row")


class Observation(NamedTuple):
    """Something of the state that has literals, which identities do not."""

    expression: s.Tree
    type: t.Type


Observer = Callable[[s.Instance], Iterator[Observation]]


def called_functions(program: s.Program, code: s.Tree) -> list[s.Function]:
    functions = {function.name: function for function in s.find(program.without(s.Spec), s.Function)}
    names = list(dict.fromkeys(call.function for call in s.find(code, s.Call)))
    for name in names:
        names += sorted({call.function for call in s.find(functions[name], s.Call)} - set(names))
    return [functions[name] for name in names]


def written(owner: s.Node | s.Thread, actor: Actor) -> s.Instance:
    return s.Instance(owner.name, literal(owner.index, actor[1]) if owner.index else None)


def about_each(owner: s.Node | s.Thread, observe: Observer) -> Iterator[Observation]:
    """An observation of each instance. Symmetric ones can only be added up."""
    if not isinstance(owner.index, t.Symmetric):
        for actor in instances(owner):
            yield from observe(written(owner, actor))
        return
    clause = s.Clause(f"each_{owner.name}", s.Every(owner.index))
    for observation in observe(s.Instance(owner.name, s.Name(clause.name))):
        yield from summed(observation, clause)


def summed(observation: Observation, clause: s.Clause) -> Iterator[Observation]:
    expression, kind = observation
    if not isinstance(kind, t.Bool | t.Range | t.Int):
        expression = s.Binary("!=", expression, literal(kind, values.default(kind)))
    function = "sum" if isinstance(kind, t.Range | t.Int) else "count"
    yield Observation(s.Fold(function, s.Generator(expression, (clause,))), t.INT)


def of_value(expression: s.Tree, kind: t.Type) -> Iterator[Observation]:
    match kind:
        case t.Mutex():
            yield Observation(s.Binary("==", expression, s.NONE), t.BOOL)
        case t.Semaphore():
            yield Observation(s.Binary("==", expression, s.Literal(0)), t.BOOL)
        case _ if isinstance(kind, t.Symmetric) or t.contains(kind, (t.Mutex, t.Condvar)):
            return
        case _ if not t.contains(kind, t.Symmetric):
            yield Observation(expression, kind)
        case t.Array(index, element):
            clause = s.Clause("each", s.Every(index))
            for observation in of_value(s.Index(expression, kind, s.Name(clause.name)), element):
                yield from summed(observation, clause)
        case t.Set() | t.Bag() | t.Queue():
            yield Observation(s.Unary(".size", expression), t.INT)
        case _:
            yield Observation(s.Binary("==", expression, literal(kind, values.default(kind))), t.BOOL)


def observations(program: s.Program) -> list[Observation]:
    found = [part for variable in program.all(s.Variable) for part in of_value(s.Name(variable.name), variable.type)]
    for node in program.all(s.Node):
        found += about_each(node, lambda instance: of_node(node, instance))
    for thread in program.all(s.Thread):
        found += about_each(thread, lambda instance: of_thread(program, thread, instance))
    if program.all(s.Network):
        found.append(Observation(s.Unary(".size", s.InFlight()), t.INT))
    return found


def of_thread(program: s.Program, thread: s.Thread, instance: s.Instance) -> Iterator[Observation]:
    code = s.Program((thread, *called_functions(program, thread)))
    for label in [None, *dict.fromkeys(labelled.label for labelled in s.find(code, s.Labelled))]:
        yield Observation(s.At(instance, label), t.BOOL)


def of_node(node: s.Node, instance: s.Instance) -> Iterator[Observation]:
    for member in node.members:
        if isinstance(member, s.Variable):
            yield from of_value(s.Member(instance, member.name), member.type)
    if node.crashes:
        yield Observation(s.Member(instance, "crashed"), t.BOOL)


class Properties(Expressions):
    def __init__(self, dice: random.Random, graph: Graph) -> None:
        super().__init__(dice)
        self.graph = graph
        self.model = program = graph.model.program
        self.names = 1000
        self.id = next(part.type for part in program.all(s.TypeDeclaration) if isinstance(part.type, t.Symmetric))
        self.uses_ids = False
        numbers = range(len(graph.states))
        self.seen = {it: [graph.value(it.expression, n, {}) for n in numbers] for it in observations(program)}
        self.changing = [observation for observation, seen in self.seen.items() if len(set(seen)) > 1]
        owned: list[tuple[Owner | None, s.Tree]] = [(None, part) for part in program.declarations]
        owned += [(Owner(node.name, node.index), member) for node in program.all(s.Node) for member in node.members]
        self.globals = [
            Binding(part.name, part.type, is_state=True, ghost=part.kind == "ghost", owner=owner)
            for owner, part in owned
            if isinstance(part, s.Variable) and not t.contains(part.type, t.LOCKS)
        ]
        self.context = Context(tuple(self.globals), reads_ghosts=True)

    def claims(self) -> list[s.Tree]:
        kinds = ["invariant", "invariant", "reachable"] + ["final"] * self.pick([0, 0, 1, 2])
        changes: list[s.Tree] = []
        if self.chance(0.7):
            changes += map(self.must_change, self.dice.sample(self.changing, min(len(self.changing), 5)))
            kinds += ["~>", "eventually", "always eventually", "eventually always"]
            # What is still possible depends on how much of old stores a thread has seen, which the manual leaves open.
            kinds += ["possible"] * all(memory.kind != "release_acquire" for memory in self.model.all(s.Memory))
        return [*map(self.property, kinds), *changes]

    def must_change(self, observation: Observation) -> s.Property:
        seen = self.seen[observation]
        value = literal(observation.type, seen[0] if self.chance(0.7) else self.pick(seen))
        goal = s.Binary("!=", observation.expression, value)
        return s.Property(self.pick(["eventually", "always eventually"]), self.fresh("changes"), goal)

    def call(self, context: Context, result: t.Type | None, depth: int) -> s.Tree:
        raise Unavailable

    def property(self, kind: str) -> s.Property:
        name = self.fresh(kind.split()[0] if kind != "~>" else "leads")
        if self.chance(0.2):
            parameter = Binding(self.fresh("a"), self.pick([self.id, self.id, self.scalar_type()]))
            goal = self.retry(lambda: self.boolean(self.context.plus(parameter), 1))
            trigger = self.likeness() if kind == "~>" else None
            return s.Property(kind, name, goal, trigger, ((parameter.name, parameter.type),))
        if kind == "final" and self.chance(0.2):
            return s.Property(kind, name, s.TRUE)
        goal = self.one_of((8, self.likeness), (1, lambda: self.boolean(self.context, 2)), (2, self.about_messages))
        if kind in ("invariant", "reachable"):
            goal = s.Binary("and", goal, self.likeness())
        if kind == "invariant" or self.chance(0.3):
            goal = s.Unary("not", goal)
        return s.Property(kind, name, goal, self.likeness() if kind == "~>" else None)

    def likeness(self) -> s.Tree:
        """That an observation is as in some state."""
        observation = self.pick(self.changing or list(self.seen))
        return s.Binary("==", observation.expression, literal(observation.type, self.pick(self.seen[observation])))

    def about_messages(self) -> s.Tree:
        network = self.pick(self.model.all(s.Network))
        _, *ends = self.pick([key for key in self.pick(self.graph.states) if key[0] == "channel"])
        messages: s.Tree = s.InFlight()
        if self.chance(0.6):
            messages = s.InFlight(tuple(written(self.graph.model.nodes[actor[0]], actor) for actor in ends))
        any_message = s.Generator(s.Is(s.Name("m"), self.pattern(network.messages, None)), (s.Clause("m", messages),))
        return self.one_of(
            (1, lambda: s.Fold("any", any_message)),
            (1, lambda: s.Binary("in", literal(network.messages, self.random_value(network.messages)), messages)),
            (1, lambda: s.Binary(">", s.Unary(".size", messages), s.Literal(self.pick([0, 1])))),
        )


def census(graph: Graph) -> list[s.Tree]:
    """Two properties that hold exactly if weft reaches the same observations as the oracle."""
    observed = [*observations(graph.model.program), Observation(s.TRUE, t.BOOL)]
    row = s.MakeRecord(t.Record(tuple(kind for _, kind in observed)), tuple(expression for expression, _ in observed))
    rows = tuple(dict.fromkeys(graph.value(row, number, {}) for number in range(len(graph.states))))
    table = t.Array(t.Range(0, len(rows) - 1), row.type)
    listed = s.Index(s.Name("ROWS"), table, s.Name("row"))
    return [
        s.Constant("ROWS", literal(table, rows), table),
        s.Property("invariant", "only_these_rows", s.Binary("in", row, s.Name("ROWS"))),
        s.Property("reachable", "every_row", s.Binary("==", row, listed), None, (("row", table.index),)),
    ]
