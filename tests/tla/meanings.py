"""What the Python half of a formula may call.

Sets are frozensets, sequences are tuples, and model values are strings. A formula reads the state `s` and the next
state `t`. An action gives the list of the ways in which it can add to `t`.
"""

import collections
from collections.abc import Callable, Iterable, Mapping
from typing import Any

State = dict[str, Any]
PROCS = ("p1", "p2", "p3")
Proc = frozenset(PROCS)


class Function(dict[Any, Any]):
    """It is never changed once it is made."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def of(*elements: Any) -> frozenset[Any]:
    return frozenset(elements)


def message(val: int, who: str) -> Function:
    return Function(val=val, who=who)


def update(function: Function, key: Any, new: Callable[[Any], Any]) -> Function:
    return Function({**function, key: new(function[key])}) if key in function else function


def bag(elements: Iterable[Any]) -> Function:
    """Keeps two copies of an element at most."""
    return Function({element: min(count, 2) for element, count in collections.Counter(elements).items()})


def copies(elements: Function) -> list[Any]:
    return list(collections.Counter(elements).elements())


def without(elements: Function, others: Function) -> Function:
    return Function(collections.Counter(elements) - collections.Counter(others))


def choose(elements: Iterable[Any], otherwise: Any) -> Any:
    return min(elements, key=lambda it: tuple(it.values()) if isinstance(it, Function) else it, default=otherwise)


def subsets(elements: frozenset[Any]) -> list[frozenset[Any]]:
    found = [of()]
    for element in elements:
        found += [each | of(element) for each in found]
    return found


def assign(t: State, variable: str, values: Iterable[Any]) -> list[State]:
    return [{**t, variable: value} for value in values if t.get(variable, value) == value]


def then(first: list[State], second: Callable[[State], list[State]]) -> list[State]:
    return [u for t in first for u in second(t)]


def renamed(value: Any, names: Mapping[str, str]) -> Any:
    match value:
        case Function():
            return Function({renamed(key, names): renamed(each, names) for key, each in value.items()})
        case frozenset() | tuple():
            return type(value)(renamed(each, names) for each in value)
    return names.get(value, value)


def written(value: Any) -> str:
    """Spells Booleans, integers, and sets and tuples of those."""
    match value:
        case frozenset():
            return "{" + ", ".join(sorted(map(written, value))) + "}"
        case tuple():
            return "<<" + ", ".join(map(written, value)) + ">>"
    return str(value).upper()
