"""Models of threads with all their variety, moved to weak memory by giving each atomic access an order."""

from dataclasses import replace

from generators.builder import need
from generators.locks import Locks
from generators.threads import Threads
from generators.weak import LOADS, STORES, UPDATES
from language import syntax as s
from language import types as t


def suits_weak_memory(program: s.Program) -> bool:
    """There a thread cannot ask where another is, and accesses an atomic variable whole or by one element."""
    code = program.without(s.Property, s.Spec, s.Refines)
    atomics = {variable.name: variable.type for variable in program.all(s.Variable) if variable.kind == "atomic"}
    arrays = {name for name, kind in atomics.items() if isinstance(kind, t.Array)}
    indexed = {id(index.whole) for index in s.find(code, s.Index)}
    is_used_whole = any(name.name in arrays and id(name) not in indexed for name in s.find(code, s.Name))
    has_parts = any(t.contains(kind, (t.Record, t.Set, t.Bag, t.Queue)) for kind in atomics.values())
    return not (s.find(code, s.At) or is_used_whole or has_parts)


class Ordered(Threads):
    def build(self) -> s.Program:
        self.watches_threads = False
        program = super().build()
        need(suits_weak_memory(program) and not program.all(s.Rule) and not s.hidden_names(program))
        self.memory = self.pick(["sc", "tso", "pso", "release_acquire", "release_acquire"])
        # Under release_acquire the manual leaves open what a mix of `seq_cst` accesses and weaker ones gives.
        self.seq_cst_share = self.pick([0, 0, 0, 1]) if self.memory == "release_acquire" else 0.3
        parts = (self.ordered(p) if isinstance(p, s.Thread | s.Function) else p for p in program.declarations)
        return s.Program((s.Memory(self.memory, 0 if self.memory == "sc" else self.pick([2, 3])), *parts))

    def is_atomic(self, tree: s.Tree) -> bool:
        if isinstance(tree, s.Index):
            return self.is_atomic(tree.whole)
        return any(binding.atomic and tree == s.Name(binding.name) for binding in self.globals)

    def with_ordered_indices(self, place: s.Tree) -> s.Tree:
        if not isinstance(place, s.Index):
            return place
        return replace(place, whole=self.with_ordered_indices(place.whole), index=self.ordered(place.index))

    def access(self, place: s.Tree, method: str, *arguments: s.Tree) -> s.Tree:
        place = self.with_ordered_indices(place)
        options = {"load": LOADS, "store": STORES}.get(method, UPDATES)
        orders = () if self.chance(self.seq_cst_share) else (self.pick(options),)
        return s.Method(place, method, tuple(map(self.ordered, arguments)), orders)

    def ordered(self, tree: s.Tree) -> s.Tree:
        match tree:
            case s.Assign(place, value, operator) if self.is_atomic(place):
                return self.access(place, {"": "store", "+": "fetch_add", "-": "fetch_sub"}[operator], value)
            case s.Method(place, method, arguments) if self.is_atomic(place):
                return self.access(place, method, *arguments)
            case _ if self.is_atomic(tree):
                return self.access(tree, "load")
        return s.map_children(tree, self.ordered)


class OrderedLocks(Ordered, Locks):
    pass
