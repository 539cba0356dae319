"""What generated code may use and do at some point of a model."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import NamedTuple

from language import types as t


class Owner(NamedTuple):
    """A node or a thread."""

    name: str
    index_type: t.Type | None


@dataclass(frozen=True)
class Binding:
    name: str
    type: t.Type
    is_state: bool = False
    mutable: bool = False
    ghost: bool = False
    atomic: bool = False
    inferred: bool = False  # weft works its type out, and may find a narrower one.
    owner: Owner | None = None  # A node's variable, as seen from outside.

    @functools.cached_property
    def parts(self) -> list[tuple[tuple[int, ...], t.Type]]:
        """The whole and all that is in it, each with the fields that lead there. An element counts as field 0."""
        found: list[tuple[tuple[int, ...], t.Type]] = [((), self.type)]
        for path, kind in found:
            if isinstance(kind, t.Array):
                found.append(((*path, 0), kind.element))
            elif isinstance(kind, t.Record):
                found += [((*path, position), field) for position, field in enumerate(kind.fields)]
        return found


@dataclass(frozen=True)
class Context:
    bindings: tuple[Binding, ...] = ()
    reads_state: bool = True
    reads_ghosts: bool = False
    has_effects: bool = False  # It may change the state, choose and wait.
    may_fail: bool = False  # It may assert, and leave a range.
    node: Owner | None = None
    in_thread: bool = False
    takes_steps: bool = False  # It is in a thread, and outside `atomic` and `await`.
    held: tuple[str, ...] = ()  # The mutexes that it has locked.
    in_loop: bool = False
    may_return: bool = False
    result: t.Type | None = None

    def plus(self, *bindings: Binding) -> Context:
        hidden = {binding.name for binding in bindings}
        return replace(self, bindings=tuple(old for old in self.bindings if old.name not in hidden) + bindings)

    def pure(self) -> Context:
        return replace(self, has_effects=False)

    def ghostly(self) -> Context:
        return replace(self, has_effects=False, reads_ghosts=True)

    def one_step(self) -> Context:
        return replace(self, takes_steps=False)

    def in_any_order(self) -> Context:
        """For code that runs in an order that the manual leaves open."""
        return replace(self, has_effects=False, may_fail=False, reads_state=self.reads_state and not self.in_thread)

    def abilities(self) -> Context:
        return replace(self, bindings=(), in_loop=False, may_return=False, result=None)
