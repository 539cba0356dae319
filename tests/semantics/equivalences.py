"""Rewrites that say the same with another construct. Like the others, they must keep every verdict."""

from dataclasses import replace
from typing import cast

from generators.builder import Production, need
from language import syntax as s
from language import types as t
from oracle import values
from oracle.verdicts import NOT_VIOLATED, OPEN, VERIFIED, VIOLATED
from rewrites import Rewriter, names_in


def negation(tree: s.Tree) -> s.Tree:
    return s.Unary("not", tree)


def joined(operator: str, trees: list[s.Tree]) -> s.Tree:
    return trees[0] if len(trees) == 1 else s.Binary(operator, joined(operator, trees[:-1]), trees[-1])


def duals(tree: s.Tree) -> list[s.Tree]:
    """Each keeps every condition in a place where it is always evaluated, since one may fail."""
    match tree:
        case s.Temporal("always", (p,)):
            return [negation(s.temporal("eventually", negation(p))), s.temporal("unless", p, s.FALSE)]
        case s.Temporal("eventually", (p,)):
            return [negation(s.temporal("always", negation(p))), s.temporal("until", s.TRUE, p)]
        case s.Temporal("until", (p, q)):
            return [s.Binary("and", s.temporal("unless", p, q), s.temporal("eventually", q))]
        case s.Temporal("unless", (p, q)):
            never = negation(s.temporal("until", negation(q), s.Binary("and", negation(p), negation(q))))
            return [s.Binary("or", s.temporal("until", p, q), s.temporal("always", p)), never]
        case s.Temporal("~>", (p, q)):
            return [s.temporal("always", s.Binary("implies", p, s.temporal("eventually", q)))]
        case _ if not s.has(tree, s.Temporal):
            return []
        case s.Binary("implies", p, q):
            return [s.Binary("or", q, negation(p))]
        case s.Binary(operator, p, q):
            return [negation(s.Binary("or" if operator == "and" else "and", negation(p), negation(q)))]
        case s.Fold(function, s.Generator(p, clauses)):
            return [negation(s.Fold("any" if function == "all" else "all", s.Generator(negation(p), clauses)))]
    return []


def as_a_formula(claim: s.Property) -> s.Tree:
    if claim.trigger:
        return s.temporal("~>", claim.trigger, claim.goal)
    formula = claim.goal
    for operator in reversed(claim.kind.replace("invariant", "always").split()):
        formula = s.temporal(operator, formula)
    return formula


def shows_its_order(fold: s.Fold, has_threads: bool) -> bool:
    """Whether it could matter at which member of a set it stops."""
    if not isinstance(fold.over, s.Generator) or all(isinstance(it.domain, s.Every) for it in fold.over.clauses):
        return False
    divides = any(binary.operator in "/%*" for binary in s.find(fold, s.Binary))
    return has_threads or divides or s.has(fold, s.Call, s.Method, s.Index, s.Unary, s.Slice)


