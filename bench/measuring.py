"""Runs a command, or weft on a model, and tells its time and peak memory."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

BENCH = Path(__file__).resolve().parent
WEFT = BENCH.parent / "build" / "weft"
CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Workload:
    model: Path
    constants: tuple[tuple[str, int], ...] = ()
    reduced: bool = False  # by each tool's default reductions, or else by none
    deadlock: bool = True

    def having(self, **constants: int) -> "Workload":
        return replace(self, constants=tuple({**dict(self.constants), **constants}.items()))

    def definitions(self) -> list[str]:
        return [f"-D{name}={value}" for name, value in self.constants]

    def __str__(self) -> str:
        return " ".join([self.model.name, *(f"{name}={value}" for name, value in self.constants)])


@dataclass(frozen=True)
class Run:
    output: str
    status: int
    seconds: float
    cpu_seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Result:
    verified: bool
    states: int
    transitions: int
    seconds: float  # from the model's text to the verdict
    peak_bytes: int  # of the search
    pruned: bool = False  # by partial-order reduction

    def __str__(self) -> str:
        duration = f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.2f} s"
        return f"{duration}, {self.peak_bytes / 2**20:.0f} MB"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Sequence[str | Path], folder: Path | None = None, statuses: Collection[int] = (0,)) -> Run:
    """Ends the script if the command exits with any other status."""
    # Through GNU time, since a child of this process would start with this process's memory to its name.
    with tempfile.NamedTemporaryFile("r") as peak:
        start, cpu_start = time.perf_counter(), children_seconds()
        done = subprocess.run(["time", "-q", "-f", "%M", "-o", peak.name, *command], cwd=folder, capture_output=True,
                              text=True, errors="replace")
        seconds = time.perf_counter() - start
        if done.returncode not in statuses:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return Run(done.stdout, done.returncode, seconds, children_seconds() - cpu_start, int(peak.read()) * 1024)


def weft(work: Workload, threads: int, options: Sequence[str] = ()) -> Result:
    run = measure([WEFT, "check", work.model, "--json", "--threads", str(threads), *work.definitions(), *options,
                   *([] if work.reduced else ["--symmetry", "off", "--por", "off"]),
                   *([] if work.deadlock else ["--no-deadlock"])], statuses=(0, 1))
    answer = json.loads(run.output)
    return Result(answer["verdict"] == "verified", answer["states"], answer["transitions"], run.seconds, run.peak_bytes,
                  any(each.startswith("partial-order reduction") for each in answer["assumptions"]))
