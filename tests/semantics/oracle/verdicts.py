"""The verdict on each property, by its definition in the manual."""

from typing import NamedTuple

from language import syntax as s
from oracle import fairness, rest
from oracle.choices import Unspecified
from oracle.graph import FAILED, Graph
from oracle.patterns import Scope
from oracle.steps import arguments


class Verdict(NamedTuple):
    word: str
    steps: int | None = None  # The length of the shortest trace, where the manual fixes it.

    def __str__(self) -> str:
        return self.word if self.steps is None else f"{self.word} in {self.steps} steps"


VERIFIED = Verdict("verified")
VIOLATED = Verdict("violated")
VACUOUS = Verdict("incomplete")


class Judge:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.at_rest = rest.states_at_rest(graph)
        failing = {number for number in graph.all if any(edge.target == FAILED for edge in graph.edges[number])}
        self.cut = graph.outside_constraint | failing

    def verdicts(self, program: s.Program) -> dict[str, Verdict]:
        """By name. An assertion or a kind of failure that is left out holds."""
        found = {
            claim.name: worst([self.judge(claim, scope) for scope in arguments(claim.parameters)])
            for claim in program.all(s.Property)
        }
        for number in rest.deadlocks(self.graph, self.at_rest, program):
            self.graph.note("deadlock", self.graph.depth[number])
        found |= {name: Verdict("violated", length) for name, length in self.graph.violations.items()}
        if self.graph.model.threads:
            # The manual leaves open how many steps a thread takes that nothing can observe.
            return {name: Verdict(verdict.word) for name, verdict in found.items()}
        return found

    def judge(self, claim: s.Property, scope: Scope) -> Verdict:
        graph = self.graph
        goal = graph.where(claim.goal, scope)
        elsewhere = graph.all - goal
        called_for = graph.where(claim.trigger, scope) if claim.trigger else graph.all
        match claim.kind:
            case "invariant":
                return self.shortest(elsewhere)
            case "final":
                may_rest = rest.states_at_rest(graph, ("history", "view")) if graph.model.memory else set()
                if elsewhere & may_rest and not elsewhere & self.at_rest:
                    raise Unspecified  # how many equal stores a history tells apart, before a spinning thread repeats
                return self.shortest(elsewhere & self.at_rest) if self.at_rest or claim.goal == s.TRUE else VACUOUS
            case "reachable":
                return VERIFIED if goal else VIOLATED
            case "possible":
                fails = graph.reach_backwards(goal | self.cut, graph.all) != graph.all
            case "eventually always":
                fails = fairness.can_stay(graph, graph.all, elsewhere)
            case "eventually":
                fails = fairness.can_stay(graph, graph.reach(graph.initial, elsewhere), elsewhere)
            case _:
                fails = fairness.can_stay(graph, graph.reach(called_for, elsewhere), elsewhere)
        if fails:
            return VIOLATED
        return VACUOUS if called_for and not goal else VERIFIED

    def shortest(self, violating: set[int]) -> Verdict:
        return Verdict("violated", self.graph.depth[min(violating)]) if violating else VERIFIED


def worst(verdicts: list[Verdict]) -> Verdict:
    violated = [verdict for verdict in verdicts if verdict.word == "violated"]
    if violated:
        return min(violated, key=lambda verdict: verdict.steps or 0)
    return VACUOUS if VACUOUS in verdicts else VERIFIED
