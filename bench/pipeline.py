"""Times `weft pipeline --optimize` on seeded random blocks."""

import argparse
import json
import random
import statistics
import tempfile

from measuring import WEFT, measure
from tables import heading, row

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=40)
    parser.add_argument("--blocks", type=int, default=100)
    options = parser.parse_args()
    heading("machine", "proven in 10 s", "better than list scheduling", "median", "slowest")
    for machine in ["classic", "classic_fp", "r10000"]:
        proven, better, times = 0, 0, []
        for seed in range(options.blocks):
            with tempfile.NamedTemporaryFile("w", suffix=".s") as file:
                file.write(random_block(seed, options.size))
                file.flush()
                flags = ["--machine", machine, "--optimize", "--time-limit", "10s", "--json"]
                run = measure([WEFT, "pipeline", file.name, *flags], statuses=(0, 3))
            times.append(run.cpu_seconds)
            answer = json.loads(run.output)
            proven += answer["verdict"] == "optimal"
            better += answer["optimal_cycles"] < answer["greedy_cycles"]
        row(f"`{machine}`", proven, better, f"{statistics.median(times):.3f} s", f"{max(times):.2f} s")


if __name__ == "__main__":
    main()
