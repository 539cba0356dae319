"""The types of the language. A type with a name is declared once, and written by that name."""

from __future__ import annotations

from dataclasses import dataclass


class Type:
    name = ""


@dataclass(frozen=True)
class Bool(Type):
    pass


@dataclass(frozen=True)
class Int(Type):
    pass


@dataclass(frozen=True)
class Range(Type):
    low: int
    high: int
    name: str = ""


@dataclass(frozen=True)
class Symmetric(Type):
    size: int
    name: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    fields: tuple[Type, ...] = ()
    ghosts: int = 0  # So many of a message's last fields are ghosts.


@dataclass(frozen=True)
class Enum(Type):
    """The messages of a model are the cases of an enum without a name."""

    cases: tuple[Case, ...]
    name: str = ""


@dataclass(frozen=True)
class Record(Type):
    """A struct if it has a name, and otherwise a tuple."""

    fields: tuple[Type, ...]
    name: str = ""


@dataclass(frozen=True)
class Optional(Type):
    element: Type


@dataclass(frozen=True)
class Array(Type):
    index: Type
    element: Type


@dataclass(frozen=True)
class Set(Type):
    element: Type
    capacity: int = 0  # Without one, it has room for every value.


@dataclass(frozen=True)
class Bag(Type):
    element: Type
    capacity: int


@dataclass(frozen=True)
class Queue(Type):
    element: Type
    capacity: int


@dataclass(frozen=True)
class Mutex(Type):
    fair: bool = False


@dataclass(frozen=True)
class Condvar(Type):
    spurious: bool = True


@dataclass(frozen=True)
class Semaphore(Type):
    initial: int
    at_most: int
    fair: bool = False


BOOL = Bool()
INT = Int()
COLLECTIONS = (Set, Bag, Queue)
CONTAINERS = (Set, Bag, Queue, Array)
LOCKS = (Mutex, Condvar, Semaphore)


def contains(outer: Type, kind: type | tuple[type, ...]) -> bool:
    """Whether a type is of this kind, or is made of one that is."""
    match outer:
        case _ if isinstance(outer, kind):
            return True
        case Array(index, element):
            return contains(index, kind) or contains(element, kind)
        case Optional(element) | Set(element) | Bag(element) | Queue(element):
            return contains(element, kind)
        case Record(fields):
            return any(contains(field, kind) for field in fields)
        case Enum(cases):
            return any(contains(field, kind) for case in cases for field in case.fields)
    return False
