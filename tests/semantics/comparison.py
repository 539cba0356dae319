"""Holds weft's answers to the oracle's."""

import re
from collections.abc import Sequence
from dataclasses import replace

import weft
from case import Case
from language import syntax as s
from oracle.verdicts import VERIFIED, Verdict, worst

# The refusals that a generator may mean, and how their messages go.
REFUSALS = {
    "type": r"type|\bset\b|\bbag\b|\bqueue\b|for an element",
    "ghost assertion": r"asserts on",
    "guard of init": r"the guard of 'init' cannot read",
    "literal in a branch": r"\b(queue|bag)<.* do not go together",
    "literal in a compound": r"queue<.*\[\d\.\.\d\]|\[\d\.\.\d\].*queue<|an array is built",
}
FAILURES = ("range", "index", "overflow", "error", "misuse", "other")
UNREDUCED = ("--symmetry", "off", "--por", "off")
Facts = dict[str, object]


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
        reason = weft.errors(answer) or str(answer.get("message") or answer.get("limit"))
        # Without its numbers the reason stays the same while the model is shrunk.
        raise Disagreement(f"{answer['verdict']}: {re.sub('[0-9]', '', reason)}", reason, case.program, options)
    return answer


def compare(case: Case, options: Sequence[str], expected: Facts, found: Facts) -> None:
    for subject in expected:
        if expected[subject] != found[subject]:
            details = f"expected {expected[subject]}, but weft says {found[subject]}"
            raise Disagreement(subject, details, case.program, options)


def as_precise_as(expected: Verdict, word: str, steps: int | None) -> Verdict:
    return Verdict(word, None if expected.steps is None else steps)


def settled(expected: Verdict, word: str) -> Verdict:
    """Where the manual allows several verdicts, weft may choose."""
    return Verdict(word if word in expected.others else expected.word, expected.steps)


def compare_all(case: Case, settings: Sequence[str]) -> None:
    """One run that gives each property its verdict."""
    options = ["--all", *case.options, *settings]
    answer = answer_to(case, options)
    given = {claim["name"]: (claim["verdict"], claim.get("steps")) for claim in answer["properties"]}
    verdicts = {name: case.verdicts.get(name, VERIFIED) for name in sorted(given.keys() | case.verdicts.keys())}
    verdicts = {name: settled(verdict, given.get(name, VERIFIED)[0]) for name, verdict in verdicts.items()}
    expected: Facts = {**verdicts, "the verdict": worst(list(verdicts.values())).word}
    found: Facts = {name: as_precise_as(verdicts[name], *given.get(name, VERIFIED[:2])) for name in verdicts}
    found |= {"the verdict": answer["verdict"], "states": answer["states"], "bounded": answer.get("bounded", False)}
    if case.states is not None and tuple(settings[: len(UNREDUCED)]) == UNREDUCED:
        expected["states"] = case.states
    if case.bounded is not None:
        expected["bounded"] = case.bounded
    compare(case, options, expected, found)


def compare_with_a_longer_history(case: Case) -> None:
    """Unless weft says that its verdicts are within bounds, a larger bound must change none of them."""
    if case.bounded is None and not answer_to(case, ["--all", *UNREDUCED]).get("bounded"):
        memory = case.program.all(s.Memory)[0]
        compare_all(replace(case, program=case.program.replacing(memory, replace(memory, bound=6))), UNREDUCED)


def compare_one(case: Case, name: str, settings: Sequence[str]) -> None:
    """A run for one property, which stops at the first violation. The reductions do most there."""
    options = ["--property", name, *case.options, *settings]
    answer = answer_to(case, options)
    verdict = worst([settled(case.verdicts.get(each, VERIFIED), answer["verdict"]) for each in (name, *FAILURES)])
    expected: Facts = {name: verdict}
    if verdict == VERIFIED and case.bounded is not None:
        expected["bounded"] = case.bounded
    given = as_precise_as(verdict, answer["verdict"], answer.get("violation", {}).get("steps"))
    compare(case, options, expected, {name: given, "bounded": answer.get("bounded", False)})
