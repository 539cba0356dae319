"""Threads that synchronise as textbooks do, or nearly so. Chance alone seldom writes such code."""

from dataclasses import replace

from generators.builder import BIT, SMALL
from generators.context import Binding, Context
from generators.threads import Threads
from language import syntax as s
from language import types as t


def for_ever(*statements: s.Tree) -> s.Tree:
    return s.While(None, s.block(*statements))


class Locks(Threads):
    def build(self) -> s.Program:
        self.risk = 0
        self.add_global(self.pick([t.BOOL, BIT]))
        context = replace(self.step_context(), in_thread=True, takes_steps=True)
        scenarios = [self.monitor, self.monitor, self.contention, self.contention, self.lock_order, self.scan]
        self.pick(scenarios)(context)
        return self.program()

    def declare(self, kind: t.Type, qualifier: str = "", value: s.Tree | None = None) -> s.Name:
        name = self.fresh("x")
        self.declarations.append(s.Variable(name, kind, value, qualifier))
        if qualifier == "atomic":
            # This is for Ordered, which comes after the contexts have been made.
            self.globals.append(Binding(name, kind, is_state=True, atomic=True))
        return s.Name(name)

    def thread(self, name: str, *statements: s.Tree, index: t.Type | None = None) -> None:
        self.declarations.append(s.Thread(name, index, s.block(*statements)))

    def work(self, context: Context) -> list[s.Tree]:
        return self.one_of(
            (2, list),
            (3, lambda: [self.change(context)]),
            (1, lambda: list(self.block(context, 0).statements)),
        )

    def monitor(self, context: Context) -> None:
        mutex, ready = self.declare(t.Mutex(fair=self.chance(0.3))), self.declare(t.BOOL, self.pick(["", "atomic"]))
        condvar = self.declare(t.Condvar(spurious=self.chance(0.5)))
        wait = s.block(s.Method(condvar, "wait", (mutex,)))
        waiting = (s.While if self.chance(0.6) else s.If)(s.Unary("not", ready), wait)
        consume = [s.Assign(ready, s.FALSE)] * self.chance(0.3)
        inside = s.block(waiting, s.Assert("woken", ready), *consume, *self.work(context))
        self.thread("Waiter", s.Locked(mutex, inside), index=self.pick([None, BIT, self.id]))
        publish, notify = s.Assign(ready, s.TRUE), s.Method(condvar, self.pick(["notify_one", "notify_all"]))
        orders: list[list[s.Tree]] = [
            [s.Locked(mutex, s.block(publish, notify))],
            [s.Locked(mutex, s.block(publish)), notify],
            [publish, notify],
        ]
        self.thread("Notifier", *self.work(context), *self.pick(orders))

    def contention(self, context: Context) -> None:
        """Two threads want the same lock, and one of them again and again."""
        protocols = self.pick([self.by_mutex, self.by_semaphore, self.by_spin_lock, self.by_peterson])()
        for name, (enter, leave) in zip(["One", "Two"], protocols):
            inside = s.Labelled("inside", s.block(*self.work(context)))
            code = [s.Labelled("trying", s.block(*enter)), inside, leave]
            self.thread(name, *([for_ever(*code)] if name == "One" or self.chance(0.3) else code))

    def by_mutex(self) -> list[tuple[list[s.Tree], s.Tree]]:
        mutex = self.declare(t.Mutex(fair=self.chance(0.6)))
        attempt = s.Method(mutex, "try_lock")
        ways = [s.Method(mutex, "lock")] * 4 + [s.Await(attempt), s.While(s.Unary("not", attempt), s.Block())]
        return [([self.pick(ways)], s.Method(mutex, "unlock")) for _ in range(2)]

    def by_semaphore(self) -> list[tuple[list[s.Tree], s.Tree]]:
        semaphore = self.declare(t.Semaphore(self.pick([1, 1, 2]), 2, fair=self.chance(0.6)))
        attempt = s.Method(semaphore, "try_acquire")
        ways = [s.Method(semaphore, "acquire")] * 3 + [s.While(s.Unary("not", attempt), s.Block())]
        return [([self.pick(ways)], s.Method(semaphore, "release")) for _ in range(2)]

    def by_spin_lock(self) -> list[tuple[list[s.Tree], s.Tree]]:
        locked = self.declare(t.BOOL, "atomic")
        is_taken = self.pick(
            [
                s.Method(locked, "exchange", (s.TRUE,)),
                s.Unary("not", s.Method(locked, "compare_exchange", (s.FALSE, s.TRUE))),
            ]
        )
        return [([s.While(is_taken, s.Block())], s.Assign(locked, s.FALSE))] * 2

    def by_peterson(self) -> list[tuple[list[s.Tree], s.Tree]]:
        flags, turn = [self.declare(t.BOOL, "atomic") for _ in range(2)], self.declare(BIT, "atomic")
        protocols: list[tuple[list[s.Tree], s.Tree]] = []
        for me, other in [(0, 1), (1, 0)]:
            steps = [s.Assign(flags[me], s.TRUE), s.Assign(turn, s.Literal(other))]
            is_behind = s.Binary(self.pick(["and", "and", "or"]), flags[other], s.Binary("==", turn, s.Literal(other)))
            wait = self.pick([s.While(is_behind, s.Block()), s.Await(s.Unary("not", is_behind))])
            protocols.append(([*steps[:: self.pick([1, 1, -1])], wait], s.Assign(flags[me], s.FALSE)))
        return protocols

    def lock_order(self, context: Context) -> None:
        mutexes = [self.declare(t.Mutex(fair=self.chance(0.3))) for _ in range(2)]
        for name in ["One", "Two"]:
            outer, inner = self.dice.sample(mutexes, 2)
            self.thread(name, s.Locked(outer, s.block(s.Locked(inner, s.block(self.change(context))))))
        if self.chance(0.6):
            beat = self.declare(t.BOOL)
            self.thread("Heart", for_ever(s.Atomic(s.block(s.Assign(beat, s.Unary("not", beat))))))

    def scan(self, context: Context) -> None:
        """One thread goes over an array while another changes it."""
        kind = t.Array(BIT, BIT)
        array = self.declare(kind, self.pick(["", "atomic"]), s.Listing(kind, (s.Literal(0), s.Literal(1))))
        cells = [s.Index(array, kind, s.Literal(index)) for index in (0, 1)]
        moves = [s.Assign(cells[0], s.Literal(1)), s.Assign(cells[1], s.Literal(0))]
        whole = s.Assign(array, s.Listing(kind, (s.Literal(1), s.Literal(0))))
        self.thread("Mover", *self.pick([moves, moves[::-1], [whole]]))
        seen, each = self.declare(SMALL, "ghost"), s.Name("each")
        clause = s.Clause(each.name, array)
        is_set = s.Generator(s.Binary("==", each, s.Literal(1)), (clause,))
        count = s.Assign(seen, s.Literal(1), "+")
        ways: list[s.Tree] = [
            s.For(replace(clause, condition=is_set.element), s.block(count, *self.work(context))),
            s.For(clause, s.block(s.Assign(seen, each, "+"), s.Assign(cells[1], each))),
            s.Assign(seen, s.Fold("count", is_set)),
            s.If(s.Fold(self.pick(["any", "all"]), is_set), s.block(count)),
            s.If(s.Binary("in", s.Literal(1), array), s.block(count)),
            s.If(s.Binary("==", array, whole.value), s.block(count)),
        ]
        self.thread("Scanner", self.pick(ways))
