#!/usr/bin/env python3
"""Times `weft pipeline --optimize` on seeded random blocks: bench/pipeline.py [--size 40] [--blocks 100]."""

import argparse
import json
import random
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

# Each form, and how often it is drawn.
FORMS = {
    "addu {r}, {s}, {t}": 20,
    "lw {r}, {offset}($sp)": 10,
    "sw {r}, {offset}($sp)": 6,
    "mul {r}, {s}, {t}": 3,
    "lwc1 {f}, {offset}($sp)": 15,
    "swc1 {f}, {offset}($sp)": 8,
    "add.s {f}, {g}, {h}": 15,
    "mul.s {f}, {g}, {h}": 12,
    "madd.s {f}, {f}, {g}, {h}": 8,
    "div.s {f}, {g}, {h}": 3,
}


def random_block(seed: int, size: int) -> str:
    """The fewer registers a block has, the more of its order is fixed."""
    draw = random.Random(seed)
    registers = draw.choice([6, 12, 18, 24])
    lines = []
    for form in draw.choices(list(FORMS), list(FORMS.values()), k=size):
        names = {key: f"${2 + draw.randrange(registers)}" for key in "rst"}
        names |= {key: f"$f{draw.randrange(registers)}" for key in "fgh"}
        lines.append(form.format(offset=4 * draw.randrange(32), **names))
    return "\n".join(lines) + "\n"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=40)
    parser.add_argument("--blocks", type=int, default=100)
    parser.add_argument("--weft", default=Path(__file__).parent.parent / "build" / "weft")
    options = parser.parse_args()
    print("| machine | proven in 10 s | better than list scheduling | median | slowest |\n|---|---|---|---|---|")
    for machine in ["classic", "classic_fp", "r10000"]:
        proven, better, times = 0, 0, []
        for seed in range(options.blocks):
            with tempfile.NamedTemporaryFile("w", suffix=".s") as file:
                file.write(random_block(seed, options.size))
                file.flush()
                before = cpu_seconds()
                flags = ["--machine", machine, "--optimize", "--time-limit", "10s", "--json"]
                run = subprocess.run([options.weft, "pipeline", file.name, *flags], capture_output=True, check=False)
            times.append(cpu_seconds() - before)
            answer = json.loads(run.stdout)
            proven += answer["verdict"] == "optimal"
            better += answer["optimal_cycles"] < answer["greedy_cycles"]
        print(f"| `{machine}` | {proven} | {better} | {statistics.median(times):.3f} s | {max(times):.2f} s |")


if __name__ == "__main__":
    main()
