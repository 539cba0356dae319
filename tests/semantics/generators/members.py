"""Models in which the members of a symmetric type compete for ever, so that it matters whose turn a step is."""

import random
from collections.abc import Sequence

from generators.builder import SMALL, Builder, need, wrapped_successor
from language import syntax as s
from language import types as t

ME = s.Name("me")
OWNER, PHASE, MARKED, LINE, FLAG = map(s.Name, ["owner", "phase", "marked", "line", "flag"])


def equal(left: s.Tree, right: s.Tree | int) -> s.Tree:
    return s.Binary("==", left, s.Literal(right) if isinstance(right, int) else right)


def is_not_empty(collection: s.Tree) -> s.Tree:
    return s.Binary(">", s.Unary(".size", collection), s.Literal(0))


class Members(Builder):
    ID_SIZES: tuple[int, ...] = (2, 2, 3)

    def __init__(self, dice: random.Random) -> None:
        super().__init__(dice)
        self.phases = t.Array(self.id, SMALL)
        self.types: dict[s.Name, t.Type] = {OWNER: t.Optional(self.id), PHASE: self.phases, FLAG: t.BOOL}
        self.types |= {MARKED: t.Set(self.id, self.pick([0, self.id.size])), LINE: t.Queue(self.id, self.id.size)}
        self.shared = [OWNER, *self.dice.sample([PHASE, PHASE, MARKED, LINE, FLAG], self.pick([1, 1, 2]))]

    def variables(self, names: Sequence[s.Name]) -> list[s.Tree]:
        return [s.Variable(name.name, self.types[name]) for name in dict.fromkeys(names)]

    def fairness(self) -> str:
        return self.pick(["", "", "", "strong", "strong", "optional"])

    def each(self, condition: s.Tree | None = None, name: str = "m") -> s.Clause:
        return s.Clause(name, s.Every(self.id), condition)

    def phase(self, member: s.Tree) -> s.Tree:
        return s.Index(PHASE, self.phases, member)

    def test(self, members: Sequence[s.Tree]) -> s.Tree:
        variable = self.pick(self.shared)
        if variable == FLAG:
            found: s.Tree = FLAG
        elif not members or self.chance(0.25):
            inner = self.about(variable, s.Name(name := self.fresh("m")))
            found = s.Fold(self.pick(["any", "any", "all"]), s.Generator(inner, (self.each(name=name),)))
        else:
            found = self.about(variable, self.pick(members))
        return s.Unary("not", found) if self.chance(0.45) else found

    def about(self, variable: s.Tree, member: s.Tree) -> s.Tree:
        if variable == PHASE:
            return equal(self.phase(member), self.pick([0, 0, 1, 2]))
        return equal(OWNER, member) if variable == OWNER else s.Binary("in", member, variable)

    def action(self, members: Sequence[s.Tree]) -> s.Tree:
        def on(variable: s.Tree, *options: s.Tree) -> s.Tree:
            need(variable in self.shared)
            return self.pick(options)

        def of_a_member(who: s.Tree) -> s.Tree:
            phase, joins = self.phase(who), s.If(s.Binary("not in", who, LINE), s.block(s.Method(LINE, "push", (who,))))
            fixed = s.Assign(phase, s.Literal(self.pick([0, 1, 2])))
            return self.one_of(
                (2, lambda: s.Assign(OWNER, who)),
                (4, lambda: on(PHASE, s.Assign(phase, wrapped_successor(phase, SMALL)), fixed)),
                (4, lambda: on(MARKED, s.Method(MARKED, self.pick(["add", "add", "remove"]), (who,)))),
                (4, lambda: on(LINE, joins)),
            )

        serves = s.Assign(OWNER, s.Method(LINE, self.pick(["pop", "pop_back"])))
        return self.one_of(
            (8, lambda: of_a_member(self.pick(members))),
            (1, lambda: s.Assign(OWNER, s.NONE)),
            (2, lambda: on(FLAG, s.Assign(FLAG, s.Unary("not", FLAG)), s.Assign(FLAG, s.TRUE))),
            (1, lambda: on(MARKED, s.Method(MARKED, "clear"))),
            (3, lambda: on(LINE, s.If(is_not_empty(LINE), s.block(serves)))),
            (0.7, self.by_order),
        )

    def by_order(self) -> s.Tree:
        """It takes the first or the last member that fits, which is symmetric only while at most one does."""
        member = s.Name(self.fresh("m"))
        fits = self.about(self.pick([it for it in self.shared if it != FLAG]), member)
        fits = s.Unary("not", fits) if self.chance(0.4) else fits
        body = s.block(s.Assign(OWNER, member), *[s.Jump("break")] * self.chance(0.5))
        return s.For(self.each(fits, member.name), body)

    def add_constraint(self) -> None:
        if self.chance(0.12):
            self.declarations.append(s.Constraint(s.Binary("or", self.test([]), self.test([]))))


