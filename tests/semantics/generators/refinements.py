"""Specs that a model refines, or nearly does."""

from dataclasses import replace
from typing import NamedTuple

from generators.builder import literal, need
from generators.claims import SOMEONE, Claims
from generators.properties import Observation
from language import syntax as s
from language import types as t
from oracle import values
from oracle.values import Value

MOST_MOVES = 14
Row = tuple[Value, ...]


class Mapped(NamedTuple):
    """A variable of a spec. If its observation is of a member, it is an array of them."""

    name: str
    observation: Observation
    seen: list[list[Value]]  # By member, and then by state.
    array: t.Array | None = None

    @property
    def place(self) -> s.Tree:
        return s.Index(s.Name(self.name), self.array, SOMEONE) if self.array else s.Name(self.name)

    def set_to(self, value: Value) -> s.Tree:
        return s.Assign(self.place, literal(self.observation.type, value))


class Refinements(Claims):
    def claims(self) -> list[s.Tree]:
        has_only_rules = not (self.graph.model.nodes or self.graph.model.threads)
        first = self.one_of((has_only_rules, self.from_the_code), (0.3, self.from_the_graph))
        return [self.property("invariant"), *first, *self.retry(self.from_the_graph)]

    def from_the_code(self) -> list[s.Tree]:
        """The model's own declarations under their own names, with perhaps one flaw."""

        def renamed(tree: s.Tree) -> s.Tree:
            tree = s.map_children(tree, renamed)
            return replace(tree, name=f"spec_{tree.name}") if isinstance(tree, s.Assert) else tree

        variables = [replace(variable, kind="") for variable in self.model.all(s.Variable)]
        rules = [replace(rule, fairness="") for rule in self.model.all(s.Rule)]
        inits = self.model.all(s.Init)
        flaw = self.pick(["", "", "", "missing", "guard", "guard", "init"])
        if flaw == "missing":
            rules.remove(self.pick(rules))
        if flaw == "guard":
            rule, test = rules.pop(self.dice.randrange(len(rules))), s.Unary("not", self.likeness())
            rules.append(replace(rule, guard=s.Binary("and", test, rule.guard) if rule.guard else test))
        if flaw == "init":
            waiting = s.Await(s.Unary("not", self.likeness()))
            inits = [replace(init, body=s.block(*init.body.statements, waiting)) for init in inits]
        members = (*variables, *inits, *rules, *self.model.all(s.Function))
        mapping = tuple(s.Assign(s.Name(variable.name), s.Name(variable.name)) for variable in variables)
        return [s.Spec("Copy", tuple(map(renamed, members))), s.Refines("Copy", mapping)]

    def from_the_graph(self) -> list[s.Tree]:
        """A table of how a few observations change, from which an entry may be missing."""
        count = self.pick([1, 2, 2])
        mapped = [self.mapped() for _ in range(count)]
        members = range(len(values.every(self.member)) if any(it.array for it in mapped) else 1)
        rows = [list(zip(*(it.seen[member % len(it.seen)] for it in mapped))) for member in members]
        changes = [(row[before], row[after]) for before, after in self.graph.changes() for row in rows]
        moves = [(before, after) for before, after in dict.fromkeys(changes) if before != after]
        need(1 <= len(moves) <= MOST_MOVES)
        if self.chance(0.3):
            moves.remove(self.pick(moves))
        is_plain = self.chance(0.4)
        rules = [self.rule(mapped, before, [after], is_plain) for before, after in moves if is_plain]
        for source in dict.fromkeys(before for before, _ in moves if not is_plain):
            rules.append(self.rule(mapped, source, [after for before, after in moves if before == source], is_plain))
        if self.chance(0.1):
            rules.insert(self.dice.randint(0, len(rules)), self.faulty_rule(mapped, self.pick(rows[0])))
        variables = [s.Variable(it.name, it.array or it.observation.type) for it in mapped]
        name = self.fresh("Table")
        return [s.Spec(name, (*variables, self.init(mapped), *rules)), s.Refines(name, tuple(map(self.line, mapped)))]

    def mapped(self) -> Mapped:
        is_of_members = bool(self.of_members) and self.chance(0.5)
        observation = self.pick(self.of_members if is_of_members else self.changing)
        members = range(len(values.every(self.member)))
        seen = [self.column(observation, n) for n in members] if is_of_members else [self.seen[observation]]
        if observation.type == t.INT:
            numbers = [number for column in seen for number in column]
            observation = observation._replace(type=t.Range(min(numbers), max(numbers)))
        array = t.Array(self.member, observation.type) if is_of_members else None
        return Mapped(self.fresh("y"), observation, seen, array)

    def line(self, mapped: Mapped) -> s.Assign:
        value = mapped.observation.expression
        if self.chance(0.04):
            value = s.If(self.fallible(), s.block(value), s.block(s.copied(value)))
        if mapped.array:
            value = s.Listing(mapped.array, s.Generator(value, (s.Clause(SOMEONE.name, s.Every(self.member)),)))
        return s.Assign(s.Name(mapped.name), value)

    def any_of(self, alternatives: list[list[s.Tree]]) -> list[s.Tree]:
        if len(alternatives) == 1:
            return alternatives[0]
        way = s.Name(self.fresh("way"))
        branches = [s.If(s.Binary("==", way, s.Literal(n)), s.block(*code)) for n, code in enumerate(alternatives)]
        return [s.Choose(s.Clause(way.name, s.Binary("..<", s.Literal(0), s.Literal(len(branches))))), *branches]

    def init(self, mapped: list[Mapped]) -> s.Init:
        body: list[s.Tree] = []
        for it in mapped:
            starts = list(dict.fromkeys(seen[number] for seen in it.seen for number in sorted(self.graph.initial)))
            if self.chance(0.3):
                starts.append(self.pick(it.seen[0]))
            if len(starts) > 1 and self.chance(0.25):
                starts.pop(0)
            code = self.any_of([[it.set_to(value)] for value in starts])
            body += [s.For(s.Clause(SOMEONE.name, s.Every(self.member)), s.block(*code))] if it.array else code
        return s.Init(body=s.block(*body))

    def rule(self, mapped: list[Mapped], before: Row, afters: list[Row], is_plain: bool) -> s.Rule:
        changes = [[it.set_to(new) for it, old, new in zip(mapped, before, after) if new != old] for after in afters]
        return self.guarded(mapped, before, self.any_of(changes), is_plain)

    def faulty_rule(self, mapped: list[Mapped], before: Row) -> s.Rule:
        faults: list[s.Tree] = [s.Assert(self.fresh("claim"), s.FALSE)]
        for it in mapped:
            if isinstance(kind := it.observation.type, t.Range):
                faults += [s.Assign(it.place, s.Literal(kind.high - kind.low + 1), "+")] * 2
        return self.guarded(mapped, before, [self.pick(faults)], is_plain=False)

    def guarded(self, mapped: list[Mapped], before: Row, body: list[s.Tree], is_plain: bool) -> s.Rule:
        tests = [s.Binary("==", it.place, literal(it.observation.type, value)) for it, value in zip(mapped, before)]
        guard = s.Binary("and", *tests) if len(tests) > 1 else tests[0]
        parameters = ((SOMEONE.name, self.member),) if any(it.array for it in mapped) else ()
        if is_plain or self.chance(0.5):
            return s.Rule(self.fresh("r"), parameters, guard, s.block(*body))
        if parameters and self.chance(0.6):
            choice = s.Choose(s.Clause(SOMEONE.name, s.Every(self.member), guard))
            return s.Rule(self.fresh("r"), (), None, s.block(choice, *body))
        return s.Rule(self.fresh("r"), parameters, None, s.block(s.Await(guard), *body))
