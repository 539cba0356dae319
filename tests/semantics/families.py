"""The families of cases: which generators write a model, and which its properties."""

from collections.abc import Sequence
from typing import NamedTuple

from generators.builder import Builder
from generators.combined import Combined
from generators.formulas import Formulas
from generators.locks import Locks
from generators.members import MemberNodes, MemberRules, MemberThreads
from generators.mixed import Mixed
from generators.nested import Ascending, NestedNodes, NestedRules, NestedThreads
from generators.nodes import Nodes
from generators.objects import NodeObjects, OrderedObjects, StagedObjects, ThreadObjects
from generators.ordered import Ordered, OrderedLocks
from generators.properties import Properties
from generators.refinements import Refinements
from generators.rules import Collections, Rules
from generators.step_properties import StepProperties
from generators.threads import Threads
from generators.weak import Weak


class Family(NamedTuple):
    models: Sequence[type[Builder]]
    properties: Sequence[type[Properties]] = (Properties,)


MEMBERS = [MemberRules, MemberRules, MemberNodes, MemberThreads]
VARIED = [Rules, Rules, Rules, Nodes, Nodes, Threads, Locks, Mixed, Ordered, NestedRules, NestedNodes]
OBJECTS = [ThreadObjects] * 3 + [NodeObjects, StagedObjects] * 2 + [OrderedObjects]
FAMILIES = {
    "rules": Family([Rules]),
    "collections": Family([Collections]),
    "nodes": Family([Nodes]),
    "threads": Family([Threads]),
    "locks": Family([Locks]),
    "weak": Family([Weak]),
    "ordered": Family([Ordered]),
    "ordered-locks": Family([OrderedLocks]),
    "mixed": Family([Mixed]),
    "nested": Family([NestedRules, NestedRules, NestedNodes, NestedThreads, Ascending]),
    "formulas": Family(VARIED, [Formulas]),
    "members": Family(MEMBERS, [Formulas]),
    "steps": Family([*VARIED, *MEMBERS], [StepProperties, Refinements, Combined]),
    "objects": Family(OBJECTS, [Properties, Properties, Combined]),
}
