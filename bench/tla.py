"""Runs weft and TLC on TLA+ specs, each on one thread, checks that they agree, and prints a Markdown table."""

import argparse
import csv
import json
import re
import shlex
import signal
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measuring import WEFT, Run, measure
from peers import scratch
from tables import at_least, heading, row

LEAST_SECONDS, MOST_SECONDS = 10, 200
SMALL_SECONDS = 0.8


@dataclass(frozen=True)
class Case:
    spec: Path
    config: Path
    name: str
    features: list[str]
    recorded_seconds: float


@dataclass(frozen=True)
class Answer:
    verified: bool
    states: int
    run: Run


def cases(corpus: Path) -> list[Case]:
    with (corpus / "expected.tsv").open(encoding="utf-8-sig", newline="") as table:
        return [Case(corpus / line["file"], corpus / line["config"], line["config"].removesuffix(".cfg"),
                     line["features"].split(","), float(line["tlc_seconds"]))
                for line in csv.DictReader(table, delimiter="\t") if line["tlc_seconds"] != "-"]


def weft(program: Path, case: Case, library: Path) -> Answer:
    run = measure([program, "check", case.spec, "--config", case.config, "-I", library, "--json", "--threads", "1"],
                  statuses=(0, 1))
    answer = json.loads(run.output)
    return Answer(answer["verdict"] == "verified", answer["states"], run)


def tlc(command: list[str], case: Case) -> Answer | None:
    """Returns nothing if it takes too long. Like weft, it checks liveness once, at the end."""
    with scratch() as folder:
        run = measure(["prlimit", f"--cpu={MOST_SECONDS}", *command, "-workers", "1", "-lncheck", "final", "-metadir",
                       folder, "-config", case.config, case.spec], folder, statuses=range(256))
    # The limit is kept by a coarser clock than the one that is read.
    if run.status == 128 + signal.SIGKILL and run.cpu_seconds >= 0.9 * MOST_SECONDS:
        return None
    if run.status not in (0, 12, 13):
        sys.exit(f"TLC failed on {case.name}:\n{run.output[-2000:]}")
    counts = re.findall(r"([\d,]+) distinct states found", run.output)
    return Answer(run.status == 0, int(counts[-1].replace(",", "")), run)


def speed_up(options: argparse.Namespace, case: Case) -> tuple[float, float] | None:
    """Returns TLC's time, and its ratio to weft's. TLC gets the lesser of its wall time and its CPU time."""
    ours, theirs = weft(options.weft, case, options.corpus / "library"), tlc(shlex.split(options.tlc), case)
    if theirs is None:
        row(case.name, f"{ours.states:,}", f"{ours.run.cpu_seconds:.2f} s", f"over {MOST_SECONDS} s", "", "")
        return None
    may_differ = not ours.verified or "random" in case.features or {"symmetry", "liveness"} <= set(case.features)
    if ours.verified != theirs.verified or (ours.states != theirs.states and not may_differ):
        sys.exit(f"{case.name}: weft finds {ours.states} states, and TLC {theirs.states}; or their verdicts differ")
    seconds = min(theirs.run.seconds, theirs.run.cpu_seconds)
    ratio = seconds / ours.run.cpu_seconds
    row(case.name, f"{ours.states:,}", f"{ours.run.cpu_seconds:.3f} s", f"{seconds:.1f} s", f"{ratio:.1f}", "")
    return seconds, ratio


def summary_row(what: str, ratios: list[float], summary: Callable[[list[float]], float], target: float) -> None:
    if ratios:
        row(f"**{what}**", f"{len(ratios)} rows", "", "", *at_least(summary(ratios), target))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run tla", description=__doc__)
    parser.add_argument("--tlc", required=True, metavar="COMMAND",
                        help="such as 'java -XX:+UseParallelGC -DTLA-Library=DIR/library -cp tla2tools.jar tlc2.TLC'")
    parser.add_argument("--corpus", required=True, type=lambda text: Path(text).resolve(), metavar="DIR",
                        help="a folder of specs, with expected.tsv, and community modules in library/")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the configurations whose path has this text")
    parser.add_argument("--weft", type=Path, default=WEFT, metavar="PROGRAM")
    options = parser.parse_args()
    heading("configuration", "states", "weft", "TLC", "ratio", "target")
    marked, long, small = [], [], []
    for case in cases(options.corpus):
        is_small = case.recorded_seconds < SMALL_SECONDS
        if options.only not in case.name or not (is_small or LEAST_SECONDS <= case.recorded_seconds <= MOST_SECONDS):
            continue
        if result := speed_up(options, case):
            seconds, ratio = result
            marked += [ratio] if "benchmark" in case.features else []
            long += [ratio] if seconds >= LEAST_SECONDS else []
            small += [ratio] if is_small else []
    summary_row("the benchmarks, geometric mean", marked, statistics.geometric_mean, 20)
    summary_row("10 to 200 s in TLC, geometric mean", long, statistics.geometric_mean, 10)
    summary_row("10 to 200 s in TLC, least", long, min, 1)
    summary_row("small specs, least", small, min, 10)


if __name__ == "__main__":
    main()
