"""Holds weft's answers to the oracle's."""

import re
from collections.abc import Sequence

import weft
from case import Case
from language import syntax as s
from oracle.verdicts import VERIFIED, Verdict

# The refusals that a generator may mean, and how their messages go.
REFUSALS = {"type": r"type|\bset\b|\bbag\b|\bqueue\b", "ghost assertion": r"asserts on"}
FAILURES = ("range", "index", "overflow", "error", "misuse", "other")
UNREDUCED = ("--symmetry", "off", "--por", "off")


class Refused(Exception):
    """weft has refused a model for a reason that its generator meant."""


class Disagreement(Exception):
    def __init__(self, subject: str, details: str, program: s.Program, options: Sequence[str]) -> None:
        super().__init__(f"{subject}: {details}")
        self.subject = subject
        self.program = program
        self.options = options


def answer_to(case: Case, options: Sequence[str]) -> weft.Answer:
    answer = weft.check(case.program, options)
    if answer["verdict"] == "rejected" and any(re.search(REFUSALS[key], weft.errors(answer)) for key in case.refusals):
        raise Refused
    if answer["verdict"] not in ("verified", "violated") and answer.get("limit") != "vacuous":
        reason = weft.errors(answer) or answer.get("limit", "")
        raise Disagreement(f"{answer['verdict']}: {re.sub('[0-9]', '', reason)}", reason, case.program, options)
    return answer


def agrees(expected: Verdict, word: str, steps: int | None) -> bool:
    return expected.word == word and expected.steps in (None, steps)


def compare_all(case: Case, settings: Sequence[str], ignores_bounds: bool = False) -> None:
    """One run that gives each property its verdict."""
    options = ["--all", *case.options, *settings]
    answer = answer_to(case, options)

    def require(holds: bool, subject: str, expected: object, found: object) -> None:
        if not holds:
            raise Disagreement(subject, f"expected {expected}, but weft says {found}", case.program, options)

    found = {claim["name"]: Verdict(claim["verdict"], claim.get("steps")) for claim in answer["properties"]}
    for name in sorted(found.keys() | case.verdicts.keys()):
        expected, given = case.verdicts.get(name, VERIFIED), found.get(name, VERIFIED)
        if not (ignores_bounds and expected.word == "incomplete"):
            require(agrees(expected, *given), name, expected, given)
    if ignores_bounds:
        if case.states is not None and tuple(settings[: len(UNREDUCED)]) == UNREDUCED:
            require(answer["states"] == case.states, "states", case.states, answer["states"])
        return
    words = {verdict.word for verdict in case.verdicts.values()}
    overall = next((word for word in ("violated", "incomplete") if word in words), "verified")
    require(answer["verdict"] == overall, "the verdict", overall, answer["verdict"])
    if case.states is not None and tuple(settings[: len(UNREDUCED)]) == UNREDUCED:
        require(answer["states"] == case.states, "states", case.states, answer["states"])
    if overall == "verified":
        require(answer.get("bounded", False) == case.bounded, "bounded", case.bounded, answer.get("bounded"))


def compare_one(case: Case, name: str, settings: Sequence[str]) -> None:
    """A run for one property, which stops at the first violation. The reductions do most there."""
    options = ["--property", name, *case.options, *settings]
    answer = answer_to(case, options)
    verdicts = [case.verdicts.get(each, VERIFIED) for each in (name, *FAILURES)]
    violations = [verdict for verdict in verdicts if verdict.word == "violated"]
    expected = verdicts[0]
    if violations:
        lengths = [verdict.steps for verdict in violations if verdict.steps is not None]
        expected = Verdict("violated", min(lengths, default=None))
    if expected.word != "incomplete" and not agrees(expected, answer["verdict"], answer.get("violation", {}).get("steps")):
        details = f"expected {expected}, but weft says {answer['verdict']} {answer.get('violation', '')}"
        raise Disagreement(f"{name} alone", details, case.program, options)
