"""Specs of small objects, and threads or nodes that implement them, rightly or not. Each calls only a few times."""

import random
from dataclasses import replace

from generators.builder import BIT, SHIFTED, SMALL, need, wrapped_successor
from generators.context import Binding, Context
from generators.members import ME, equal, is_not_empty
from generators.nodes import Nodes
from generators.ordered import Ordered
from generators.statements import Statements
from generators.threads import Threads
from language import syntax as s
from language import types as t

HELD, GIVEN, WAS = s.Name("held"), s.Name("given"), s.Name("was")
# What to do before a call, and its arguments.
Arguments = tuple[list[s.Tree], tuple[s.Tree, ...]]


def operation(name: str, given: t.Type | None, result: t.Type | None, *body: s.Tree) -> s.Function:
    return s.Function(name, ((GIVEN.name, given),) if given else (), result, s.block(*body))


def passed_on(function: s.Function) -> tuple[s.Tree, ...]:
    return tuple(s.Name(name) for name, _ in function.parameters)


def response(function: s.Function, result: s.Tree) -> s.Tree:
    return s.Respond(result if function.result else None, function.result)


class Objects(Statements):
    """The model has the spec's variables and functions under the same names, and runs them more or less atomically."""

    def __init__(self, dice: random.Random) -> None:
        super().__init__(dice)
        self.helpers: list[s.Function] = []
        self.uses_ids = self.chance(0.5)
        stock = [self.register, self.register, self.queue, self.pool, self.ownership, self.anything, self.anything]
        self.held, self.operations = self.one_of(*((1, make) for make in stock))

    def register(self) -> tuple[s.Variable, list[s.Function]]:
        keep, store = s.Let(WAS, HELD, SMALL), s.Assign(HELD, GIVEN)
        lower = [s.Await(s.Binary(">", HELD, s.Literal(0))), s.Assign(HELD, s.Literal(0))]
        guess = [s.Choose(s.Clause("below", s.Binary("..", s.Literal(0), HELD))), s.Name("below")]
        writers = [
            operation("write", SMALL, None, store),
            operation("swap", SMALL, SMALL, keep, store, WAS),
            operation("bump", None, SMALL, keep, s.Assign(HELD, wrapped_successor(WAS, SMALL)), WAS),
            operation("raise", None, None, s.Assign(HELD, wrapped_successor(HELD, SMALL))),
        ]
        readers = [operation("read", None, SMALL, HELD)] * 3
        readers += [operation("take", None, None, *lower), operation("guess", None, SMALL, *guess)]
        return s.Variable(HELD.name, SMALL), [self.pick(writers), self.pick(readers)]

    def queue(self) -> tuple[s.Variable, list[s.Function]]:
        pop = s.Method(HELD, self.pick(["pop", "pop_back"]))
        polling = [s.If(s.Unary("not", is_not_empty(HELD)), s.block(s.Jump("return", s.NONE))), pop]
        takers = [operation("poll", None, t.Optional(BIT), *polling)]
        takers.append(operation("take", None, BIT, s.Await(is_not_empty(HELD)), pop))
        put = operation("put", BIT, None, s.Method(HELD, "push", (GIVEN,)))
        return s.Variable(HELD.name, t.Queue(BIT, self.pick([2, 4, 4]))), [put, self.pick(takers)]

    def pool(self) -> tuple[s.Variable, list[s.Function]]:
        kind = self.id if self.uses_ids else BIT
        taking = [s.Choose(s.Clause(WAS.name, HELD)), s.Method(HELD, "remove", (WAS,)), WAS]
        adding = [s.Let(WAS, s.Binary("in", GIVEN, HELD)), s.Method(HELD, "add", (GIVEN,)), WAS]
        operations = [operation("put", kind, t.BOOL, *adding), operation("take", None, t.Optional(kind), *taking)]
        return s.Variable(HELD.name, t.Set(kind, self.pick([0, 2]))), operations

    def ownership(self) -> tuple[s.Variable, list[s.Function]]:
        self.uses_ids = True
        claiming = [s.If(equal(HELD, s.NONE), s.block(s.Assign(HELD, GIVEN), s.Jump("return", s.TRUE))), s.FALSE]
        kind = t.Optional(self.id)
        others = [operation("holder", None, kind, HELD), operation("free", None, None, s.Assign(HELD, s.NONE))]
        return s.Variable(HELD.name, kind), [operation("claim", self.id, t.BOOL, *claiming), self.pick(others)]

    def anything(self) -> tuple[s.Variable, list[s.Function]]:
        """Random code, by a generator that knows nothing of locks or labels, which a spec cannot have."""
        writer = Statements(self.dice)
        writer.id, writer.names, writer.uses_ids = self.id, 500, False
        kind = self.pick([SMALL, SMALL, writer.any_type()])
        writer.globals.append(Binding(HELD.name, kind, is_state=True, mutable=True))
        context = replace(writer.step_context(), may_fail=False, in_thread=True, takes_steps=True)
        operations = [writer.function(context, None), writer.function(context, self.pick([kind, t.BOOL]))]
        self.helpers = [function for function in writer.functions_of(None) if function not in operations]
        self.refusals |= writer.refusals
        return s.Variable(HELD.name, kind), operations

    def spec(self) -> list[s.Tree]:
        members: list[s.Tree] = [self.held, *self.operations, *self.helpers]
        if self.held.type == SMALL and self.chance(0.2):
            # Of several initial states, one that explains the history is enough.
            members.append(s.Init(((GIVEN.name, self.pick([BIT, SHIFTED])),), None, s.block(s.Assign(HELD, GIVEN))))
        if isinstance(self.held.type, t.Queue) and self.chance(0.2):
            members[0] = replace(self.held, type=replace(self.held.type, capacity=self.pick([1, 2])))
        return [s.copied(s.Spec("Object", tuple(members))), s.Linearizable("Object")]

    def arguments(self, function: s.Function, has_an_identity: bool, may_choose: bool = True) -> Arguments:
        first: list[s.Tree] = []
        found: list[s.Tree] = []
        for _, kind in function.parameters:
            if kind == self.id and has_an_identity:
                found.append(ME)
            elif kind == self.id or (kind in (SMALL, t.BOOL) and self.chance(0.15 * may_choose)):
                found.append(s.Name(name := self.fresh("v")))
                first.append(s.Choose(s.Clause(name, s.Every(kind))))
            else:
                found.append(self.value(Context(reads_state=False), kind, 0, hinted=True))
        return first, tuple(found)

    def calling(self, function: s.Function, has_an_identity: bool) -> list[s.Tree]:
        first, arguments = self.arguments(function, has_an_identity)
        call = s.Call(f"do_{function.name}", arguments)
        return [*first, s.Let(s.Name(self.fresh("v")), call) if function.result else call]