class Equivalences(Rewriter):
    def of_code(self) -> list[Production[s.Program]]:
        return [
            *super().of_code(),
            (8, self.take_a_dual),
            (0.7, self.write_as_a_formula),
            (12, self.write_a_refinement_as_a_step),
            (6, self.invoke_and_respond),
            (1.5, self.give_a_set_a_capacity),
            (2, self.give_channels_a_capacity),
            (3, self.move_the_end_of_a_slice),
            (1, self.push_by_joining),
        ]

    def take_a_dual(self) -> s.Program:
        claim = self.pick([it for it in self.model.all(s.Property) if it.kind == "liveness"])
        formula = s.copied(claim)
        tree = self.pick([tree for tree in s.find(formula, s.Tree) if duals(tree)])
        return self.model.replacing(claim, s.substitute(formula, tree, self.pick(duals(tree))))

    def write_as_a_formula(self) -> s.Program:
        """An invariant, or a simple form of `liveness`, in a shape that is not taken for one."""
        kinds = ("invariant", "~>", "eventually", "always eventually", "eventually always")
        claim = self.pick([it for it in self.model.all(s.Property) if it.kind in kinds and not s.has(it, s.Call)])
        formula = as_a_formula(claim)
        formula = self.pick(duals(formula) + [formula] * (claim.kind == "invariant"))
        holding = NOT_VIOLATED if self.case.has_cut_runs else VERIFIED
        verdict = {"verified": holding, "violated": VIOLATED, "incomplete": OPEN}[self.case.verdicts[claim.name].word]
        self.case = replace(self.case, verdicts=self.case.verdicts | {claim.name: verdict}, states=None)
        return self.model.replacing(claim, replace(claim, kind="liveness", goal=formula, trigger=None))

    def write_a_refinement_as_a_step(self) -> s.Program:
        """This is for a spec whose rules only store constants, and whose initial states are known to fit."""
        claim = self.pick(self.model.all(s.Refines))
        spec = next(it for it in self.model.all(s.Spec) if it.name == claim.name)
        need(self.case.verdicts[claim.name] == VERIFIED or self.case.verdicts[claim.name].steps)
        need(not s.has(spec, s.Assert, s.Call) and not s.has(claim, s.If, s.Listing))
        mapping = {line.place: line.value for line in claim.mapping}

        def mapped(tree: s.Tree) -> s.Tree:
            return s.copied(mapping[tree]) if tree in mapping else s.map_children(tree, mapped)

        def step(changes: dict[s.Tree, s.Tree]) -> list[s.Tree]:
            return [s.Binary("==", mapped(name), changes.get(name, s.Old(mapped(name)))) for name in mapping]

        ways = [joined("and", step({}))]
        for rule in s.find(spec, s.Rule):
            lines = [it for it in rule.body.statements if isinstance(it, s.Assign) and not it.operator]
            need(len(lines) == len(rule.body.statements) and not rule.parameters)
            need(all(it.place in mapping and not names_in(it.value) and not s.has(it, s.Binary) for it in lines))
            need(not s.has(rule, s.Is, s.Fold, s.Index))
            guard = s.Old(mapped(rule.guard or s.TRUE))
            ways.append(joined("and", [guard, *step({line.place: line.value for line in lines})]))
        others = s.Program(tuple(part for part in self.model.declarations if part is not spec))
        return others.replacing(claim, s.Property("step", claim.name, joined("or", ways)))

    def invoke_and_respond(self) -> s.Program:
        function = self.pick([it for it in s.find(self.model, s.Function) if it.implements and not s.has(it, s.Jump)])
        start = s.Invoke(function.implements, tuple(s.Name(name) for name, _ in function.parameters))
        *work, last = function.body.statements
        ending: list[s.Tree] = [last, s.Respond()]
        if function.result:
            result = s.Name(self.fresh("result"))
            ending = [s.Let(result, last, function.result), s.Respond(result, function.result), result]
        return s.substitute(self.model, function, replace(function, body=s.block(start, *work, *ending), implements=""))

    def give_a_set_a_capacity(self) -> s.Program:
        sets = [it for it in s.find(self.model, s.Variable) if isinstance(it.type, t.Set) and not it.type.capacity]
        variable = self.pick(sets)
        folds = [fold for fold in s.find(self.model, s.Fold) if fold.function in ("all", "any")]
        need(not any(shows_its_order(fold, bool(self.model.all(s.Thread))) for fold in folds))
        element = cast(t.Set, variable.type).element
        return s.substitute(self.model, variable, replace(variable, type=t.Set(element, len(values.every(element)))))

    def give_channels_a_capacity(self) -> s.Program:
        network = self.pick([it for it in self.model.all(s.Network) if it.kind == "persistent" and not it.capacity])
        return self.model.replacing(network, replace(network, capacity=len(values.every(network.messages))))

    def move_the_end_of_a_slice(self) -> s.Program:
        part = self.pick(s.find(self.model, s.Slice))
        operator, sign = ("..<", "+") if part.operator == ".." else ("..", "-")
        moved = replace(part, operator=operator, high=s.Binary(sign, part.high, s.Literal(1)))
        return s.substitute(self.model, part, moved)

    def push_by_joining(self) -> s.Program:
        need(not self.model.all(s.Thread))
        push = self.pick([it for it in s.find(self.model, s.Method) if it.name in ("push", "push_front")])
        need(isinstance(push.receiver, s.Name) and isinstance(push.arguments[0], s.Name | s.Literal))
        sides = [s.copied(push.receiver), s.Listing(t.Queue(t.INT, 1), push.arguments)]
        value = s.Binary("++", *sides[:: 1 if push.name == "push" else -1])
        return s.substitute(self.model, push, s.Assign(push.receiver, value))
