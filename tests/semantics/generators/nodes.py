"""Models of nodes, on every kind of network."""

import random
from dataclasses import replace
from typing import NamedTuple

from generators.builder import BIT, Production, need
from generators.context import Binding, Context, Owner
from generators.statements import Piece, Statements
from language import syntax as s
from language import types as t


class Route(NamedTuple):
    sender: Owner
    message: int
    receiver: Owner


class Nodes(Statements):
    def __init__(self, dice: random.Random) -> None:
        super().__init__(dice)
        self.messages = t.Enum(())
        self.routes: list[Route] = []
        self.members: dict[Owner, list[Binding]] = {}
        self.crashing: list[Owner] = []
        self.resends = self.chance(0.3)

    def build(self) -> s.Program:
        self.add_constants()
        if self.chance(0.25):
            self.add_global(self.scalar_type(), self.pick(["", "ghost"]))
        self.add_nodes(self.pick([1, 2, 2]))
        if any(binding.is_state and not binding.ghost for binding in self.globals):
            self.declarations.append(self.rule(self.step_context(), 0))
            self.add_constraint()
        return self.program()

    def add_nodes(self, count: int) -> None:
        nodes = [Owner(name, None) for name in ["Client", "Server"][:count]]
        if self.chance(0.45):
            nodes[0] = Owner("Client", self.index_type())
        self.messages = t.Enum(tuple(self.message(name) for name in ["Ping", "Pong"][: self.pick([1, 2])]))
        self.routes = [Route(self.pick(nodes), case, self.pick(nodes)) for case in range(len(self.messages.cases))]
        if self.chance(0.3):
            self.routes.append(Route(self.routes[0].receiver, 0, self.routes[0].sender))
        self.crashing = [self.pick(nodes)] if self.chance(0.25) else []
        variables = {node: self.node_variables(node) for node in nodes}
        self.declarations += [self.network(), *(self.node(node, variables[node]) for node in nodes)]

    def message(self, name: str) -> t.Case:
        fields = self.pick([(), (), (BIT,), (t.BOOL,), (self.flat_type(),)])
        return t.Case(name, (*fields, BIT), ghosts=1) if self.chance(0.15) else t.Case(name, fields)

    def network(self) -> s.Network:
        if self.chance(0.15):
            return s.Network(self.messages, "persistent")
        odds = {"lossy": 0.5 if self.resends else 0.15, "duplicating": 0.25, "blocking": 1 if self.resends else 0.6}
        options = tuple(option for option, probability in odds.items() if self.chance(probability))
        return s.Network(self.messages, self.pick(["fifo", "unordered"]), self.pick([1, 2]), options)

    def node_variables(self, node: Owner) -> list[s.Variable]:
        declared = [self.variable(self.scalar_type(), "durable" if node in self.crashing and self.chance(0.4) else "")]
        if not node.index_type and self.chance(0.6):
            declared.append(self.variable(self.pick([t.BOOL, self.any_type()]), self.pick(["", "", "ghost"])))
        if node.index_type and self.chance(0.3):
            binding = Binding(self.fresh("x"), node.index_type, is_state=True, mutable=True)
            declared.append((s.Variable(binding.name, binding.type, s.Name("me")), binding))
        self.members[node] = [binding for _, binding in declared]
        return [variable for variable, _ in declared]

    def visible_in_functions(self, context: Context) -> tuple[Binding, ...]:
        node = context.node
        if not node:
            return tuple(self.globals)
        others = [replace(b, owner=other) for other in self.members if other != node for b in self.members[other]]
        me = [Binding("me", node.index_type)] if node.index_type else []
        return (*self.globals, *(binding for binding in others if binding.ghost), *me, *self.members[node])

    def node(self, node: Owner, variables: list[s.Variable]) -> s.Node:
        context = replace(self.step_context(), node=node)
        context = replace(context, bindings=self.visible_in_functions(context))
        members: list[s.Tree] = [*variables]
        outgoing = [route for route in self.routes if route.sender == node]
        if outgoing:
            started = s.Name(self.fresh("started"))
            body = s.block(s.Assign(started, s.TRUE), *(self.send(context, route) for route in outgoing))
            members += [s.Variable(started.name, t.BOOL), s.Rule(self.fresh("r"), (), s.Unary("not", started), body)]
        if self.chance(0.25):
            members.append(self.rule(context, 1))
        if outgoing and self.resends:
            members.append(s.Rule(self.fresh("r"), (), None, s.block(self.send(context, self.pick(outgoing)))))
        for route in self.routes:
            if route.receiver == node:
                members += self.handlers(context, route)
        members += self.functions_of(node.name)
        crashes = self.pick([1, 1, 2]) if node in self.crashing else 0
        return s.Node(node.name, node.index_type, tuple(members), crashes, restarts=self.chance(0.6))

    def handlers(self, context: Context, route: Route) -> list[s.Tree]:
        """Fairness is subtle where handlers compete for a message and some keep it going round."""
        fairnesses = self.pick([[self.fairness()]] * 3 + [[self.fairness(), self.fairness()], ["optional", "strong"]])
        answers = [back for back in self.routes if back.sender == route.receiver]
        members: list[s.Tree] = []
        for fairness in fairnesses:
            bound: list[Binding] = []
            case = self.messages.cases[route.message]
            plain = len(case.fields) - case.ghosts
            parts = [self.part_pattern(field, bound, refutable=0.15) for field in case.fields[:plain]]
            for field in case.fields[plain:]:
                bound.append(Binding(self.fresh("p"), field, ghost=True))
                parts.append(s.Name(bound[-1].name))
            sender = self.sender(route.sender, bound) if self.chance(0.6) else None
            guard, inner = self.guard(context.plus(*bound), 0.2)
            body = self.block(inner, self.pick([0, 0, 1])).statements
            if fairness != "optional" and not route.receiver.index_type and self.chance(0.35):
                # Whether this flag must be set in the end is a matter of fairness.
                members.append(s.Variable(flag := self.fresh("latch"), t.BOOL))
                body = (s.Assign(s.Name(flag), s.TRUE),)
            if answers and self.chance(0.85 if fairness == "optional" else 0.3):
                body += (self.send(inner, self.pick(answers)),)
            pattern = s.CasePattern(self.messages, route.message, tuple(parts))
            members.append(s.Handler(pattern, sender, guard, s.Block(body), fairness))
        return members

    def sender(self, node: Owner, bound: list[Binding]) -> s.Instance:
        if not node.index_type:
            return s.Instance(node.name)
        bound.append(Binding(self.fresh("who"), node.index_type))
        return s.Instance(node.name, s.Name(bound[-1].name))

    def send(self, context: Context, route: Route) -> s.Tree:
        case = self.messages.cases[route.message]
        contexts = [context.pure()] * (len(case.fields) - case.ghosts) + [context.ghostly()] * case.ghosts
        fields = tuple(self.value(inner, kind, 0, hinted=True) for inner, kind in zip(contexts, case.fields))
        message, receiver = s.MakeCase(self.messages, route.message, fields), route.receiver
        others = receiver == route.sender and self.chance(0.6)
        return self.one_of(
            (2, lambda: s.Send(message, self.instance(context, receiver))),
            (bool(receiver.index_type), lambda: s.Broadcast(message, receiver.name, others)),
        )

    def family_statements(self, context: Context, depth: int) -> list[Production[Piece]]:
        def send() -> Piece:
            need(context.has_effects)
            route = self.pick([route for route in self.routes if route.sender == context.node])
            return [self.send(context, route)], context

        return [(1.5, send), *super().family_statements(context, depth)]

    def family_values(self, context: Context, kind: t.Type, depth: int) -> list[Production[s.Tree]]:
        def crashed() -> s.Tree:
            return s.Member(self.instance(context, self.pick(self.crashing)), "crashed")

        def network_is_busy() -> s.Tree:
            # Counting a set of messages reads their ghost fields.
            need(self.routes and not context.node and not any(case.ghosts for case in self.messages.cases))
            return s.Binary(">", s.Unary(".size", s.InFlight()), s.Literal(self.pick([0, 1])))

        may_ask = kind == t.BOOL and context.reads_state and not context.in_thread
        return [(may_ask, crashed), (2 * may_ask, network_is_busy), *super().family_values(context, kind, depth)]
