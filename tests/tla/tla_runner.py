"""Runs the program under test on some files."""

import json
import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

Answer = dict[str, Any]

ENGINES = ("interpret", "native")


def module(name: str, units: str) -> str:
    """The header has no line of its own, so that lines are counted from the first of the units."""
    return f"---- MODULE {name} ---- {units}\n====\n"


def write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(module(path.stem, text) if path.suffix == ".tla" else text)


def run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [os.path.abspath(os.environ["WEFT"]), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=120)


def ask(folder: Path, *arguments: str) -> Answer:
    done = run(folder, *arguments, "--json")
    try:
        answer: Answer = json.loads(done.stdout)
    except ValueError:
        answer = {"verdict": "crashed", "errors": [{"message": f"exit code {done.returncode}: {done.stderr}"}]}
    return answer


def picked(answer: Answer, keys: Iterable[str]) -> Answer:
    """Looks for the keys in the violation too."""
    return {key: (answer | answer.get("violation", {})).get(key) for key in keys}
