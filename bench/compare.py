"""Runs weft and its peers on the same models, checks that their counts agree, and prints a Markdown table."""

import argparse
import csv
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from measuring import BENCH, CORES, Result, Workload, weft
from peers import rumur, rumur_reads, spin, yardstick
from tables import at_least, at_most, heading, row

# Each with the constant that sizes it: its full value, and that for --quick.
MODELS = {"german": ("NODES", 5, 4), "two_phase": ("MANAGERS", 9, 5), "filter_lock": ("THREADS", 5, 3),
          "paxos": ("BALLOTS", 3, 2), "ricart_agrawala": ("SITES", 4, 3)}
COME_TO_REST = {"two_phase", "paxos", "ricart_agrawala"}
SYMMETRIC = ["cmurphi-mux-mcslock1.m", "cmurphi-mux-mcslock2.m", "paraverifier-n_german_3nodes.m"]


@dataclass(frozen=True)
class Job:
    tool: Callable[[Workload, int], Result]
    work: Workload
    threads: int


@dataclass
class Session:
    quick: bool
    corpus: Path | None
    known: dict[Job, Result] = field(default_factory=dict)

    def model(self, name: str) -> Workload:
        constant, full, small = MODELS[name]
        return Workload(BENCH / f"{name}.m", ((constant, small if self.quick else full),),
                        deadlock=name not in COME_TO_REST)

    def rounds(self, seconds: float) -> int:
        if self.quick:
            return 3 if seconds < 0.02 else 1
        return 7 if seconds < 0.5 else 3 if seconds < 8 else 1

    def run(self, *jobs: Job) -> list[Result]:
        """Medians, of runs in turns, so that a busy spell of the machine hits all. No job is measured twice."""
        runs = {job: [job.tool(job.work, job.threads)] for job in jobs if job not in self.known}
        while due := [job for job, done in runs.items() if len(done) < self.rounds(done[0].seconds)]:
            for job in due:
                runs[job].append(job.tool(job.work, job.threads))
        for job, done in runs.items():
            self.known[job] = replace(done[0], seconds=statistics.median(each.seconds for each in done),
                                      peak_bytes=max(each.peak_bytes for each in done))
        return [self.known[job] for job in jobs]

    def versus(self, ours: Job, theirs: Job) -> tuple[Result, Result]:
        a, b = self.run(ours, theirs)
        # A search that finds a flaw stops wherever it is, and Rumur's default symmetry may keep an orbit twice.
        inexact = theirs.tool is rumur and theirs.work.reduced
        # Spin prints eight digits.
        slack = a.transitions // 10**7 if theirs.tool is spin and a.transitions > 10**8 else 0
        same = a.states == b.states and abs(a.transitions - b.transitions) <= slack
        counts_agree = a.states <= b.states if inexact else same
        if a.verified != b.verified or (a.verified and not counts_agree):
            sys.exit(f"{ours.work}: weft gives {a!r}, but {theirs.tool.__name__} {b!r}")
        return a, b


def speed_up(session: Session, theirs: Job, threads: int, name: str, target: float | None) -> float:
    ours, peer = session.versus(Job(weft, theirs.work, threads), theirs)
    ratio = peer.seconds / ours.seconds
    row(theirs.work, f"{ours.states:,}", threads, ours, f"{name}: {peer}",
        *(at_least(ratio, target) if target else (f"{ratio:.2f}", "")))
    return ratio


def mean_row(what: str, threads: int, ratios: list[float], target: float) -> None:
    row(f"**{what}, geometric mean**", "", threads, "", "", *at_least(statistics.geometric_mean(ratios), target))


def corpus_models(session: Session, what: str) -> dict[Workload, int]:
    """The real models, each with the states that a search with symmetry has, or 0 if it stops at a flaw."""
    if session.corpus is None:
        row(what, "", "", "not run: needs --corpus", "", "", "")
        return {}
    with (session.corpus / "expected.tsv").open(encoding="utf-8-sig", newline="") as table:
        lines = [line for line in csv.DictReader(table, delimiter="\t") if line["file"].startswith("real/")]
    return {Workload(session.corpus / line["file"], reduced=True):
            next((int(line[column]) for column in ("orbits", "states") if line[column] != "-"), 0) for line in lines}


def check_count(session: Session, job: Job, expected: int) -> Result:
    result, = session.run(job)
    counts_agree = result.states <= expected if result.pruned else result.states == expected
    if result.verified != (expected > 0) or (result.verified and not counts_agree):
        sys.exit(f"{job.work}: weft gives {result!r}, but expected.tsv {expected or 'a flaw'}")
    return result


def against_yardstick(session: Session, threads: int) -> None:
    german = session.model("german")
    ours, limit = session.versus(Job(weft, german, threads), Job(yardstick, german, threads))
    row(german, f"{ours.states:,}", threads, ours, f"yardstick: {limit}", *at_most(ours.seconds / limit.seconds, 1.5))


def against_rumur(session: Session, threads: int) -> None:
    ratios = [speed_up(session, Job(rumur, session.model(name), threads), threads, "Rumur", 10) for name in MODELS]
    mean_row("the five models", threads, ratios, 20)


def against_spin(session: Session, threads: int) -> None:
    for name in ("german", "two_phase"):
        speed_up(session, Job(spin, session.model(name), 1), threads, "Spin, 1 thread", 10)


