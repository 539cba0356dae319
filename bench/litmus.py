"""Prints the CPU time that `weft litmus` takes for each folder of tests, under sc and under the folder's own model."""

import argparse
import json
import statistics
from pathlib import Path

from measuring import WEFT, measure
from tables import heading, row


def time_folder(folder: Path, options: list[str], rounds: int) -> None:
    runs = [measure([WEFT, "litmus", folder, "--json", *options]) for _ in range(rounds)]
    results = json.loads(runs[0].output)["results"]
    models = ", ".join(sorted({result["model"] for result in results}))
    explored = sum(result["explored"] for result in results)
    seconds = statistics.median(run.cpu_seconds for run in runs)
    row(folder.name, len(results), models, f"{explored:,}", f"{seconds:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=5, help="the median of this many runs is shown")
    options = parser.parse_args()
    heading("folder", "tests", "model", "machine states", "CPU time")
    for folder in options.folders:
        time_folder(folder, ["--model", "sc"], options.rounds)
        time_folder(folder, [], options.rounds)


if __name__ == "__main__":
    main()
