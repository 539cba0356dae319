"""Random expressions and patterns of a given type.

An expression is `hinted` where its context gives it a type. Only there may it be `none`, `{}` or the like.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from generators.builder import BIT, SHAPE, SMALL, Builder, Production, literal, need, wrapped
from generators.context import Binding, Context, Owner
from language import syntax as s
from language import types as t
from oracle import values
from oracle.patterns import matched


class Found(NamedTuple):
    """A place that has been picked."""

    tree: s.Tree
    type: t.Type
    binding: Binding


def is_flat(kind: t.Type) -> bool:
    return not t.contains(kind, (t.Array, t.Set, t.Bag, t.Queue))


def element_type(kind: t.Type) -> t.Type:
    assert isinstance(kind, t.Set | t.Bag | t.Queue | t.Array | t.Optional)
    return kind.element


def holds(kind: t.Type, element: t.Type, container: type | tuple[type, ...]) -> bool:
    return isinstance(kind, container) and element_type(kind) == element


class Expressions(Builder):
    def call(self, context: Context, result: t.Type | None, depth: int) -> s.Tree:
        raise NotImplementedError

    def family_values(self, context: Context, kind: t.Type, depth: int) -> list[Production[s.Tree]]:
        return []

    # Places.

    def place(self, context: Context, wanted: Callable[[t.Type], bool], depth: int, writing: bool = False) -> Found:
        def is_usable(binding: Binding) -> bool:
            if writing:
                may_change = context.has_effects or not binding.is_state
                return binding.mutable and (binding.ghost if context.reads_ghosts else may_change and not binding.ghost)
            return context.reads_ghosts if binding.ghost else context.reads_state or not binding.is_state

        options = [
            (binding, path)
            for binding in context.bindings
            if is_usable(binding)
            for path, kind in binding.parts
            if wanted(kind)
        ]
        # The latest names are favoured, so that what is bound is used.
        binding, path = self.pick(options[-2:] if self.chance(0.3) else options)
        tree: s.Tree = s.Name(binding.name)
        if binding.owner:
            tree = s.Member(self.instance(context, binding.owner), binding.name)
        kind = binding.type
        for position in path:
            if isinstance(kind, t.Record):
                tree, kind = s.Field(tree, kind, position), kind.fields[position]
            elif isinstance(kind, t.Array):
                tree, kind = s.Index(tree, kind, self.risky(context, kind.index, depth - 1)), kind.element
        return Found(tree, kind, binding)

    def instance(self, context: Context, owner: Owner) -> s.Instance:
        unowned = replace(context, bindings=tuple(binding for binding in context.bindings if not binding.owner))
        return s.Instance(owner.name, self.value(unowned, owner.index_type, -1) if owner.index_type else None)

    # Values of any type.

    def value(self, context: Context, kind: t.Type, depth: int, hinted: bool = False) -> s.Tree:
        need(depth > -4)
        deeper = depth > 0
        return self.one_of(
            (5 if depth >= 0 else 2, lambda: self.place(context, lambda found: found == kind, depth).tree),
            (7 if deeper else 2, lambda: self.made(context, kind, depth, hinted)),
            (1.2 * deeper, lambda: self.call(context, kind, depth)),
            (0.8 * deeper, lambda: self.conditional(context, kind, depth, hinted)),
            (0.5 * deeper, lambda: self.matching(context, depth, self.branch(kind, depth, hinted))),
            (1.5 * deeper, lambda: self.taken_out(context, kind, depth, hinted)),
            (0.3 * deeper, lambda: self.best_by_key(context, kind, depth)),
            *self.family_values(context, kind, depth),
        )

    def risky(self, context: Context, kind: t.Type, depth: int, hinted: bool = False) -> s.Tree:
        """A value to store or to index by, which now and then does not fit."""
        if isinstance(kind, t.Range) and context.may_fail and depth >= 0 and self.chance(0.2 * self.risk):
            inner = self.place(context, lambda found: found == kind, 0).tree
            return s.Binary(self.pick("+-"), inner, s.Literal(1))
        return self.value(context, kind, depth, hinted)

    def made(self, context: Context, kind: t.Type, depth: int, hinted: bool) -> s.Tree:
        def part(inner: t.Type) -> s.Tree:
            return self.value(context, inner, depth - 1, hinted)

        match kind:
            case t.Bool():
                return self.boolean(context, depth) if depth > 0 else s.Literal(self.chance(0.5))
            case t.Int():
                return self.number(context, depth)
            case t.Range():
                return self.in_range(context, kind, depth)
            case t.Optional(element) if hinted:
                return self.one_of((1, lambda: s.NONE), (1, lambda: part(element)), (1, lambda: some(part(element))))
            case t.Optional(element):
                return some(part(element))
            case t.Enum(cases):
                case = self.dice.randrange(len(cases))
                return s.MakeCase(kind, case, tuple(map(part, cases[case].fields)), qualified=self.chance(0.1))
            case t.Record(fields, name):
                return s.MakeRecord(kind, tuple(map(part, fields)), backwards=bool(name) and self.chance(0.3))
            case t.Set():
                return self.set_of(context, kind, depth, hinted)
        need(hinted and isinstance(kind, t.CONTAINERS))
        return self.listing(context, kind, depth)

    def branch(self, kind: t.Type, depth: int, hinted: bool) -> Callable[[Context], s.Block]:
        if hinted and isinstance(kind, t.Bag | t.Queue):
            self.refusals.add("literal in a branch")  # The right side of a comparison gives it no type.
        return lambda context: s.block(self.value(context, kind, depth - 1, hinted))

    def conditional(self, context: Context, kind: t.Type, depth: int, hinted: bool) -> s.Tree:
        condition, inner = self.condition(context, depth - 1)
        branch = self.branch(kind, depth, hinted)
        return s.If(condition, branch(inner), branch(context))

    def taken_out(self, context: Context, kind: t.Type, depth: int, hinted: bool) -> s.Tree:
        """What is in a queue or an optional, mostly behind a check that it is there."""
        pops = context.has_effects and self.chance(0.4)
        source = self.place(context, lambda found: holds(found, kind, (t.Queue, t.Optional)), 0, writing=pops)
        if isinstance(source.type, t.Queue):
            index = s.Literal(self.pick([0, 1]))
            content: s.Tree = s.Method(source.tree, self.pick(["pop", "pop_back"]))
            if not pops:
                content = self.pick([s.Unary(".front", source.tree), s.Unary(".back", source.tree)])
                content = s.Index(source.tree, source.type, index) if self.chance(0.3) else content
            is_there = s.Binary(">", s.Unary(".size", source.tree), index)
        else:
            content, is_there = s.Unary("!", source.tree), s.Binary("!=", source.tree, s.NONE)
        if context.may_fail and self.chance(0.4 * self.risk):
            return content
        return s.If(is_there, s.block(content), s.block(self.value(context, kind, 0, hinted)))

    def best_by_key(self, context: Context, kind: t.Type, depth: int) -> s.Tree:
        need(isinstance(kind, t.Range | t.Symmetric | t.Enum))
        name = self.fresh("i")
        key = self.number(context.plus(Binding(name, kind)).pure(), depth - 1)
        return s.Fold(self.pick(["min", "max"]), s.Generator(s.Name(name), (s.Clause(name, s.Every(kind)),)), key)

    # Numbers.

    def in_range(self, context: Context, kind: t.Range, depth: int) -> s.Tree:
        if depth <= 0 or self.chance(0.2):
            return s.Literal(self.random_value(kind))
        if self.chance(0.2):
            both = (self.value(context, kind, depth - 1), self.value(context, kind, depth - 1))
            return s.Builtin(self.pick(["min", "max"]), both)
        return wrapped(self.number(context, depth), kind)

    def number(self, context: Context, depth: int) -> s.Tree:
        def operand() -> s.Tree:
            return self.number(context, depth - 1)

        def divisor() -> s.Tree:
            if context.may_fail and self.chance(0.5 * self.risk):
                return self.place(context, lambda found: found in (BIT, SMALL), 0).tree
            return s.Literal(self.pick([2, 3, -2]))

        def collection(wanted: Callable[[t.Type], bool]) -> s.Tree:
            return self.place(context, lambda found: isinstance(found, t.COLLECTIONS) and wanted(found), 0).tree

        def of_numbers(kind: t.Type) -> bool:
            return isinstance(element_type(kind), t.Range)

        def huge() -> s.Tree:
            return s.Binary("*", self.place(context, lambda found: found == SMALL, 0).tree, s.Literal(2**62))

        deeper = depth > 0
        danger = self.risk * context.may_fail
        return self.one_of(
            (5, lambda: self.place(context, lambda found: isinstance(found, t.Range | t.Int), depth).tree),
            (1.5, lambda: s.Literal(self.pick([0, 1, 1, 2, 3, -1]))),
            (2, lambda: s.Unary(".size", collection(bool))),
            (0.5, lambda: s.Fold("sum", collection(of_numbers))),
            (danger, lambda: s.Fold(self.pick(["min", "max"]), collection(of_numbers))),
            (0.1 * danger * deeper, lambda: s.Binary("/", huge(), s.Literal(2**62))),
            (4 * deeper, lambda: s.Binary(self.pick("++--*"), operand(), operand())),
            (deeper, lambda: s.Binary(self.pick("/%"), operand(), divisor())),
            (0.4 * deeper, lambda: s.Unary("-", operand())),
            (0.4 * deeper, lambda: s.Builtin("abs", (operand(),))),
            (0.6 * deeper, lambda: self.call(context, t.INT, depth)),
            (deeper, lambda: s.Fold("count", self.generator(context, t.BOOL, depth))),
            (0.7 * deeper, lambda: s.Fold("sum", self.generator(context, SMALL, depth))),
            *self.family_values(context, t.INT, depth),
        )

    # Booleans.

    def boolean(self, context: Context, depth: int) -> s.Tree:
        def operand() -> s.Tree:
            return self.value(context, t.BOOL, depth - 1)

        def chained(operator: str) -> s.Tree:
            left, inner = self.condition(context, depth - 1)
            return s.Binary(operator, left, self.value(inner, t.BOOL, depth - 1))

        def ordered() -> s.Tree:
            operator = self.pick(["<", "<=", ">", ">=", "==", "!="])
            if self.chance(0.7):
                return s.Binary(operator, self.number(context, depth - 1), self.number(context, depth - 1))
            left = self.place(context, has_an_order, depth)
            return s.Binary(operator, left.tree, self.value(context, left.type, depth - 1))

        def unbound_pattern() -> s.Tree:
            subject = self.subject(context, depth)
            return s.Is(subject.tree, self.pattern(subject.type, None), negated=self.chance(0.5))

        return self.one_of(
            (1.5, lambda: s.Unary("not", operand())),
            (1.2 * (depth >= 0), lambda: chained("and")),
            (0.4 * (depth >= 0), lambda: chained("implies")),
            (1, lambda: s.Binary("or", operand(), operand())),
            (2.5, ordered),
            (3, lambda: self.equality(context, depth)),
            (2, lambda: self.membership(context, depth)),
            (0.7, unbound_pattern),
            (1.5 * (depth > 0), lambda: s.Fold(self.pick(["all", "any"]), self.generator(context, t.BOOL, depth))),
        )

    def equality(self, context: Context, depth: int) -> s.Tree:
        place = self.place(context, lambda found: found != t.BOOL, depth)
        if isinstance(place.type, t.Set) and self.chance(0.3):
            return s.Binary("<=", place.tree, self.value(context, place.type, depth - 1, hinted=True))
        sides = [place.tree, self.compared(context, place, place.type, depth)]
        self.dice.shuffle(sides)
        return s.Binary(self.pick(["==", "!="]), *sides)

    def membership(self, context: Context, depth: int) -> s.Tree:
        operator = self.pick(["in", "in", "not in"])
        if self.chance(0.2):
            return s.Binary(operator, self.number(context, depth - 1), self.span(context))
        place = self.place(context, lambda found: isinstance(found, t.CONTAINERS), depth)
        return s.Binary(operator, self.compared(context, place, element_type(place.type), depth), place.tree)

    def compared(self, context: Context, other: Found, kind: t.Type, depth: int) -> s.Tree:
        if isinstance(kind, t.Optional | t.Record) and t.contains(kind, t.Queue):
            self.refusals.add("literal in a compound")  # There a comparison gives a queue no type.
        if other.binding.inferred:
            return self.value(context, kind, depth - 1)
        return self.wider(context, kind) if self.chance(0.35) else self.value(context, kind, depth - 1, hinted=True)

    def wider(self, context: Context, kind: t.Type) -> s.Tree:
        """A literal that may be too wide or too long for its type."""
        match kind:
            case t.Range():
                return self.number(context, self.pick([0, 0, 1]))
            case t.Optional(element):
                return some(self.wider(context, element))
            case t.Record(fields):
                return s.MakeRecord(kind, tuple(self.wider(context, field) for field in fields))
            case t.Enum(cases):
                case = self.dice.randrange(len(cases))
                return s.MakeCase(kind, case, tuple(self.wider(context, field) for field in cases[case].fields))
            case t.Array(index, element) if not isinstance(index, t.Symmetric):
                return s.Listing(kind, tuple(self.wider(context, element) for _ in values.every(index)))
            case t.Set(element) | t.Bag(element) | t.Queue(element):
                return s.Listing(kind, tuple(self.wider(context, element) for _ in range(self.pick([1, 1, 2, 3]))))
        return self.value(context, kind, 0, hinted=True)

    def condition(self, context: Context, depth: int) -> tuple[s.Tree, Context]:
        """A boolean that is no constant, and the context of what it guards."""

        def binding() -> tuple[s.Tree, Context]:
            subject = self.subject(context, depth)
            bound: list[Binding] = []
            test: s.Tree = s.Is(subject.tree, self.pattern(subject.type, bound))
            inner = self.binds(context, bound)
            return (s.Binary("and", test, self.boolean(inner, depth)) if self.chance(0.3) else test), inner

        def plain() -> tuple[s.Tree, Context]:
            test = self.value(context, t.BOOL, depth) if self.chance(0.6) else self.boolean(context, depth)
            need(s.has(test, s.Name, s.Member, s.Call, s.At, s.InFlight))
            return test, context

        return self.one_of((1, binding), (3, lambda: self.retry(plain)))

    # Patterns.

    def binds(self, context: Context, bindings: list[Binding]) -> Context:
        return context.plus(*(replace(binding, ghost=context.reads_ghosts) for binding in bindings))

    def subject(self, context: Context, depth: int) -> Found:
        def can_be_matched(kind: t.Type) -> bool:
            is_tuple = isinstance(kind, t.Record) and not kind.name
            return is_flat(kind) and (is_tuple or isinstance(kind, t.Enum | t.Optional | t.Range))

        found = self.place(context, can_be_matched, depth)
        need(not found.binding.inferred)
        return found

    def pattern(self, kind: t.Type, bound: list[Binding] | None) -> s.Tree:
        """A pattern that some value does not match. It binds names only if there is a list for them."""
        if self.chance(0.15):
            if kind == SHAPE and bound is not None:
                bound.append(Binding(name := self.fresh("p"), t.INT, inferred=True))
                box = s.CasePattern(SHAPE, 2, (s.Name(name), self.part_pattern(t.BOOL, None)))
                return s.EitherPattern(s.CasePattern(SHAPE, 1, (s.Name(name),)), box)
            return s.EitherPattern(self.pattern(kind, None), self.pattern(kind, None))
        match kind:
            case t.Optional(element):
                return s.NONE if self.chance(0.25) else s.SomePattern(self.part_pattern(element, bound))
            case t.Record(fields):
                rest = (self.part_pattern(field, bound) for field in fields[1:])
                return s.TuplePattern((self.pattern(fields[0], bound), *rest))
            case t.Enum(cases):
                case = self.dice.randrange(len(cases))
                fields = cases[case].fields if self.chance(0.8) else ()
                return s.CasePattern(kind, case, tuple(self.part_pattern(field, bound) for field in fields))
        return literal(kind, self.random_value(kind))

    def part_pattern(self, kind: t.Type, bound: list[Binding] | None, refutable: float = 0.3) -> s.Tree:
        is_struct = isinstance(kind, t.Record) and kind.name
        if self.chance(refutable) and is_flat(kind) and not is_struct and not isinstance(kind, t.Symmetric):
            return self.pattern(kind, bound)
        if bound is None or self.chance(0.15):
            return s.WILDCARD
        bound.append(Binding(self.fresh("p"), kind))
        return s.Name(bound[-1].name)

    def matching(self, context: Context, depth: int, body: Callable[[Context], s.Block]) -> s.Tree:
        subject = self.subject(context, depth)
        left = list(values.every(subject.type))
        arms: list[s.Arm] = []
        for _ in range(self.pick([1, 2, 3])):
            bound: list[Binding] = []
            pattern = self.pattern(subject.type, bound)
            unmatched = [value for value in left if matched(pattern, value, {}) is None]
            if unmatched == left:
                continue
            inner, guard = self.binds(context, bound), None
            if self.chance(0.25):
                guard, inner = self.condition(inner.pure(), 0)
                inner = replace(inner, has_effects=context.has_effects)
            else:
                left = unmatched
            arms.append(s.Arm(pattern, guard, body(inner)))
        return s.Match(subject.tree, (*arms, *([s.Arm(s.WILDCARD, None, body(context))] if left else [])))

    # Collections and generators.

    def set_of(self, context: Context, kind: t.Set, depth: int, hinted: bool) -> s.Tree:
        def combined() -> s.Tree:
            place = self.place(context, lambda found: found == kind, depth)
            sides = [place.tree, self.value(context, kind, depth - 1, hinted=not place.binding.inferred)]
            self.dice.shuffle(sides)
            return s.Binary(self.pick("||&-"), *sides)

        def listed() -> s.Tree:
            size = self.pick([0, 1, 1, 2] if hinted else [1, 2])
            return s.Listing(kind, tuple(self.value(context, kind.element, depth - 1, hinted) for _ in range(size)))

        return self.one_of(
            (2, listed),
            (3 * (depth > 0), combined),
            (depth > 0, lambda: s.Listing(kind, self.generator(context, kind.element, depth))),
        )

    def listing(self, context: Context, kind: t.Type, depth: int) -> s.Tree:
        assert isinstance(kind, t.Array | t.Bag | t.Queue)
        name = self.fresh("i")
        index = kind.index if isinstance(kind, t.Array) else BIT
        if isinstance(index, t.Symmetric) or self.chance(0.3):
            inner = context.plus(Binding(name, index))
            test = None if isinstance(kind, t.Array) else self.condition(inner.pure(), 0)[0]
            element = self.value(inner, kind.element, depth - 1, hinted=True)
            return s.Listing(kind, s.Generator(element, (s.Clause(name, s.Every(index), test),)))
        size = len(values.every(index)) if isinstance(kind, t.Array) else self.pick([0, 1, 2, 2, 2])
        elements = tuple(self.value(context, kind.element, depth - 1, hinted=True) for _ in range(size))
        return s.Listing(kind, elements[:1] * size if isinstance(kind, t.Bag) and self.chance(0.5) else elements)

    def span(self, context: Context) -> s.Tree:
        low = s.Literal(0) if self.chance(0.7) else self.value(context, BIT, 0)
        high = self.one_of(
            (4, lambda: self.value(context, self.pick([BIT, SMALL]), self.pick([0, 0, 1]))),
            (2, lambda: self.call(context, self.pick([BIT, SMALL]), 1)),
        )
        return s.Binary(self.pick(["..", "..<"]), low, high)

    def domain(self, context: Context, in_order: bool) -> tuple[s.Tree, Binding, bool]:
        """What to go over, a name for its elements, and whether the manual fixes their order."""
        name = self.fresh("i")

        def container() -> tuple[s.Tree, Binding, bool]:
            place = self.place(context, lambda found: isinstance(found, t.CONTAINERS), 0)
            binding = Binding(name, element_type(place.type), inferred=place.binding.inferred)
            is_listed = isinstance(place.type, t.Bag | t.Set) and place.type.capacity > 0
            return place.tree, binding, in_order or not is_listed

        def whole(kind: t.Type) -> tuple[s.Tree, Binding, bool]:
            return s.Every(kind), Binding(name, kind), not isinstance(kind, t.Set)

        return self.one_of(
            (4, container),
            (3, lambda: whole(self.pick([t.BOOL, SMALL, self.index_type(), self.index_type()]))),
            (0.3, lambda: whole(SHAPE if in_order else self.pick([SHAPE, t.Set(BIT)]))),
            (2, lambda: (self.span(context), Binding(name, SMALL, inferred=True), True)),
        )

    def clause(self, context: Context, in_order: bool = False) -> tuple[s.Clause, Context]:
        domain, binding, is_ordered = self.domain(context, in_order)
        inner = self.binds(context if is_ordered else context.in_any_order(), [binding])
        if self.chance(0.7):
            return s.Clause(binding.name, domain), inner
        condition, inner = self.condition(inner, 0)
        return s.Clause(binding.name, domain, condition), inner

    def generator(self, context: Context, element: t.Type, depth: int) -> s.Generator:
        clauses = []
        for _ in range(2 if self.chance(0.15) and not context.takes_steps else 1):
            clause, context = self.clause(context)
            clauses.append(clause)
        value = self.condition(context, depth - 1)[0] if element == t.BOOL else self.value(context, element, depth - 1)
        return s.Generator(value, tuple(clauses))


def some(value: s.Tree) -> s.Tree:
    return s.Builtin("some", (value,))


def has_an_order(kind: t.Type) -> bool:
    return isinstance(kind, t.Enum | t.Record) and is_flat(kind) and not t.contains(kind, t.Symmetric)
