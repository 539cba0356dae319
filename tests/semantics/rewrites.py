"""Changes to a model that must keep every verdict. Each raises Unavailable if it finds no place to apply."""

import random
from collections.abc import Callable
from dataclasses import replace

from case import Case, without_properties
from generators.builder import Builder, Production, need
from language import syntax as s
from language import types as t
from language.printer import text


def names_in(tree: s.Tree) -> set[str]:
    return {name.name for name in s.find(tree, s.Name)}


class Rewriter(Builder):
    def __init__(self, dice: random.Random, case: Case) -> None:
        super().__init__(dice)
        self.names = 2000
        self.case = case

    def rewrite(self) -> Case:
        """One or two rewrites of the code, and perhaps one of the way in which it is declared."""
        for rewrites in [self.of_code()] * self.pick([1, 2]) + [self.of_layout()] * self.chance(0.3):
            program = self.one_of(*rewrites)
            self.case = replace(self.case, program=program)
        return self.case

    def of_code(self) -> list[Production[s.Program]]:
        rewrites = [self.name_a_subexpression, self.move_into_a_function, self.move_out_of_a_function, self.swap_sides]
        rewrites += [self.add_a_ghost, self.add_an_unused_variable, self.add_a_dead_branch, self.reorder_declarations]
        return [(1, rewrite) for rewrite in rewrites]

    def of_layout(self) -> list[Production[s.Program]]:
        return [(1, self.mend_in_a_variant), (1, self.override_an_import), (1, self.declare_a_member_outside)]

    @property
    def model(self) -> s.Program:
        return self.case.program

    def steps(self) -> list[s.Rule | s.Handler | s.Thread]:
        own = self.model.without(s.Spec)
        return [*s.find(own, s.Rule), *s.find(own, s.Handler), *own.all(s.Thread)]

    def some_body(self) -> s.Block:
        """A block of statements whose running depends on no ghost."""
        body = self.pick(self.steps()).body
        inner = [it.body for it in s.find(body, s.Tree) if isinstance(it, s.Atomic | s.Locked | s.While | s.For)]
        return self.pick([body, *inner])

    def some_statement(self, wanted: Callable[[s.Tree], bool]) -> tuple[s.Block, int]:
        blocks = [block for step in self.steps() for block in s.find(step.body, s.Block)]
        return self.pick([(block, n) for block in blocks for n, tree in enumerate(block.statements) if wanted(tree)])

    def spliced(self, block: s.Block, start: int, end: int, *statements: s.Tree) -> s.Program:
        new = s.Block(block.statements[:start] + statements + block.statements[end:])
        return s.substitute(self.model, block, new)

    def name_a_subexpression(self) -> s.Program:
        def first_evaluated(statement: s.Tree) -> s.Tree | None:
            match statement:
                case s.Assign(_, value, "") | s.Match(value) | s.Assert(_, value) | s.Let(_, value):
                    return value
                case s.If(condition) if not s.has(condition, s.Is):
                    return condition
            return None

        block, position = self.some_statement(lambda tree: first_evaluated(tree) is not None)
        statement = block.statements[position]
        part = first_evaluated(statement)
        while isinstance(part, s.Binary) and not s.has(part.left, s.Is) and self.chance(0.5):
            part = part.left
        assert part
        need(sum(tree is part for tree in s.find(statement, s.Tree)) == 1)
        if s.NONE in s.find(part, s.Literal) or s.has(part, s.Listing, s.If, s.Match):
            self.case = replace(self.case, refusals=self.case.refusals | {"type"})
        name = s.Name(self.fresh("named"))
        return self.spliced(block, position, position + 1, s.Let(name, part), s.substitute(statement, part, name))

    def move_into_a_function(self) -> s.Program:
        step = self.pick([*self.model.all(s.Rule), *self.model.all(s.Thread)])
        assert isinstance(step, s.Rule | s.Thread)
        parameters = step.parameters if isinstance(step, s.Rule) else (("me", step.index),) if step.index else ()
        call = s.Call(self.fresh("moved"), tuple(s.Name(name) for name, _ in parameters))
        guard = step.guard if isinstance(step, s.Rule) else None
        need(not guard or not s.has(guard, s.Is))
        if isinstance(step, s.Rule) and guard and self.chance(0.4):
            function = s.Function(call.function, parameters, t.BOOL, s.block(guard))
            return s.substitute(self.model, step, replace(step, guard=call)).plus(function)
        need(s.has(step.body, s.Assign))
        function = s.Function(call.function, parameters, None, step.body)
        return s.substitute(self.model, step, replace(step, body=s.block(call))).plus(function)

    def move_out_of_a_function(self) -> s.Program:
        own = s.find(self.model.without(s.Spec), s.Function)
        functions = {function.name: function for function in own if not function.result and not function.implements}
        block, position = self.some_statement(lambda tree: isinstance(tree, s.Call) and tree.function in functions)
        call = block.statements[position]
        assert isinstance(call, s.Call)
        function = functions[call.function]
        types = dict(function.parameters)
        need(not s.has(function, s.Jump, s.Labelled) and not s.hidden_names(self.model))
        need(not any(isinstance(kind, t.LOCKS) for kind in types.values()) and not names_in(call) & types.keys())
        lets = [s.Let(s.Name(name), value, types[name]) for name, value in zip(call.names or types, call.arguments)]
        return self.spliced(block, position, position + 1, s.If(s.TRUE, s.block(*lets, *function.body.statements)))

    def swap_sides(self) -> s.Program:
        variables = {variable.name for variable in s.find(self.model, s.Variable)}

        def is_inert(side: s.Tree) -> bool:
            """It takes no step, and cannot fail."""
            takes_steps = self.model.all(s.Thread) and (s.has(side, s.At) or names_in(side) & variables)
            return not takes_steps and not s.has(side, s.Index, s.Unary, s.Binary, s.Fold)

        options = [tree for tree in s.find(self.model, s.Binary) if tree.operator in ("==", "!=", "|", "&")]
        tree = self.pick([o for o in options if not s.has(o, s.Call, s.Method) and any(map(is_inert, s.children(o)))])
        return s.substitute(self.model, tree, s.Binary(tree.operator, tree.right, tree.left))

    def add_a_ghost(self) -> s.Program:
        # A step that changed nothing now changes the ghost, and so is judged.
        self.case = without_properties(self.case, lambda claim: claim.kind == "step")
        ghost = s.Name(self.fresh("ghost"))
        body = self.some_body()
        # A local keeps its value for a while, and in a thread perhaps over several steps.
        kept = s.Name(self.fresh("kept"))
        between = body.statements[: self.dice.randrange(max(len(body.statements), 1))]
        flip = s.Assign(ghost, s.Unary("not", kept))
        program = self.spliced(body, 0, len(between), s.Let(kept, ghost), *between, flip)
        self.case = replace(self.case, states=None)
        return program.plus(s.Variable(ghost.name, t.BOOL, None, "ghost"))

    def add_an_unused_variable(self) -> s.Program:
        self.uses_ids = False
        if self.chance(0.5):
            return self.spliced(self.some_body(), 0, 0, s.Var(self.fresh("unused"), self.any_type(), None))
        return s.Program((s.Variable(self.fresh("unused"), self.any_type()), *self.model.declarations))

    def add_a_dead_branch(self) -> s.Program:
        never = s.Name(self.fresh("never"))
        dead = self.pick([s.Jump("return"), s.Jump("return"), s.Assert(self.fresh("dead"), s.FALSE), s.Await(s.FALSE)])
        branch = s.If(never, s.block(dead))
        if self.chance(0.3):
            return self.spliced(self.some_body(), 0, 0, branch).plus(s.Constant(never.name, s.FALSE, keyword="param"))
        return self.spliced(self.some_body(), 0, 0, s.Var(never.name, t.BOOL, s.FALSE), branch)

    def reorder_declarations(self) -> s.Program:
        def shuffled(parts: tuple[s.Tree, ...]) -> tuple[s.Tree, ...]:
            # Threads start in the order of their declarations.
            threads = iter([part for part in parts if isinstance(part, s.Thread)])
            mixed = self.dice.sample(parts, len(parts))
            return tuple(next(threads) if isinstance(part, s.Thread) else part for part in mixed)

        program = self.model
        for node in program.all(s.Node):
            program = program.replacing(node, replace(node, members=shuffled(node.members)))
        return s.Program(shuffled(program.declarations))

    def patch(self) -> tuple[s.Tree, s.Tree, s.Tree]:
        """A declaration, a first version of it, and a patch that makes the first version mean the same."""
        functions = [function for function in self.model.all(s.Function) if not function.implements]
        specs = self.model.all(s.Spec) * 3
        right = self.pick([*self.model.all(s.Rule), *functions, *self.model.all(s.Property), *specs])
        match right:
            case s.Spec(name, members):
                kept = (member for member in members if not isinstance(member, s.Rule | s.Init))
                return right, s.Spec(name, (*kept, s.Init(body=s.block(s.Await(s.FALSE))))), right
            case s.Rule(name):
                return right, s.Rule(name, (), None, s.block(s.Assert("replaced", s.FALSE))), right
            case s.Function(_, parameters):
                passed = tuple(s.Name(name) for name, _ in parameters)
                return right, right, replace(right, body=s.block(s.Call("super", passed)))
        assert isinstance(right, s.Property)
        return right, replace(right, goal=s.Unary("not", right.goal)), right

    def mend_in_a_variant(self) -> s.Program:
        def replacing() -> tuple[s.Program, s.Tree]:
            right, first, patch = self.patch()
            return s.substitute(self.model, right, first), patch

        def setting() -> tuple[s.Program, s.Tree]:
            right = self.pick([constant for constant in self.model.all(s.Constant) if constant.keyword == "param"])
            need(isinstance(right.value, s.Literal))
            wrong = s.Unary("not", right.value) if text(right.value) in ("true", "false") else s.Literal(7)
            program = s.substitute(self.model, right, replace(right, value=wrong))
            return program, s.Amendment(f"{right.name} = {text(right.value)}")

        def changing_fairness() -> tuple[s.Program, s.Tree]:
            owners = [("", self.model), *((f"{node.name}.", node) for node in self.model.all(s.Node))]
            prefix, owner = self.pick(owners)
            rule = self.pick([part for part in s.children(owner) if isinstance(part, s.Rule)])
            wrong = replace(rule, fairness="strong" if rule.fairness == "optional" else "optional")
            return s.substitute(self.model, rule, wrong), s.Amendment(f"{rule.fairness} rule {prefix}{rule.name}")

        def removing() -> tuple[s.Program, s.Tree]:
            return self.model.plus(s.Property("final", "wrong", s.FALSE)), s.Amendment("without wrong")

        program, patch = self.one_of((3, replacing), (1, setting), (1, changing_fairness), (0.5, removing))
        self.case = replace(self.case, options=("--variant", "mended"))
        return program.plus(s.Variant("mended", (patch,)))

    def declare_a_member_outside(self) -> s.Program:
        node = self.pick(self.model.all(s.Node))
        member = self.pick([member for member in node.members if isinstance(member, s.Variable | s.Function | s.Rule)])
        smaller = replace(node, members=tuple(other for other in node.members if other is not member))
        return s.substitute(self.model, node, smaller).plus(replace(member, name=f"{node.name}.{member.name}"))

    def override_an_import(self) -> s.Program:
        right, first, patch = self.patch()
        imported = s.substitute(self.model, right, first).declarations
        return s.Program((s.Import("imported.weft", imported), s.Override(patch)))
