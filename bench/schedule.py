"""Counts the scheduling instances that weft proves optimal in time, and prints a Markdown table."""

import argparse
import csv
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from measuring import WEFT, measure
from tables import heading, row


@dataclass(frozen=True)
class Outcome:
    proven: bool
    seconds: float  # of the whole process


def solve(graph: Path, line: dict[str, str], options: list[str]) -> Outcome:
    run = measure([WEFT, "schedule", graph, "-m", line["processors"], "--json", *options], statuses=(0, 3))
    answer = json.loads(run.output)
    if line.get("optimum") and not answer["lower_bound"] <= int(line["optimum"]) <= answer["makespan"]:
        sys.exit(f"{graph}: weft says {answer['lower_bound']} to {answer['makespan']}, not {line['optimum']}")
    return Outcome(answer["verdict"] == "optimal", run.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path,
                        help="its expected.tsv has the columns file, processors and, if known, optimum")
    parser.add_argument("--time-limit", default="10s")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--solver", default="all")
    options = parser.parse_args()
    table = options.folder / "expected.tsv"
    if not table.is_file():
        parser.error(f"there is no {table}")
    flags = ["--time-limit", options.time_limit, "--threads", options.threads, "--solver", options.solver]
    by_format: dict[str, list[Outcome]] = {}
    for line in csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines(), delimiter="\t"):
        graph = options.folder / line["file"]
        by_format.setdefault(graph.suffix, []).append(solve(graph, line, flags))
    heading("format", "instances", "proven", "slowest", "all together")
    for suffix, outcomes in by_format.items():
        seconds = [outcome.seconds for outcome in outcomes]
        proven = sum(outcome.proven for outcome in outcomes)
        row(suffix, len(outcomes), proven, f"{max(seconds):.2f} s", f"{sum(seconds):.1f} s")


if __name__ == "__main__":
    main()