def with_symmetry(session: Session, threads: int) -> None:
    what = "with each tool's default symmetry"
    models = corpus_models(session, what)
    if not models:
        return
    by_name = {work.model.name: work for work in models}
    ratios = []
    for name in SYMMETRIC[:1] if session.quick else SYMMETRIC:
        if name not in by_name:
            sys.exit(f"the corpus lacks real/{name}")
        ratios.append(speed_up(session, Job(rumur, by_name[name], threads), threads, "Rumur", None))
        check_count(session, Job(weft, by_name[name], threads), models[by_name[name]])
    mean_row(what, threads, ratios, 10)


def scaling(session: Session, threads: int) -> None:
    for work in map(session.model, MODELS if threads > 1 else ()):
        many, one = session.versus(Job(weft, work, threads), Job(weft, work, 1))
        ratio = one.seconds / many.seconds
        row(work, f"{many.states:,}", threads, many, f"weft, 1 thread: {one}",
            *(at_least(ratio, 1.7) if threads == 2 and one.seconds > 2 else (f"{ratio:.2f}", "")))


def memory(session: Session, threads: int) -> None:
    german = session.model("german")
    ours, = session.run(Job(weft, german, threads))
    row(f"{german}, bytes a state", f"{ours.states:,}", threads, ours, "", *at_most(ours.peak_bytes / ours.states, 32))


def small_models(session: Session, threads: int) -> None:
    what = "small models"
    small = {work: states for work, states in corpus_models(session, what).items() if states < 10_000}
    ratios = []
    for work in list(small)[2:5] if session.quick else small:
        if rumur_reads(work):
            ratios.append(speed_up(session, Job(rumur, work, threads), threads, "Rumur", 20))
            check_count(session, Job(weft, work, threads), small[work])
        else:
            ours = check_count(session, Job(weft, work, threads), small[work])
            row(work, f"{ours.states:,}", threads, ours, "50 ms; Rumur cannot read it",
                *at_most(ours.seconds / 0.05, 1))
    if ratios:
        mean_row(what, threads, ratios, 20)


def growth(session: Session, threads: int) -> None:
    large = session.model("german")
    small = large.having(NODES=dict(large.constants)["NODES"] - 1)
    pairs = [session.versus(Job(weft, work, threads), Job(yardstick, work, threads)) for work in (large, small)]
    ours, limit = ([1e9 * each.seconds / each.transitions for each in results] for results in zip(*pairs))
    row(f"time a transition, {large} against {small}", "", threads, f"{ours[0]:.1f} ns, {ours[1]:.1f} ns",
        f"yardstick: {limit[0]:.1f} ns, {limit[1]:.1f} ns", *at_most(ours[0] / ours[1] / (limit[0] / limit[1]), 1.3))


def languages(session: Session, threads: int) -> None:
    for reduced in (False, True):
        murphi = replace(session.model("german"), reduced=reduced)
        own = replace(murphi, model=BENCH.parent / "models" / "coherence" / "german.weft")
        ours, twin = session.versus(Job(weft, own, threads), Job(weft, murphi, threads))
        row(f"{own}, symmetry {'on' if reduced else 'off'}", f"{ours.states:,}", threads, ours, f"german.m: {twin}",
            f"{ours.seconds / twin.seconds:.2f}", "")


SECTIONS = {"yardstick": against_yardstick, "rumur": against_rumur, "spin": against_spin, "symmetry": with_symmetry,
            "scaling": scaling, "memory": memory, "small": small_models, "growth": growth, "languages": languages}
ALSO_ON_ONE_THREAD = {"yardstick", "spin", "growth"}


def thread_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is no number of threads")
    return int(text)


def section(text: str) -> tuple[str, list[int]]:
    name, _, counts = text.partition(":")
    if name not in SECTIONS:
        raise argparse.ArgumentTypeError(f"'{name}' is none of {', '.join(SECTIONS)}")
    return name, [thread_count(count) for count in counts.split(",")] if counts else []


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--sections", type=section, nargs="+", metavar="NAME[:THREADS,...]",
                        default=[(name, []) for name in SECTIONS if name != "languages"],
                        help=f"any of {', '.join(SECTIONS)} (default: all but the last)")
    parser.add_argument("--threads", type=thread_count, nargs="+", help="for the sections that name none (default: one "
                        f"for each core, and also 1 for {', '.join(sorted(ALSO_ON_ONE_THREAD))})")
    parser.add_argument("--languages", dest="sections", action="store_const", const=[("languages", [])],
                        help="compare german.weft with german.m, not with peers")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="Murphi models in real/, listed in expected.tsv")
    parser.add_argument("--quick", action="store_true", help="small instances, which test the script and little else")
    options = parser.parse_args()
    if options.corpus and not (options.corpus / "expected.tsv").is_file():
        parser.error(f"{options.corpus} has no expected.tsv")
    session = Session(options.quick, options.corpus.resolve() if options.corpus else None)
    heading("work", "states", "threads", "weft", "against", "ratio", "target")
    for name, counts in options.sections:
        for threads in counts or options.threads or sorted({1, CORES} if name in ALSO_ON_ONE_THREAD else {CORES}):
            SECTIONS[name](session, threads)


if __name__ == "__main__":
    main()
