"""Runs the program under test."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from language import printer
from language import syntax as s

Answer = dict[str, Any]


def check(program: s.Program, options: Sequence[str]) -> Answer:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in printer.files(program, "model.weft").items():
            Path(folder, name).write_text(text)
        weft = os.path.abspath(os.environ["WEFT"])
        command = [weft, "check", "model.weft", "--json", "--threads", "1", "--time-limit", "60s", *options]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    try:
        answer: Answer = json.loads(done.stdout)
    except ValueError:
        answer = {"verdict": "crashed", "errors": [{"message": f"exit code {done.returncode}: {done.stderr}"}]}
    return answer


def errors(answer: Answer) -> str:
    return "; ".join(f"{error['message']} (line {error.get('line')})" for error in answer.get("errors", []))


def failing(answer: Answer) -> set[str]:
    return {claim["name"] for claim in answer["properties"] if claim["verdict"] == "violated"}
