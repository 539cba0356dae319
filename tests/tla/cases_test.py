"""Runs small TLA+ specs on both engines, and compares the answers with those in the tables.

    WEFT=build/weft python3 -B tests/tla/cases_test.py [PART OF A NAME]

To add a case, add a row to one of the tables, `cases_of_*.py`.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cases_of_collections
import cases_of_commands
import cases_of_errors
import cases_of_evaluation
import cases_of_modules
import cases_of_searches
from tla_case import Case
from tla_runner import ENGINES, ask, picked, run, write

CASES = [*cases_of_modules.CASES, *cases_of_evaluation.CASES, *cases_of_searches.CASES, *cases_of_collections.CASES,
         *cases_of_errors.CASES, *cases_of_commands.CASES]
EXIT_CODES = {"verified": 0, "not-reproduced": 0, "violated": 1, "rejected": 2, "incomplete": 3}


def has(text: str, part: str) -> bool:
    """A caret must keep its column, so a part with one is taken as it is."""
    return part in text if "^" in part else re.sub(" +", " ", part) in re.sub(" +", " ", text)


def prepare(case: Case, folder: Path, options: list[str]) -> None:
    write(folder, case.inputs())
    for command in case.earlier:
        run(folder, *command.split(), *options)


def faults_in_json(case: Case, folder: Path, options: list[str]) -> Iterator[str]:
    prepare(case, folder, options)
    answer = ask(folder, *case.command.split(), *options)
    if (found := picked(answer, case.answer)) != case.answer:
        yield f"gives {found} in place of {case.answer}: {answer.get('errors') or answer.get('violation')}"
    for name, parts in case.writes.items():
        text = (folder / name).read_text() if (folder / name).exists() else ""
        yield from (f"{name} lacks {part!r}" for part in parts if not has(text, part))


def faults_in_text(case: Case, folder: Path, options: list[str]) -> Iterator[str]:
    prepare(case, folder, options)
    done = run(folder, *case.command.split(), *options)
    text = done.stdout + done.stderr
    faults = [f"lacks {part!r}" for part in case.shows if not has(text, part)]
    faults += [f"has {part!r}" for part in case.hides if has(text, part)]
    if "verdict" in case.answer and done.returncode != EXIT_CODES[case.answer["verdict"]]:
        faults.append(f"comes with the exit code {done.returncode}")
    if faults:
        yield f"this text {', '.join(faults)}:\n{text}"


def faults_of(case: Case) -> Iterator[str]:
    """The text is read on one engine only, to save time."""
    trials = [(faults_in_json, engine) for engine in ENGINES]
    if case.shows or case.hides:
        trials.append((faults_in_text, "native"))
    for faults, engine in trials:
        with tempfile.TemporaryDirectory() as folder:
            for fault in faults(case, Path(folder), ["--engine", engine, "--threads", "1"]):
                yield f"{case.name}, on {engine}: {fault}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", default="", help="only the cases with this in their name")
    part = parser.parse_args().part
    chosen = [case for case in CASES if part in case.name]
    failed = 0
    for case in chosen:
        faults = list(faults_of(case))
        failed += bool(faults)
        for fault in faults:
            print(fault, flush=True)
    print(f"{failed} of {len(chosen)} cases failed")
    return int(failed > 0 or not chosen)


if __name__ == "__main__":
    sys.exit(main())
