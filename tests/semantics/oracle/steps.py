"""The initial states of a model, and the steps that leave a state."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from language import syntax as s
from language import types as t
from oracle import values
from oracle.choices import Choices, Disabled, every_way
from oracle.evaluator import Evaluator
from oracle.model import Actor, Event, Key, Model, Position, State, instances
from oracle.patterns import Scope, matched
from oracle.threads import ThreadEvaluator
from oracle.values import Failure, Value
from oracle.weak_memory import Access, WeakMemory, initial_histories

WEAK, STRONG, OPTIONAL, ALLOWED = "weak", "strong", "optional", "allowed"


class Step(NamedTuple):
    target: State | None  # A step that fails has none.
    fairness: str = ALLOWED
    turn: object = None  # Whose turn it is: a rule instance, a thread, a channel or a message.
    events: tuple[Event, ...] = ()


def arguments(parameters: s.Parameters) -> Iterator[Scope]:
    for chosen in itertools.product(*(values.every(kind) for _, kind in parameters)):
        yield {name: value for (name, _), value in zip(parameters, chosen)}


def own_scope(actor: Actor | None) -> Scope:
    return {"me": actor[1]} if actor else {}


def declared_values(model: Model) -> State:
    evaluator = Evaluator(model, {}, Choices([]))
    return {
        ("variable", owner, name): evaluator.initial_value(variable.type, variable.value, own_scope(owner))
        for (owner, name), variable in model.variables.items()
    }


def with_channel(state: State, key: Key, messages: tuple[Value, ...]) -> State:
    return {**state, key: messages} if messages else {other: state[other] for other in state if other != key}


class Successors:
    def __init__(self, model: Model, state: State) -> None:
        self.model = model
        self.state = state
        self.steps: list[Step] = []
        self.violations: set[tuple[str, int]] = set()  # Each with the steps that it adds to a trace, 0 or 1.
        self.met_a_bound = False

    def attempt(self, evaluator: Evaluator, action: Callable[[], object], length: int, step: Step) -> bool:
        """Runs some code and notes what goes wrong. Returns whether it came to its end."""
        try:
            action()
            return True
        except Disabled:
            self.met_a_bound |= evaluator.waits_for_room
            return False
        except Failure as failure:
            self.violations.add((failure.args[0], length))
            self.steps.append(step._replace(target=None))
            return False
        finally:
            self.violations.update((name, length) for name in evaluator.false_assertions)

    def fire(self, code: s.Rule | s.Handler | s.Init, node: Actor | None, scope: Scope, step: Step) -> None:
        """The guard sees this state, and the body starts from the step's target."""
        assert step.target is not None
        guard = Evaluator(self.model, self.state, Choices([]), node)
        inner = dict(scope)
        if not self.attempt(guard, lambda: inner.update(guard.require(code.guard, scope)), 0, step):
            return
        for choices in every_way():
            body = Evaluator(self.model, dict(step.target), choices, node)
            if self.attempt(body, lambda: body.run(code.body, inner), 1, step):
                self.steps.append(step._replace(target=body.state, events=tuple(body.events)))

    def expand(self) -> None:
        self.add_rules()
        self.add_network()
        self.add_crashes()
        self.add_threads()
        self.add_spurious_wakeups()
        if self.model.memory:
            self.add_memory()

    # Rules and nodes.

    def is_down(self, node: Actor | None) -> bool:
        return node is not None and self.state["crashed", node]

    def add_rules(self) -> None:
        for node, rule in self.model.rules:
            if self.is_down(node):
                continue
            for scope in arguments(rule.parameters):
                turn = (node, rule.name, *scope.values())
                self.fire(rule, node, own_scope(node) | scope, Step(self.state, rule.fairness or WEAK, turn))

    def add_network(self) -> None:
        network = self.model.network
        if not network:
            return
        for key, messages in self.state.items():
            for position, message in enumerate(messages if key[0] == "channel" else ()):
                taken = with_channel(self.state, key, values.without(messages, position))
                is_full = len(messages) == network.capacity
                if "lossy" in network.options:
                    self.steps.append(Step(taken))
                if "duplicating" in network.options and not is_full:
                    self.steps.append(Step({**self.state, key: messages[: position + 1] + messages[position:]}))
                if network.kind == "fifo" and position > 0:
                    continue
                turn = key if network.kind == "fifo" else (key, without_ghost_fields(network, message))
                fairness = STRONG if "lossy" in network.options else WEAK
                self.deliver(key, message, Step(self.state if network.kind == "persistent" else taken, fairness, turn))
                if "duplicating" in network.options and is_full:
                    self.deliver(key, message, Step(self.state, ALLOWED, turn))

    def deliver(self, channel: Key, message: Value, step: Step) -> None:
        _, (sender, sender_index), receiver = channel
        for node, handler in self.model.handlers:
            if node != receiver or self.is_down(node) or (handler.sender and handler.sender.name != sender):
                continue
            scope = matched(handler.message, message, own_scope(node))
            if scope is not None and handler.sender and handler.sender.index:
                scope = matched(handler.sender.index, sender_index, scope)
            if scope is not None:
                fairness = ALLOWED if step.fairness == ALLOWED else handler.fairness or step.fairness
                self.fire(handler, node, scope, step._replace(fairness=fairness))

    def add_crashes(self) -> None:
        for node in self.model.nodes.values():
            crashes = self.state["crashes", node.name]
            for actor in instances(node):
                if self.is_down(actor) and node.restarts:
                    self.steps.append(Step({**self.state, ("crashed", actor): False}))
                if not self.is_down(actor) and crashes < node.crashes:
                    after = dict(self.state)
                    after.pop(("operation", actor), None)
                    after["crashed", actor], after["crashes", node.name] = True, crashes + 1
                    for key, value in declared_values(self.model).items():
                        if key[1] == actor and not self.model.variables[actor, key[2]].kind:
                            after[key] = value
                    self.steps.append(Step(after))

    # Threads.

    def add_threads(self) -> None:
        accesses: list[Access] = []
        waits_for: dict[Actor | None, Actor] = {}
        for thread in self.model.threads:
            for evaluator in self.add_thread(thread) if self.state["thread", thread] else []:
                accesses += evaluator.accesses
                if evaluator.waits_for:
                    waits_for[thread] = evaluator.waits_for
        if any(one.conflicts_with(other) for one, other in itertools.combinations(set(accesses), 2)):
            self.violations.add(("data_race", 0))

        # Whoever still waits after following each holder in turn is in a circle, or behind one.
        waiting = set(waits_for)
        for _ in self.model.threads:
            waiting = {waits_for[thread] for thread in waiting if thread in waits_for}
        if waiting:
            self.violations.add(("deadlock", 0))

    def add_thread(self, thread: Actor) -> list[ThreadEvaluator]:
        evaluators = []
        for choices in every_way():
            evaluator = ThreadEvaluator(self.model, dict(self.state), choices, thread)
            evaluators.append(evaluator)
            count = len(self.steps)
            if self.attempt(evaluator, evaluator.step, 1, Step(None, WEAK, thread)):
                self.steps.append(Step(evaluator.state, WEAK, thread, tuple(evaluator.events)))
            waits = len(self.steps) == count
            if not waits and evaluator.takes_a_fair_lock:
                self.steps[-1] = self.steps[-1]._replace(fairness=STRONG)
            if evaluator.memory:
                self.note_memory_effects(evaluator.memory, waits)
        return evaluators

    def note_memory_effects(self, memory: WeakMemory, waits: bool) -> None:
        if any(not (waits and access.writes) for access in memory.races):
            self.violations.add(("data_race", 1))
        if waits:
            marked = self.memory_of(memory.thread)
            marked.repeat_failed_try(memory)
            self.steps.append(Step(marked.state))
        else:
            self.met_a_bound |= memory.met_the_bound

    def add_spurious_wakeups(self) -> None:
        for place in self.model.places.values():
            if isinstance(place.type, t.Condvar) and place.type.spurious:
                waiters = self.state[place.root]
                in_turn = sorted(waiters, key=str)  # The order of a set varies, and a seed must repeat.
                self.steps += [Step({**self.state, place.root: waiters - {waiter}}) for waiter in in_turn]

    def memory_of(self, thread: Actor) -> WeakMemory:
        return WeakMemory(self.model, dict(self.state), Choices([]), thread)

    def add_memory(self) -> None:
        """Every store becomes visible in the end, so these steps are owed."""
        for thread in self.model.threads:
            memory = self.memory_of(thread)
            for position in memory.may_leave():
                flushed = self.memory_of(thread)
                flushed.flush(position)
                self.steps.append(Step(flushed.state, WEAK, ("flush", thread, memory.buffer()[position].place)))
            if memory.kind == "release_acquire" and self.state["thread", thread]:
                memory.catch_up()
                self.steps.append(Step(memory.state, WEAK, ("catch up", thread)))


def without_ghost_fields(network: s.Network, message: Value) -> Value:
    return message[: len(message) - network.messages.cases[message[0]].ghosts]


def initial_states(model: Model) -> tuple[list[tuple[State, tuple[Event, ...]]], set[str]]:
    """The states, each with the events on the way to it, and what goes wrong on those ways."""
    state = declared_values(model)
    for node in model.nodes.values():
        state["crashes", node.name] = 0
        state |= {("crashed", actor): False for actor in instances(node)}
    state |= {("thread", thread): Position((), ()) for thread in model.threads}

    start = Successors(model, state)
    for init in model.program.all(s.Init) or [s.Init()]:
        for scope in arguments(init.parameters):
            start.fire(init, None, scope, Step(state))
    starts = [(step.target, step.events) for step in start.steps if step.target is not None]
    violations = {name for name, _ in start.violations}

    for target, _ in starts if model.memory else []:
        target |= initial_histories(model, target)
    for thread in model.threads:
        stages = [(Successors(model, target), events) for target, events in starts]
        starts = []
        for stage, events in stages:
            stage.add_thread(thread)
            starts += [(step.target, events + step.events) for step in stage.steps if step.target is not None]
            violations |= {name for name, _ in stage.violations}
    return starts, violations
