"""Values, and the operations on them that touch no state.

Numbers, identities and booleans are Python's. An optional is its value or None. A set is a frozenset. All else is a
tuple: an enum's starts with the number of its case, and a bag's is sorted.
"""

import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from language import types as t

Value = Any
Path = tuple[int, ...]


class Failure(Exception):
    """A step cannot go on. The argument is the kind of violation."""


class LastFirst(tuple[Value, ...]):
    """An array or a bag. Of two, the last element that differs decides which comes first."""


def sort_key(value: Value) -> tuple[Value, ...]:
    if value is None:
        return ()
    if isinstance(value, frozenset | LastFirst):
        value = tuple(reversed(in_order(value)))
    return (tuple(map(sort_key, value)) if isinstance(value, tuple) else value,)


def ascending(values: Iterable[Value]) -> tuple[Value, ...]:
    return tuple(sorted(values, key=sort_key))


def in_order(container: Value) -> Sequence[Value]:
    return ascending(container) if isinstance(container, frozenset) else tuple(container)


def collect(kind: t.Type, elements: Iterable[Value]) -> Value:
    if isinstance(kind, t.Set):
        return frozenset(elements)
    if isinstance(kind, t.Bag):
        return LastFirst(ascending(elements))
    return LastFirst(elements) if isinstance(kind, t.Array) else tuple(elements)


@functools.cache
def every(kind: t.Type) -> tuple[Value, ...]:
    match kind:
        case t.Bool():
            return (False, True)
        case t.Range(low, high):
            return tuple(range(low, high + 1))
        case t.Symmetric(size):
            return tuple(range(size))
        case t.Optional(element):
            return (None, *every(element))
        case t.Record(fields):
            return tuple(itertools.product(*map(every, fields)))
        case t.Enum(cases):
            return tuple((n, *rest) for n, case in enumerate(cases) for rest in every(t.Record(case.fields)))
        case t.Set(element, capacity):
            sizes = range((capacity or len(every(element))) + 1)
            return tuple(frozenset(subset) for size in sizes for subset in itertools.combinations(every(element), size))
    raise ValueError(f"cannot list the values of {kind}")


def default(kind: t.Type) -> Value:
    match kind:
        case t.Int():
            return 0
        case t.Record(fields):
            return tuple(map(default, fields))
        case t.Array(index, element):
            return collect(kind, [default(element)] * len(every(index)))
        case t.Enum(cases):
            return (0, *map(default, cases[0].fields))
        case t.Bag() | t.Queue():
            return collect(kind, ())
        case t.Set() | t.Condvar():
            return frozenset()
        case t.Optional() | t.Mutex():
            return None
        case t.Semaphore(initial):
            return initial
    return every(kind)[0]


def stored(kind: t.Type, value: Value) -> Value:
    """The value, if it fits the type."""
    parts: Iterable[tuple[t.Type, Value]] = ()
    match kind:
        case t.Range(low, high) if not low <= value <= high:
            raise Failure("range")
        case t.Set(_, capacity) | t.Bag(_, capacity) | t.Queue(_, capacity) if 0 < capacity < len(value):
            raise Failure("overflow")
        case t.Optional(element) if value is not None:
            parts = [(element, value)]
        case t.Record(fields):
            parts = zip(fields, value)
        case t.Enum(cases):
            parts = zip(cases[value[0]].fields, value[1:])
        case t.Array(_, element) | t.Set(element) | t.Bag(element) | t.Queue(element):
            parts = ((element, part) for part in value)
    for part_type, part in parts:
        stored(part_type, part)
    return value


def position(keys: Sequence[Value], key: Value) -> int:
    if key not in keys:
        raise Failure("index")
    return keys.index(key)


def get(whole: Value, path: Path) -> Value:
    for step in path:
        whole = whole[step]
    return whole


def put(whole: Value, path: Path, part: Value) -> Value:
    if not path:
        return part
    step = path[0]
    return type(whole)((*whole[:step], put(whole[step], path[1:], part), *whole[step + 1 :]))


def sliced(queue: Value, start: int, end: int) -> Value:
    if not 0 <= start <= end <= len(queue):
        raise Failure("index")
    return queue[start:end]


def without(elements: tuple[Value, ...], index: int) -> tuple[Value, ...]:
    return elements[:index] + elements[index + 1 :]


def required(is_there: object, value: Value) -> Value:
    if not is_there:
        raise Failure("error")
    return value


def in_64_bits(value: Value) -> Value:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise Failure("overflow")
    return value


def apply_method(kind: t.Type, old: Value, method: str, arguments: Sequence[Value]) -> tuple[Value, Value]:
    """What a collection or an atomic variable holds afterwards, and what the method yields."""
    if method in ("add", "push", "push_front") and isinstance(kind, t.Set | t.Bag | t.Queue):
        stored(kind.element, arguments[0])  # The argument is checked before the room for it.
    match method, *arguments:
        case ("add" | "push", element):
            return collect(kind, [*old, element]), None
        case ("push_front", element):
            return (element, *old), None
        case ("remove", element):
            elements = tuple(old)
            return collect(kind, without(elements, elements.index(element)) if element in old else old), None
        case ("clear",):
            return default(kind), None
        case ("pop",):
            return old[1:], required(old, old)[0]
        case ("pop_back",):
            return old[:-1], required(old, old)[-1]
        case ("truncate", size):
            if size < 0:
                raise Failure("index")
            return old[:size], None
        case ("exchange", new):
            return new, old
        case ("fetch_add", amount):
            return old + amount, old
        case ("fetch_sub", amount):
            return old - amount, old
        case ("compare_exchange", expected, new):
            return (new, True) if old == expected else (old, False)
    raise ValueError(f"no method {method}")


UNARY: dict[str, Callable[[Value], Value]] = {
    "not": operator.not_,
    "-": operator.neg,
    "!": lambda optional: required(optional is not None, optional),
    ".size": len,
    ".front": lambda queue: required(queue, queue)[0],
    ".back": lambda queue: required(queue, queue)[-1],
}

BINARY: dict[str, Callable[[Value, Value], Value]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda element, container: element in container,
    "not in": lambda element, container: element not in container,
    "..": lambda low, high: range(low, high + 1),
    "..<": range,
    "+": lambda left, right: in_64_bits(left + right),
    "-": lambda left, right: in_64_bits(left - right),
    "*": lambda left, right: in_64_bits(left * right),
    "/": lambda left, right: left // required(right, right),
    "%": lambda left, right: left % required(right, right),
    "++": operator.add,
    "|": operator.or_,
    "&": operator.and_,
}

BUILTINS: dict[str, Callable[..., Value]] = {"abs": abs, "some": lambda value: value, "min": min, "max": max}
