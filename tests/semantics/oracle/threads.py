"""Runs a thread from one stop to the next.

A thread is evaluated like a rule, but keeps a stack. For each piece of syntax that is under way it has a mark, and then
the values of the parts that are finished. To stop is to save that stack. To go on is to evaluate the thread from its
start, taking the finished parts from the stack, which leads straight back to the stop. A loop forgets each trip when it
ends, so the stacks repeat. Locals live in the stack too, and vanish with their block.
"""

import functools
from collections.abc import Callable, Sequence

from language import syntax as s
from language import types as t
from oracle import values
from oracle.choices import Choices, Disabled, Unspecified
from oracle.evaluator import Evaluator, Jumped
from oracle.model import Actor, Model, Place, Position, State
from oracle.patterns import Scope
from oracle.values import Failure, Value
from oracle.weak_memory import Access, WeakMemory

UNDER_WAY = object()
BRANCHING = (s.Assert, s.If, s.Match, s.For, s.While)


class Stopped(Exception):
    """The argument is the thread's Position."""


@functools.cache
def takes_several_steps(kind: t.Type) -> bool:
    return isinstance(kind, t.Array) or (isinstance(kind, t.Record) and any(map(takes_several_steps, kind.fields)))


class ThreadEvaluator(Evaluator):
    def __init__(self, model: Model, state: State, choices: Choices, thread: Actor) -> None:
        super().__init__(model, state, choices)
        self.thread = self.actor = thread
        self.stack = list(state["thread", thread].stack)
        self.cursor = 0
        self.may_stop = True
        self.in_atomic = False
        self.labels: tuple[str, ...] = ()
        self.label_needs_a_stop = False
        self.branched_under_label = False
        self.memory = WeakMemory(model, state, choices, thread) if model.memory else None

        # What the step turns out to do.
        self.accesses: list[Access] = []
        self.takes_a_fair_lock = False
        self.waits_for: Actor | None = None

    def step(self) -> None:
        position = None
        self.start_operations()
        try:
            self.run(self.model.threads[self.thread].body, {"me": self.thread[1]})
        except Stopped as stop:
            position = stop.args[0]
        except Failure as failure:
            if self.label_needs_a_stop:
                raise Unspecified from failure  # whether the label's stop comes before work on locals
            raise
        self.state["thread", self.thread] = position

    # Stopping and going on.

    def evaluate(self, tree: s.Tree, scope: Scope) -> Value:
        self.branched_under_label |= self.label_needs_a_stop and isinstance(tree, BRANCHING)
        return self.once(getattr(self, tree.visitor), tree, scope)

    def once(self, action: Callable[..., Value], *arguments: Value) -> Value:
        if not self.may_stop:
            return action(*arguments)
        slot = self.cursor
        self.cursor += 1
        if slot == len(self.stack):
            self.stack.append(UNDER_WAY)
        if self.stack[slot] is UNDER_WAY:
            self.stack[slot:] = [action(*arguments)]
            self.cursor = slot + 1
        return self.stack[slot]

    def new_slot(self, initial: Callable[[], Value]) -> int:
        if not self.may_stop:
            return super().new_slot(initial)
        self.once(initial)
        return self.cursor - 1

    def trip(self, body: Callable[[], bool]) -> bool:
        if not self.may_stop:
            return body()
        start = self.cursor
        goes_on = body()
        del self.stack[start:]
        self.cursor = start
        return goes_on

    def stop(self) -> None:
        if not self.may_stop:
            return
        if self.cursor == len(self.stack):
            raise Stopped(Position((*self.stack, UNDER_WAY), self.labels))
        self.cursor += 1
        self.label_needs_a_stop = False

    def as_one_step(self, action: Callable[..., Value], *arguments: Value) -> Value:
        self.stop()
        before, self.may_stop = self.may_stop, False
        try:
            return action(*arguments)
        finally:
            self.may_stop = before

    def atomically(self, action: Callable[..., Value], *arguments: Value) -> Value:
        before, self.in_atomic = self.in_atomic, True
        try:
            return self.as_one_step(action, *arguments)
        finally:
            self.in_atomic = before

    def run_and_then(self, body: s.Tree, scope: Scope, afterwards: Callable[[], Value]) -> Value:
        """Does something after a statement, however that is left."""

        def outcome() -> Value:
            try:
                return None, self.evaluate(body, scope)
            except Jumped as jump:
                return jump.args

        keyword, value = self.once(outcome)
        afterwards()
        if keyword:
            raise Jumped(keyword, value)
        return value

    # Statements.

    def visit_Labelled(self, tree: s.Labelled, scope: Scope) -> Value:
        if self.label_needs_a_stop and self.branched_under_label:
            raise Unspecified  # whether the outer label has had a stop of its own by now
        self.branched_under_label = False
        self.labels += (tree.label,)
        self.label_needs_a_stop = True
        try:
            return self.run_and_then(tree.statement, scope, self.stop_for_label)
        finally:
            self.labels = self.labels[:-1]

    def stop_for_label(self) -> None:
        if self.label_needs_a_stop:
            self.stop()

    def visit_Atomic(self, tree: s.Atomic, scope: Scope) -> None:
        self.atomically(self.evaluate, tree.body, scope)

    def visit_Await(self, tree: s.Await, scope: Scope) -> None:
        self.atomically(super().visit_Await, tree, scope)

    def visit_Choose(self, tree: s.Choose, scope: Scope) -> Value:
        if tree.clause.condition:
            return self.atomically(super().visit_Choose, tree, scope)
        options = values.in_order(self.evaluate(tree.clause.domain, scope))
        if not options:
            self.stop()
        return self.choices.pick(options)

    def visit_Fence(self, tree: s.Fence, _: Scope) -> None:
        self.stop()
        if self.memory:
            self.memory.fence(tree.order)

    # Operations of a spec.

    def invoke(self, operation: str, arguments: tuple[Value, ...]) -> None:
        key = ("invoking", self.thread)
        self.state[key] = (*self.state.get(key, ()), (operation, arguments))
        if not self.may_stop:
            self.start_operations()

    def respond(self, kind: t.Type | None, result: Value) -> None:
        self.start_operations()
        super().respond(kind, result)

    def start_operations(self) -> None:
        for operation, arguments in self.state.pop(("invoking", self.thread), ()):
            super().invoke(operation, arguments)

    # Shared variables.

    def is_at(self, thread: Actor, label: str | None) -> bool:
        self.stop()
        return super().is_at(thread, label)

    def goes_by_element(self, place: Place) -> bool:
        if place.kind in ("local", "ghost") or not takes_several_steps(place.type):
            return False
        return self.may_stop or (self.memory is not None and place.kind == "atomic")

    def elements(self, domain: s.Tree, scope: Scope) -> Sequence[Value]:
        if not self.is_place(domain, scope):
            return super().elements(domain, scope)
        place = self.locate(domain, scope)
        if self.may_stop and self.goes_by_element(place):
            return place.parts()
        return values.in_order(self.once(self.read, place))

    def approach(self, place: Place, writes: bool) -> None:
        if place.kind == "ghost":
            self.stop_for_label()
        elif place.kind != "local":
            self.stop()
        if not place.kind and not isinstance(place.type, t.LOCKS):
            access = Access(self.thread, place, writes)
            if self.memory:
                self.memory.access(access)
            else:
                self.accesses.append(access._replace(in_atomic=self.in_atomic))

    def read(self, place: Place, order: str = "seq_cst") -> Value:
        if self.goes_by_element(place):
            return values.collect(place.type, [self.once(self.read, part, order) for part in place.parts()])
        self.approach(place, writes=False)
        if self.memory and place.kind == "atomic":
            return self.memory.load(place, order)
        return super().read(place)

    def write(self, place: Place, value: Value, order: str = "seq_cst") -> None:
        values.stored(place.type, value)  # This is work on locals, so it joins the step before.
        if self.goes_by_element(place):
            for part, element in zip(place.parts(), value):
                self.once(self.write, part, element, order)
            return
        self.approach(place, writes=True)
        if self.memory and place.kind == "atomic":
            self.memory.store(place, value, order)
        else:
            super().write(place, value)

    def use_method(self, place: Place, tree: s.Method, arguments: tuple[Value, ...]) -> Value:
        order = tree.orders[0] if tree.orders else "seq_cst"
        if tree.name == "load":
            return self.read(place, order)
        if tree.name == "store":
            return self.write(place, arguments[0], order)
        if place.kind in ("local", "ghost"):
            return super().use_method(place, tree, arguments)
        if self.memory and place.kind == "atomic":
            return self.as_one_step(self.memory.update, place, tree.name, arguments, tree.orders or (order,))
        self.approach(place, writes=True)
        new, result = values.apply_method(place.type, super().read(place), tree.name, arguments)
        super().write(place, new)
        return result

    # Locks. A mutex holds the thread that has it, and a condvar's waiters come with their mutexes.

    def visit_Locked(self, tree: s.Locked, scope: Scope) -> None:
        mutex = self.locate(tree.mutex, scope)
        self.once(self.use_lock, mutex, "lock")
        self.run_and_then(tree.body, scope, lambda: self.use_lock(mutex, "unlock"))

    def use_lock(self, place: Place, method: str, *mutex: Place) -> Value:
        if method == "wait":
            self.once(self.as_one_step, self.start_waiting, place, *mutex)
            return self.as_one_step(self.end_waiting, place, *mutex)
        return self.as_one_step(self.operate, place, method)

    def operate(self, lock: Place, method: str) -> Value:
        result = self.use_mutex(lock, method) if isinstance(lock.type, t.Mutex) else super().use_lock(lock, method)
        if method in ("lock", "acquire") and isinstance(lock.type, t.Mutex | t.Semaphore):
            self.takes_a_fair_lock = lock.type.fair
        if self.memory and not isinstance(lock.type, t.Condvar):
            self.memory.synchronise(lock, takes=result is True, gives=method in ("unlock", "release"))
        return result

    def use_mutex(self, mutex: Place, method: str) -> bool | None:
        holder = self.read(mutex)
        if (holder == self.thread) != (method == "unlock"):
            raise Failure("misuse")
        if method == "unlock":
            self.write(mutex, None)
            return None
        if holder is None:
            self.write(mutex, self.thread)
        elif method == "lock":
            self.waits_for = holder
            raise Disabled
        return holder is None

    def start_waiting(self, condvar: Place, mutex: Place) -> None:
        waiters = self.read(condvar)
        if any(other != mutex for _, other in waiters):
            raise Failure("misuse")
        self.operate(mutex, "unlock")
        self.write(condvar, waiters | {(self.thread, mutex)})

    def end_waiting(self, condvar: Place, mutex: Place) -> None:
        if (self.thread, mutex) in self.read(condvar):
            raise Disabled
        self.operate(mutex, "lock")
