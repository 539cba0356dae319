"""Models of threads that share sequentially consistent memory."""

import random
from collections.abc import Callable
from dataclasses import replace

from generators.builder import BIT, LATCHES, ROW, SMALL, Production, need
from generators.context import Binding, Context, Owner
from generators.statements import Piece, Statements
from language import syntax as s
from language import types as t


class Threads(Statements):
    def __init__(self, dice: random.Random) -> None:
        super().__init__(dice)
        self.locks: dict[str, t.Type] = {}
        self.threads: list[Owner] = []
        self.watches_threads = self.chance(0.15)
        self.shares_ghosts = False

    def build(self) -> s.Program:
        self.add_constants()
        atomic_share = self.pick([0, 0.5, 1, 1])
        array = t.Array(self.index_type(), self.pick([t.BOOL, BIT]))
        for kind in [self.scalar_type(), self.pick([t.BOOL, t.BOOL, array, array, ROW, self.any_type()])]:
            self.add_global(kind, "atomic" if self.chance(atomic_share) and kind != ROW else "")
        self.shares_ghosts = self.chance(0.25)
        for _ in range(2 if self.shares_ghosts else self.pick([0, 1])):
            self.add_global(t.BOOL if self.shares_ghosts else self.flat_type(), "ghost")
        self.add_locks()
        self.add_threads()
        if self.chance(0.1):
            self.declarations.append(self.rule(self.step_context(), 0))
        self.add_invariant_with_calls()
        self.add_constraint()
        return self.program()

    def add_locks(self) -> None:
        mutex, condvar = t.Mutex(fair=self.chance(0.3)), t.Condvar(spurious=self.chance(0.5))
        semaphore = t.Semaphore(self.pick([0, 1]), self.pick([1, 2]), fair=self.chance(0.3))
        stocks: list[list[t.Type]] = [[], [], [mutex], [mutex], [mutex, mutex], [mutex, condvar], [semaphore]]
        stocks += [[t.Array(BIT, mutex)], [LATCHES], [mutex, mutex, condvar] if self.risk else [mutex, condvar]]
        for kind in self.pick(stocks):
            self.locks[name := self.fresh("k")] = kind
            self.declarations.append(s.Variable(name, kind))

    def add_threads(self) -> None:
        pair = [Owner("One", None), Owner("Two", None)]
        self.threads = self.pick([pair, pair, [Owner("Each", self.index_type())]])
        for thread in self.threads:
            context = replace(self.step_context(), in_thread=True, takes_steps=True)
            context = context.plus(Binding("me", thread.index_type)) if thread.index_type else context
            self.declarations.append(s.Thread(thread.name, thread.index_type, self.thread_body(context)))

    def thread_body(self, context: Context) -> s.Block:
        runs_for_ever = self.chance(0.25)
        body = self.statements(replace(context, in_loop=runs_for_ever), 1, self.pick([2, 2, 3]))[0]
        if self.shares_ghosts:
            # At the very start it shows best whether a ghost is read before a stop or after it.
            work = self.retry(lambda: self.ghost_work(context))
            ghost = s.Name(self.pick([binding.name for binding in self.globals if binding.ghost]))
            body = [s.Labelled(self.fresh("l"), work), *body[:1], s.Assign(ghost, s.Unary("not", ghost))]
        if not runs_for_ever:
            return s.block(*body, *[self.change(context)] * self.chance(0.5))
        pause = s.Labelled(self.pick(["idle", self.fresh("l")]), self.pick([s.Block(), self.waiting(context)]))
        return s.block(s.While(None, s.block(pause, *body)))

    def family_statements(self, context: Context, depth: int) -> list[Production[Piece]]:
        def alone(make: Callable[[Context, int], s.Tree]) -> Callable[[], Piece]:
            return lambda: ([make(context, depth)], context)

        others = super().family_statements(context, depth)
        if not context.has_effects:
            return others
        steps, nested = context.takes_steps, depth >= 0
        return [
            (5, lambda: self.signalling(context)),
            (1.5 * context.in_thread, lambda: self.atomic_method(context)),
            (2 * steps * nested, alone(self.atomic_block)),
            (2 * steps * nested, alone(self.labelled)),
            (1.5 * steps * nested, lambda: self.any_statement_labelled(context, depth)),
            (6 * steps * nested, lambda: self.critical_section(context, depth)),
            (3 * steps, alone(self.condvar_wait)),
            (1.2 * steps, alone(self.spin)),
            (2 * steps, lambda: self.choice_from_a_call(context)),
            (0.6 * steps * self.risk, alone(self.misuse)),
            *others,
        ]

    def family_values(self, context: Context, kind: t.Type, depth: int) -> list[Production[s.Tree]]:
        def whereabouts() -> s.Tree:
            thread = self.pick(self.threads)
            written = [part for part in self.declarations if isinstance(part, s.Thread) and part.name == thread.name]
            labels = [labelled.label for part in written for labelled in s.find(part, s.Labelled)]
            return s.At(self.instance(context, thread), self.pick([None, *labels]))

        may_ask = kind == t.BOOL and context.reads_state and self.watches_threads and not context.node
        return [(2 * may_ask, whereabouts), *super().family_values(context, kind, depth)]

    def atomic_block(self, context: Context, depth: int) -> s.Tree:
        return s.Atomic(self.block(context.one_step(), depth))

    def labelled(self, context: Context, depth: int) -> s.Tree:
        label = "idle" if self.chance(0.15) and not self.calls_under_way else self.fresh("l")
        inner = self.one_of(
            (1, s.Block),
            (2, lambda: self.change(context)),
            (2, lambda: self.block(context, depth - 1)),
            (1, lambda: self.waiting(context)),
            (2, lambda: self.ghost_change(context)),
            (2, lambda: self.ghost_work(context)),
            (1, lambda: s.Assert(self.fresh("claim"), self.condition(self.ghost_context(context), 1)[0])),
        )
        return s.Labelled(label, inner)

    def any_statement_labelled(self, context: Context, depth: int) -> Piece:
        (first, *rest), context = self.statement(context, depth)
        return [s.Labelled(self.fresh("l"), first), *rest], context

    def ghost_work(self, context: Context) -> s.Tree:
        """Where a ghost is read shows only in what is later done with its value."""
        ghostly = self.ghost_context(context)
        target = self.place(ghostly, lambda _: True, 0, writing=True)
        seen = s.Name(self.fresh("v"))
        value = self.one_of(
            (1, lambda: self.value(ghostly, target.type, 1)),
            (3, lambda: self.ghost_behind_a_call(ghostly, target.type)),
        )
        return s.block(s.Let(seen, value), self.change(context), s.Assign(target.tree, seen))

    def ghost_behind_a_call(self, context: Context, kind: t.Type) -> s.Tree:
        ghosts = replace(context, bindings=tuple(binding for binding in self.globals if binding.ghost))
        body = s.block(self.place(ghosts, lambda found: found == kind, 0).tree)
        function = s.Function(self.fresh("f"), (), kind, body)
        self.functions.append((context.abilities(), function))
        call, condition = s.Call(function.name), self.value(replace(context, reads_ghosts=False), t.BOOL, 0)
        each = s.Generator(call, (s.Clause(self.fresh("i"), s.Every(BIT)),))
        return self.one_of(
            (0.5, lambda: call),
            (1.5, lambda: s.If(condition, s.block(call), s.block(replace(call)))),
            (kind == t.BOOL, lambda: s.Binary(self.pick(["and", "or", "implies"]), condition, call)),
            (kind == t.BOOL, lambda: s.Fold(self.pick(["any", "all"]), each)),
        )

    def spin(self, context: Context, _: int) -> s.Tree:
        """A loop that waits by reading. It starts with a shared read, so that each trip is a step."""
        quiet = replace(context.pure(), bindings=tuple(binding for binding in context.bindings if binding.is_state))
        condition = self.shared_test(quiet)
        if self.chance(0.5):
            condition = s.Binary(self.pick(["and", "or"]), condition, self.shared_test(quiet))
        body = self.one_of(
            (4, s.Block),
            (1, lambda: s.block(s.Labelled("idle", s.Block()))),
            (2, lambda: s.block(self.change(self.ghost_context(context)))),
        )
        return s.While(condition, body)

    def shared_test(self, context: Context) -> s.Tree:
        place = self.place(context, lambda found: isinstance(found, t.Bool | t.Range), -1)
        return s.Binary(self.pick(["==", "!="]), place.tree, s.Literal(self.random_value(place.type)))

    def choice_from_a_call(self, context: Context) -> Piece:
        """What a function does on the way to an empty domain has still happened."""
        need(self.calls_under_way == 0 and self.chance(0.5))
        inner = replace(context.pure(), bindings=tuple(self.globals))
        size = Binding(self.fresh("v"), self.pick([BIT, SMALL]))
        read = s.Let(s.Name(size.name), self.shared_number(inner, size.type), size.type)
        check = s.Assert(self.fresh("claim"), s.Binary(self.pick([">", "!=", "<="]), s.Name(size.name), s.Literal(0)))
        function = s.Function(self.fresh("f"), (), size.type, s.block(read, check, s.Name(size.name)))
        self.functions.append((inner.abilities(), function))
        chosen = Binding(self.fresh("i"), SMALL, inferred=True)
        domain = s.Binary("..<", s.Literal(0), s.Call(function.name))
        return [s.Choose(s.Clause(chosen.name, domain))], context.plus(chosen)

    def shared_number(self, context: Context, kind: t.Type) -> s.Tree:
        return self.one_of(
            (3, lambda: self.place(context, lambda found: found == kind, -1).tree),
            (1, lambda: s.If(self.shared_test(context), s.block(s.Literal(1)), s.block(s.Literal(0)))),
        )

    # Atomic variables.

    def atomic_method(self, context: Context) -> Piece:
        atomics = replace(context, bindings=tuple(binding for binding in context.bindings if binding.atomic))
        place = self.place(atomics, lambda found: isinstance(found, t.Bool | t.Range), -1, writing=True)
        need(not s.find(place.tree, s.Field))
        counts = isinstance(place.type, t.Range) and self.chance(0.3 + self.risk)
        name = self.pick(["load", "store", "exchange", "compare_exchange"] + ["fetch_add", "fetch_sub"] * counts)
        kinds: dict[str, list[t.Type]]
        kinds = {"load": [], "compare_exchange": [place.type] * 2, "fetch_add": [BIT], "fetch_sub": [BIT]}
        call = s.Method(place.tree, name, tuple(self.value(context, kind, 0) for kind in kinds.get(name, [place.type])))
        if name == "store":
            return [call], context
        result = Binding(self.fresh("v"), t.BOOL if name == "compare_exchange" else place.type)
        return [s.Let(s.Name(result.name), call)], context.plus(result)

    # Locks.

    def lock_of(self, kind: type) -> s.Name:
        return s.Name(self.pick([name for name, found in self.locks.items() if isinstance(found, kind)]))

    def mutex(self, context: Context) -> s.Tree:
        name = self.pick([name for name, kind in self.locks.items() if t.contains(kind, t.Mutex)])
        kind = self.locks[name]
        if isinstance(kind, t.Array):
            return s.Index(s.Name(name), kind, self.value(replace(context.pure(), reads_state=False), BIT, 0))
        return s.Field(s.Name(name), kind, self.pick([0, 1])) if isinstance(kind, t.Record) else s.Name(name)

    def critical_section(self, context: Context, depth: int) -> Piece:
        mutex = self.mutex(context)
        name = s.find(mutex, s.Name)[0].name
        need(name not in context.held)
        inner = replace(context, held=(*context.held, name))

        def until_unlock() -> list[s.Tree]:
            # A jump would leave the mutex locked. Only a name is sure to mean the same mutex twice.
            need(isinstance(mutex, s.Name))
            body = self.block(replace(inner, in_loop=False, may_return=False), depth - 1)
            return [s.If(s.TRUE, body), s.Method(mutex, "unlock")]

        def by_reference() -> list[s.Tree]:
            need(self.calls_under_way == 0 and not isinstance(mutex, s.Field))
            parameter = self.fresh("a")
            inside = replace(inner, bindings=tuple(self.globals), in_loop=False, may_return=True, result=None)
            body = s.block(s.Locked(s.Name(parameter), self.block(inside, depth - 1)))
            kind = mutex.type.element if isinstance(mutex, s.Index) else self.locks[name]
            function = s.Function(self.fresh("f"), ((parameter, kind),), None, body)
            self.declarations.append(function)
            return [s.Call(function.name, (mutex,))]

        written: list[s.Tree] = self.one_of(
            (5, lambda: [s.Locked(mutex, self.block(inner, depth))]),
            (0.7, by_reference),
            (1, lambda: [s.Method(mutex, "lock"), *until_unlock()]),
            (1, lambda: [s.If(s.Method(mutex, "try_lock"), s.block(*until_unlock()))]),
            (0.7, lambda: [s.Await(self.trying(context, mutex)), *until_unlock()]),
        )
        return written, context

    def misuse(self, context: Context, _: int) -> s.Tree:
        mutex = self.mutex(context)
        is_held = s.find(mutex, s.Name)[0].name in context.held
        return s.Method(mutex, self.pick(["lock", "unlock"]) if is_held else "unlock")

    def trying(self, context: Context, mutex: s.Tree) -> s.Tree:
        attempt = s.Method(mutex, "try_lock")
        return s.Binary("and", attempt, self.shared_test(context.pure().one_step())) if self.chance(0.6) else attempt

    def condvar_wait(self, context: Context, _: int) -> s.Tree:
        mutex = self.pick([name for name in context.held if isinstance(self.locks[name], t.Mutex)])
        wait = s.block(s.Method(self.lock_of(t.Condvar), "wait", (s.Name(mutex),)))
        condition = self.shared_test(replace(context.pure(), bindings=tuple(self.globals)))
        return s.While(condition, wait) if self.chance(0.6) else s.If(condition, wait)

    def signalling(self, context: Context) -> Piece:
        def semaphore() -> s.Tree:
            lock = self.lock_of(t.Semaphore)
            if self.chance(0.2):
                return s.If(s.Method(lock, "try_acquire"), s.block(self.change(context)))
            may_wait = context.takes_steps or not any(getattr(kind, "fair", False) for kind in self.locks.values())
            return s.Method(lock, "acquire" if may_wait and self.chance(0.5) else "release")

        def notify() -> s.Tree:
            return s.Method(self.lock_of(t.Condvar), self.pick(["notify_one", "notify_all"]))

        need(not context.node)
        return [self.one_of((1, semaphore), (1, notify))], context
