"""Runs weft and its peers on the same models, checks that their counts agree, and prints a Markdown table."""

import argparse
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
WEFT = BENCH.parent / "build" / "weft"


@dataclass(frozen=True)
class Workload:
    model: str
    symmetry: bool
    definitions: tuple[str, ...] = ()


WORKLOADS = [Workload("german.m", symmetry=False)]


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Result:
    counts: tuple[int, int]  # states, transitions
    seconds: float  # from the model to the verdict
    search_seconds: float  # without generating and compiling a checker, where that is a step of its own
    peak_megabytes: float


def measure(command: list[str]) -> Run:
    # Through GNU time, since a child of this process would start with this process's memory to its name.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", "-o", peak.name, *command], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return Run(done.stdout, seconds, int(peak.read()) / 1024)


def weft(workload: Workload, threads: int) -> Result:
    run = measure([str(WEFT), "check", str(BENCH / workload.model), "--threads", str(threads),
                   "--symmetry", "on" if workload.symmetry else "off", "--por", "off", "--json",
                   *(f"-D{each}" for each in workload.definitions)])
    answer = json.loads(run.output)
    return Result((answer["states"], answer["transitions"]), run.seconds, run.seconds, run.peak_megabytes)


def rumur(workload: Workload, threads: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        source, checker = f"{folder}/checker.c", f"{folder}/checker"
        generate = measure(["rumur", "--threads", str(threads), "--symmetry-reduction",
                            "exhaustive" if workload.symmetry else "off", str(BENCH / workload.model), "-o", source])
        wide_atomics = ["-mcx16"] if platform.machine() == "x86_64" else []
        build = measure(["cc", "-std=c11", "-O3", "-march=native", *wide_atomics, source, "-o", checker,
                         "-lpthread", "-latomic"])
        search = measure([checker])
    states, transitions = re.findall(r"(\d+) states, (\d+) rules fired", search.output)[-1]
    return Result((int(states), int(transitions)), generate.seconds + build.seconds + search.seconds, search.seconds,
                  search.peak_megabytes)


def row(workload: Workload, threads: int) -> str:
    ours, peer = weft(workload, threads), rumur(workload, threads)
    if ours.counts != peer.counts:
        sys.exit(f"{workload.model}: weft counts {ours.counts}, but Rumur {peer.counts}")
    cells = [f"{workload.model}, symmetry {'on' if workload.symmetry else 'off'}", f"{ours.counts[0]:,}", str(threads),
             f"{ours.seconds:.1f} s, {ours.peak_megabytes:.0f} MB",
             f"{peer.seconds:.1f} s, {peer.peak_megabytes:.0f} MB",
             f"{peer.seconds / ours.seconds:.1f}", f"{peer.search_seconds / ours.seconds:.1f}",
             f"{ours.peak_megabytes / peer.peak_megabytes:.2f}"]
    return f"| {' | '.join(cells)} |"


def twins(threads: int, symmetry: bool, rounds: int) -> str:
    """The same protocol in both languages, in turns, so that a busy spell of the machine hits both."""
    models = [Workload("../models/coherence/german.weft", symmetry, ("NODES=5",)), Workload("german.m", symmetry)]
    runs = [[weft(model, threads) for model in models] for _ in range(rounds)]
    if len({run.counts for pair in runs for run in pair}) != 1:
        sys.exit("german.weft and german.m count differently")
    ours, murphi = (statistics.median(run.seconds for run in each) for each in zip(*runs))
    return (f"| {'on' if symmetry else 'off'} | {runs[0][0].counts[0]:,} | {threads} | {ours:.2f} s | {murphi:.2f} s "
            f"| {ours / murphi:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[len(os.sched_getaffinity(0))],
                        help="the thread counts to try (default: one for each core)")
    parser.add_argument("--languages", action="store_true", help="compare german.weft with german.m, not with peers")
    options = parser.parse_args()
    if options.languages:
        print("| symmetry | states | threads | german.weft | german.m | ratio |\n|---|---|---|---|---|---|")
        for threads in options.threads:
            print(twins(threads, symmetry=False, rounds=5), twins(threads, symmetry=True, rounds=15), sep="\n")
        return
    print("| work | states | threads | weft | Rumur | speed-up | against Rumur's search alone | memory ratio |")
    print("|---|---|---|---|---|---|---|---|", flush=True)
    for workload in WORKLOADS:
        for threads in options.threads:
            print(row(workload, threads), flush=True)


if __name__ == "__main__":
    main()
