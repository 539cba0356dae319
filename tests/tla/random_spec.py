"""A random spec, and its states as the oracle finds them."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

import meanings
from grammar import CONSTANTS, PRELUDE, VARIABLES
from meanings import PROCS, State
from random_formulas import Formula, Formulas, Name, both, guard, join, unchanged
from state_graph import Fairness, Graph, Node


class Family(NamedTuple):
    ticks: int = 0  # The steps that come before all others, to take those beyond what weft samples.
    has_echo: bool = False  # A variable that is Nil during the ticks, and then copies the rest: it outgrows its layout.
    has_symmetry: bool = False
    is_symmetric: bool = False
    has_view: bool = False
    has_liveness: bool = False


FAMILIES = {
    "plain": Family(),
    "late": Family(ticks=104, has_echo=True),
    "wide": Family(ticks=70),
    "symmetric": Family(has_symmetry=True, is_symmetric=True),
    "asymmetric": Family(has_symmetry=True),
    "view": Family(has_view=True),
    "symmetric-view": Family(has_symmetry=True, is_symmetric=True, has_view=True),
    "late-symmetric": Family(ticks=104, has_echo=True, has_symmetry=True, is_symmetric=True),
    "live": Family(has_liveness=True),
    "live-symmetric": Family(has_symmetry=True, is_symmetric=True, has_liveness=True),
    "late-live": Family(ticks=104, has_echo=True, has_liveness=True),
}

# What a tick may do to a variable, so that a set has more than 64 possible elements.
TICKS = {
    "ints": (r"({0} \ {{clock - 2}}) \cup {{clock}}", "(s['{0}'] - of(s['clock'] - 2)) | of(s['clock'])"),
    "msgs": (r"{{e \in {0} : e.val # clock - 1}} \cup [val : {{clock}}, who : Proc]",
             "of(*(e for e in s['{0}'] if e['val'] != s['clock'] - 1), *(message(s['clock'], e) for e in Proc))"),
}


def compiled(formula: Formula) -> Callable[..., Any]:
    function: Callable[..., Any] = eval(f"lambda s, t=None, p=None: {formula.python}", dict(vars(meanings)))
    return function


class RandomSpec:
    """Throws TooLarge."""

    def __init__(self, family: Family, dice: random.Random, most_states: int) -> None:
        self.family = family
        self.dice = dice
        self.data = dice.sample(list(VARIABLES), dice.randint(2, 4))
        if dice.random() < 0.8:
            self.data = list(dict.fromkeys([*self.data[1:], dice.choice(["ids", "net", "net", "pile", "mail"])]))
        self.make = Formulas(dice, self.data, family.is_symmetric)
        self.view = self.data + ["clock"] * bool(family.ticks) + ["echo"] * family.has_echo
        self.variables = self.view + ["ghost"] * family.has_view
        self.units = [PRELUDE, f"VARIABLES {', '.join(self.variables)}", f"vars == <<{', '.join(self.view)}>>"]
        self.configuration = [f"CONSTANTS Proc = {{{', '.join(PROCS)}}} First = p1 Nil = Nil", "SPECIFICATION Spec"]
        self.configuration += ["SYMMETRY Perms"] * family.has_symmetry + ["VIEW vars"] * family.has_view

        initial = self.define("Init", self.initial_predicate())({}, {})
        self.actions = self.define_actions()
        self.units.append(r"Next == \E p \in Proc : " + r" \/ ".join(f"{it}(p)" for it in self.actions))
        self.graph = Graph(initial, self.successors, self.define_constraints(), most_states + family.ticks * 3)

    def define(self, name: str, formula: Formula) -> Callable[..., Any]:
        self.units.append(f"{name} == {formula.tla}")
        return compiled(formula)

    def initial_predicate(self) -> Formula:
        predicate = guard(Formula("TRUE", "True"))
        for name in self.variables:
            kind = VARIABLES.get(name)
            if kind == "proc":
                part = join(rf"{name} \in Proc", f"assign(t, '{name}', PROCS)")
            elif name == "echo":
                part = join("echo = Nil", "assign(t, 'echo', ['Nil'])")
            elif kind and self.make.chance(0.15):
                values = [join(*self.dice.choice(CONSTANTS[kind])) for _ in range(2)]
                part = join(rf"{name} = $0 \/ {name} = $1", f"assign(t, '{name}', [$0, $1])", *values)
            else:
                value = join(*self.dice.choice(CONSTANTS[kind])) if kind else Formula("0", "0")
                part = join(f"{name} = $0", f"assign(t, '{name}', [$0])", value)
            predicate = both(predicate, part)
        return predicate

    def define_actions(self) -> dict[str, Callable[..., Any]]:
        """Each has a member of Proc as its parameter."""
        scope = self.make.top.plus(Name("proc", Formula("p", "p")))
        bodies = {}
        for number in range(self.dice.randint(2, 4)):
            body = self.make.action(self.data, scope, 3)
            if self.family.ticks:
                test = Formula(f"clock = {self.family.ticks}", f"s['clock'] == {self.family.ticks}")
                body = both(both(guard(test), body), unchanged(["clock"]))
            if self.family.has_echo:
                body = both(body, join(f"echo' = <<{', '.join(self.data)}>>'",
                                       f"assign(t, 'echo', [tuple(t[it] for it in {self.data})])"))
            if self.family.has_view:
                body = both(body, join(f"ghost' = (ghost + {number}) % 2",
                                       f"assign(t, 'ghost', [(s['ghost'] + {number}) % 2])"))
            bodies[f"Act{number}"] = body
        if self.family.ticks:
            bodies["Tick"] = self.tick()
        if not self.family.has_liveness and self.make.chance(0.15):
            bodies["Twice"] = join(r"Act0(p) \cdot Act1(p)", "then($0, lambda s: $1)", bodies["Act0"], bodies["Act1"])
        return {name: self.define(f"{name}(p)", body) for name, body in bodies.items()}

    def tick(self) -> Formula:
        ticks = self.family.ticks
        action = join(rf"clock < {ticks} /\ clock' = clock + 1",
                      f"assign(t, 'clock', [s['clock'] + 1]) if s['clock'] < {ticks} else []")
        for name in self.data:
            if VARIABLES[name] in TICKS and (ticks < 100 or self.make.chance(0.4)):
                tla, python = TICKS[VARIABLES[name]]
                value = join(tla.format(name), python.format(name))
                action = both(action, join(f"{name}' = $0", f"assign(t, '{name}', [$0])", value))
            else:
                action = both(action, unchanged([name]))
        return both(action, unchanged(["echo"])) if self.family.has_echo else action

    def define_constraints(self) -> Callable[[State | None, State], bool]:
        of_states = of_steps = compiled(Formula("TRUE", "True"))
        if self.make.chance(0.25):
            of_states = self.define("Within", self.make.expression("bool", self.make.top, 2))
            self.configuration.append("CONSTRAINT Within")
        if self.make.chance(0.2):
            of_steps = self.define("Allowed", self.make.expression("bool", self.make.top.after(self.data), 2))
            self.configuration.append("ACTION_CONSTRAINT Allowed")
        return lambda s, t: bool(of_states(t) and (s is None or of_steps(s, t)))

    def successors(self, s: State) -> list[State]:
        return [t for action in self.actions.values() for p in PROCS for t in action(s, {}, p)]

    def fairness(self, name: str, is_strong: bool) -> tuple[str, list[Fairness]]:
        """A formula on the action of that name, and its conjuncts."""
        subscript = self.dice.choice(self.data) if name != "Tick" and self.make.chance(0.25) else "vars"
        seen = self.view if subscript == "vars" else [subscript]
        operator = f"{'SF' if is_strong else 'WF'}_{subscript}"

        def conjunct(procs: tuple[str, ...]) -> Fairness:
            taken = {(s, Node(t)) for s in self.graph.depth for p in procs for t in self.actions[name](s, {}, p)
                     if any(s[it] != t[it] for it in seen)}
            return Fairness(is_strong, {s for s, _ in taken}, taken)

        if self.make.chance(0.5):
            return rf"(\A p \in Proc : {operator}({name}(p)))", [conjunct((p,)) for p in PROCS]
        return rf"{operator}(\E p \in Proc : {name}(p))", [conjunct(PROCS)]
