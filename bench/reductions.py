"""What partial-order reduction saves and costs, and what a liveness property costs. Prints Markdown tables."""

import json
import statistics
from dataclasses import dataclass

from measuring import BENCH, WEFT, measure
from tables import heading, row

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
    run = measure([WEFT, "check", "--json", "--threads", "1", *arguments.split()], BENCH)
    return Run(json.loads(run.output)["states"], run.cpu_seconds)


def in_turns(first: str, second: str) -> tuple[Run, Run]:
    """Medians. In turns, so that a busy spell of the machine hits both; short runs are repeated more often."""
    pairs = [(check(first), check(second))]
    while len(pairs) < 3 or (len(pairs) < 15 and sum(a.seconds + b.seconds for a, b in pairs) < 8):
        pairs.append((check(first), check(second)))
    a, b = (Run(runs[0].states, statistics.median(run.seconds for run in runs)) for runs in zip(*pairs))
    return a, b


def main() -> None:
    heading("model", "states without", "states with", "gain", "time without", "time with", "ratio")
    for model in REDUCIBLE + OTHERS:
        off, on = in_turns(f"{model} --por off", model)
        row(f"`{model}`", f"{off.states:,}", f"{on.states:,}", f"{off.states / on.states:,.0f}", f"{off.seconds:.2f} s",
            f"{on.seconds:.2f} s", f"{on.seconds / off.seconds:.2f}")
    print()
    heading("added property", "philosophers", "states", "safety", "with liveness", "ratio")
    for name, seats in [("someone_eats", 13), ("everyone_eats", 12)]:
        table = f"{TABLE} -DPHILOSOPHERS={seats}"
        safety, liveness = in_turns(table, f"{table} --property {name}")
        row(f"`{name}`", seats, f"{liveness.states:,}", f"{safety.seconds:.2f} s", f"{liveness.seconds:.2f} s",
            f"{liveness.seconds / safety.seconds:.1f}")
    print()
    heading("property", "clients", "states", "with symmetry", "times fewer", "time", "with symmetry")
    for name, clients in [("someone", 9), ("keeps_waiting", 7)]:
        model = f"lock_server.weft -DN={clients} --property {name}"
        off, on = check(f"{model} --symmetry off"), check(model)
        row(f"`{name}`", clients, f"{off.states:,}", f"{on.states:,}", f"{off.states / on.states:,.0f}",
            f"{off.seconds:.2f} s", f"{on.seconds:.2f} s")


if __name__ == "__main__":
    main()
