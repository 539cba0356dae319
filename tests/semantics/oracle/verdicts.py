"""The verdict on each property, by its definition in the manual."""

from contextlib import suppress
from typing import NamedTuple

from language import syntax as s
from oracle import fairness, histories, refinement, rest, temporal
from oracle.choices import Unspecified
from oracle.graph import Graph
from oracle.patterns import Scope
from oracle.steps import arguments
from oracle.values import Failure


class Verdict(NamedTuple):
    word: str
    steps: int | None = None  # The length of the shortest trace, where the manual fixes it.
    others: tuple[str, ...] = ()  # What else the manual allows.

    def __str__(self) -> str:
        return self.word if self.steps is None else f"{self.word} in {self.steps} steps"


VERIFIED = Verdict("verified")
VIOLATED = Verdict("violated")
VACUOUS = Verdict("incomplete")
# The manual does not say what the goal of any formula is, so where runs are cut it may count as vacuous.
NOT_VIOLATED = Verdict("verified", others=("incomplete",))
OPEN = Verdict("verified", others=("incomplete", "violated"))


def failing_after(steps: int | None) -> Verdict:
    return VERIFIED if steps is None else Verdict("violated", steps)


class Judge:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.at_rest = rest.states_at_rest(graph)
        self.runs = fairness.with_stuttering(graph)

    def verdicts(self, program: s.Program) -> dict[str, Verdict]:
        """By name. An assertion or a kind of failure that is left out holds."""
        found = {claim.name: self.verdict(claim) for claim in program.all(s.Property)}
        specs = {spec.name: self.graph.model.of_spec(spec) for spec in program.all(s.Spec)}
        for refines in program.all(s.Refines):
            found[refines.name] = failing_after(refinement.first_failure(self.graph, specs[refines.name], refines))
        for claim in program.all(s.Linearizable):
            found[claim.name] = failing_after(histories.first_failure(self.graph, specs[claim.name]))
        # A property that has failed is evaluated no further, so an assertion in its spec may never be reached.
        failed = [spec for spec in program.all(s.Spec) if found.get(spec.name, VERIFIED) != VERIFIED]
        found |= {claim.name: OPEN for spec in failed for claim in s.find(spec, s.Assert)}
        for number in rest.deadlocks(self.graph, self.at_rest, program):
            self.graph.note("deadlock", self.graph.depth[number])
        found |= {name: Verdict("violated", length) for name, length in self.graph.violations.items()}
        if self.graph.model.threads:
            # The manual leaves open how many steps a thread takes that nothing can observe.
            return {name: verdict._replace(steps=None) for name, verdict in found.items()}
        return found

    def verdict(self, claim: s.Property) -> Verdict:
        judge = {"liveness": self.judge_formula, "step": self.judge_steps}.get(claim.kind, self.judge)
        return worst([judge(claim, scope) for scope in arguments(claim.parameters)])

    def judge_formula(self, claim: s.Property, scope: Scope) -> Verdict:
        try:
            search = temporal.Counterexamples(self.graph, self.runs, claim.goal, scope)
        except Failure:
            return VIOLATED
        if search.has_one():
            return VIOLATED
        return OPEN if search.may_refute_a_cut_run() else NOT_VIOLATED if self.graph.cut else VERIFIED

    def judge_steps(self, claim: s.Property, scope: Scope) -> Verdict:
        for before, after in self.graph.changes():
            with suppress(Failure):
                if self.graph.value(claim.goal, after, scope, before):
                    continue
            return failing_after(self.graph.depth[before] + 1)
        return VERIFIED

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
                fails = graph.reach_backwards(goal | graph.cut, graph.all) != graph.all
            case "eventually always":
                fails = fairness.can_stay(self.runs, graph.all, [elsewhere])
            case "eventually":
                fails = fairness.can_stay(self.runs, graph.reach(graph.initial, elsewhere), [])
            case _:
                fails = fairness.can_stay(self.runs, graph.reach(called_for, elsewhere), [])
        if fails:
            return VIOLATED
        return VACUOUS if called_for and not goal else VERIFIED

    def shortest(self, violating: set[int]) -> Verdict:
        return Verdict("violated", self.graph.depth[min(violating)]) if violating else VERIFIED


def worst(verdicts: list[Verdict]) -> Verdict:
    violated = [verdict for verdict in verdicts if verdict.word == "violated"]
    if violated:
        return min(violated, key=lambda verdict: verdict.steps or 0)
    return next((verdict for verdict in (VACUOUS, OPEN, NOT_VIOLATED) if verdict in verdicts), VERIFIED)
