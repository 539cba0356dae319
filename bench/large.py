"""Measures searches that outgrow memory, a day or one process, checks their counts, and prints a Markdown table."""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from measuring import BENCH, CORES, WEFT, Result, Workload, measure, weft
from peers import yardstick
from tables import at_least, at_most, heading, row

GERMAN = Workload(BENCH / "german.m", (("NODES", 5),))
GERMAN_COUNTS = (22_031_028, 147_274_200)  # as Rumur, CMurphi and Spin count
MEGABYTE = 2**20


def exact(result: Result, counts: tuple[int, int]) -> Result:
    if not result.verified or (result.states, result.transitions) != counts:
        sys.exit(f"weft gives {result!r}, not {counts}")
    return result


def show(what: str, result: Result, target: tuple[str, str] = ("", "")) -> None:
    row(what, f"{result.states:,}", result, f"{result.peak_bytes / result.states:.1f}", *target)


def on_ranks(ranks: int, options: Sequence[str] = ()) -> Result:
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    run = measure(["mpirun", *as_root, "-n", str(ranks), *options, WEFT, "check", GERMAN.model, "--symmetry", "off",
                   "--por", "off", "--threads", "1", "--json"])
    answer = json.loads(run.output)
    # The peak is that of the largest rank.
    result = Result(True, answer["states"], answer["transitions"], run.seconds, run.peak_bytes * ranks)
    return exact(result, GERMAN_COUNTS)


def memory(folder: str) -> None:
    show("german.m", exact(weft(GERMAN, CORES), GERMAN_COUNTS))
    limits: dict[int, list[str]] = {500: [], 360: [], 200: ["--spill", folder]}
    for megabytes, options in limits.items():
        result = exact(weft(GERMAN, CORES, ["--max-memory", f"{megabytes}M", *options]), GERMAN_COUNTS)
        show(f"german.m in {megabytes}M{', spilling' if options else ''}", result,
             at_most(result.peak_bytes / MEGABYTE, megabytes))


def checkpoints(folder: str) -> None:
    options = ["--checkpoint", f"{folder}/saved", "--checkpoint-every", "1s"]
    show("german.m, with a checkpoint each second", exact(weft(GERMAN, CORES, options), GERMAN_COUNTS))
    saved = json.loads(Path(f"{folder}/saved/weft-checkpoint.json").read_text())["content"]["cut"]["counts"]["states"]
    size = sum(file.stat().st_size for file in Path(f"{folder}/saved").iterdir())
    show(f"the same, resumed at {saved:,} states ({size / saved:.1f} bytes each on disk)",
         exact(weft(GERMAN, CORES, options[:2]), GERMAN_COUNTS))


def wide_states(corpus: Path) -> None:
    work = Workload(corpus / "real" / "cmurphi-sym-cache3.m")
    plain = weft(work, CORES, ["--compress", "off"])
    show(f"{work}, not compressed", plain)
    result = exact(weft(work, CORES), (plain.states, plain.transitions))
    show(str(work), result, at_most(result.peak_bytes / result.states, 24))


def median(results: list[Result]) -> Result:
    return sorted(results, key=lambda each: each.seconds)[len(results) // 2]


def ranks() -> None:
    rounds = [(exact(weft(GERMAN, 1), GERMAN_COUNTS), on_ranks(2)) for _ in range(3)]
    one, two = median([pair[0] for pair in rounds]), median([pair[1] for pair in rounds])
    show("german.m, one process of one thread", one)
    show("german.m, two ranks of one thread", two, at_least(one.seconds / two.seconds, 1.4))

    before = loopback_bytes()
    tcp = on_ranks(2, ["--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo"])
    sent = (loopback_bytes() - before) / tcp.transitions
    show(f"the same through TCP ({sent:.1f} bytes sent for each transition)", tcp)


def loopback_bytes() -> int:
    return int(re.findall(r"\blo: *(\d+)", Path("/proc/net/dev").read_text())[0])


def six_nodes() -> None:
    """No peer gets this far, so it is held to the yardstick."""
    work = replace(GERMAN, constants=(("NODES", 6),))
    limit = yardstick(work, CORES)
    result = exact(weft(work, CORES), (limit.states, limit.transitions))
    show(f"{work}, by the yardstick", limit)
    show(f"{work}, time against that", result, at_most(result.seconds / limit.seconds, 1.1))
    show(f"{work}, bytes a state", result, at_most(result.peak_bytes / result.states, 26))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run large", description=__doc__)
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="with real/cmurphi-sym-cache3.m")
    parser.add_argument("--six-nodes", action="store_true", help="also german.m with six nodes, which takes 16 GB")
    options = parser.parse_args()
    heading("work", "states", "time, peak", "bytes a state", "measured", "target")
    with tempfile.TemporaryDirectory(dir=WEFT.parent) as folder:
        memory(folder)
        checkpoints(folder)
    if options.corpus:
        wide_states(options.corpus)
    else:
        row("wide states", "", "not run: needs --corpus", "", "", "")
    ranks()
    if options.six_nodes:
        six_nodes()


if __name__ == "__main__":
    main()
