"""The syntax tree. A statement is an expression that yields nothing.

Where the text leaves a type to its context, as in `{1, 1}` or `a[i]`, the tree has the one that the author meant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from language.types import Array, Enum, Queue, Record, Type


class Tree:
    visitor: str  # The method that an evaluator has for this class.

    def __init_subclass__(cls) -> None:
        cls.visitor = f"visit_{cls.__name__}"


# Patterns. A Literal is one too, and a Name binds, unless it is `_`.


@dataclass(frozen=True)
class SomePattern(Tree):
    inner: Tree


@dataclass(frozen=True)
class TuplePattern(Tree):
    parts: tuple[Tree, ...]


@dataclass(frozen=True)
class CasePattern(Tree):
    enum: Enum
    case: int
    parts: tuple[Tree, ...]


@dataclass(frozen=True)
class EitherPattern(Tree):
    left: Tree
    right: Tree


# Expressions.


@dataclass(frozen=True)
class Literal(Tree):
    value: int | bool | None


@dataclass(frozen=True)
class Name(Tree):
    name: str


@dataclass(frozen=True)
class Instance(Tree):
    """A node or a thread: `A` or `A[i]`."""

    name: str
    index: Tree | None = None


@dataclass(frozen=True)
class Member(Tree):
    """A variable of a node, or `crashed`."""

    owner: Instance
    name: str


@dataclass(frozen=True)
class At(Tree):
    """Without a label, this is `T.done`."""

    thread: Instance
    label: str | None


@dataclass(frozen=True)
class InFlight(Tree):
    ends: tuple[Instance, ...] = ()


@dataclass(frozen=True)
class Field(Tree):
    whole: Tree
    type: Record
    position: int


@dataclass(frozen=True)
class Index(Tree):
    whole: Tree
    type: Array | Queue
    index: Tree


@dataclass(frozen=True)
class Slice(Tree):
    whole: Tree
    low: Tree
    operator: str  # Either `..` or `..<`.
    high: Tree


@dataclass(frozen=True)
class Old(Tree):
    inner: Tree


@dataclass(frozen=True)
class Temporal(Tree):
    """`always` or `eventually` with one operand, or `until`, `unless` or `~>` with two."""

    operator: str
    operands: tuple[Tree, ...]


@dataclass(frozen=True)
class Unary(Tree):
    """One of `not`, `-`, `!`, `.size`, `.front` and `.back`."""

    operator: str
    operand: Tree


@dataclass(frozen=True)
class Binary(Tree):
    operator: str
    left: Tree
    right: Tree


@dataclass(frozen=True)
class Is(Tree):
    subject: Tree
    pattern: Tree
    negated: bool = False


@dataclass(frozen=True)
class MakeCase(Tree):
    enum: Enum
    case: int
    fields: tuple[Tree, ...] = ()
    qualified: bool = False


@dataclass(frozen=True)
class MakeRecord(Tree):
    type: Record
    fields: tuple[Tree, ...]
    backwards: bool = False  # The fields are named, and written last to first.


@dataclass(frozen=True)
class Every(Tree):
    """A type, as what a loop goes over."""

    type: Type


@dataclass(frozen=True)
class Clause(Tree):
    """`name in domain if condition`."""

    name: str
    domain: Tree
    condition: Tree | None = None


@dataclass(frozen=True)
class Generator(Tree):
    element: Tree
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class Listing(Tree):
    type: Type
    elements: tuple[Tree, ...] | Generator


@dataclass(frozen=True)
class Fold(Tree):
    """One of `all`, `any`, `count`, `sum`, `min` and `max`, over a generator or a collection."""

    function: str
    over: Tree
    key: Tree | None = None


@dataclass(frozen=True)
class Builtin(Tree):
    """One of `abs`, `some`, `min` and `max`."""

    function: str
    arguments: tuple[Tree, ...]


@dataclass(frozen=True)
class Call(Tree):
    function: str
    arguments: tuple[Tree, ...] = ()
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Method(Tree):
    receiver: Tree
    name: str
    arguments: tuple[Tree, ...] = ()
    orders: tuple[str, ...] = ()


@dataclass(frozen=True)
class Block(Tree):
    statements: tuple[Tree, ...] = ()


@dataclass(frozen=True)
class If(Tree):
    condition: Tree
    then: Block
    otherwise: Block | None = None


@dataclass(frozen=True)
class Arm(Tree):
    pattern: Tree
    guard: Tree | None
    body: Block


@dataclass(frozen=True)
class Match(Tree):
    subject: Tree
    arms: tuple[Arm, ...]


# Statements.


@dataclass(frozen=True)
class Let(Tree):
    pattern: Tree
    value: Tree
    type: Type | None = None


@dataclass(frozen=True)
class Var(Tree):
    name: str
    type: Type
    value: Tree | None
    annotated: bool = True


@dataclass(frozen=True)
class Assign(Tree):
    place: Tree
    value: Tree
    operator: str = ""  # That of `+=` or `-=`.


@dataclass(frozen=True)
class For(Tree):
    clause: Clause
    body: Block


@dataclass(frozen=True)
class While(Tree):
    """Without a condition, this is `loop`."""

    condition: Tree | None
    body: Block


@dataclass(frozen=True)
class Jump(Tree):
    keyword: str
    value: Tree | None = None


@dataclass(frozen=True)
class Assert(Tree):
    name: str
    condition: Tree


@dataclass(frozen=True)
class Choose(Tree):
    clause: Clause


@dataclass(frozen=True)
class Await(Tree):
    condition: Tree


@dataclass(frozen=True)
class Send(Tree):
    message: MakeCase
    receiver: Instance


@dataclass(frozen=True)
class Broadcast(Tree):
    message: MakeCase
    node: str
    others: bool = False


@dataclass(frozen=True)
class Atomic(Tree):
    body: Block


@dataclass(frozen=True)
class Labelled(Tree):
    label: str
    statement: Tree


@dataclass(frozen=True)
class Locked(Tree):
    mutex: Tree
    body: Block


@dataclass(frozen=True)
class Fence(Tree):
    order: str


@dataclass(frozen=True)
class Invoke(Tree):
    operation: str  # As in `Spec.function`.
    arguments: tuple[Tree, ...] = ()


@dataclass(frozen=True)
class Respond(Tree):
    value: Tree | None = None
    type: Type | None = None


# Declarations.

Parameters = tuple[tuple[str, Type], ...]


@dataclass(frozen=True)
class TypeDeclaration(Tree):
    type: Type


@dataclass(frozen=True)
class Constant(Tree):
    name: str
    value: Tree
    type: Type | None = None
    keyword: str = "const"  # Or `param`.


@dataclass(frozen=True)
class Variable(Tree):
    name: str
    type: Type
    value: Tree | None = None
    kind: str = ""  # Or `ghost`, `atomic` or `durable`.


@dataclass(frozen=True)
class Function(Tree):
    name: str
    parameters: Parameters
    result: Type | None
    body: Block
    implements: str = ""


@dataclass(frozen=True)
class Rule(Tree):
    name: str
    parameters: Parameters
    guard: Tree | None
    body: Block
    fairness: str = ""  # Or `strong` or `optional`.


@dataclass(frozen=True)
class Init(Tree):
    parameters: Parameters = ()
    guard: Tree | None = None
    body: Block = Block()


@dataclass(frozen=True)
class Handler(Tree):
    message: CasePattern
    sender: Instance | None  # Its index is a pattern.
    guard: Tree | None
    body: Block
    fairness: str = ""


@dataclass(frozen=True)
class Node(Tree):
    name: str
    index: Type | None
    members: tuple[Tree, ...]
    crashes: int = 0
    restarts: bool = False


@dataclass(frozen=True)
class Network(Tree):
    """This declares the messages too."""

    messages: Enum
    kind: str
    capacity: int = 0
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Thread(Tree):
    name: str
    index: Type | None
    body: Block


@dataclass(frozen=True)
class Memory(Tree):
    kind: str
    bound: int = 0


@dataclass(frozen=True)
class Property(Tree):
    """The kind is a keyword, or one of the four simple forms of `liveness`: `~>`, `eventually` and so on."""

    kind: str
    name: str
    goal: Tree
    trigger: Tree | None = None
    parameters: Parameters = ()


@dataclass(frozen=True)
class Spec(Tree):
    name: str
    members: tuple[Tree, ...]


@dataclass(frozen=True)
class Refines(Tree):
    name: str
    mapping: tuple[Assign, ...]


@dataclass(frozen=True)
class Linearizable(Tree):
    name: str


@dataclass(frozen=True)
class Constraint(Tree):
    condition: Tree


@dataclass(frozen=True)
class Override(Tree):
    declaration: Tree


@dataclass(frozen=True)
class Import(Tree):
    file: str
    declarations: tuple[Tree, ...]


@dataclass(frozen=True)
class Amendment(Tree):
    """A line of a variant that is no declaration, such as `without name`."""

    text: str


@dataclass(frozen=True)
class Variant(Tree):
    name: str
    declarations: tuple[Tree, ...]


T = TypeVar("T", bound=Tree)


@dataclass(frozen=True)
class Program(Tree):
    declarations: tuple[Tree, ...]

    def all(self, kind: type[T]) -> list[T]:
        return [declaration for declaration in self.declarations if isinstance(declaration, kind)]

    def replacing(self, old: Tree, new: Tree) -> Program:
        return Program(tuple(new if declaration is old else declaration for declaration in self.declarations))

    def plus(self, *declarations: Tree) -> Program:
        return Program(self.declarations + declarations)

    def without(self, *kinds: type) -> Program:
        return Program(tuple(part for part in self.declarations if not isinstance(part, kinds)))


TRUE = Literal(True)
FALSE = Literal(False)
NONE = Literal(None)
WILDCARD = Name("_")


def block(*statements: Tree) -> Block:
    return Block(statements)


def temporal(operator: str, *operands: Tree) -> Tree:
    return Temporal(operator, operands)


def children(tree: Tree) -> Iterator[Tree]:
    for value in vars(tree).values():
        if isinstance(value, Tree):
            yield value
        elif isinstance(value, tuple):
            yield from (part for part in value if isinstance(part, Tree))


def find(tree: Tree, kind: type[T]) -> list[T]:
    """All subtrees of a kind, outermost first."""
    subtrees = [tree]
    for subtree in subtrees:
        subtrees += children(subtree)
    return [subtree for subtree in subtrees if isinstance(subtree, kind)]


def has(tree: Tree, *kinds: type) -> bool:
    return isinstance(tree, kinds) or any(has(child, *kinds) for child in children(tree))


def hidden_names(program: Program) -> set[str]:
    """The variables and constants that some local hides."""
    declared = {tree.name for tree in find(program, Tree) if isinstance(tree, Variable | Constant)}
    bound = {name.name for let in find(program, Let) for name in find(let.pattern, Name)}
    return declared & (bound | {clause.name for clause in find(program, Clause)})


def map_children(tree: T, change: Callable[[Any], Tree]) -> T:
    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return change(value) if isinstance(value, Tree) else value

    return type(tree)(*map(changed, vars(tree).values()))


def copied(tree: T) -> T:
    """An equal tree that shares no part with this one, so that `substitute` tells them apart."""
    return map_children(tree, copied)


def substitute(tree: T, old: Tree, new: Tree) -> T:
    """Replaces that very subtree, and not others that are equal to it."""

    def changed(child: Tree) -> Tree:
        return new if child is old else substitute(child, old, new)

    return map_children(tree, changed)
