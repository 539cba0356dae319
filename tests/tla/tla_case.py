"""The form of a row in the tables of cases."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tla_runner import Answer

INIT_NEXT = "INIT Init NEXT Next "


class Case(NamedTuple):
    name: str
    tla: str  # The units of M.tla.
    cfg: str
    answer: Answer  # Some keys of the JSON, or of its `violation`.
    shows: Sequence[str] = ()  # Parts of the text that is printed, where any run of spaces matches any other.
    hides: Sequence[str] = ()
    command: str = "check M.tla"
    files: Mapping[str, str] = {}  # Other inputs.
    earlier: Sequence[str] = ()  # Commands that are run first.
    writes: Mapping[str, Sequence[str]] = {}  # Parts of the files that the command writes.

    def inputs(self) -> dict[str, str]:
        return {"M.tla": self.tla, "M.cfg": self.cfg, **self.files}


def verified(states: int, **more: Any) -> Answer:
    return {"verdict": "verified", "states": states, **more}


def violated(kind: str, steps: int | None = None, **more: Any) -> Answer:
    return {"verdict": "violated", "kind": kind, **({} if steps is None else {"steps": steps}), **more}


def facts(name: str, modules: str, *formulas: str, cfg: str = "", units: str = "") -> Case:
    """Each of the formulas is true."""
    return Case(name, "\n".join([f"EXTENDS {modules} {units}", *(f"ASSUME {it}" for it in formulas)]), cfg, verified(0))


def refused(name: str, tla: str, cfg: str, *shows: str, **more: Any) -> Case:
    return Case(name, tla, cfg, {"verdict": "rejected"}, shows, **more)
