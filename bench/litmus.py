"""Prints the CPU time that `weft litmus` takes for each folder of tests, under sc and under the folder's own model."""

import argparse
import json
import resource
import statistics
import subprocess
from pathlib import Path

WEFT = Path(__file__).resolve().parent.parent / "build" / "weft"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def row(folder: Path, options: list[str], rounds: int) -> str:
    seconds = []
    for _ in range(rounds):
        before = children_seconds()
        done = subprocess.run([str(WEFT), "litmus", str(folder), "--json", *options], stdout=subprocess.PIPE, check=True)
        seconds.append(children_seconds() - before)
    results = json.loads(done.stdout)["results"]
    models = ", ".join(sorted({result["model"] for result in results}))
    explored = sum(result["explored"] for result in results)
    return f"| {folder.name} | {len(results)} | {models} | {explored:,} | {statistics.median(seconds):.3f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=5, help="the median of this many runs is shown")
    options = parser.parse_args()
    print("| folder | tests | model | machine states | CPU time |\n|---|---|---|---|---|")
    for folder in options.folders:
        print(row(folder, ["--model", "sc"], options.rounds), row(folder, [], options.rounds), sep="\n", flush=True)


if __name__ == "__main__":
    main()
