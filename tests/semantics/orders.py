"""A weaker memory or network allows every run of a stronger one, so it must fail wherever that does."""

from dataclasses import replace

import weft
from case import Case, without_census
from comparison import FAILURES, UNREDUCED, Disagreement, answer_to
from language import syntax as s
from language import types as t

OPTIONS = ("--all", *UNREDUCED)


def with_memory(program: s.Program, memory: s.Memory) -> s.Program:
    return s.Program(tuple(part for part in program.declarations if not isinstance(part, s.Memory))).plus(memory)


def suits_weak_memory(program: s.Program) -> bool:
    """There a thread cannot ask where another is, nor take an atomic variable apart other than by one index."""
    code = s.Program(tuple(part for part in program.declarations if not isinstance(part, s.Property)))
    atomics = [variable.type for variable in program.all(s.Variable) if variable.kind == "atomic"]
    return not s.find(code, s.At) and not any(t.contains(kind, (t.Record, t.Queue)) for kind in atomics)


def pairs(program: s.Program) -> list[tuple[s.Program, list[s.Program], tuple[str, ...]]]:
    """A stronger model, weaker ones, and whether they must also fail at rest."""
    found: list[tuple[s.Program, list[s.Program], tuple[str, ...]]] = []
    if program.all(s.Thread) and suits_weak_memory(program):
        weaker = [with_memory(program, s.Memory(kind, 2)) for kind in ("tso", "pso", "release_acquire")]
        found.append((with_memory(program, s.Memory("sc")), weaker, ("final", "deadlock")))
    for network in program.all(s.Network):
        if network.kind != "persistent":
            fifo, unordered = (s.substitute(program, network, replace(network, kind=k)) for k in ("fifo", "unordered"))
            # A message that blocks a fifo can be overtaken elsewhere, so the states at rest differ.
            found.append((fifo, [unordered], ()))
    return found


def check_orders(case: Case) -> int:
    """Returns how many pairs were compared."""
    program = without_census(case.program)
    if program.all(s.Constraint):
        return 0
    kinds = {claim.name: claim.kind for claim in program.all(s.Property)}
    kinds |= {claim.name: "assertion" for claim in s.find(program, s.Assert)}
    compared = 0
    for stronger, weaker_ones, at_rest in pairs(program):
        strong = weft.failing(answer_to(replace(case, program=stronger), OPTIONS))
        inherited = ("invariant", "assertion", "data_race", *FAILURES, *at_rest)
        for weaker in weaker_ones:
            weak = weft.failing(answer_to(replace(case, program=weaker), OPTIONS))
            lost = [name for name in strong - weak if kinds.get(name, name) in inherited]
            lost += [name for name in weak - strong if kinds.get(name) == "reachable"]
            if lost:
                raise Disagreement(min(lost), "a run of the stronger model is missing here", weaker, OPTIONS)
            compared += 1
    return compared
