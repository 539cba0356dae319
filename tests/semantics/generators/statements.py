"""Random statements, and functions, which are written when a call needs one."""

import random
from collections.abc import Callable
from dataclasses import replace

from generators.builder import BIT, SHAPE, SIDE, SMALL, Production, literal, need, wrapped_successor
from generators.context import Binding, Context
from generators.expressions import Expressions, element_type
from language import syntax as s
from language import types as t

# Some statements, and the context of what follows them.
Piece = tuple[list[s.Tree], Context]


class Statements(Expressions):
    def __init__(self, dice: random.Random) -> None:
        super().__init__(dice)
        self.functions: list[tuple[Context, s.Function]] = []
        self.calls_under_way = 0
        self.omits_types = False

    def family_statements(self, context: Context, depth: int) -> list[Production[Piece]]:
        return []

    def size(self, context: Context) -> int:
        """How deep an expression may be. In a thread each read multiplies the states."""
        return self.pick([0, 1, 1] if context.takes_steps else [1, 1, 2])

    def statements(self, context: Context, depth: int, count: int) -> Piece:
        written: list[s.Tree] = []
        for _ in range(count):
            more, context = self.statement(context, depth)
            written += more
        return written, context

    def block(self, context: Context, depth: int) -> s.Block:
        """A block that ends in an effect, so that what it binds may be used and it is no slip."""
        written, context = self.statements(context, depth, self.pick([0, 0, 1, 1, 2] if depth > 0 else [0, 0, 1]))
        return s.block(*written, self.change(context))

    def statement(self, context: Context, depth: int) -> Piece:
        def alone(make: Callable[[], s.Tree]) -> Callable[[], Piece]:
            return lambda: ([make()], context)

        def branch(inner: Context) -> s.Block:
            return self.block(inner, depth - 1)

        nested, effects = depth > 0, context.has_effects
        return self.one_of(
            (5, alone(lambda: self.change(context))),
            (1.5 * effects, alone(lambda: self.ghost_change(context))),
            (2.5, lambda: self.local(context)),
            (0.2 * effects, alone(lambda: self.hiding_local(context))),
            (6 * effects * self.omits_types, lambda: self.through_an_untyped_local(context)),
            (context.may_fail, alone(lambda: self.assertion(context))),
            (1.2 * effects, lambda: self.choice(context)),
            (0.6 * effects, alone(lambda: self.waiting(context))),
            (5 * context.in_loop + 0.5 * context.may_return, alone(lambda: self.jump(context))),
            (1.3 * nested * effects, alone(lambda: self.call(context, None, depth))),
            (2 * nested, alone(lambda: self.if_statement(context, branch))),
            (0.7 * nested, alone(lambda: self.matching(context, 0, branch))),
            (1.2 * nested, alone(lambda: self.for_loop(context, depth))),
            (0.6 * nested, lambda: self.counted_loop(context, depth)),
            (0.1 * self.risk * context.may_fail * (not context.in_thread), alone(lambda: self.endless_loop(context))),
            *self.family_statements(context, depth),
        )

    # Changes.

    def change(self, context: Context) -> s.Tree:
        return self.retry(lambda: self.some_change(context))

    def some_change(self, context: Context) -> s.Tree:
        place = self.place(context, lambda _: True, 1, writing=True)
        kind, size = place.type, self.size(context)
        is_number = isinstance(kind, t.Range | t.Int)
        danger = self.risk * context.may_fail

        def assignment() -> s.Tree:
            value = self.risky(context, kind, size, hinted=True)
            need(value != place.tree)
            return s.Assign(place.tree, value)

        def next_value() -> s.Tree:
            if isinstance(kind, t.Range):
                return s.Assign(place.tree, wrapped_successor(place.tree, kind))
            need(kind == t.BOOL)
            return s.Assign(place.tree, s.Unary("not", place.tree))

        def compound() -> s.Tree:
            return s.Assign(place.tree, self.value(context, BIT, size - 1), self.pick("++-"))

        return self.one_of(
            (3, assignment),
            (2.5, next_value),
            (is_number * (3 if kind == t.INT else danger), compound),
            (9 * isinstance(kind, t.COLLECTIONS), lambda: self.collection_change(context, place.tree, kind)),
        )

    def collection_change(self, context: Context, place: s.Tree, kind: t.Type) -> s.Tree:
        def method(name: str, *arguments: s.Tree) -> s.Tree:
            return s.Method(place, name, arguments)

        def checked(operator: str, size: int, change: s.Tree) -> s.Tree:
            if context.may_fail and self.chance(0.5 * self.risk):
                return change
            return s.If(s.Binary(operator, s.Unary(".size", place), s.Literal(size)), s.block(change))

        def grow() -> s.Tree:
            name = self.pick(["push", "push", "push_front"]) if isinstance(kind, t.Queue) else "add"
            change = method(name, self.risky(context, element, self.size(context) - 1, hinted=True))
            assert isinstance(kind, t.COLLECTIONS)
            return checked("<", kind.capacity, change) if kind.capacity else change

        element, is_queue = element_type(kind), isinstance(kind, t.Queue)
        return self.one_of(
            (6, grow),
            (1.5, lambda: method("remove", self.value(context, element, 0, hinted=True))),
            (0.7, lambda: method("remove", self.wider(context, element))),
            (0.5, lambda: method("clear")),
            (2 * is_queue, lambda: checked(">", 0, method(self.pick(["pop", "pop_back"])))),
            (is_queue, lambda: method("truncate", self.risky(context, SMALL, 0))),
        )

    def ghost_context(self, context: Context) -> Context:
        # Whether a thread takes a step must not depend on a ghost.
        return replace(context.ghostly(), reads_state=context.reads_state and not context.in_thread)

    def ghost_change(self, context: Context) -> s.Tree:
        ghostly = self.ghost_context(context)

        def recording() -> s.Tree:
            place = self.place(ghostly, lambda _: True, 0, writing=True)
            return s.Assign(place.tree, self.value(context, place.type, self.size(context), hinted=True))

        return self.one_of(
            (2, recording),
            (2, lambda: self.change(ghostly)),
            (0.5, lambda: self.if_statement(ghostly, lambda inner: s.block(self.change(inner)))),
        )

    # Locals.

    def local(self, context: Context) -> Piece:
        name, size = self.fresh("v"), self.size(context)
        kind = self.pick([binding.type for binding in context.bindings] + [self.flat_type(), self.any_type()])

        def typed() -> Piece:
            value = self.risky(context, kind, size, hinted=True)
            return [s.Let(s.Name(name), value, kind)], self.binds(context, [Binding(name, kind)])

        def untyped() -> Piece:
            value = self.value(context, kind, size)
            return [s.Let(s.Name(name), value)], self.binds(context, [Binding(name, kind, inferred=True)])

        def taken_apart() -> Piece:
            whole = t.Record((kind, self.scalar_type()))
            parts = [Binding(self.fresh("v"), field, inferred=True) for field in whole.fields]
            pattern = s.TuplePattern(tuple(s.Name(part.name) for part in parts))
            return [s.Let(pattern, self.value(context, whole, size))], self.binds(context, parts)

        def mutable() -> Piece:
            has_default = not t.contains(kind, t.Symmetric)
            value = None if has_default and self.chance(0.3) else self.value(context, kind, size, hinted=True)
            need(not isinstance(value, s.Literal) or not isinstance(kind, t.Array))
            return [s.Var(name, kind, value)], context.plus(Binding(name, kind, mutable=True))

        def counter() -> Piece:
            declaration = s.Var(name, t.INT, s.Literal(self.pick([0, 1])), annotated=False)
            return [declaration], context.plus(Binding(name, t.INT, mutable=True))

        may_vary = not context.reads_ghosts
        return self.one_of((2, typed), (3, untyped), (0.5, taken_apart), (3 * may_vary, mutable), (may_vary, counter))

    def hiding_local(self, context: Context) -> s.Tree:
        hidden = self.pick([binding for binding in self.globals if binding in context.bindings])
        inner = context.plus(Binding(hidden.name, SMALL))
        target = self.place(inner, lambda found: found == SMALL, 0, writing=True)
        use = s.Assign(target.tree, s.Name(hidden.name))
        if self.chance(0.5):
            return s.For(s.Clause(hidden.name, self.span(context)), s.block(use))
        return s.If(s.TRUE, s.block(s.Let(s.Name(hidden.name), self.value(context, SMALL, 1), SMALL), use))

    def through_an_untyped_local(self, context: Context) -> Piece:
        """A literal loses its type on the way. weft may refuse that, but must not take it for something else."""
        place = self.place(context, lambda found: isinstance(found, t.Bag | t.Queue), 0, writing=True)
        name = s.Name(self.fresh("v"))
        branches = [s.block(self.listing(context, place.type, 0)), s.block(place.tree)]
        if self.chance(0.3):
            branches.reverse()
        value = s.If(self.condition(context, 0)[0], *branches) if self.chance(0.7) else branches[0].statements[0]
        self.refusals.add("type")
        return [s.Let(name, value), s.Assign(place.tree, name)], context

    # Assertions, choices and waiting.

    def assertion(self, context: Context) -> s.Tree:
        inner = self.ghost_context(context) if self.chance(0.3) else context.pure()
        condition = self.condition(inner, self.size(context))[0]
        if context.in_thread and inner.reads_ghosts:
            self.refusals.add("ghost assertion")
        return s.Assert(self.fresh("claim"), condition)

    def choice(self, context: Context) -> Piece:
        is_filtered = self.chance(0.4)
        quiet = context.pure().one_step() if is_filtered else context.pure()
        domain, binding, _ = self.domain(quiet, in_order=False)
        condition = self.condition(quiet.plus(binding), 0)[0] if is_filtered else None
        return [s.Choose(s.Clause(binding.name, domain, condition))], context.plus(binding)

    def waiting(self, context: Context) -> s.Tree:
        return s.Await(self.condition(context.pure().one_step(), 1)[0])

    # Control.

    def if_statement(self, context: Context, branch: Callable[[Context], s.Block]) -> s.Tree:
        condition, inner = self.condition(context, self.size(context))
        if self.chance(0.1):
            return s.If(condition, branch(inner), s.block(self.if_statement(context, branch)))
        return s.If(condition, branch(inner), branch(context) if self.chance(0.35) else None)

    def jump(self, context: Context) -> s.Tree:
        keyword = self.pick(["break", "continue"] * context.in_loop + ["return"] * context.may_return)
        condition, inner = self.condition(context, 0)
        value = self.risky(inner, context.result, 0, hinted=True) if keyword == "return" and context.result else None
        before = [self.change(inner)] if self.chance(0.3) else []
        return s.If(condition, s.block(*before, s.Jump(keyword, value)))

    def for_loop(self, context: Context, depth: int) -> s.Tree:
        clause, inner = self.clause(context, in_order=True)
        return s.For(clause, self.block(replace(inner, in_loop=True), depth - 1))

    def counted_loop(self, context: Context, depth: int) -> Piece:
        need(not context.reads_ghosts)
        counter = s.Name(self.fresh("n"))
        inner = replace(context.plus(Binding(counter.name, t.INT)), in_loop=True)
        body = (s.Assign(counter, s.Literal(1), "+"), *self.block(inner, depth - 1).statements)
        goes_on = s.Binary("<", counter, self.value(context, SMALL, 0))
        loop = s.While(goes_on, s.Block(body))
        if self.chance(0.4):
            loop = s.While(None, s.block(s.If(s.Unary("not", goes_on), s.block(s.Jump("break"))), *body))
        return [s.Var(counter.name, t.INT, s.Literal(0), annotated=False), loop], context

    def endless_loop(self, context: Context) -> s.Tree:
        return s.While(self.place(context, lambda found: found == t.BOOL, 0).tree, s.Block())

    # Functions.

    def call(self, context: Context, result: t.Type | None, depth: int) -> s.Tree:
        abilities = context.abilities()
        known = [function for able, function in self.functions if able == abilities and function.result == result]
        function = self.pick(known) if known and self.chance(0.6) else self.function(context, result)
        parameters = list(function.parameters)
        is_named = self.chance(0.2)
        if is_named:
            self.dice.shuffle(parameters)
        # What a ghost is passed to would become one.
        inner = replace(context, reads_ghosts=False)
        arguments = tuple(self.argument(inner, kind, depth - 1) for _, kind in parameters)
        return s.Call(function.name, arguments, tuple(name for name, _ in parameters if is_named))

    def argument(self, context: Context, kind: t.Type, depth: int) -> s.Tree:
        if kind == t.INT:
            return self.value(context, SMALL, depth)
        return self.risky(context, kind, depth, hinted=True)

    def function(self, context: Context, result: t.Type | None) -> s.Function:
        need(self.calls_under_way < 2 and len(self.functions) < 5)
        types = [binding.type for binding in context.bindings if binding.type != t.INT] + [self.scalar_type()]
        parameters = [Binding(self.fresh("a"), self.pick(types)) for _ in range(self.pick([0, 0, 1, 1, 2]))]
        inner = replace(context, bindings=self.visible_in_functions(context), in_loop=False, result=result)
        inner = replace(inner.plus(*parameters), may_return=not context.reads_ghosts)
        name = self.fresh("f")
        self.calls_under_way += 1
        try:
            if result is None:
                body = s.block(self.change(inner), *self.statements(inner, 1, self.pick([0, 1, 1]))[0])
            elif self.chance(0.2) and not context.takes_steps:
                parameters = [Binding(self.fresh("a"), t.INT)]
                body = self.recursion(replace(inner, bindings=self.visible_in_functions(context)), name, parameters[0])
            else:
                body = self.function_body(inner, result)
        finally:
            self.calls_under_way -= 1
        function = s.Function(name, tuple((binding.name, binding.type) for binding in parameters), result, body)
        self.functions.append((context.abilities(), function))
        return function

    def visible_in_functions(self, context: Context) -> tuple[Binding, ...]:
        return tuple(self.globals)

    def function_body(self, context: Context, result: t.Type) -> s.Block:
        written, context = self.one_of(
            (3, lambda: self.statements(context, 0, 0)),
            (2 * context.may_fail, lambda: ([self.assertion(context)], context)),
            (1, lambda: self.local(context)),
            (3 * (not context.reads_ghosts), lambda: self.statements(context, 1, self.pick([1, 2]))),
        )
        value = self.risky(context, result, self.pick([0, 1]), hinted=True)
        return s.block(*written, s.Jump("return", value) if self.chance(0.2) else value)

    def recursion(self, context: Context, name: str, counter: Binding) -> s.Block:
        result = context.result
        assert result
        context = context.plus(counter)
        if context.in_thread:
            context = context.in_any_order()
        deeper = Binding(self.fresh("v"), result)
        again = s.Call(name, (s.Binary("-", s.Name(counter.name), s.Literal(1)),))
        step = s.block(s.Let(s.Name(deeper.name), again), self.value(context.plus(deeper), deeper.type, 1, hinted=True))
        base = s.block(self.value(context, result, 0, hinted=True))
        return s.block(s.If(s.Binary("<=", s.Name(counter.name), s.Literal(0)), base, step))

    def functions_of(self, node: str | None) -> list[s.Function]:
        return [function for able, function in self.functions if (able.node.name if able.node else None) == node]

    # Declarations that every family has.

    def add_constants(self) -> None:
        for _ in range(self.pick([0, 0, 1, 2])):
            name, is_parameter = self.fresh("K"), self.chance(0.5)
            others: list[t.Type] = [SIDE] if is_parameter else [SHAPE, t.Set(SMALL)]
            kind = self.scalar_type() if self.chance(0.5) else self.pick(others)
            if is_parameter:
                self.declarations.append(s.Constant(name, literal(kind, self.random_value(kind)), keyword="param"))
            else:
                value = self.value(Context(tuple(self.globals), reads_state=False), kind, 1)
                self.declarations.append(s.Constant(name, value))
            self.globals.append(Binding(name, kind, inferred=True))

    def parameters(self, count: int) -> list[Binding]:
        kinds = [self.index_type(), self.index_type(), self.scalar_type(), self.scalar_type(), t.Optional(BIT)]
        return [Binding(self.fresh("a"), self.pick(kinds)) for _ in range(count)]

    def fairness(self) -> str:
        return self.pick(["", "", "", "strong", "optional"])

    def guard(self, context: Context, probability: float) -> tuple[s.Tree | None, Context]:
        if not self.chance(probability):
            return None, context
        guard, inner = self.condition(context.pure(), self.pick([0, 1, 1]))
        return guard, replace(inner, has_effects=True)

    def rule(self, context: Context, depth: int) -> s.Rule:
        parameters = self.parameters(self.pick([0, 0, 1]))
        guard, inner = self.guard(context.plus(*parameters), 0.5)
        pairs = tuple((binding.name, binding.type) for binding in parameters)
        return s.Rule(self.fresh("r"), pairs, guard, self.block(inner, depth), self.fairness())

    def latch(self, context: Context) -> list[s.Tree]:
        """A flag that one rule sets for good. Whether it must come to that is a matter of fairness."""
        flag, guard = s.Name(self.fresh("latch")), self.condition(context.pure(), 0)[0]
        rule = s.Rule(self.fresh("r"), (), guard, s.block(s.Assign(flag, s.TRUE)), self.pick(["", "strong"]))
        return [s.Variable(flag.name, t.BOOL), rule]

    def step_context(self) -> Context:
        return Context(tuple(self.globals), has_effects=True, may_fail=True, may_return=True)

    def add_invariant_with_calls(self) -> None:
        if self.chance(0.25):
            context = Context(tuple(self.globals), reads_ghosts=True)
            # Once an invariant has failed weft need not evaluate it again, so only the assertion can fail this one.
            check = s.block(s.Assert(self.fresh("claim"), self.condition(context, 2)[0]), s.TRUE)
            self.declarations.append(s.Function("checked", (), t.BOOL, check))
            self.declarations.append(s.Property("invariant", "asserting", s.Call("checked")))
            self.declarations.append(s.Property("invariant", "calling", self.call(context, t.BOOL, 1)))

    def add_constraint(self) -> None:
        if self.chance(0.1):
            variable = self.pick([binding for binding in self.globals if binding.is_state and not binding.ghost])
            unwanted = literal(variable.type, self.random_value(variable.type))
            self.declarations.append(s.Constraint(s.Binary("!=", s.Name(variable.name), unwanted)))

    def program(self) -> s.Program:
        return super().program().plus(*self.functions_of(None))
