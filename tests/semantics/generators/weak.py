"""Models of threads on weak memory: litmus tests, with the waiting, choosing and locking of real code around them."""

import random
from collections.abc import Callable
from dataclasses import replace

from generators.builder import BIT, SMALL, literal, need
from generators.context import Context
from generators.statements import Piece
from generators.threads import Threads
from language import syntax as s
from language import types as t

LOADS = ["relaxed", "acquire"]
STORES = ["relaxed", "release"]
UPDATES = ["relaxed", "acquire", "release", "acq_rel"]


class Weak(Threads):
    def __init__(self, dice: random.Random) -> None:
        super().__init__(dice)
        self.risk = 0
        self.watches_threads = False
        self.memory = self.pick(["release_acquire"] * 4 + ["tso", "pso", "pso", "sc"])
        # Under release_acquire the manual leaves open what a mix of `seq_cst` accesses and weaker ones gives.
        self.seq_cst_share = self.pick([0] * 9 + [1]) if self.memory == "release_acquire" else 0.2
        self.atomics: list[tuple[s.Tree, t.Type, int]] = []  # Each with its type and its initial value.

    def build(self) -> s.Program:
        bounds = {"sc": [0], "release_acquire": [2, 3, 4, 4]}.get(self.memory, [1, 2, 3])
        self.declarations.append(s.Memory(self.memory, self.pick(bounds)))
        self.add_atomics()
        if self.chance(0.5):
            self.add_global(self.pick([t.BOOL, BIT]))
        if self.chance(0.5):
            self.locks[name := self.fresh("k")] = self.pick([t.Mutex(), t.Mutex(), t.Mutex(), t.Semaphore(0, 2)])
            self.declarations.append(s.Variable(name, self.locks[name]))
        context = replace(self.step_context(), in_thread=True, takes_steps=True)
        for name, length in zip(["One", "Two", "Three"], self.pick([(1, 1), (2, 1), (2, 2), (3, 2), (1, 2, 1)])):
            # The first thread mostly writes, and the others mostly read.
            body = [part for _ in range(length) for part in self.action(context, writer=name == "One")]
            self.declarations.append(s.Thread(name, None, s.block(*body)))
        return self.program()

    def add_atomics(self) -> None:
        kind = self.pick([BIT, BIT, SMALL, t.BOOL])
        array = t.Array(BIT, kind)
        for declared in self.pick([[kind], [kind], [kind, kind], [kind, kind], [array]]):
            name, initial = s.Name(self.fresh("x")), self.random_value(kind)
            self.declarations.append(s.Variable(name.name, declared, s.Literal(initial), "atomic"))
            places = [s.Index(name, array, s.Literal(index)) for index in (0, 1)] if declared == array else [name]
            self.atomics += [(place, kind, initial) for place in places]

    def action(self, context: Context, writer: bool, depth: int = 1) -> list[s.Tree]:
        def alone(make: Callable[[Context], s.Tree]) -> Callable[[], list[s.Tree]]:
            return lambda: [make(context)]

        def inside(inner: Context) -> list[s.Tree]:
            return [part for _ in range(self.pick([1, 1, 2])) for part in self.action(inner, writer, depth - 1)]

        def locked() -> list[s.Tree]:
            need(not context.held)
            mutex = self.lock_of(t.Mutex)
            inner = replace(context, held=(mutex.name,))
            body = self.one_of((1, lambda: inside(inner)), (not writer, lambda: [self.atomic_wait(inner)]))
            return [s.Locked(mutex, s.block(*body))]

        def tried() -> list[s.Tree]:
            need(not context.held)
            mutex = self.lock_of(t.Mutex)
            return [s.Await(self.trying(context, mutex)), s.Method(mutex, "unlock")]

        writes, reads = (3, 0.5) if writer else (1, 1.5)
        return self.one_of(
            (4 * writes, alone(self.store)),
            (3 * reads, lambda: [self.recorded(*self.load())]),
            (2, lambda: [self.recorded(*self.update())]),
            (3, alone(self.plain_access)),
            (1.5, lambda: [s.Fence(self.pick(["acquire", "release", "acq_rel", "seq_cst", "seq_cst"]))]),
            (2 * reads, lambda: [s.Await(self.test(context))]),
            (0.7 * reads, lambda: [s.While(self.test(context), s.Block())]),
            (1.5 * reads, lambda: self.choice(context)[0]),
            (0.5 * reads, alone(self.atomic_wait)),
            (1.5 * writes, lambda: [s.Atomic(s.block(self.change(context.one_step()), self.store(context)))]),
            (2, lambda: self.signalling(context)[0]),
            (reads, tried),
            (5 * reads * depth, locked),
            (reads * depth, lambda: [s.If(self.test(context), s.block(*inside(context)))]),
        )

    def orders(self, options: list[str]) -> tuple[str, ...]:
        return self.pick([(), ("seq_cst",)]) if self.chance(self.seq_cst_share) else (self.pick(options),)

    def load(self) -> tuple[s.Tree, t.Type]:
        place, kind, _ = self.pick(self.atomics)
        return s.Method(place, "load", (), self.orders(LOADS)), kind

    def new_value(self, kind: t.Type, initial: int) -> s.Tree:
        value = self.random_value(kind)
        return self.new_value(kind, initial) if value == initial and self.chance(0.8) else literal(kind, value)

    def store(self, _: Context) -> s.Tree:
        place, kind, initial = self.pick(self.atomics)
        return s.Method(place, "store", (self.new_value(kind, initial),), self.orders(STORES))

    def update(self) -> tuple[s.Tree, t.Type]:
        place, kind, initial = self.pick(self.atomics)
        orders, new = self.orders(UPDATES), self.new_value(kind, initial)
        if self.chance(0.5):
            on_failure = (self.pick(LOADS),) if orders and orders[0] != "seq_cst" and self.chance(0.5) else ()
            expected = literal(kind, self.random_value(kind))
            return s.Method(place, "compare_exchange", (expected, new), orders + on_failure), t.BOOL
        if kind == SMALL and initial == 0:
            return s.Method(place, "fetch_add", (s.Literal(1),), orders), kind
        return s.Method(place, "exchange", (new,), orders), kind

    def recorded(self, value: s.Tree, kind: t.Type) -> s.Tree:
        name = self.fresh("g")
        self.declarations.append(s.Variable(name, t.Optional(kind), None, "ghost"))
        return s.Assign(s.Name(name), value)

    def plain_access(self, context: Context) -> s.Tree:
        place = self.place(context, lambda _: True, 0)
        if self.chance(0.5):
            return self.recorded(place.tree, place.type)
        return s.Assign(place.tree, literal(place.type, self.random_value(place.type)))

    def change(self, context: Context) -> s.Tree:
        return self.plain_access(context)

    def shared_test(self, context: Context) -> s.Tree:
        return self.one_of((1, lambda: Threads.shared_test(self, context)), (1, self.atomic_test))

    def atomic_test(self) -> s.Tree:
        load, kind = self.load()
        return s.Binary(self.pick(["==", "!="]), load, literal(kind, self.random_value(kind)))

    def test(self, context: Context) -> s.Tree:
        def both() -> s.Tree:
            return s.Binary(self.pick(["and", "or", "or"]), self.atomic_test(), self.shared_test(context))

        return self.one_of((1, self.atomic_test), (2 if self.globals else 0.4, both))

    def atomic_wait(self, context: Context) -> s.Tree:
        leave = s.If(self.shared_test(context), s.block(s.Jump("return")))
        return s.Atomic(s.block(*[leave] * self.chance(0.7), s.Await(self.atomic_test())))

    def choice(self, context: Context) -> Piece:
        name = self.fresh("i")
        if self.chance(0.3):
            return [s.Choose(s.Clause(name, s.Every(t.BOOL), s.Binary("==", s.Name(name), self.test(context))))], context
        load, kind = self.load()
        size = s.If(load, s.block(s.Literal(1)), s.block(s.Literal(0))) if kind == t.BOOL else load
        return [s.Choose(s.Clause(name, s.Binary("..<", s.Literal(0), size)))], context
