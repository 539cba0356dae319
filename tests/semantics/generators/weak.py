"""Models of threads on weak memory: litmus tests, with the waiting, choosing and locking of real code around them."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from generators.builder import BIT, SMALL, literal, need
from generators.context import Context
from generators.statements import Piece
from generators.threads import Threads
from language import syntax as s
from language import types as t
from oracle.values import every

LOADS = ["relaxed", "acquire"]
STORES = ["relaxed", "release"]
UPDATES = ["relaxed", "acquire", "release", "acq_rel"]


class Atomic(NamedTuple):
    place: s.Tree
    type: t.Type
    initial: int


class Weak(Threads):
    def __init__(self, dice: random.Random) -> None:
        super().__init__(dice)
        self.risk = 0
        self.watches_threads = False
        self.memory = self.pick(["release_acquire"] * 5 + ["tso", "tso", "pso", "pso", "pso", "sc"])
        # Under release_acquire the manual leaves open what a mix of `seq_cst` accesses and weaker ones gives.
        self.seq_cst_share = self.pick([0] * 9 + [1]) if self.memory == "release_acquire" else 0.1
        self.atomics: list[Atomic] = []

    def build(self) -> s.Program:
        bounds = {"sc": [0], "release_acquire": [2, 3, 4, 4]}.get(self.memory, [1, 2, 2, 3, 3])
        self.declarations.append(s.Memory(self.memory, self.pick(bounds)))
        self.add_atomics()
        self.add_global(self.pick([t.BOOL, BIT]))
        if self.chance(0.5):
            self.locks[name := self.fresh("k")] = self.pick([t.Mutex(), t.Mutex(), t.Mutex(), t.Semaphore(0, 2)])
            self.declarations.append(s.Variable(name, self.locks[name]))
        context = replace(self.step_context(), in_thread=True, takes_steps=True)
        bodies = self.one_of(
            (4, lambda: self.writer_and_readers(context)),
            (5 if self.memory == "release_acquire" else 1, lambda: self.last_chance(context)),
            (6 if self.memory == "release_acquire" else 9, lambda: self.publication(context)),
            (16 if self.memory in ("tso", "pso") else 7, self.litmus_test),
            (2 if self.memory == "release_acquire" else 12, lambda: self.impatient_reader(context)),
            (3, lambda: self.guarded_data(context)),
        )
        for name, body in zip(["One", "Two", "Three"], bodies):
            if body:
                self.declarations.append(s.Thread(name, None, s.block(*body)))
        return self.program()

    def writer_and_readers(self, context: Context) -> list[list[s.Tree]]:
        lengths = self.pick([(1, 1), (2, 1), (2, 1), (2, 2), (3, 2), (1, 1, 1)])
        return [
            [part for _ in range(length) for part in self.action(context, writer=number == 0)]
            for number, length in enumerate(lengths)
        ]

    def last_chance(self, context: Context) -> list[list[s.Tree]]:
        """One thread takes away what the other needs. Only the newest value blocks it, and it will see that one."""
        place, kind, initial = self.pick(self.atomics)
        new = self.pick([value for value in every(kind) if value != initial])
        is_old = s.Binary("==", s.Method(place, "load", (), self.orders(LOADS)), literal(kind, initial))
        needy = s.Await(is_old) if self.chance(0.15) else self.atomic_wait(context, is_old)
        if self.chance(0.3):
            needy = self.choice_if(is_old)
        elif self.chance(0.8):
            self.declarations.append(s.Variable(mutex := self.fresh("k"), t.Mutex()))
            needy = s.Locked(s.Name(mutex), s.block(needy))
        taking = s.Method(place, "store", (literal(kind, new),), self.orders(STORES))
        return [[*self.maybe_action(context), taking], [needy]]

    def litmus_test(self) -> list[list[s.Tree]]:
        """Two threads touch two variables in opposite orders, as in store buffering and message passing."""

        def access(letter: str, atomic: Atomic) -> s.Tree:
            if self.chance(0.1):
                return self.recorded(*self.update(atomic))
            return self.store(atomic) if letter == "W" else self.recorded(*self.load(atomic))

        need(len(self.atomics) == 2)
        shapes = self.pick([("WR", "WR"), ("WR", "WR"), ("WW", "RR"), ("WW", "RR"), ("WW", "WW"), ("WW", "WR")])
        odds = self.pick([0, 0.5, 1])
        bodies = []
        for shape, (first, second) in zip(shapes, [self.atomics, self.atomics[::-1]]):
            again = [access(self.pick("WR"), first)] * self.chance(0.2)
            fence = self.fence(odds, {"WR": "seq_cst", "WW": "release", "RR": "acquire"}[shape])
            bodies.append([access(shape[0], first), *again, *fence, access(shape[1], second)])
        return bodies

    def publication(self, context: Context) -> list[list[s.Tree]]:
        """Plain data goes from one thread to another, so that whether it races hangs on each order and fence."""
        place, kind, initial = self.pick(self.atomics)
        old, data = literal(kind, initial), self.globals[0]
        new, *newer = (literal(kind, value) for value in every(kind) if value != initial)

        release_fence, acquire_fence = self.fence(0.3, "release"), self.fence(0.3, "acquire")
        releases = self.orders(["relaxed"] if release_fence else ["release"] * 5 + ["relaxed"])
        acquires = self.orders(["relaxed"] if acquire_fence else ["acquire"] * 5 + ["relaxed"])
        write = s.Assign(s.Name(data.name), literal(data.type, self.random_value(data.type)))
        writer = [write, *release_fence, s.Method(place, self.pick(["store", "exchange"]), (new,), releases)]
        if self.chance(0.2):
            writer = [s.Atomic(s.block(*writer))]

        relay = self.maybe_action(context)
        if newer and self.chance(0.7):
            # A release goes on through an update, and not through a store.
            update = s.Method(place, "compare_exchange", (new, newer[0]), self.orders(["relaxed"]))
            has_come = s.Binary("==", s.Method(place, "load", (), self.orders(["relaxed"])), new)
            store = s.If(has_come, s.block(s.Method(place, "store", (newer[0],), self.orders(["relaxed"]))))
            relay, new = [self.pick([update, update, store])], newer[0]

        arrived: s.Tree = s.Binary("==", s.Method(place, "load", (), acquires), new)
        if acquires and acquires != ("seq_cst",) and self.chance(0.25):
            arrived = s.Unary("not", s.Method(place, "compare_exchange", (old, old), (self.pick(UPDATES), *acquires)))
            return [writer, [s.If(arrived, s.block(*acquire_fence, self.plain_access(context)))]]
        use = [*acquire_fence, self.plain_access(context)]
        peek = Threads.shared_test(self, context)
        readers: list[list[s.Tree]] = [
            [s.Await(arrived), *use],
            [s.While(s.Unary("not", arrived), s.Block()), *use],
            [s.If(arrived, s.block(*use))],
            [s.Await(s.Binary("and", arrived, peek))],
        ]
        return [writer, self.pick(readers), relay]

    def impatient_reader(self, context: Context) -> list[list[s.Tree]]:
        """The reader looks at the data only while it is unpublished, so all that can race is a try that waits."""
        place, kind, initial = self.pick(self.atomics)
        data = self.globals[0]
        new = literal(kind, self.pick([value for value in every(kind) if value != initial]))
        write = s.Assign(s.Name(data.name), literal(data.type, self.random_value(data.type)))
        publish = s.Method(place, self.pick(["store"] + ["exchange"] * 4), (new,), self.orders(["release"]))
        arrived = s.Binary("==", s.Method(place, "load", (), self.orders(["acquire"])), new)
        attempt = s.Binary(self.pick(["or", "or", "or", "and"]), arrived, Threads.shared_test(self, context))
        choice = s.Choose(s.Clause(self.fresh("i"), s.Every(BIT), attempt))
        reader = self.pick([s.Await(attempt), s.Await(attempt), self.atomic_wait(context, attempt), choice])
        return [[self.recorded(*self.load()), s.Atomic(s.block(write, publish))], [reader, self.recorded(*self.load())]]

    def guarded_data(self, context: Context) -> list[list[s.Tree]]:
        """A try that takes a lock, reads and then waits has not raced."""
        mutex = self.lock_of(t.Mutex)
        attempt = s.Binary("and", s.Method(mutex, "try_lock"), Threads.shared_test(self, context))
        writer: list[s.Tree] = [s.Locked(mutex, s.block(self.plain_access(context))), *self.maybe_action(context)]
        return [writer, [s.Await(attempt), self.plain_access(context), s.Method(mutex, "unlock")]]

    def maybe_action(self, context: Context) -> list[s.Tree]:
        return self.action(context, writer=True) if self.chance(0.3) else []

    def fence(self, probability: float, *fitting: str) -> list[s.Tree]:
        order = self.pick([*fitting * 8, "acquire", "release", "acq_rel", "seq_cst"])
        return [s.Fence(order)] * self.chance(probability)

    def add_atomics(self) -> None:
        kind = self.pick([BIT, SMALL, SMALL, t.BOOL])
        array = t.Array(BIT, kind)
        layouts: list[list[t.Type]] = [[kind], [kind, kind], [kind, kind], [kind, kind], [array]]
        for declared in self.pick(layouts):
            name, initial = s.Name(self.fresh("x")), self.random_value(kind)
            self.declarations.append(s.Variable(name.name, declared, s.Literal(initial), "atomic"))
            places: list[s.Tree] = [name]
            if declared == array:
                places = [s.Index(name, array, s.Literal(index)) for index in (0, 1)]
            self.atomics += [Atomic(place, kind, initial) for place in places]

    def action(self, context: Context, writer: bool, depth: int = 1) -> list[s.Tree]:
        def alone(make: Callable[[Context], s.Tree]) -> Callable[[], list[s.Tree]]:
            return lambda: [make(context)]

        def inside(inner: Context) -> list[s.Tree]:
            return [part for _ in range(self.pick([1, 1, 2])) for part in self.action(inner, writer, depth - 1)]

        def locked() -> list[s.Tree]:
            need(not context.held)
            mutex = self.lock_of(t.Mutex)
            inner = replace(context, held=(mutex.name,))
            body = inside(inner) if writer or self.chance(0.5) else [self.atomic_wait(inner, self.atomic_test())]
            return [s.Locked(mutex, s.block(*body))]

        def tried() -> list[s.Tree]:
            need(not context.held)
            mutex = self.lock_of(t.Mutex)
            return [s.Await(self.trying(context, mutex)), s.Method(mutex, "unlock")]

        writes, reads = (3, 0.5) if writer else (1, 1.5)
        return self.one_of(
            (4 * writes, lambda: [self.store()]),
            (3 * reads, lambda: [self.recorded(*self.load())]),
            (2, lambda: [self.recorded(*self.update())]),
            (3, alone(self.plain_access)),
            (1.5, lambda: self.fence(1)),
            (2 * reads, lambda: [s.Await(self.test(context))]),
            (0.7 * reads, lambda: [s.While(self.test(context), s.Block())]),
            (1.5 * reads, lambda: self.choice(context)[0]),
            (0.5 * reads, lambda: [self.atomic_wait(context, self.atomic_test())]),
            (1.5 * writes, lambda: [s.Atomic(s.block(self.change(context.one_step()), self.store()))]),
            (2, lambda: self.signalling(context)[0]),
            (reads, tried),
            (5 * reads * depth, locked),
            (reads * depth, lambda: [s.If(self.test(context), s.block(*inside(context)))]),
        )

    def orders(self, options: list[str]) -> tuple[str, ...]:
        return self.pick([(), ("seq_cst",)]) if self.chance(self.seq_cst_share) else (self.pick(options),)

    def load(self, atomic: Atomic | None = None) -> tuple[s.Tree, t.Type]:
        place, kind, _ = atomic or self.pick(self.atomics)
        return s.Method(place, "load", (), self.orders(LOADS)), kind

    def new_value(self, kind: t.Type, initial: int) -> s.Tree:
        value = self.random_value(kind)
        return self.new_value(kind, initial) if value == initial and self.chance(0.9) else literal(kind, value)

    def store(self, atomic: Atomic | None = None) -> s.Tree:
        place, kind, initial = atomic or self.pick(self.atomics)
        return s.Method(place, "store", (self.new_value(kind, initial),), self.orders(STORES))

    def update(self, atomic: Atomic | None = None) -> tuple[s.Tree, t.Type]:
        place, kind, initial = atomic or self.pick(self.atomics)
        orders, new = self.orders(UPDATES), self.new_value(kind, initial)
        if self.chance(0.5):
            on_failure = (self.pick(LOADS),) if orders and orders[0] != "seq_cst" and self.chance(0.5) else ()
            expected = literal(kind, self.random_value(kind))
            return s.Method(place, "compare_exchange", (expected, new), orders + on_failure), t.BOOL
        if kind == SMALL and self.chance(0.6):
            return s.Method(place, "fetch_sub" if initial == 2 else "fetch_add", (s.Literal(1),), orders), kind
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

        return self.one_of((1, self.atomic_test), (1.5, both))

    def atomic_wait(self, context: Context, condition: s.Tree) -> s.Tree:
        """Waiting in a block that may also be left by a jump, though mostly it is not."""
        self.declarations.append(s.Variable(leaves := self.fresh("x"), t.BOOL))
        leave = s.If(s.Name(leaves) if self.chance(0.7) else self.shared_test(context), s.block(s.Jump("return")))
        return s.Atomic(s.block(leave, s.Await(condition)))

    def choice_if(self, condition: s.Tree) -> s.Tree:
        """A choice without a filter, which has something to choose only if the condition holds."""
        size = s.If(condition, s.block(s.Literal(self.pick([1, 2]))), s.block(s.Literal(0)))
        return s.Choose(s.Clause(self.fresh("i"), s.Binary("..<", s.Literal(0), size)))

    def choice(self, context: Context) -> Piece:
        name = self.fresh("i")
        if self.chance(0.3):
            condition = s.Binary("==", s.Name(name), self.test(context))
            return [s.Choose(s.Clause(name, s.Every(t.BOOL), condition))], context
        load, kind = self.load()
        if kind == t.BOOL:
            return [self.choice_if(load)], context
        return [s.Choose(s.Clause(name, s.Binary("..<", s.Literal(0), load)))], context
