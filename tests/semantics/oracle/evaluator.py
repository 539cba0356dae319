"""Runs expressions and statements as one step, as rules, handlers, `init` and properties do."""

import operator
from collections.abc import Callable, Sequence

from language import syntax as s
from language import types as t
from oracle import values
from oracle.choices import Choices, Disabled, Unspecified
from oracle.model import Actor, Event, Model, Place, State, instances
from oracle.patterns import Scope, matched
from oracle.values import Failure, Value, stored

# A generated loop that has not ended by then never does.
LOOP_LIMIT = 200
MOST_EVENTS = 8


class Jumped(Exception):
    """The arguments are the keyword and the value of a `break`, `continue` or `return`."""


class Evaluator:
    def __init__(self, model: Model, state: State, choices: Choices, node: Actor | None = None) -> None:
        self.model = model
        self.state = state
        self.choices = choices
        self.node = node
        self.stack: list[Value] = []
        self.false_assertions: list[str] = []
        self.waits_for_room = False
        self.actor = node
        self.events: list[Event] = []
        self.state_before = state  # What `old` reads.

    # A thread overrides these, so that it can stop in the middle of any code.

    def evaluate(self, tree: s.Tree, scope: Scope) -> Value:
        return getattr(self, tree.visitor)(tree, scope)

    def once(self, action: Callable[..., Value], *arguments: Value) -> Value:
        """Does what must not be done again when a thread goes on from a later stop."""
        return action(*arguments)

    def new_slot(self, initial: Callable[[], Value]) -> int:
        self.stack.append(initial())
        return len(self.stack) - 1

    def trip(self, body: Callable[[], bool]) -> bool:
        return body()

    def read(self, place: Place) -> Value:
        home: Value = self.stack if place.kind == "local" else self.state
        return values.get(home[place.root], place.path)

    def write(self, place: Place, value: Value) -> None:
        home: Value = self.stack if place.kind == "local" else self.state
        home[place.root] = values.put(home[place.root], place.path, stored(place.type, value))

    def elements(self, domain: s.Tree, scope: Scope) -> Sequence[Value]:
        return values.in_order(self.evaluate(domain, scope))

    # Names and places.

    def is_place(self, tree: s.Tree, scope: Scope) -> bool:
        while isinstance(tree, s.Field | s.Index) and not isinstance(tree.type, t.Queue):
            tree = tree.whole
        if isinstance(tree, s.Name):
            return isinstance(scope[tree.name], Place) if tree.name in scope else tree.name not in self.model.constants
        return isinstance(tree, s.Member) and tree.name != "crashed"

    def locate(self, tree: s.Tree, scope: Scope) -> Place:
        match tree:
            case s.Name(name):
                return scope.get(name) or self.model.places.get((self.node, name)) or self.model.places[None, name]
            case s.Member(owner, name):
                return self.model.places[self.evaluate(owner, scope), name]
            case s.Field(whole, _, position):
                return self.locate(whole, scope).part(position)
            case s.Index(whole, t.Array(keys), index):
                return self.locate(whole, scope).part(values.position(values.every(keys), self.evaluate(index, scope)))
        raise ValueError(f"not a place: {tree}")

    def visit_Name(self, tree: s.Name, scope: Scope) -> Value:
        if tree.name in scope:
            value = scope[tree.name]
            return self.read(value) if isinstance(value, Place) else value
        if tree.name in self.model.constants:
            return self.evaluate(self.model.constants[tree.name].value, {})
        return self.read(self.locate(tree, scope))

    def visit_Field(self, tree: s.Field, scope: Scope) -> Value:
        if self.is_place(tree, scope):
            return self.read(self.locate(tree, scope))
        return self.evaluate(tree.whole, scope)[tree.position]

    def visit_Index(self, tree: s.Index, scope: Scope) -> Value:
        if self.is_place(tree, scope):
            return self.read(self.locate(tree, scope))
        whole = self.evaluate(tree.whole, scope)
        keys = values.every(tree.type.index) if isinstance(tree.type, t.Array) else range(len(whole))
        return whole[values.position(keys, self.evaluate(tree.index, scope))]

    def visit_Slice(self, tree: s.Slice, scope: Scope) -> Value:
        # The bounds count as indices, so a variable is read after them.
        if self.is_place(tree.whole, scope):
            place = self.locate(tree.whole, scope)
            low, high = self.evaluate_all((tree.low, tree.high), scope)
            whole = self.read(place)
        else:
            whole, low, high = self.evaluate_all((tree.whole, tree.low, tree.high), scope)
        return values.sliced(whole, low, high + (tree.operator == ".."))

    def visit_Old(self, tree: s.Old, scope: Scope) -> Value:
        now, self.state = self.state, self.state_before
        try:
            return self.evaluate(tree.inner, scope)
        finally:
            self.state = now

    def visit_Instance(self, tree: s.Instance, scope: Scope) -> Actor:
        return tree.name, self.evaluate(tree.index, scope) if tree.index else None

    def visit_Member(self, tree: s.Member, scope: Scope) -> Value:
        if tree.name == "crashed":
            return self.state["crashed", self.evaluate(tree.owner, scope)]
        return self.read(self.locate(tree, scope))

    def visit_At(self, tree: s.At, scope: Scope) -> bool:
        return self.is_at(self.evaluate(tree.thread, scope), tree.label)

    def is_at(self, thread: Actor, label: str | None) -> bool:
        position = self.state["thread", thread]
        return label is None if position is None else label in position.labels

    def visit_InFlight(self, tree: s.InFlight, scope: Scope) -> Value:
        if tree.ends:
            return self.state.get(("channel", *(self.evaluate(end, scope) for end in tree.ends)), ())
        return tuple(message for key, channel in self.state.items() if key[0] == "channel" for message in channel)

    # Operators and values.

    def test(self, condition: s.Tree | None, scope: Scope) -> Scope | None:
        """The scope of what a condition guards, or None if it is false."""
        if condition is None:
            return scope
        if isinstance(condition, s.Is) and not condition.negated:
            return matched(condition.pattern, self.evaluate(condition.subject, scope), scope)
        if isinstance(condition, s.Binary) and condition.operator == "and":
            inner = self.test(condition.left, scope)
            return None if inner is None else self.test(condition.right, inner)
        return scope if self.evaluate(condition, scope) else None

    def require(self, condition: s.Tree | None, scope: Scope) -> Scope:
        inner = self.test(condition, scope)
        if inner is None:
            raise Disabled
        return inner

    def visit_Literal(self, tree: s.Literal, _: Scope) -> Value:
        return tree.value

    def visit_Unary(self, tree: s.Unary, scope: Scope) -> Value:
        return values.UNARY[tree.operator](self.evaluate(tree.operand, scope))

    def visit_Binary(self, tree: s.Binary, scope: Scope) -> Value:
        match tree.operator:
            case "and":
                return self.test(tree, scope) is not None
            case "or":
                return self.evaluate(tree.left, scope) or self.evaluate(tree.right, scope)
            case "implies":
                inner = self.test(tree.left, scope)
                return inner is None or self.evaluate(tree.right, inner)
        return values.BINARY[tree.operator](self.evaluate(tree.left, scope), self.evaluate(tree.right, scope))

    def visit_Is(self, tree: s.Is, scope: Scope) -> bool:
        return (matched(tree.pattern, self.evaluate(tree.subject, scope), scope) is None) == tree.negated

    def evaluate_all(self, trees: Sequence[s.Tree], scope: Scope) -> tuple[Value, ...]:
        return tuple([self.evaluate(tree, scope) for tree in trees])

    def visit_Builtin(self, tree: s.Builtin, scope: Scope) -> Value:
        return values.BUILTINS[tree.function](*self.evaluate_all(tree.arguments, scope))

    def visit_MakeCase(self, tree: s.MakeCase, scope: Scope) -> Value:
        return (tree.case, *self.evaluate_all(tree.fields, scope))

    def visit_MakeRecord(self, tree: s.MakeRecord, scope: Scope) -> Value:
        direction = -1 if tree.backwards else 1
        return self.evaluate_all(tree.fields[::direction], scope)[::direction]

    def visit_Every(self, tree: s.Every, _: Scope) -> Value:
        return values.every(tree.type)

    def visit_Listing(self, tree: s.Listing, scope: Scope) -> Value:
        if isinstance(tree.elements, s.Generator):
            return values.collect(tree.type, self.evaluate(tree.elements, scope))
        return values.collect(tree.type, self.evaluate_all(tree.elements, scope))

    # Loops and generators.

    def repeat(self, body: Callable[[], bool]) -> None:
        for _ in range(LOOP_LIMIT):
            if not self.trip(body):
                return
        raise Failure("other")

    def catch(self, keyword: str, action: Callable[..., Value], *arguments: Value) -> Value:
        try:
            return action(*arguments)
        except Jumped as jump:
            if jump.args[0] != keyword:
                raise
            return jump.args[1]

    def for_each(self, clauses: Sequence[s.Clause], scope: Scope, body: Callable[[Scope], Value]) -> None:
        if not clauses:
            body(scope)
            return
        elements = self.elements(clauses[0].domain, scope)
        done = self.new_slot(int)

        def next_element() -> bool:
            if self.stack[done] == len(elements):
                return False
            element = elements[self.stack[done]]
            if isinstance(element, Place):
                element = self.once(self.read, element)
            inner = self.test(clauses[0].condition, {**scope, clauses[0].name: element})
            if inner is not None:
                self.for_each(clauses[1:], inner, body)
            self.stack[done] += 1
            return True

        self.repeat(next_element)

    def visit_Generator(self, tree: s.Generator, scope: Scope, until: bool | None = None) -> Value:
        found = self.new_slot(tuple)

        def produce(inner: Scope) -> None:
            value = self.evaluate(tree.element, inner)
            self.stack[found] += (value,)
            if until is not None and value == until:
                raise Jumped("break", None)

        self.catch("break", self.for_each, tree.clauses, scope, produce)
        return self.stack[found]

    def visit_Fold(self, tree: s.Fold, scope: Scope) -> Value:
        best = min if tree.function == "min" else max
        match tree:
            case s.Fold("all", s.Generator() as generator):
                return all(self.visit_Generator(generator, scope, until=False))
            case s.Fold("any", s.Generator() as generator):
                return any(self.visit_Generator(generator, scope, until=True))
            case s.Fold("count" | "sum", over):
                return sum(self.evaluate(over, scope))
            case s.Fold(_, s.Generator(element, clauses), key) if key:
                pairs = self.evaluate(s.Generator(s.MakeRecord(t.Record(()), (element, key)), clauses), scope)
                return best(values.required(pairs, pairs), key=operator.itemgetter(1))[0]
        found = self.evaluate(tree.over, scope)
        return best(values.required(found, found))

    def visit_For(self, tree: s.For, scope: Scope) -> None:
        def body(inner: Scope) -> None:
            self.catch("continue", self.evaluate, tree.body, inner)

        self.catch("break", self.for_each, [tree.clause], scope, body)

    def visit_While(self, tree: s.While, scope: Scope) -> None:
        def body() -> bool:
            inner = self.test(tree.condition, scope)
            if inner is not None:
                self.catch("continue", self.evaluate, tree.body, inner)
            return inner is not None

        self.catch("break", self.repeat, body)

    # Statements.

    def run(self, body: s.Block, scope: Scope) -> Value:
        return self.catch("return", self.evaluate, body, scope)

    def visit_Call(self, tree: s.Call, scope: Scope) -> Value:
        function = self.model.functions[tree.function]
        types = dict(function.parameters)
        inner = {"me": self.node[1]} if self.node else {}
        for name, argument in zip(tree.names or types, tree.arguments):
            if isinstance(types[name], t.LOCKS):
                inner[name] = self.locate(argument, scope)
            else:
                inner[name] = stored(types[name], self.evaluate(argument, scope))
        if function.implements:
            self.once(self.invoke, function.implements, tuple(inner[name] for name in types))
        result = self.run(function.body, inner)
        result = stored(function.result, result) if function.result else None
        if function.implements:
            self.respond(function.result, result)
        return result

    def visit_Jump(self, tree: s.Jump, scope: Scope) -> None:
        raise Jumped(tree.keyword, self.evaluate(tree.value, scope) if tree.value else None)

    def visit_Block(self, tree: s.Block, scope: Scope) -> Value:
        result = None
        for statement in tree.statements:
            result = self.evaluate(statement, scope)
            scope = self.scope_after(statement, result, scope)
        return result

    def scope_after(self, statement: s.Tree, result: Value, scope: Scope) -> Scope:
        """A statement that binds a name yields its value."""
        match statement:
            case s.Let(pattern):
                return matched(pattern, result, scope) or scope
            case s.Choose(clause):
                return {**scope, clause.name: result}
            case s.Var(name, kind):
                return {**scope, name: Place(self.new_slot(lambda: result), kind, "local")}
            case s.Labelled(_, inner):
                return self.scope_after(inner, result, scope)
        return scope

    def visit_Let(self, tree: s.Let, scope: Scope) -> Value:
        value = self.evaluate(tree.value, scope)
        return stored(tree.type, value) if tree.type else value

    def visit_Var(self, tree: s.Var, scope: Scope) -> Value:
        return self.initial_value(tree.type, tree.value, scope)

    def initial_value(self, kind: t.Type, tree: s.Tree | None, scope: Scope) -> Value:
        if tree is None:
            return values.default(kind)
        if isinstance(kind, t.Array) and isinstance(tree, s.Literal):
            return values.collect(kind, [self.initial_value(kind.element, tree, scope)] * len(values.every(kind.index)))
        return stored(kind, self.evaluate(tree, scope))

    def visit_If(self, tree: s.If, scope: Scope) -> Value:
        inner = self.test(tree.condition, scope)
        if inner is not None:
            return self.evaluate(tree.then, inner)
        return self.evaluate(tree.otherwise, scope) if tree.otherwise else None

    def visit_Match(self, tree: s.Match, scope: Scope) -> Value:
        subject = self.evaluate(tree.subject, scope)
        for arm in tree.arms:
            inner = matched(arm.pattern, subject, scope)
            if inner is not None and (inner := self.test(arm.guard, inner)) is not None:
                return self.evaluate(arm.body, inner)
        raise ValueError(f"no arm takes {subject}")

    def visit_Assign(self, tree: s.Assign, scope: Scope) -> None:
        if tree.operator:
            place = self.locate(tree.place, scope)
            old, change = self.once(self.read, place), self.evaluate(tree.value, scope)
            self.write(place, values.BINARY[tree.operator](old, change))
        else:
            value = self.evaluate(tree.value, scope)
            match tree.place:
                case s.Index(_, t.Array(_, element)):
                    values.stored(element, value)
                case s.Field(_, record, position):
                    values.stored(record.fields[position], value)
            self.write(self.locate(tree.place, scope), value)

    def visit_Assert(self, tree: s.Assert, scope: Scope) -> None:
        if not self.evaluate(tree.condition, scope):
            self.false_assertions.append(tree.name)

    def visit_Await(self, tree: s.Await, scope: Scope) -> None:
        self.require(tree.condition, scope)

    def visit_Choose(self, tree: s.Choose, scope: Scope) -> Value:
        chosen = self.choices.pick(values.in_order(self.evaluate(tree.clause.domain, scope)))
        self.require(tree.clause.condition, {**scope, tree.clause.name: chosen})
        return chosen

    # Methods.

    def visit_Method(self, tree: s.Method, scope: Scope) -> Value:
        place = self.locate(tree.receiver, scope)
        if isinstance(place.type, t.LOCKS):
            return self.use_lock(place, tree.name, *(self.locate(mutex, scope) for mutex in tree.arguments))
        return self.use_method(place, tree, self.evaluate_all(tree.arguments, scope))

    def use_method(self, place: Place, tree: s.Method, arguments: tuple[Value, ...]) -> Value:
        match tree.name:
            case "load":
                return self.read(place)
            case "store":
                return self.write(place, *arguments)
        new, result = values.apply_method(place.type, self.read(place), tree.name, arguments)
        self.write(place, new)
        return result

    def use_lock(self, place: Place, method: str, *_: Place) -> Value:
        """A semaphore holds its number of permits, and a condvar its waiters."""
        old = self.read(place)
        match place.type, method:
            case t.Semaphore(), "acquire" if old == 0:
                raise Disabled
            case t.Semaphore(), "acquire" | "try_acquire":
                self.write(place, max(old - 1, 0))
                return old > 0
            case t.Semaphore(at_most=at_most), "release":
                if old == at_most:
                    raise Failure("overflow")
                self.write(place, old + 1)
            case t.Condvar(), "notify_one" if old:
                self.write(place, old - {self.choices.pick(sorted(old, key=str))})
            case t.Condvar(), "notify_all":
                self.write(place, frozenset())
        return None

    # Operations of a spec.

    def visit_Invoke(self, tree: s.Invoke, scope: Scope) -> None:
        self.invoke(tree.operation, self.evaluate_all(tree.arguments, scope))

    def visit_Respond(self, tree: s.Respond, scope: Scope) -> None:
        self.respond(tree.type, self.evaluate(tree.value, scope) if tree.value else None)

    def invoke(self, operation: str, arguments: tuple[Value, ...]) -> None:
        if ("operation", self.actor) in self.state:
            raise Failure("misuse")
        self.state["operation", self.actor] = operation
        self.record(self.model.operation(operation).name, arguments)

    def respond(self, kind: t.Type | None, result: Value) -> None:
        operation = self.state.pop(("operation", self.actor), None)
        if operation is None or (kind is None) != (self.model.operation(operation).result is None):
            raise Failure("misuse")
        if kind != self.model.operation(operation).result:
            raise Unspecified  # what a result of another type means
        self.record(None, result)

    def record(self, function: str | None, value: Value) -> None:
        assert self.actor
        if len(self.events) == MOST_EVENTS:
            raise Failure("other")
        self.events.append(Event(self.actor, function, value))

    # Messages.

    def visit_Send(self, tree: s.Send, scope: Scope) -> None:
        message = stored(tree.message.enum, self.evaluate(tree.message, scope))
        self.send(message, self.evaluate(tree.receiver, scope))

    def visit_Broadcast(self, tree: s.Broadcast, scope: Scope) -> None:
        message = stored(tree.message.enum, self.evaluate(tree.message, scope))
        for receiver in instances(self.model.nodes[tree.node]):
            if not (tree.others and receiver == self.node):
                self.send(message, receiver)

    def send(self, message: Value, receiver: Actor) -> None:
        network = self.model.network
        assert network
        key = ("channel", self.node, receiver)
        messages = (*self.state.get(key, ()), message)
        if network.kind == "persistent":
            self.state[key] = values.ascending(set(messages))
            if 0 < network.capacity < len(self.state[key]):
                raise Failure("overflow")
        elif len(messages) > network.capacity and "blocking" in network.options:
            self.waits_for_room = True
            raise Disabled
        elif len(messages) > network.capacity:
            raise Failure("overflow")
        else:
            self.state[key] = messages if network.kind == "fifo" else values.ascending(messages)
