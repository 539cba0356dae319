"""Holds `weft cache` against cachegrind on real programs, and times it. Prints Markdown tables."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import BENCH, WEFT, measure
from tables import heading, row

TEXT = BENCH.parent / "docs" / "language.md"

PROGRAMS = [["sort", "--parallel=1", str(TEXT)], ["gzip", "-c", str(TEXT)]]
GEOMETRIES = [(32768, 8, 64), (4096, 1, 32), (49152, 12, 64)]  # size, ways, line
LAST_LEVEL = "8388608,16,64"
TOLERANCE = 0.01
RUNS = 3


def valgrind(options: list[str], program: list[str]) -> None:
    # With the same environment, the two tools see the stack at the same place.
    command = [shutil.which("valgrind") or "valgrind", *options, *program]
    subprocess.run(command, env={"PATH": "/usr/bin:/bin"}, check=True, capture_output=True)


def cachegrind(program: list[str], geometry: tuple[int, int, int], folder: Path) -> tuple[int, int]:
    """Data accesses, and their first-level misses."""
    out = folder / "cachegrind.out"
    cache = ",".join(map(str, geometry))
    levels = [f"--I1={cache}", f"--D1={cache}", f"--LL={LAST_LEVEL}"]
    valgrind(["--tool=cachegrind", "--cache-sim=yes", *levels, f"--cachegrind-out-file={out}"], program)
    lines = [line.split() for line in out.read_text().splitlines() if line.startswith(("events:", "summary:"))]
    totals = dict(zip(lines[0][1:], map(int, lines[1][1:])))
    return totals["Dr"] + totals["Dw"], totals["D1mr"] + totals["D1mw"]


def weft(trace: Path, options: list[str]) -> tuple[int, int, float]:
    """Accesses, misses, and the seconds of processor time."""
    run = measure([WEFT, "cache", trace, "--json", *options])
    result = json.loads(run.output)
    return result["accesses"], sum(result["misses"].values()), run.cpu_seconds


def compare(program: list[str], trace: Path) -> bool:
    valgrind(["--tool=lackey", "--trace-mem=yes", f"--log-file={trace}"], program)
    agree = True
    for size, ways, line in GEOMETRIES:
        _, expected = cachegrind(program, (size, ways, line), trace.parent)
        accesses, misses, _ = weft(trace, [f"--size={size}", f"--ways={ways}", f"--line={line}"])
        difference = misses / expected - 1
        agree &= abs(difference) <= TOLERANCE
        cache = f"{size // 1024}K, {ways}, {line}"
        row(program[0], cache, f"{accesses:,}", f"{misses:,}", f"{expected:,}", f"{difference:+.2%}")
    return agree


def write_random(path: Path, cores: int) -> Path:
    """Ten million accesses scattered over 16 MiB, a quarter of them writes."""
    dice = random.Random(1)
    kinds = ["0", "0", "0", "1"] if cores == 1 else [f"{core} {kind}" for core in range(cores) for kind in "RRRW"]
    block = "".join(f"{dice.choice(kinds)} {dice.randrange(1 << 22) * 4:x}\n" for _ in range(1_000_000))
    path.write_text(block * 10)
    return path


def time_weft(name: str, trace: Path, options: list[str]) -> None:
    accesses, misses, seconds = min(weft(trace, options) for _ in range(RUNS))
    row(name, f"{accesses:,}", f"{misses / accesses:.1%}", f"{accesses / seconds / 1e6:.1f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lackey = folder / "lackey"
        heading("program", "size, ways, line", "accesses", "weft's misses", "cachegrind's", "difference")
        agreements = [compare(program, lackey) for program in PROGRAMS]

        print()
        heading("trace", "accesses", "miss ratio", "million accesses a second")
        time_weft("gzip, with its fetches read and left out", lackey, [])
        time_weft("gzip, `--instructions unified`", lackey, ["--instructions=unified"])
        time_weft("random, din", write_random(folder / "din", 1), [])
        time_weft("random, 4 cores", write_random(folder / "cores", 4), [])
    if not all(agreements):
        sys.exit(f"weft and cachegrind differ by more than {TOLERANCE:.0%}")


if __name__ == "__main__":
    main()
