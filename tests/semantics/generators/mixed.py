"""Models in which a node, a thread and a rule share variables."""

from dataclasses import replace

from generators.context import Owner
from generators.nodes import Nodes
from generators.threads import Threads
from language import syntax as s


class Mixed(Nodes, Threads):
    def build(self) -> s.Program:
        self.add_global(self.scalar_type(), self.pick(["", "atomic"]))
        if self.chance(0.3):
            self.add_global(self.scalar_type(), "ghost")
        self.threads = [Owner("One", None)]
        self.add_nodes(1)
        context = replace(self.step_context(), in_thread=True, takes_steps=True)
        self.declarations.append(s.Thread("One", None, self.thread_body(context)))
        if self.chance(0.3):
            self.declarations.append(self.rule(self.step_context(), 0))
        return self.program()