class MemberRules(Members):
    ID_SIZES = (2, 2, 3, 3, 4)

    def build(self) -> s.Program:
        self.declarations += self.variables(self.shared)
        if self.chance(0.4):
            self.declarations.append(s.Init((("first", self.id),), None, s.block(s.Assign(OWNER, s.Name("first")))))
        if self.chance(0.5):
            self.declarations.append(self.hop())
        self.declarations += [self.rule() for _ in range(self.pick([2, 3, 4]))]
        if self.chance(0.2):
            self.declarations += self.second_type()
        self.add_constraint()
        return self.program()

    def hop(self) -> s.Rule:
        """Up to renaming this may change nothing, while being enabled hops from member to member."""
        other, move = s.Unary("not", equal(OWNER, s.Name("j"))), s.Assign(OWNER, s.Name("j"))
        if self.chance(0.5):
            return s.Rule("hop", (("j", self.id),), other, s.block(move), self.fairness())
        return s.Rule("hop", (), None, s.block(s.Choose(self.each(other, "j")), move), self.fairness())

    def second_type(self) -> list[s.Tree]:
        """Here a turn belongs to a pair of members, of types that are renamed apart."""
        colour = t.Symmetric(2, "Colour")
        kind, who, wanted = t.Array(self.id, t.Optional(colour)), s.Name("i"), s.Name("c")
        worn = s.Index(s.Name("worn"), kind, who)
        guard = self.pick([self.test([who]), s.Binary("not in", wanted, worn.whole), equal(worn, s.NONE)])
        wear = s.Rule("wear", (("i", self.id), ("c", colour)), guard, s.block(s.Assign(worn, wanted)), self.fairness())
        shed = s.Rule("shed", (("i", self.id),), self.test([who]), s.block(s.Assign(worn, s.NONE)), self.fairness())
        return [s.TypeDeclaration(colour), s.Variable("worn", kind), wear, shed]

    def rule(self) -> s.Rule:
        parameters = [s.Name(name) for name in self.pick(["", "i", "i", "i", "i", "ij"])]
        guard = self.test(parameters) if self.chance(0.75) else None
        chosen = [s.Name("k")] * self.chance(0.2)
        body: list[s.Tree] = [s.Choose(self.each(self.test(chosen), it.name)) for it in chosen]
        body += [self.action(parameters + chosen) for _ in range(self.pick([1, 1, 2]))]
        pairs = tuple((it.name, self.id) for it in parameters)
        return s.Rule(self.fresh("r"), pairs, guard, s.block(*body), self.fairness())


class MemberThreads(Members):
    ID_SIZES = (2, 2, 2, 3)

    def build(self) -> s.Program:
        self.shared = self.shared[: self.pick([1, 2, 2])]
        lock = self.pick([t.Mutex(), t.Mutex(fair=True), t.Semaphore(1, 1), t.Semaphore(1, 1, fair=True), None, None])
        self.declarations += self.variables(self.shared) + ([s.Variable("guard", lock)] if lock else [])
        body = [self.stage() for _ in range(self.pick([1, 2]))]
        if isinstance(lock, t.Mutex):
            body = [s.Locked(s.Name("guard"), s.block(*body))]
        elif lock:
            body = [s.Method(s.Name("guard"), "acquire"), *body, s.Method(s.Name("guard"), "release")]
        body = [self.stage() for _ in range(self.pick([0, 0, 1] if lock else [1]))] + body
        code = s.block(s.While(None, s.block(*body))) if self.chance(0.85) else s.block(*body)
        self.declarations.append(s.Thread("Each", self.id, code))
        if self.chance(0.25):
            self.declarations.append(s.Rule("outside", (), None, s.block(self.action([])), self.fairness()))
        self.add_constraint()
        return self.program()

    def stage(self) -> s.Tree:
        other = s.Name(self.fresh("j"))
        choice = s.Choose(self.each(s.Binary("!=", other, ME), other.name))
        takes = s.Atomic(s.block(s.Await(equal(OWNER, s.NONE)), s.Assign(OWNER, ME)))
        inner = self.one_of(
            (1, s.Block),
            (3, lambda: s.Atomic(s.block(self.action([ME])))),
            (2, lambda: s.Atomic(s.block(s.Await(self.test([ME])), self.action([ME])))),
            (1, lambda: s.block(takes, s.Labelled(self.fresh("l"), s.Assign(OWNER, s.NONE)))),
            (1, lambda: s.While(equal(OWNER, ME), s.Block())),
            (1.5, lambda: s.block(choice, s.Assign(OWNER, other))),
            (1, lambda: self.action([ME])),
        )
        return s.Labelled(self.fresh("l"), inner)


