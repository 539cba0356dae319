"""Makes random expressions and actions, each in TLA+ and in Python."""

import itertools
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from grammar import ASYMMETRIC, CONSTANTS, FORMS, GUARDED, VARIABLES, Form

HOLE = re.compile(r"\$([a-z]+)(\+?)")
BOUND = re.compile(r"#([a-z_]+)")
ELEMENTS = ("int", "msg", "proc")
PARTS = [("proc", "msg"), ("table", "ints"), ("boxes", "msgs"), ("option", "ints"), ("intbag", "ints"),
         ("msgbag", "msgs")]


class Formula(NamedTuple):
    tla: str
    python: str
    reads: frozenset[str] = frozenset()  # The variables, with their primes. Any other word forbids priming it.


class Name(NamedTuple):
    kind: str
    formula: Formula


@dataclass(frozen=True)
class Scope:
    names: tuple[Name, ...]
    assigned: frozenset[str] = frozenset()
    may_enable: bool = True

    def plus(self, *names: Name) -> "Scope":
        hidden = {name.formula.tla for name in names}
        return replace(self, names=(*(it for it in self.names if it.formula.tla not in hidden), *names))

    def after(self, variables: Sequence[str]) -> "Scope":
        primed = (Name(VARIABLES[it], Formula(f"{it}'", f"t['{it}']", frozenset([f"{it}'"]))) for it in variables)
        return replace(self.plus(*primed), assigned=self.assigned | set(variables))

    def reading(self, variables: frozenset[str]) -> "Scope":
        return Scope(tuple(it for it in self.names if it.formula.reads <= variables and it.formula.tla != "@"),
                     may_enable=False)


def variable(name: str) -> Formula:
    return Formula(name, f"s['{name}']", frozenset([name]))


def join(tla: str, python: str, *parts: Formula) -> Formula:
    """Puts the parts in place of `$0` and so on."""

    def fill(template: str, texts: list[str]) -> str:
        return "(" + re.sub(r"\$(\d)", lambda it: texts[int(it[1])], template) + ")"

    return Formula(fill(tla, [it.tla for it in parts]), fill(python, [it.python for it in parts]),
                   frozenset().union(*(it.reads for it in parts)))


def guard(test: Formula) -> Formula:
    return join("$0", "[t] if $0 else []", test)


def both(first: Formula, second: Formula, tla: str = r"$0 /\ $1") -> Formula:
    return join(tla, "then($0, lambda t: $1)", first, second)


def unchanged(variables: Sequence[str], tla: str = "UNCHANGED <<{}>>") -> Formula:
    python = "[t]"
    for name in variables:
        python = f"then({python}, lambda t: assign(t, '{name}', [s['{name}']]))"
    return Formula(tla.format(", ".join(variables)), python)


