"""Changes to a model that must keep every verdict. Each raises Unavailable if it finds no place to apply."""

import random
from collections.abc import Callable
from dataclasses import replace

from case import Case
from generators.builder import Builder, need
from language import syntax as s
from language import types as t

Step = s.Rule | s.Handler | s.Thread
BINDERS = (s.Let, s.Var, s.Choose)


def names_in(tree: s.Tree) -> set[str]:
    return {name.name for name in s.find(tree, s.Name)}


def has(tree: s.Tree, *kinds: type) -> bool:
    return any(isinstance(subtree, kinds) for subtree in s.find(tree, s.Tree))


class Rewriter(Builder):
    def __init__(self, dice: random.Random, case: Case) -> None:
        super().__init__(dice)
        self.names = 2000
        self.case = case

    def rewrite(self) -> str:
        """Applies some rewrite to the case, and returns its name."""

        def apply(rewrite: Callable[[], s.Program]) -> Callable[[], str]:
            def applied() -> str:
                program = rewrite()
                self.case = replace(self.case, program=program)
                return rewrite.__name__

            return applied

        rewrites = [self.name_a_subexpression, self.move_into_a_function, self.move_out_of_a_function, self.swap_sides]
        rewrites += [self.add_a_ghost, self.add_an_unused_variable, self.add_a_dead_branch, self.reorder_declarations]
        rewrites += [self.mend_in_a_variant, self.override_an_import]
        return self.one_of(*((1, apply(rewrite)) for rewrite in rewrites))

    @property
    def model(self) -> s.Program:
        return self.case.program

    def steps(self) -> list[Step]:
        return [tree for tree in s.find(self.model, s.Tree) if isinstance(tree, Step)]

    def some_body(self) -> s.Block:
        """A block of statements whose running depends on no ghost."""
        inner = [tree for tree in s.find(self.pick(self.steps()), s.Tree)]
        return self.pick([tree.body for tree in inner if isinstance(tree, Step | s.Atomic | s.Locked | s.While | s.For)])

    def some_statement(self, wanted: Callable[[s.Tree], bool]) -> tuple[s.Block, int]:
        blocks = [block for step in self.steps() for block in s.find(step.body, s.Block)]
        return self.pick([(block, n) for block in blocks for n, tree in enumerate(block.statements) if wanted(tree)])

    def spliced(self, block: s.Block, start: int, end: int, *statements: s.Tree) -> s.Program:
        new = s.Block(block.statements[:start] + statements + block.statements[end:])
        return s.substitute(self.model, block, new)

    def hidden_names(self) -> set[str]:
        variables = {variable.name for variable in s.find(self.model, s.Variable)}
        variables |= {constant.name for constant in self.model.all(s.Constant)}
        return variables & {name for let in s.find(self.model, s.Let) for name in names_in(let.pattern)}

    def name_a_subexpression(self) -> s.Program:
        def first_evaluated(statement: s.Tree) -> s.Tree | None:
            match statement:
                case s.Assign(_, value, "") | s.Match(value) | s.Assert(_, value) | s.Let(_, value):
                    return value
                case s.If(condition) if not has(condition, s.Is):
                    return condition
            return None

        block, position = self.some_statement(lambda tree: first_evaluated(tree) is not None)
        statement = block.statements[position]
        part = first_evaluated(statement)
        while isinstance(part, s.Binary) and not has(part.left, s.Is) and self.chance(0.5):
            part = part.left
        assert part
        need(sum(tree is part for tree in s.find(statement, s.Tree)) == 1)
        if s.NONE in s.find(part, s.Literal) or has(part, s.Listing, s.If, s.Match):
            self.case = replace(self.case, refusals=self.case.refusals | {"type"})
        name = s.Name(self.fresh("named"))
        return self.spliced(block, position, position + 1, s.Let(name, part), s.substitute(statement, part, name))

    def move_into_a_function(self) -> s.Program:
        step = self.pick([*self.model.all(s.Rule), *self.model.all(s.Thread)])
        assert isinstance(step, s.Rule | s.Thread)
        parameters = step.parameters if isinstance(step, s.Rule) else (("me", step.index),) if step.index else ()
        call = s.Call(self.fresh("moved"), tuple(s.Name(name) for name, _ in parameters))
        guard = step.guard if isinstance(step, s.Rule) else None
        need(not guard or not has(guard, s.Is))
        if isinstance(step, s.Rule) and guard and self.chance(0.4):
            function = s.Function(call.function, parameters, t.BOOL, s.block(guard))
            return s.substitute(self.model, step, replace(step, guard=call)).plus(function)
        need(has(step.body, s.Assign))
        function = s.Function(call.function, parameters, None, step.body)
        return s.substitute(self.model, step, replace(step, body=s.block(call))).plus(function)

    def move_out_of_a_function(self) -> s.Program:
        functions = {function.name: function for function in s.find(self.model, s.Function) if not function.result}
        block, position = self.some_statement(lambda tree: isinstance(tree, s.Call) and tree.function in functions)
        call = block.statements[position]
        assert isinstance(call, s.Call)
        function = functions[call.function]
        types = dict(function.parameters)
        need(not has(function, s.Jump, s.Labelled) and not self.hidden_names())
        need(not any(isinstance(kind, t.Lock) for kind in types.values()))
        lets = [s.Let(s.Name(name), value, types[name]) for name, value in zip(call.names or types, call.arguments)]
        return self.spliced(block, position, position + 1, s.If(s.TRUE, s.block(*lets, *function.body.statements)))

    def swap_sides(self) -> s.Program:
        variables = {variable.name for variable in s.find(self.model, s.Variable)}

        def is_inert(side: s.Tree) -> bool:
            """It takes no step, and cannot fail."""
            takes_steps = self.model.all(s.Thread) and (has(side, s.At) or names_in(side) & variables)
            return not takes_steps and not has(side, s.Index, s.Unary, s.Binary, s.Fold)

        options = [tree for tree in s.find(self.model, s.Binary) if tree.operator in ("==", "!=", "|", "&")]
        tree = self.pick([o for o in options if not has(o, s.Call, s.Method) and any(map(is_inert, s.children(o)))])
        return s.substitute(self.model, tree, s.Binary(tree.operator, tree.right, tree.left))

    def add_a_ghost(self) -> s.Program:
        ghost = s.Name(self.fresh("ghost"))
        program = self.spliced(self.some_body(), 0, 0, s.Assign(ghost, s.Unary("not", ghost)))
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

        parts = [replace(p, members=shuffled(p.members)) if isinstance(p, s.Node) else p for p in self.model.declarations]
        return s.Program(shuffled(tuple(parts)))

    def patch(self) -> tuple[s.Tree, s.Tree, s.Tree]:
        """A declaration, a first version of it, and a patch that makes the first version mean the same."""
        need(not self.model.all(s.Variant) and not self.model.all(s.Import))
        right = self.pick([*self.model.all(s.Rule), *self.model.all(s.Function), *self.model.all(s.Property)])
        match right:
            case s.Rule(name):
                return right, s.Rule(name, (), None, s.block(s.Assert("replaced", s.FALSE))), right
            case s.Function(_, parameters):
                passed = tuple(s.Name(name) for name, _ in parameters)
                return right, right, replace(right, body=s.block(s.Call("super", passed)))
        assert isinstance(right, s.Property)
        return right, replace(right, goal=s.Unary("not", right.goal)), right

    def mend_in_a_variant(self) -> s.Program:
        right, first, patch = self.patch()
        self.case = replace(self.case, options=("--variant", "mended"))
        return s.substitute(self.model, right, first).plus(s.Variant("mended", (patch,)))

    def override_an_import(self) -> s.Program:
        right, first, patch = self.patch()
        imported = s.substitute(self.model, right, first).declarations
        return s.Program((s.Import("imported.weft", imported), s.Override(patch)))
