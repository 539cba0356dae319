"""A weaker memory or network allows every run of a stronger one, so it must fail wherever that does."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import weft
from case import Case, without_census
from comparison import FAILURES, UNREDUCED, Disagreement, answer_to
from generators.ordered import suits_weak_memory
from language import syntax as s

OPTIONS = ("--all", *UNREDUCED)
SAFETY = ("invariant", "assertion", "data_race", "linearizability", *FAILURES)


class Order(NamedTuple):
    stronger: s.Program
    weaker: list[s.Program]
    inherited: tuple[str, ...]  # The kinds of violation that carry over.


def with_memory(program: s.Program, memory: s.Memory) -> s.Program:
    return program.without(s.Memory).plus(memory)


def orders(program: s.Program) -> Iterator[Order]:
    if program.all(s.Thread) and suits_weak_memory(program):
        weaker = [with_memory(program, s.Memory(kind, 2)) for kind in ("tso", "pso", "release_acquire")]
        yield Order(with_memory(program, s.Memory("sc")), weaker, (*SAFETY, "final", "deadlock"))
    for network in program.all(s.Network):
        if network.kind != "persistent":
            fifo = program.replacing(network, replace(network, kind="fifo"))
            unordered = program.replacing(network, replace(network, kind="unordered"))
            # A message that blocks a fifo can be overtaken elsewhere, so the states at rest differ.
            yield Order(fifo, [unordered], SAFETY)


def has_orders(program: s.Program) -> bool:
    # A constraint may cut the weaker model's run in a state that the stronger one skips.
    return not program.all(s.Constraint) and any(orders(program))


def check_orders(case: Case) -> None:
    program = without_census(case.program)
    kinds = {claim.name: claim.kind for claim in program.all(s.Property)}
    kinds |= {claim.name: "assertion" for claim in s.find(program, s.Assert)}
    kinds |= {claim.name: "linearizability" for claim in program.all(s.Linearizable)}
    for stronger, weaker_ones, inherited in orders(program):
        strong = weft.failing(answer_to(replace(case, program=stronger), OPTIONS))
        for weaker in weaker_ones:
            weak = weft.failing(answer_to(replace(case, program=weaker), OPTIONS))
            lost = [name for name in strong - weak if kinds.get(name, name) in inherited]
            lost += [name for name in weak - strong if kinds.get(name) == "reachable"]
            if lost:
                raise Disagreement(min(lost), "a run of the stronger model is missing here", weaker, OPTIONS)
