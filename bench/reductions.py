"""What partial-order reduction saves and costs, and what a liveness property costs. Prints Markdown tables."""

import json
import resource
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
WEFT = BENCH.parent / "build" / "weft"

REDUCIBLE = ["flp_voting -DNODES=4", "fifo_multicast -DRECEIVERS=4 -DMESSAGES=3", "full_buffer -DPROCESSES=11",
             "partial_sums.weft"]
OTHERS = ["german.m", "german.m --symmetry off", "two_phase.m --no-deadlock --symmetry off", "filter_lock.m",
          "paxos.m --no-deadlock --symmetry off", "ricart_agrawala.m --no-deadlock"]
TABLE = "dining_philosophers --por off --property deadlock --property neighbours_never_both_eat"


@dataclass(frozen=True)
class Run:
    states: int
    seconds: float  # of the processor, on one thread


def check(arguments: str) -> Run:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([WEFT, "check", "--json", "--threads", "1", *arguments.split()], cwd=BENCH,
                          capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        sys.exit(f"{arguments} does not verify:\n{done.stdout[:2000]}{done.stderr}")
    return Run(json.loads(done.stdout)["states"], after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def in_turns(first: str, second: str) -> tuple[Run, Run]:
    """Medians. In turns, so that a busy spell of the machine hits both; short runs are repeated more often."""
    pairs = [(check(first), check(second))]
    while len(pairs) < 3 or (len(pairs) < 15 and sum(a.seconds + b.seconds for a, b in pairs) < 8):
        pairs.append((check(first), check(second)))
    a, b = (Run(runs[0].states, statistics.median(run.seconds for run in runs)) for runs in zip(*pairs))
    return a, b


def main() -> None:
    print("| model | states without | states with | gain | time without | time with | ratio |")
    print("|---|---|---|---|---|---|---|")
    for model in REDUCIBLE + OTHERS:
        off, on = in_turns(f"{model} --por off", model)
        print(f"| `{model}` | {off.states:,} | {on.states:,} | {off.states / on.states:,.0f} | {off.seconds:.2f} s "
              f"| {on.seconds:.2f} s | {on.seconds / off.seconds:.2f} |", flush=True)
    print("\n| added property | philosophers | states | safety | with liveness | ratio |\n|---|---|---|---|---|---|")
    for name, seats in [("someone_eats", 13), ("everyone_eats", 10)]:
        table = f"{TABLE} -DPHILOSOPHERS={seats}"
        safety, liveness = in_turns(table, f"{table} --property {name}")
        print(f"| `{name}` | {seats} | {liveness.states:,} | {safety.seconds:.2f} s | {liveness.seconds:.2f} s "
              f"| {liveness.seconds / safety.seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
