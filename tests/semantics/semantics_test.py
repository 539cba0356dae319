"""Compares weft with a second semantics of its language, on generated models.

    WEFT=build/weft python3 -B tests/semantics/semantics_test.py

A seed stands for one model, and for all that is done with it. To look into a failure, add
`--seed SEED --count 1 --shrink`, and the same `--family` if there was one.
"""

import argparse
import collections
import functools
import multiprocessing
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import NamedTuple

from case import SAFETY, Case, generate, without_liveness, without_properties
from comparison import UNREDUCED, Disagreement, Refused, compare_all, compare_one, compare_with_a_longer_history
from equivalences import Equivalences
from families import FAMILIES
from generators.properties import CENSUS
from language import printer
from language import syntax as s
from language import types as t
from orders import check_orders, has_orders
from shrink import shrink

FAMILY_BY_SEED = [*FAMILIES, "nodes", "threads", "weak", "weak"]
LEAST_SHARE_COMPARED = 0.85
REWRITES_PER_MODEL = 2


class Outcome(NamedTuple):
    counts: collections.Counter[str]
    reports: list[str]


Comparison = Callable[[Case], object]


def has_identities(program: s.Program) -> bool:
    owners = [it.index for it in s.children(program) if isinstance(it, s.Node | s.Thread) and it.index]
    return any(t.contains(kind, t.Symmetric) for kind in owners + [it.type for it in s.find(program, s.Variable)])


def follows_a_member(claim: s.Property) -> bool:
    """Such a property turns symmetry off."""
    return claim.kind in ("reachable", "possible") and any(isinstance(it, t.Symmetric) for _, it in claim.parameters)


def mix(case: Case) -> Iterator[str]:
    """The verdicts by construct. A generator whose properties nearly all hold, or all fail, tests little."""
    kinds = {it.name: "formula" if it.kind == "liveness" else it.kind for it in case.program.all(s.Property)}
    kinds |= {it.name: "refines" for it in case.program.all(s.Refines)}
    kinds |= {it.name: "linearizable" for it in case.program.all(s.Linearizable)}
    for name, verdict in case.verdicts.items():
        if name not in CENSUS:
            yield f"verdicts on {kinds.get(name, 'failures')}: {' or '.join([verdict.word, *verdict.others])}"


def comparisons(case: Case, dice: random.Random, options: argparse.Namespace) -> Iterator[tuple[str, Comparison]]:
    engine = ("--engine", "native" if dice.random() < 0.03 else "interpret")
    yield "oracle", lambda it: compare_all(it, (*UNREDUCED, *engine))
    if case.bounded is None:
        yield "longer history", compare_with_a_longer_history

    specified = [it.name for it in s.children(case.program) if isinstance(it, s.Refines | s.Linearizable)]
    if has_identities(case.program):
        yield "symmetry", lambda it: compare_all(without_properties(it, follows_a_member), engine)
        lasting = [it.name for it in case.program.all(s.Property) if it.kind not in SAFETY]
        if lasting and dice.random() < 0.4:
            yield "one property", functools.partial(compare_one, name=dice.choice(lasting), settings=())

    # Liveness turns partial-order reduction off, and with it some short cuts of the lowering.
    reductions = dice.choice([("--por", "on"), ("--por", "on", "--symmetry", "off"), ("--por", "off")])
    yield "safety", lambda it: compare_all(without_liveness(it), (*reductions, *engine))
    if specified or dice.random() < 0.4:
        names = specified * 9 + [it.name for it in case.program.all(s.Property) if it.kind in SAFETY]
        name = dice.choice(names + sorted(case.verdicts.keys() & {"deadlock", "data_race"}))
        yield "one property", lambda it: compare_one(it, name, ("--por", "on"))

    def rewritten(seed: float, it: Case) -> None:
        compare_all(Equivalences(random.Random(seed), it).rewrite(), UNREDUCED)

    if not options.oracle_only:
        for _ in range(REWRITES_PER_MODEL):
            yield "rewrite", functools.partial(rewritten, dice.random())
        if has_orders(case.program):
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
    outcome.counts.update(mix(case))
    return outcome


def try_seed_safely(options: argparse.Namespace, seed: int) -> Outcome:
    """A fault of the test's own fails it, but names the seed and lets a long run go on."""
    try:
        return try_seed(options, seed)
    except Exception:
        return Outcome(collections.Counter(["crashes of the test"]), [f"// seed {seed}: {traceback.format_exc()}"])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=792, help="how many seeds")
    parser.add_argument("--family", choices=FAMILIES, help="only models of this family")
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--oracle-only", action="store_true", help="leave out the rewrites and the orders")
    parser.add_argument("--shrink", action="store_true", help="make each model that fails as small as it gets")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    counts: collections.Counter[str] = collections.Counter()
    failed = False
    with multiprocessing.Pool(options.processes) as pool:
        seeds = range(options.seed, options.seed + options.count)
        for outcome in pool.imap(functools.partial(try_seed_safely, options), seeds):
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