class ThreadObjects(Objects, Threads):
    def build(self) -> s.Program:
        is_atomic = isinstance(self.held.type, t.Range | t.Optional) and self.chance(0.8)
        self.declarations += [replace(self.held, kind="atomic" * is_atomic), *self.operations, *self.helpers]
        self.declarations += [s.Variable("guard", t.Mutex()), s.Variable("other", t.BOOL, kind="atomic")]
        self.globals += [Binding(name, t.BOOL, atomic=True) for name in ["other"] + [HELD.name] * is_atomic]
        usual = self.pick(["bare", "bare", "atomic", "locked"])
        for function in self.operations:
            self.declarations.append(self.wrapper(function, usual if self.chance(0.8) else "bare"))
        index = self.id if self.uses_ids else self.pick([None, None, BIT])
        counts = [self.pick([1, 2, 2])] if index else self.pick([[1, 2], [2, 2], [1, 3], [1, 1, 1], [1, 1, 2]])
        for name, count in zip(["One", "Two", "Three"], counts):
            chosen = [self.pick(self.operations) for _ in range(count)]
            chosen[0] = self.operations[0] if name == "One" else chosen[0]
            body = [statement for function in chosen for statement in self.calling(function, index == self.id)]
            body += [s.Respond()] * (not chosen[0].result and self.chance(0.04))
            self.declarations.append(s.Thread(name, index, s.block(*body)))
        return self.program().plus(*self.spec())

    def wrapper(self, function: s.Function, protection: str) -> s.Function:
        call, result = s.Call(function.name, passed_on(function)), s.Name("result")
        work: s.Tree = s.Assign(result, call) if function.result else call
        start = s.Invoke(f"Object.{function.name}", passed_on(function))
        end = response(function, result)
        pause = self.pick([s.Labelled(self.fresh("l"), s.Block()), s.Assign(s.Name("other"), s.TRUE)])

        def protected(*code: s.Tree) -> list[s.Tree]:
            if protection == "bare":
                return list(code)
            return [s.Atomic(s.block(*code)) if protection == "atomic" else s.Locked(s.Name("guard"), s.block(*code))]

        code: list[s.Tree] = self.one_of(
            (5, lambda: protected(work)),
            (1, lambda: self.dice.sample([pause, s.If(s.TRUE, s.block(*protected(work)))], 2)),
            (2, lambda: [start, *protected(work), end]),
            (1, lambda: protected(start, work, end)),
            # In these the work is done outside the operation, which only another thread can tell.
            (2, lambda: [*protected(work), start, *[pause] * self.chance(0.5), end]),
            (4 * (not function.result), lambda: [start, *[pause] * self.chance(0.5), end, *protected(work)]),
        )
        implements = "" if s.has(s.block(*code), s.Invoke) else start.operation
        if function.result:
            last = s.Jump("return", result) if self.chance(0.3) else result
            code = [s.Var(result.name, function.result, None), *code, last]
        return s.Function(f"do_{function.name}", function.parameters, function.result, s.block(*code), implements)


