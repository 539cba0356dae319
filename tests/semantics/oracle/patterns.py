"""Matching a value against a pattern."""

from collections.abc import Iterable

from language import syntax as s
from oracle.values import Value

# What the names of locals stand for: a value, or the Place of a `var` or of a lock.
Scope = dict[str, Value]


def matched(pattern: s.Tree, value: Value, scope: Scope) -> Scope | None:
    """The scope with what the pattern binds, or None if it does not match."""
    match pattern:
        case s.Name(name):
            return {**scope, name: value}
        case s.Literal(wanted):
            return scope if value == wanted else None
        case s.SomePattern(inner):
            return None if value is None else matched(inner, value, scope)
        case s.TuplePattern(parts):
            return all_matched(parts, value, scope)
        case s.CasePattern(_, case, parts):
            return all_matched(parts, value[1:], scope) if value[0] == case else None
        case s.EitherPattern(left, right):
            first = matched(left, value, scope)
            return matched(right, value, scope) if first is None else first
    raise ValueError(f"not a pattern: {pattern}")


def all_matched(patterns: Iterable[s.Tree], values: Iterable[Value], scope: Scope) -> Scope | None:
    for pattern, value in zip(patterns, values):
        inner = matched(pattern, value, scope)
        if inner is None:
            return None
        scope = inner
    return scope
