"""Compares weft's engines with each other and with an oracle, on generated TLA+ specs.

    WEFT=build/weft python3 -B tests/tla/generated_test.py

A seed stands for one spec. To look into a failure, add `--seed SEED --count 1 --keep FOLDER`.
"""

import argparse
import collections
import itertools
import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from random_claims import ABSTRACT, Claim, liveness, safety
from random_spec import FAMILIES, RandomSpec
from state_graph import Fairness, TooLarge
from tla_runner import ENGINES, Answer, ask, picked, write

STEPS_BEFORE_AUTO_SWITCHES = 2500


def generate(family: str, dice: random.Random, least_states: int, most_states: int) -> RandomSpec:
    while True:
        try:
            spec = RandomSpec(FAMILIES[family], dice, most_states)
        except TooLarge:
            continue
        if sum(depth >= spec.family.ticks for depth in spec.graph.depth.values()) >= least_states:
            return spec


def files(spec: RandomSpec, fairness: Sequence[str], checked: Sequence[Claim]) -> dict[str, str]:
    units, configuration, steps = list(spec.units), list(spec.configuration), ["Next"]
    for number, claim in enumerate(checked):
        if claim.tla:
            units += [claim.units, f"Claim{number} == {claim.tla}"]
            if claim.section:
                configuration.append(f"{claim.section} Claim{number}")
            else:
                steps.append(f"Claim{number}")
    if all(claim.kind != "deadlock" for claim in checked):
        configuration.append("CHECK_DEADLOCK FALSE")
    always = "[][" + r" \/ ".join(steps) + f"]_<<{', '.join(spec.variables)}>>"
    units.append("Spec == " + r" /\ ".join(["Init", always, *fairness]))
    return {"M.tla": "\n".join(filter(None, units)), "M.cfg": "\n".join(configuration), "Abstract.tla": ABSTRACT}


def expectation(spec: RandomSpec, checked: Sequence[Claim]) -> dict[str, Any]:
    """Only the last of the claims may fail."""
    family, last = spec.family, checked[-1]
    if last.fails:
        return {"verdict": "violated", "kind": last.kind} | ({} if last.steps is None else {"steps": last.steps})
    if family.has_symmetry and not family.is_symmetric:
        return {"verdict": "verified"}
    is_reduced = family.has_symmetry and all(claim.kind != "liveness" for claim in checked)
    return {"verdict": "verified", "states": spec.graph.count(spec.view, is_reduced)}


def disagreements(expected: dict[str, Any], answers: dict[str, Answer]) -> Iterator[str]:
    first_name, first = next(iter(answers.items()))
    for name, answer in answers.items():
        found = picked(answer, expected)
        if found != expected:
            yield f"{name} gives {found} in place of {expected}: {answer.get('errors') or answer.get('violation')}"
        elif answer["verdict"] == "violated":
            if answer.get("trace") != first.get("trace"):
                yield f"{name} and {first_name} give different traces"
        elif "states" in expected and answer["transitions"] != first.get("transitions"):
            yield f"{name} counts {answer['transitions']} transitions, and {first_name} {first.get('transitions')}"


def selections(spec: RandomSpec, assumed: list[Fairness]) -> Iterator[list[Claim]]:
    """All claims that hold, and then some of those with one that fails."""
    drawn = list(liveness(spec, assumed) if spec.family.has_liveness else safety(spec))
    holding = [it for it in drawn if not it.fails]
    failing = [it for it in drawn if it.fails]
    if holding:
        yield holding
    deep = [it for it in failing if it.steps is None or it.steps > 1] or failing
    for claim in spec.dice.sample(deep, min(len(deep), 2 if spec.family.has_liveness else 1)):
        yield [it for it in holding if spec.make.chance(0.3)] + [claim]


def try_seed(seed: int, options: argparse.Namespace, root: Path, counts: collections.Counter[str]) -> Iterator[str]:
    family = options.family or list(FAMILIES)[seed % len(FAMILIES)]
    spec = generate(family, random.Random(seed), options.least_states, options.most_states)
    fair = [spec.fairness(name, spec.make.chance(0.4)) for name in spec.actions
            if spec.family.has_liveness and (name == "Tick" or spec.make.chance(0.8))]
    ways = list(itertools.product(ENGINES, ["1", "2"]))
    if sum(map(len, spec.graph.steps.values())) > STEPS_BEFORE_AUTO_SWITCHES:
        ways.append(("auto", "2"))
    for number, checked in enumerate(selections(spec, [it for _, conjuncts in fair for it in conjuncts])):
        folder = root / f"{seed}-{number}"
        expected = expectation(spec, checked)
        write(folder, files(spec, [tla for tla, _ in fair], checked) | {"expected.txt": f"{family} {expected}\n"})
        answers = {f"{engine} on {threads}": ask(folder, "check", "M.tla", "--engine", engine, "--threads", threads)
                   for engine, threads in ways}
        counts[expected.get("kind", "verified")] += 1
        for text in disagreements(expected, answers):
            yield f"seed {seed}, {family}, folder {folder.name}: {text}"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=40, help="how many seeds")
    parser.add_argument("--family", choices=FAMILIES, help="only specs of this family")
    parser.add_argument("--least-states", type=int, default=12, help="smaller specs are drawn again")
    parser.add_argument("--most-states", type=int, default=250, help="larger specs are drawn again")
    parser.add_argument("--keep", type=Path, help="write the specs to this folder, and leave them there")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    counts: collections.Counter[str] = collections.Counter()
    failed = False
    for seed in range(options.seed, options.seed + options.count):
        with tempfile.TemporaryDirectory() as scratch:
            root = options.keep or Path(scratch)
            root.mkdir(exist_ok=True)
            for report in try_seed(seed, options, root, counts):
                print(report, flush=True)
                failed = True
    for name, count in sorted(counts.items()):
        print(f"{count:8} {name}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