class OrderedObjects(Ordered, ThreadObjects):
    pass


class StagedObjects(Objects):
    """A call takes three rules of a node. A note of it that survives a crash lets it take effect after later calls."""

    def build(self) -> s.Program:
        index = self.pick([None, None, None, self.id])
        calls, busy = s.Name("calls"), s.Name("busy")
        members: list[s.Tree] = [s.Variable(calls.name, t.Range(0, 3), kind="durable"), s.Variable(busy.name, t.BOOL)]
        for number, position in enumerate([0, 1] if index else self.pick([[0, 1], [0, 1, 1], [0, 0, 1], [1, 0, 1]])):
            function = self.operations[position]
            first, arguments = self.arguments(function, index is not None, may_choose=False)
            need(not first)
            noted, answer = s.Name(self.fresh("noted")), s.Name(self.fresh("answer"))
            members.append(s.Variable(noted.name, t.BOOL, kind="durable" * self.chance(0.7)))
            members += [s.Variable(answer.name, function.result)] if function.result else []
            call = s.Call(function.name, arguments)
            start = [s.Invoke(f"Object.{function.name}", arguments), s.Assign(calls, s.Literal(1), "+")]
            start += [s.Assign(busy, s.TRUE), s.Assign(noted, s.TRUE)]
            work = [s.Assign(answer, call) if function.result else call, s.Assign(noted, s.FALSE)]
            may_end = s.Binary("and", busy, equal(calls, number + 1))
            may_end = may_end if self.chance(0.2) else s.Binary("and", may_end, s.Unary("not", noted))
            stages = [(s.Binary("and", equal(calls, number), s.Unary("not", busy)), start), (noted, work)]
            stages.append((may_end, [s.Assign(busy, s.FALSE), response(function, answer)]))
            members += [s.copied(s.Rule(self.fresh("r"), (), guard, s.block(*body))) for guard, body in stages]
        is_volatile = not index and self.chance(0.2)
        (members if is_volatile else self.declarations).extend([self.held, *self.operations, *self.helpers])
        self.declarations.append(s.Node("Client", index, tuple(members), 1 if index else self.pick([1, 2]), True))
        return self.program().plus(*self.spec())


