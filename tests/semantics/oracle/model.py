"""A program's declarations by name, and what a state is made of."""

from typing import Any, NamedTuple

from language import syntax as s
from language import types as t
from oracle.values import Path, Value, every

# An instance of a node or a thread: its name, and its index or None.
Actor = tuple[str, Value]

# A key starts with what it stands for:
#   "variable", owner, name         The owner is None at the top level.
#   "channel", sender, receiver     Its messages. A channel that is empty has no key.
#   "crashed", actor
#   "crashes", node                 How many there have been.
#   "thread", actor                 A Position, or None once it has ended.
#   "operation", actor              The function of the spec that it has invoked. One with none under way has no key.
#   "invoking", actor               The invocations that belong to a thread's next step, if there are any.
# Weak memory adds others.
Key = tuple[Any, ...]
State = dict[Key, Value]
OPERATIONS = ("operation", "invoking")


class Event(NamedTuple):
    """An invocation with its arguments, or a response, which names no function, with its result."""

    actor: Actor
    function: str | None
    value: Value


class Position(NamedTuple):
    """Where a thread has stopped. The stack is explained in threads.py."""

    stack: tuple[Value, ...]
    labels: tuple[str, ...]


class Place(NamedTuple):
    """A variable or a part of one. The root of a local is its slot in the stack."""

    root: Any
    type: t.Type
    kind: str  # That of the variable, or `local`.
    path: Path = ()

    def part(self, position: int) -> "Place":
        assert isinstance(self.type, t.Array | t.Record)
        inner = self.type.element if isinstance(self.type, t.Array) else self.type.fields[position]
        return Place(self.root, inner, self.kind, (*self.path, position))

    def parts(self) -> list["Place"]:
        assert isinstance(self.type, t.Array | t.Record)
        count = len(every(self.type.index) if isinstance(self.type, t.Array) else self.type.fields)
        return [self.part(position) for position in range(count)]

    def overlaps(self, other: "Place") -> bool:
        return self.root == other.root and all(a == b for a, b in zip(self.path, other.path))


def instances(declaration: s.Node | s.Thread) -> list[Actor]:
    return [(declaration.name, me) for me in (every(declaration.index) if declaration.index else [None])]


class Model:
    def __init__(self, program: s.Program) -> None:
        self.program = program
        self.nodes = {node.name: node for node in program.all(s.Node)}
        self.threads = {actor: thread for thread in program.all(s.Thread) for actor in instances(thread)}
        self.constants = {constant.name: constant for constant in program.all(s.Constant)}
        self.network = next(iter(program.all(s.Network)), None)
        self.specs = {spec.name: spec for spec in program.all(s.Spec)}
        self.functions: dict[str, s.Function] = {}
        self.variables: dict[tuple[Actor | None, str], s.Variable] = {}
        self.rules: list[tuple[Actor | None, s.Rule]] = []
        self.handlers: list[tuple[Actor, s.Handler]] = []
        self.declare(None, program.declarations)
        for node in self.nodes.values():
            for actor in instances(node):
                self.declare(actor, node.members)
        self.places = {
            (owner, name): Place(("variable", owner, name), variable.type, variable.kind)
            for (owner, name), variable in self.variables.items()
        }
        self.ghosts = {place.root for place in self.places.values() if place.kind == "ghost"}

        # This is None unless races are found by happens-before.
        self.memory = next(iter(program.all(s.Memory)), None)
        if self.memory and self.memory.kind == "sc" and not names_a_weak_order(program):
            self.memory = None

    def operation(self, name: str) -> s.Function:
        spec, function = name.split(".")
        return next(it for it in self.specs[spec].members if isinstance(it, s.Function) and it.name == function)

    def of_spec(self, spec: s.Spec) -> "Model":
        """A spec is a model of its own. Its functions come last, so they hide the file's."""
        return Model(s.Program((*self.constants.values(), *self.program.all(s.Function), *spec.members)))

    def declare(self, owner: Actor | None, declarations: tuple[s.Tree, ...]) -> None:
        for declaration in declarations:
            match declaration:
                case s.Function(name):
                    self.functions[name] = declaration
                case s.Variable(name):
                    self.variables[owner, name] = declaration
                case s.Rule():
                    self.rules.append((owner, declaration))
                case s.Handler() if owner:
                    self.handlers.append((owner, declaration))


def names_a_weak_order(program: s.Program) -> bool:
    orders = [order for method in s.find(program, s.Method) for order in method.orders]
    orders += [fence.order for fence in s.find(program, s.Fence)]
    return any(order != "seq_cst" for order in orders)
