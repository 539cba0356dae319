"""Counts the scheduling instances that weft proves optimal in time, and prints a Markdown table."""

import argparse
import csv
import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

WEFT = Path(__file__).resolve().parent.parent / "build" / "weft"


@dataclass(frozen=True)
class Outcome:
    proven: bool
    seconds: float  # of the whole process


def solve(graph: Path, row: dict[str, str], options: list[str]) -> Outcome:
    start = time.perf_counter()
    done = subprocess.run([str(WEFT), "schedule", str(graph), "-m", row["processors"], "--json", *options],
                          capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 3):
        sys.exit(f"{graph}: {done.stdout}{done.stderr}")
    answer = json.loads(done.stdout)
    if row.get("optimum") and not answer["lower_bound"] <= int(row["optimum"]) <= answer["makespan"]:
        sys.exit(f"{graph}: weft says {answer['lower_bound']} to {answer['makespan']}, not {row['optimum']}")
    return Outcome(answer["verdict"] == "optimal", seconds)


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
    for row in csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines(), delimiter="\t"):
        graph = options.folder / row["file"]
        by_format.setdefault(graph.suffix, []).append(solve(graph, row, flags))
    print("| format | instances | proven | slowest | all together |\n|---|---|---|---|---|")
    for suffix, outcomes in by_format.items():
        seconds = [outcome.seconds for outcome in outcomes]
        print(f"| {suffix} | {len(outcomes)} | {sum(outcome.proven for outcome in outcomes)} "
              f"| {max(seconds):.2f} s | {sum(seconds):.1f} s |")


if __name__ == "__main__":
    main()