class NodeObjects(Objects, Nodes):
    """A server holds the object. Message 2n asks for operation n, and the next one answers."""

    def build(self) -> s.Program:
        cases = []
        for function in self.operations:
            cases.append(t.Case(f"Ask_{function.name}", tuple(kind for _, kind in function.parameters)))
            cases.append(t.Case(f"Done_{function.name}", (function.result,) if function.result else ()))
        self.messages = t.Enum(tuple(cases))
        index = self.id if self.uses_ids and self.chance(0.6) else self.pick([None, None, BIT])
        options = tuple(option for option in ["lossy", "duplicating"] if self.chance(0.12))
        network = s.Network(self.messages, self.pick(["fifo", "unordered"]), self.pick([1, 2]), (*options, "blocking"))
        self.declarations.append(s.Network(self.messages, "persistent", 3) if self.chance(0.1) else network)
        self.declarations += [self.client(index), self.server(index)]
        return self.program().plus(*self.spec())

    def client(self, index: t.Type | None) -> s.Node:
        calls, busy, answer = s.Name("calls"), s.Name("busy"), s.Name("answer")
        crashes = int(self.chance(0.15 if index else 0.5))
        members: list[s.Tree] = [s.Variable(calls.name, t.Range(0, 3), kind="durable" * (crashes and self.chance(0.8)))]
        members.append(s.Variable(busy.name, t.BOOL, kind="durable" * (crashes and self.chance(0.1))))
        # Each operation is invoked somewhere, or else the handler that responds to it would be refused.
        plan = self.pick([[[0], [1]], [[0], [0, 1]], [[0], [0], [1]], [[0], [1], [1]]])
        for number, positions in enumerate([[0, 1]] if index else plan):
            for position in positions:
                function = self.operations[position]
                first, arguments = self.arguments(function, index == self.id)
                ending = s.Respond() if not function.result and self.chance(0.25) else s.Assign(busy, s.TRUE)
                ask = s.Send(s.MakeCase(self.messages, 2 * position, arguments), s.Instance("Server"))
                start = s.Invoke(f"Object.{function.name}", arguments)
                guard = equal(calls, number)
                guard = guard if self.chance(0.03) else s.Binary("and", guard, s.Unary("not", busy))
                body = s.block(*first, start, s.Assign(calls, s.Literal(1), "+"), s.copied(ask), ending)
                members.append(s.Rule(self.fresh("r"), (), guard, body, self.fairness()))
        for position, function in enumerate(self.operations):
            pattern = s.CasePattern(self.messages, 2 * position + 1, (answer,) if function.result else ())
            body = s.block(s.Assign(busy, s.FALSE), response(function, answer))
            members.append(s.Handler(pattern, None, busy if self.chance(0.85) else None, body))
        return s.Node("Client", index, tuple(members), crashes, restarts=self.chance(0.85))

    def server(self, index: t.Type | None) -> s.Node:
        crashes = int(self.chance(0.25))
        members: list[s.Tree] = [replace(self.held, kind="durable" * (crashes and self.chance(0.4)))]
        members += [*self.operations, *self.helpers]
        client = s.Instance("Client", s.Name("who") if index else None)
        for position, function in enumerate(self.operations):
            call = s.Call(function.name, passed_on(function))
            work = s.Let(s.Name("answer"), call) if function.result else call
            done = s.MakeCase(self.messages, 2 * position + 1, (s.Name("answer"),) if function.result else ())
            pattern = s.CasePattern(self.messages, 2 * position, passed_on(function))
            members.append(s.Handler(pattern, client, None, s.block(work, s.Send(done, client))))
        if self.chance(0.5):
            members += self.own_calls(self.pick(self.operations))
        return s.Node("Server", None, tuple(members), crashes, restarts=self.chance(0.85))

    def own_calls(self, function: s.Function) -> list[s.Tree]:
        """Four calls in one step are as many as it may have."""
        called, body = s.Name("called"), s.block(s.Call(function.name, passed_on(function)))
        wrapper = replace(function, name=f"do_{function.name}", body=body, implements=f"Object.{function.name}")
        calls = [statement for _ in range(self.pick([1] * 8 + [4, 5])) for statement in self.calling(function, False)]
        rule = s.Rule(self.fresh("r"), (), s.Unary("not", called), s.block(s.Assign(called, s.TRUE), *calls))
        return [s.Variable(called.name, t.BOOL), wrapper, rule]
