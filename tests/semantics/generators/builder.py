"""What all generators share: dice, fresh names, a stock of small types, and the declarations so far."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from generators.context import Binding
from language import syntax as s
from language import types as t
from oracle import values
from oracle.values import Value

BIT = t.Range(0, 1)
SMALL = t.Range(0, 2, "Small")
SHIFTED = t.Range(1, 2)
SIGNED = t.Range(-1, 1)
SIDE = t.Enum((t.Case("Left"), t.Case("Right")), "Side")
SHAPE = t.Enum((t.Case("Dot"), t.Case("Line", (BIT,)), t.Case("Box", (SHIFTED, t.BOOL))), "Shape")
VOTE = t.Record((SMALL, t.BOOL), "Vote")
PAIR = t.Record((t.BOOL, BIT))
LATCHES = t.Record((t.Mutex(), t.Mutex(fair=True)), "Latches")
ROW = t.Record((t.Array(BIT, t.BOOL), BIT), "Row")

T = TypeVar("T")
Production = tuple[float, Callable[[], T]]


class Unavailable(Exception):
    """What was asked for cannot be written here, so something else must be tried."""


def need(condition: object) -> None:
    if not condition:
        raise Unavailable


def literal(kind: t.Type, value: Value) -> s.Tree:
    match kind:
        case t.Symmetric() | t.Array(t.Symmetric()):
            raise Unavailable
        case t.Optional(element) if value is not None:
            return s.Builtin("some", (literal(element, value),))
        case t.Enum(cases):
            return s.MakeCase(kind, value[0], tuple(map(literal, cases[value[0]].fields, value[1:])))
        case t.Record(fields):
            return s.MakeRecord(kind, tuple(map(literal, fields, value)))
        case t.Array(_, element) | t.Set(element) | t.Bag(element) | t.Queue(element):
            return s.Listing(kind, tuple(literal(element, part) for part in values.in_order(value)))
    return s.Literal(value)


def wrapped_successor(number: s.Tree, kind: t.Range) -> s.Tree:
    return wrapped(s.Binary("+", number, s.Literal(1 - kind.low)), kind)


def wrapped(number: s.Tree, kind: t.Range) -> s.Tree:
    remainder = s.Binary("%", number, s.Literal(kind.high - kind.low + 1))
    return s.Binary("+", remainder, s.Literal(kind.low)) if kind.low else remainder


class Builder:
    ID_SIZES: tuple[int, ...] = (2,)

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.names = 0
        self.id = t.Symmetric(self.pick(self.ID_SIZES), "Id")
        self.claim = t.Enum((t.Case("Free"), t.Case("Held", (self.id, t.BOOL))), "Claim")
        self.uses_ids = self.chance(0.4)
        self.risk = self.pick([0, 0, 0, 0.3, 1])  # The weight of code that may fail. A failure hides what follows it.
        self.declarations: list[s.Tree] = []
        self.globals: list[Binding] = []
        self.refusals: set[str] = set()  # Why weft may refuse the model: keys of comparison.REFUSALS.

    def build(self) -> s.Program:
        raise NotImplementedError

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        need(options)
        return self.dice.choice(options)

    def one_of(self, *productions: Production[T]) -> T:
        """Tries productions by their weights, until one is available."""
        left = [production for production in productions if production[0] > 0]
        while left:
            index = self.dice.choices(range(len(left)), [weight for weight, _ in left])[0]
            try:
                return left.pop(index)[1]()
            except Unavailable:
                continue
        raise Unavailable

    def retry(self, make: Callable[[], T]) -> T:
        return self.one_of(*[(1, make)] * 4)

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def scalar_type(self) -> t.Type:
        return self.pick([t.BOOL, t.BOOL, t.BOOL, BIT, SMALL, SMALL, SHIFTED, SIGNED])

    def index_type(self) -> t.Type:
        return self.id if self.uses_ids and self.chance(0.7) else self.pick([BIT, BIT, SHIFTED, SIDE])

    def flat_type(self) -> t.Type:
        if self.uses_ids and self.chance(0.3):
            return self.pick([t.Optional(self.id), self.claim])
        if self.chance(0.55):
            return self.scalar_type()
        return self.pick([SIDE, SHAPE, SHAPE, VOTE, PAIR, t.Optional(BIT), t.Optional(SMALL), t.Optional(PAIR)])

    def collection_type(self) -> t.Type:
        element = self.id if self.uses_ids and self.chance(0.5) else self.pick([BIT, SMALL, SMALL, self.flat_type()])
        return self.pick([t.Set(element), t.Set(element), t.Bag(element, 2), t.Queue(element, 2), t.Queue(element, 3)])

    def any_type(self) -> t.Type:
        return self.one_of(
            (10, self.flat_type),
            (5, self.collection_type),
            (3, lambda: t.Array(self.index_type(), self.flat_type())),
            (0.7, lambda: t.Array(self.index_type(), self.collection_type())),
            (1.3, lambda: self.pick([ROW, t.Optional(ROW), t.Queue(t.Set(BIT), 2), t.Array(SIDE, ROW.fields[0])])),
        )

    def random_value(self, kind: t.Type) -> Value:
        match kind:
            case t.Array(index, element):
                return values.collect(kind, [self.random_value(element) for _ in values.every(index)])
            case t.Set(element) | t.Bag(element) | t.Queue(element):
                return values.collect(kind, [self.random_value(element) for _ in range(self.pick([0, 1, 2, 2]))])
            case t.Record(fields):
                return tuple(map(self.random_value, fields))
            case t.Enum(cases) if t.contains(kind, t.CONTAINERS):
                case = self.dice.randrange(len(cases))
                return (case, *map(self.random_value, cases[case].fields))
            case t.Optional(element):
                return None if self.chance(0.3) else self.random_value(element)
        return self.pick(values.every(kind))

    def variable(self, kind: t.Type, qualifier: str = "") -> tuple[s.Variable, Binding]:
        name = self.fresh("g" if qualifier == "ghost" else "x")
        initial = None
        if self.chance(0.4) and not t.contains(kind, t.Symmetric):
            fills = isinstance(kind, t.Array) and isinstance(kind.element, t.Range | t.Bool) and self.chance(0.5)
            written = kind.element if fills and isinstance(kind, t.Array) else kind
            initial = literal(written, self.random_value(written))
        binding = Binding(name, kind, True, True, ghost=qualifier == "ghost", atomic=qualifier == "atomic")
        return s.Variable(name, kind, initial, qualifier), binding

    def add_global(self, kind: t.Type, qualifier: str = "") -> Binding:
        variable, binding = self.variable(kind, qualifier)
        self.declarations.append(variable)
        self.globals.append(binding)
        return binding

    def program(self) -> s.Program:
        types = [SMALL, SIDE, SHAPE, VOTE, ROW, LATCHES, self.id, self.claim]
        return s.Program((*map(s.TypeDeclaration, types), *self.declarations))
