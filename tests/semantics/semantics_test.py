"""Compares weft with a second semantics of its language, on generated models.

    WEFT=build/weft python3 -B tests/semantics/semantics_test.py

A seed stands for one model, and for all that is done with it.
"""

import argparse
import collections
import functools
import multiprocessing
import random
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from case import FAMILIES, Case, generate
from comparison import UNREDUCED, Disagreement, Refused, compare_all, compare_one
from language import printer
from language import syntax as s
from orders import check_orders
from rewrites import Rewriter
from shrink import shrink

FAMILY_BY_SEED = ["rules", "nodes", "threads", "weak", "rules", "nodes", "threads", "weak", "threads", "mixed"]
LEAST_SHARE_COMPARED = 0.85
REWRITES_PER_MODEL = 3


class Outcome(NamedTuple):
    counts: collections.Counter[str]
    reports: list[str]


def rewritten(case: Case, seed: str, options: argparse.Namespace) -> None:
    rewriter = Rewriter(random.Random(seed), case)
    for _ in range(rewriter.pick([1, 2])):
        if not rewriter.model.all(s.Import) and not rewriter.model.all(s.Variant):
            rewriter.rewrite()
    compare_all(rewriter.case, UNREDUCED, options.ignore_bounds)


def comparisons(case: Case, dice: random.Random, options: argparse.Namespace) -> Iterator[tuple[str, Callable[[Case], object]]]:
    engine = ("--engine", "native" if dice.random() < 0.05 else "interpret")
    yield "oracle", lambda it: compare_all(it, (*UNREDUCED, *engine), options.ignore_bounds)

    # Liveness turns the reductions off, so they get a run of their own.
    safety = [claim.name for claim in case.program.all(s.Property) if claim.kind in ("invariant", "final", "reachable")]
    name = dice.choice(safety + sorted(case.verdicts.keys() & {"deadlock", "data_race"}))
    reductions = dice.choice([("--por", "on"), ("--por", "on", "--symmetry", "off"), ("--por", "off")])
    yield "reductions", lambda it: compare_one(it, name, (*reductions, *engine))

    if not options.oracle_only:
        for _ in range(REWRITES_PER_MODEL):
            yield "rewrite", functools.partial(rewritten, seed=str(dice.random()), options=options)
        yield "order", check_orders


def report(seed: int, family: str, comparison: str, disagreement: Disagreement) -> str:
    files = printer.files(disagreement.program, "model.weft")
    lines = [f"// seed {seed}, {family}, {comparison}: {disagreement}"]
    lines += [f"// weft check model.weft {' '.join(disagreement.options)}"]
    return "\n".join(lines + [f"// {name}\n{text}" for name, text in files.items()])


def try_seed(options: argparse.Namespace, seed: int) -> Outcome:
    family = options.family or FAMILY_BY_SEED[seed % len(FAMILY_BY_SEED)]
    dice = random.Random(seed)
    outcome = Outcome(collections.Counter(), [])
    case = generate(family, dice)
    if case is None:
        outcome.counts["skipped as trivial or too large"] += 1
        return outcome
    for name, compare in comparisons(case, dice, options):
        try:
            compare(case)
            outcome.counts[f"{name} agrees"] += 1
        except Refused:
            outcome.counts[f"{name} refused, as was meant"] += 1
            if name == "oracle":
                return outcome
        except Disagreement as disagreement:
            shown = shrink(case, disagreement, compare) if options.shrink else disagreement
            outcome.counts[f"{name} DISAGREES"] += 1
            outcome.reports.append(report(seed, family, name, shown))
            if name == "oracle":
                return outcome
    outcome.counts.update(f"verdicts {verdict.word}" for verdict in case.verdicts.values())
    return outcome


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=600, help="how many seeds")
    parser.add_argument("--family", choices=FAMILIES, help="only models of this family")
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--oracle-only", action="store_true", help="leave out the rewrites and the orders")
    parser.add_argument("--ignore-bounds", action="store_true", help="do not compare vacuity and `bounded`")
    parser.add_argument("--shrink", action="store_true", help="make each model that fails as small as it gets")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    counts: collections.Counter[str] = collections.Counter()
    failed = False
    with multiprocessing.Pool(options.processes) as pool:
        seeds = range(options.seed, options.seed + options.count)
        for outcome in pool.imap(functools.partial(try_seed, options), seeds):
            counts += outcome.counts
            for text in outcome.reports:
                print(text, flush=True)
                failed = True
        pool.close()
        pool.join()
    for name, count in sorted(counts.items()):
        print(f"{count:8} {name}")
    if counts["oracle agrees"] < LEAST_SHARE_COMPARED * options.count:
        print("too few models were compared")
        failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