class Formulas:
    def __init__(self, dice: random.Random, variables: Sequence[str], is_symmetric: bool) -> None:
        self.dice = dice
        self.variables = variables
        self.is_symmetric = is_symmetric
        self.numbers = itertools.count()
        self.top = Scope(tuple(Name(VARIABLES[it], variable(it)) for it in variables))

    def fresh(self) -> str:
        return f"v{next(self.numbers)}"

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def leaf(self, kind: str, scope: Scope) -> Formula:
        names = [it.formula for it in scope.names if it.kind == kind]
        if names and (kind not in CONSTANTS or self.chance(0.85)):
            return names[-1] if self.chance(0.4) else self.dice.choice(names)
        if kind == "msg":
            return self.expand(FORMS[kind][0], scope, 0)
        return join(*self.dice.choice(CONSTANTS[kind]))

    def forms(self, kind: str, scope: Scope) -> list[Form]:
        """Those that can be filled, and mostly with something other than constants."""
        known = {it.kind for it in scope.names} | {"bool", "int", "procs"}
        known |= {part for whole, part in PARTS if whole in known}
        forms = FORMS[kind] + ([] if self.is_symmetric else ASYMMETRIC.get(kind, []))
        return [form for form in forms if all(
            hole in known or hole == kind or f"#{hole}" in form[0] and plus or hole in CONSTANTS and self.chance(0.1)
            for hole, plus in HOLE.findall(form[0]))]

    def expand(self, form: Form, scope: Scope, depth: int, base: Name | None = None) -> Formula:
        """The base, if any, fills the first hole of its kind."""
        bound = {it: self.fresh() for it in dict.fromkeys(BOUND.findall(form[0] + form[1]))}
        inner = scope.plus(*(Name(kind.removeprefix("at_"), Formula("@" if kind.startswith("at_") else name, name))
                             for kind, name in bound.items()))
        if "EXCEPT" in form[0]:
            scope = replace(scope, names=tuple(it for it in scope.names if it.formula.tla != "@"))
        parts: list[Formula] = []

        def fill(hole: re.Match[str]) -> str:
            nonlocal base
            if base and base.kind == hole[1]:
                parts.append(base.formula)
                base = None
            else:
                parts.append(self.expression(hole[1], inner if hole[2] else scope, depth - 1))
            return f"${len(parts) - 1}"

        tla, python = (BOUND.sub(lambda it: bound[it[1]], text) for text in form)
        return join(HOLE.sub(fill, tla), python, *parts)

    def expression(self, kind: str, scope: Scope, depth: int) -> Formula:
        """Tries more than once for one that is not constant."""
        for _ in range(3):
            formula = self.any_expression(kind, scope, depth)
            if formula.reads or depth < 1 and kind != "bool":
                break
        return formula

    def any_expression(self, kind: str, scope: Scope, depth: int) -> Formula:
        is_named = any(it.kind == kind for it in scope.names)
        if depth < (-1 if kind == "bool" else int(is_named)) or self.chance(0.4 if is_named else 0.05):
            return self.leaf(kind, scope)
        roll = self.dice.random()
        if roll < 0.05:
            return self.expand((f"IF $bool THEN ${kind} ELSE ${kind}", "$1 if $0 else $2"), scope, depth)
        if roll < 0.09:
            definition, inner = self.definition(scope)
            return join(*definition[:2], definition[2], self.expression(kind, inner, depth))
        if roll < 0.2 and scope.assigned and kind in CONSTANTS:
            inside = self.expression(kind, scope.reading(scope.assigned), depth - 1)
            tla, python = "$0'", "(lambda s: $0)(t)"
            if kind == "bool":
                inside = self.expression("int", scope.reading(scope.assigned), depth)
                tla, python = self.dice.choice([("Grows($0)", f"{python} > $0"), ("UNCHANGED $0", f"{python} == $0")])
            return join(tla, python, inside)._replace(reads=inside.reads | {"primed"})
        if roll > 0.95 and kind == "bool" and scope.may_enable:
            action = self.action([self.dice.choice(self.variables)], scope.reading(frozenset(self.variables)), 2)
            enabled = join("ENABLED $0", "bool((lambda t: $0)({}))", action)
            return enabled._replace(reads=frozenset(["ENABLED"]))
        forms = self.forms(kind, scope)
        return self.expand(self.dice.choice(forms), scope, depth) if forms else self.leaf(kind, scope)

    def definition(self, scope: Scope) -> tuple[tuple[str, str, Formula], Scope]:
        """A LET, whose body is `$1`. It is evaluated at each use, in the states that hold there."""
        name, kind = self.fresh(), self.dice.choice(["int", "bool", *(VARIABLES[it] for it in self.variables)])
        if not any(it.kind == kind for it in scope.names):
            kind = "int"
        value = self.expression(kind, replace(scope, names=tuple(it for it in scope.names if it.formula.tla != "@")), 1)
        inner = scope.plus(Name(kind, Formula(name, f"{name}(s, t)", value.reads)))
        return (f"LET {name} == $0 IN $1", f"(lambda {name}: $1)(lambda s, t: $0)", value), inner

    def guarded_action(self, variables: Sequence[str], scope: Scope, depth: int) -> Formula:
        """It would fail if its second conjunct were evaluated first."""
        known = {it.kind for it in scope.names} | {"int", "ints"}
        test, value = self.dice.choice([it for it in GUARDED if {hole for hole, _ in HOLE.findall(it[0][0])} <= known])
        parts = [self.expression(hole, scope, 1) for hole, _ in HOLE.findall(test[0])]
        numbers = itertools.count()
        name = self.fresh()
        inner = scope.plus(Name("int", Formula(name, name, frozenset(["guarded"]))))
        return join(rf"$0 /\ LET {name} == $1 IN $2", f"(lambda {name}: $2)($1) if $0 else []",
                    join(HOLE.sub(lambda _: f"${next(numbers)}", test[0]), test[1], *parts), join(*value, *parts),
                    self.action(variables, inner, depth - 1))

    def assignment(self, name: str, scope: Scope) -> Formula:
        kind = VARIABLES[name]
        if kind in ("int", "proc", "procs") and self.chance(0.25):
            among = {"int": (r"{#int % 4 : #int \in $ints}", "of(*(e % 4 for e in $0))"), "proc": ("$procs", "$0"),
                     "procs": ("SUBSET $procs", "subsets($0)")}[kind]
            return join(rf"{name}' \in $0", f"assign(t, '{name}', $0)", self.expand(among, scope, 2))
        forms = self.forms(kind, scope)
        if forms and kind != "proc" and self.chance(0.85):
            value = self.expand(self.dice.choice(forms), scope, 2, Name(kind, variable(name)))
        else:
            value = self.expression(kind, scope, 2)
        if kind == "int":
            value = join("$0 % 4", "$0 % 4", value)
        tla = f"Becomes({name}, $0)" if self.chance(0.15) else f"{name}' = $0"
        return join(tla, f"assign(t, '{name}', [$0])", value)

    def action(self, variables: Sequence[str], scope: Scope, depth: int) -> Formula:
        """Gives a value to each of the variables."""
        roll = self.dice.random() if depth > 0 else 1

        def part(inner: Scope = scope) -> Formula:
            return self.action(variables, inner, depth - 1)

        if roll < 0.15:
            return both(guard(self.expression("bool", scope, 2)), part())
        if roll < 0.27:
            return join(self.dice.choice([r"$0 \/ $1", r"$0 \/ $1", "Either($0, $1)"]), "$0 + $1", part(), part())
        if roll < 0.45:
            name = self.fresh()
            kind = self.dice.choice(["proc", *(it.kind[:-1] for it in scope.names if it.kind[:-1] in ELEMENTS)])
            return join(rf"\E {name} \in $0 : $1", f"then(list($0), lambda {name}: $1)",
                        self.expression(f"{kind}s", scope, 1), part(scope.plus(Name(kind, Formula(name, name)))))
        if roll < 0.52:
            tla = self.dice.choice(["IF $0 THEN $1 ELSE $2", "CASE $0 -> $1 [] OTHER -> $2"])
            return join(tla, "$1 if $0 else $2", self.expression("bool", scope, 2), part(), part())
        if roll < 0.62:
            definition, inner = self.definition(scope)
            return join(*definition[:2], definition[2], part(inner))
        if roll < 0.66:
            name = self.fresh()
            return join(rf"LET {name} == $0 IN ($1 /\ {name}) \/ ({name} /\ $2)",
                        "($0 if $1 else []) + then($0, lambda t: [t] if $2 else [])", part(),
                        self.expression("bool", scope, 1), self.expression("bool", scope.after(variables), 1))
        if roll < 0.72:
            return both(part(), guard(self.expression("bool", scope.after(variables), 2)))
        if roll < 0.74:
            return both(part(), join(r"$0 \/ $1", "$0 + $1", self.assignment(variables[0], scope),
                                     unchanged(variables[:1])))
        if roll < 0.82:
            return self.guarded_action(variables, scope, depth)
        if len(variables) == 1:
            return self.assignment(variables[0], scope)
        first, *rest = self.dice.sample(variables, len(variables))
        if self.chance(0.4):
            head = unchanged([first], self.dice.choice(["UNCHANGED {}", "Keep({})", "{0}' = {0}"]))
        else:
            head = self.action([first], scope, depth - 1)
        tail = unchanged(rest) if self.chance(0.3) else self.action(rest, scope.after([first]), depth - 1)
        return both(head, tail, "Both($0, $1)" if self.chance(0.1) else r"$0 /\ $1")
