"""Runs Rumur, Spin and the yardstick, and gives their counts in weft's terms."""

import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import BENCH, Result, Workload, measure

OPTIMIZE = ["-O3", "-march=native"]


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def numbers(pattern: str, output: str) -> list[int]:
    matches = list(re.finditer(pattern, output))
    if not matches:
        sys.exit(f"a peer did not print /{pattern}/:\n{output[-2000:]}")
    return [int(float(group)) for group in matches[-1].groups()]


def with_constants(work: Workload, folder: Path) -> Path:
    """Rumur has no option that sets a constant."""
    if not work.constants:
        return work.model
    text = work.model.read_text()
    for name, value in work.constants:
        text = re.sub(rf"\b{name}: \d+;", f"{name}: {value};", text, count=1)
    (folder / work.model.name).write_text(text)
    return folder / work.model.name


def rumur_reads(work: Workload) -> bool:
    """It has neither unions nor multisets."""
    with scratch() as folder:
        return measure(["rumur", work.model, "-o", "checker.c"], folder, statuses=(0, 1)).status == 0


def rumur(work: Workload, threads: int) -> Result:
    with scratch() as folder:
        generate = measure(["rumur", "--threads", str(threads), with_constants(work, folder), "-o", "checker.c",
                            *([] if work.reduced else ["--symmetry-reduction", "off"]),
                            *([] if work.deadlock else ["--deadlock-detection", "off"])], folder)
        wide_atomics = ["-mcx16"] if platform.machine() == "x86_64" else []
        build = measure(["cc", "-std=c11", *OPTIMIZE, *wide_atomics, "checker.c", "-o", "checker", "-lpthread",
                         "-latomic"], folder)
        search = measure([folder / "checker"], statuses=(0, 1))
    states, transitions = numbers(r"(\d+) states, (\d+) rules fired", search.output)
    return Result(search.status == 0, states, transitions, generate.seconds + build.seconds + search.seconds,
                  search.peak_bytes)


def spin(work: Workload, _threads: int) -> Result:
    """On the model's twin in Promela, and always on one thread."""
    with scratch() as folder:
        generate = measure(["spin", *work.definitions(), "-a", work.model.with_suffix(".pml")], folder)
        build = measure(["cc", *OPTIMIZE, "-DSAFETY", "-DNOREDUCE", "-DNOBOUNDCHECK", "-DNOFAIR", "-DMEMLIM=16000",
                         "pan.c", "-o", "pan"], folder)
        search = measure([folder / "pan", "-m3000000", "-w26"], folder)
    errors, = numbers(r"errors: (\d+)", search.output)
    stored, matched = numbers(r"([\d.e+]+) states, stored\s+([\d.e+]+) states, matched", search.output)
    # Spin counts a transition into its one initial state. german.pml goes from there to the two that german.m has.
    prelude_states, prelude_steps = (1, 3) if work.model.stem == "german" else (0, 1)
    return Result(errors == 0, stored - prelude_states, stored + matched - prelude_steps,
                  generate.seconds + build.seconds + search.seconds, search.peak_bytes)


def yardstick(work: Workload, threads: int) -> Result:
    """german.m written out in C++. It stands for the search alone, so compiling it is not timed."""
    with scratch() as folder:
        measure(["c++", "-std=c++20", *OPTIMIZE, *work.definitions(), "-pthread", BENCH / "german_limit.cpp", "-o",
                 "limit"], folder)
        search = measure([folder / "limit", str(threads)])
    states, transitions = numbers(r"(\d+) states, (\d+) transitions", search.output)
    return Result(True, states, transitions, search.seconds, search.peak_bytes)