class MemberNodes(Members):
    """Each message carries an identity."""

    def build(self) -> s.Program:
        self.messages = t.Enum(tuple(t.Case(name, (self.id,)) for name in ["Ask", "Grant", "Release"]))
        options = tuple(option for option in ["lossy", "duplicating"] if self.chance(0.15))
        order = self.pick(["fifo", "unordered"])
        network = s.Network(self.messages, order, self.pick([1, 2]), (*options, "blocking"))
        persistent = s.Network(self.messages, "persistent", self.pick([0, 2]))
        self.declarations.append(persistent if self.chance(0.15) else network)
        clients, server = self.pick([self.lock_service, self.token])()
        self.declarations.append(s.Node("Client", self.id, tuple(clients), int(self.chance(0.1)), self.chance(0.7)))
        self.declarations.append(s.Node("Server", None, tuple(server)))
        return self.program()

    def send(self, case: int, content: s.Tree, client: s.Tree | None = None) -> s.Tree:
        receiver = s.Instance("Client", client) if client else s.Instance("Server")
        return s.Send(s.MakeCase(self.messages, case, (content,)), receiver)

    def on(self, case: int, guard: s.Tree | None, *body: s.Tree) -> s.Tree:
        pattern = s.CasePattern(self.messages, case, (s.Name("who"),))
        return s.Handler(pattern, None, guard, s.block(*body), self.pick(["", "", "", "strong"]))

    def rule(self, guard: s.Tree | None, *body: s.Tree) -> s.Tree:
        return s.Rule(self.fresh("r"), (), guard, s.block(*body), self.fairness())

    def for_someone(self, guard: s.Tree, *body: s.Tree) -> s.Tree:
        """Fairness is owed to each value of a parameter, but not to each choice."""
        if self.chance(0.5):
            return s.Rule(self.fresh("r"), (("who", self.id),), guard, s.block(*body), self.fairness())
        return self.rule(None, s.Choose(self.each(guard, "who")), *body)

    def lock_service(self) -> tuple[list[s.Tree], list[s.Tree]]:
        who, is_free = s.Name("who"), equal(OWNER, s.NONE)
        clients = [
            s.Variable(PHASE.name, SMALL),
            self.rule(equal(PHASE, 0), s.Assign(PHASE, s.Literal(1)), self.send(0, ME)),
            self.on(1, None, s.Assign(PHASE, s.Literal(2))),
            self.rule(equal(PHASE, 2), s.Assign(PHASE, s.Literal(0)), self.send(2, ME)),
        ]
        grant = [s.Assign(OWNER, who), self.send(1, who, who)]
        noted = [*self.variables([MARKED]), self.on(0, None, s.Method(MARKED, "add", (who,)))]
        served = [s.Method(MARKED, "remove", (who,)), *grant]
        first = s.For(s.Clause("who", MARKED), s.block(*served, s.Jump("break")))
        lined_up = [*self.variables([LINE]), self.on(0, s.Binary("not in", who, LINE), s.Method(LINE, "push", (who,)))]
        popped = s.Let(who, s.Method(LINE, self.pick(["pop", "pop_back"])))
        policy: list[s.Tree] = self.one_of(
            (2, lambda: [self.on(0, is_free, *grant)]),
            (2, lambda: [*noted, self.for_someone(s.Binary("and", is_free, s.Binary("in", who, MARKED)), *served)]),
            (1, lambda: [*noted, self.rule(is_free, first)]),
            (1, lambda: [*lined_up, self.rule(s.Binary("and", is_free, is_not_empty(LINE)), popped, *grant)]),
        )
        return clients, [*self.variables([OWNER]), *policy, self.on(2, None, s.Assign(OWNER, s.NONE))]

    def token(self) -> tuple[list[s.Tree], list[s.Tree]]:
        """A client that holds the token knows who sent it."""
        who, holds = s.Name("who"), s.Binary("!=", OWNER, s.NONE)
        receiver = self.pick([s.Binary("!=", who, ME), s.Binary("!=", OWNER, who), s.Binary("==", OWNER, who)])
        work = s.Assign(FLAG, self.pick([s.TRUE, s.Unary("not", FLAG)]))
        clients = [
            *self.variables([OWNER, FLAG]),
            self.on(1, None, s.Assign(OWNER, who)),
            self.for_someone(s.Binary("and", holds, receiver), s.Assign(OWNER, s.NONE), self.send(1, ME, who)),
            self.rule(holds, work),
        ]
        start = [s.Choose(self.each(name="who")), s.Assign(FLAG, s.TRUE), self.send(1, who, who)]
        return clients, [*self.variables([FLAG]), s.Rule("start", (), s.Unary("not", FLAG), s.block(*start))]
