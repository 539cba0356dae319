"""Times weft beside an earlier build of it, on models as people write them. Prints a Markdown table."""

import argparse
import csv
import json
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from measuring import WEFT, Run, measure
from tables import at_least, heading, row

# These three have a target of their own.
SYMMETRIC = ("german.m", "raft.weft", "paxos.weft")


@dataclass(frozen=True)
class Model:
    file: Path
    flags: tuple[str, ...]
    states: int

    def __str__(self) -> str:
        return " ".join([self.file.name, *self.flags])


def models_in(folder: Path) -> list[Model]:
    with (folder / "expected.tsv").open(encoding="utf-8-sig", newline="") as table:
        return [Model(folder / line["file"], () if line["flags"] == "-" else tuple(line["flags"].split()),
                      int(line["states"])) for line in csv.DictReader(table, delimiter="\t")]


def check(program: Path, model: Model, threads: int) -> Run:
    # A search that --max-depth cuts is incomplete.
    run = measure([program, "check", model.file, *model.flags, "--json", "--por", "off", "--threads", str(threads)],
                  statuses=(0, 3))
    if (states := json.loads(run.output)["states"]) != model.states:
        sys.exit(f"{model}: {program} finds {states} states, but expected.tsv has {model.states}")
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="has expected.tsv, with the columns file, flags and states")
    parser.add_argument("--release", type=Path, required=True, help="the earlier build")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    heading("model", "states", "weft", "release", "ratio", "target")
    ratios = []
    for model in models_in(options.folder):
        # In turns, so that a busy spell of the machine hits both.
        rounds = [[check(program, model, options.threads).seconds for program in (WEFT, options.release)]
                  for _ in range(options.rounds)]
        ours, theirs = (statistics.median(each[side] for each in rounds) for side in (0, 1))
        ratios.append(theirs / ours)
        row(model, f"{model.states:,}", f"{ours:.2f} s", f"{theirs:.2f} s",
            *at_least(ratios[-1], 2.5 if model.file.name in SYMMETRIC else 1.5))
    row("**geometric mean**", "", "", "", *at_least(statistics.geometric_mean(ratios), 5))


if __name__ == "__main__":
    main()
