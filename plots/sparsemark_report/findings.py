"""What a result says, in plain words: for each input the best variant, how good it is, and what limits it.

A limit is inferred from a case's time, the measured ceilings and its matrix. No hardware counter is read.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .groups import grouped
from .model import ITERATION, PROBE, SOLUTION, TUNED, Measured, Result, Run
from .speedups import is_tie, leaders, mean, speedup
from .text import counted, duration_text, energy_text, ratio_text, short_labels

# A case that reaches less than this share of a bound is not held back by it.
NEAR = 1 / 3
CROWDED = 0.5  # Past this share of the last cache, others' data may well push a case out of it.
UNEVEN = 1.25  # the slowest thread over the mean
WHOLE_ROWS = ("csr-row", "csr-vector")  # kernels that never split a row
CG_LAUNCHES = 3  # the fewest that an iteration takes
STANDINGS = {1: "wins", 0: "ties", -1: "loses"}


@dataclass(frozen=True)
class Limit:
    name: str
    evidence: str = ""


UNKNOWN = Limit("unknown")  # No roof was measured for it.


def link(case: Measured) -> Limit | None:
    transfers = case.counters.get("to_device_seconds", 0) + case.counters.get("to_host_seconds", 0)
    work = case.counters.get("kernel_seconds", 0) + case.counters.get("host_vector_seconds", 0)
    if case.counters.get("link_bytes") and transfers > work:
        return Limit("the link", f"transfers take {transfers / (transfers + work):.0%} of the time")
    return None


def launch(case: Measured, run: Run) -> Limit | None:
    """If its launches alone would take a good part of its time, and longer than its bytes do at the roof."""
    one = run.ceilings.launch_seconds.get(case.suite.launch(case, run), 0) if run.ceilings else 0
    launches = (case.iterations or 1) * (CG_LAUNCHES if case.operation in (ITERATION, SOLUTION) else 1)
    if one * launches / case.seconds > max(NEAR, case.roof_share or 0):
        step = f"an iteration {duration_text(case.seconds / case.iterations)}" if case.iterations else ""
        return Limit(
            "launch latency", ", and ".join(filter(None, (f"an empty launch takes {duration_text(one)}", step)))
        )
    return None


def imbalance(case: Measured, run: Run) -> Limit | None:
    if (measured := case.counters.get("imbalance_time")) is not None:
        return Limit("imbalance", f"the slowest thread takes {measured:.2f}× the mean") if measured > UNEVEN else None
    pattern = run.patterns.get(case.fingerprint)
    if pattern and case.entries and (case.plan or case.variant).startswith(WHOLE_ROWS):
        longest = max((low for low, _, rows in pattern.row_lengths if rows), default=0)
        if longest > UNEVEN * case.entries / (run.multiprocessors or run.threads):
            return Limit("imbalance", f"one row holds at least {longest / case.entries:.1%} of the entries")
    return None


def roof(case: Measured, run: Run) -> Limit:
    share = case.compute_share or 0
    if case.roof_share is None and run.ceilings and run.ceilings.flops_per_second:
        share = case.flops_per_second / run.ceilings.flops_per_second  # A row that includes transfers has no share.
    if share > NEAR:
        return Limit("arithmetic", f"it reaches {share:.0%} of the compute roof")
    if case.roof_share is None:
        return UNKNOWN
    level = f"{case.memory_level} cache" if case.in_cache else "memory"
    if case.roof_share >= NEAR:
        return Limit(f"{level} bandwidth")
    if run.ceilings and case.working_set_bytes > CROWDED * max(run.caches.values(), default=0) and case.in_cache:
        share = case.moved_bytes_per_second / run.ceilings.roofs[-1].bytes_per_second
        if NEAR <= share <= 1:
            return Limit("memory bandwidth", f"probably: it barely fits the cache, and runs at {share:.0%} of memory's")
    if case.input.matrix and not case.in_cache:
        return Limit("memory latency", "probably, from scattered reads of x")
    return Limit(f"{level} latency", "probably, as it is far below the bandwidth")


def limit(case: Measured, run: Run) -> Limit:
    return link(case) or launch(case, run) or imbalance(case, run) or roof(case, run)


@dataclass(frozen=True)
class Verdict:
    """On one kernel and one input."""

    label: str
    cases: tuple[Measured, ...]  # the fastest first
    leaders: tuple[Measured, ...]  # those that the noise does not tell from the fastest
    limit: Limit  # of the first of those

    @property
    def best(self) -> Measured:
        return self.leaders[0]

    @property
    def leading_variants(self) -> list[str]:
        return list(dict.fromkeys(case.variant for case in self.leaders))

    @property
    def winner(self) -> str | None:
        return self.best.variant if len(self.leading_variants) == 1 else None

    def standing(self, case: Measured) -> int | None:
        """1 if it is surely faster than the best peer, -1 if surely slower, and 0 if they tie."""
        peer = next((rival for rival in self.cases if rival.peer and rival.variant == case.best_peer), None)
        if peer is None:
            return None
        return 0 if is_tie(case, peer) else 1 if case.seconds < peer.seconds else -1

    @property
    def ours(self) -> Measured | None:
        return next((case for case in (*self.leaders, *self.cases) if not case.peer), None)

    @property
    def text(self) -> str:
        return " ".join(self.sentences())

    def sentences(self) -> Iterator[str]:
        best = self.best
        standing = f"{best.variant}{', a peer,' * best.peer} {'is fastest' if len(self.cases) > 1 else 'ran alone'}"
        if not self.winner:
            standing = f"{listed(self.leading_variants)} tie"
        where = f" on {counted(best.threads, 'host thread')}" if best.suite.thread_sweep else ""
        length = f" of {counted(best.iterations, 'iteration')}" if best.iterations else ""
        share = "" if best.share is None else f", {best.share:.0%} of the {best.roof} roof"
        time = f"{duration_text(best.seconds)} per {best.unit}{length}"
        yield f"{standing}{where}: {time}{share}."
        if best.joules:
            yield f"{'That' if self.winner else best.variant} takes {energy_text(best.joules, best.energy_parts)}."
        if best.roof_note:
            yield f"It is above the roof: {best.roof_note}."
        if (ours := self.ours) and ours.speedup and self.standing(ours):
            if best.peer:
                yield f"Our best, {ours.variant}, is {ratio_text(ours.speedup)} as fast."
            else:
                yield f"That is {ratio_text(ours.speedup)} as fast as the best peer, {ours.best_peer}."
        if self.limit != UNKNOWN:
            evidence = f" ({self.limit.evidence})" if self.limit.evidence else ""
            yield f"The limit is {self.limit.name}{evidence}."
        for variant, own in grouped(self.cases, lambda case: case.variant).items():
            if variant != best.variant and (bound := link(own[0])):
                yield f"For {variant} it is {bound.name} ({bound.evidence})."


@dataclass(frozen=True)
class Topic:
    """One kernel of one suite, on all its inputs."""

    title: str
    verdicts: tuple[Verdict, ...]

    @property
    def on_matrices(self) -> bool:
        return bool(self.verdicts[0].best.input.matrix)

    @property
    def text(self) -> str:
        return " ".join(self.sentences())

    def sentences(self) -> Iterator[str]:
        inputs = counted(len(self.verdicts), "matrix" if self.on_matrices else "length")
        tuned = [(each, case) for each in self.verdicts for case in each.cases if case.variant == TUNED]
        leads = sorted(
            filter(None, (speedup(case, each.cases) for each, case in tuned)), key=lambda lead: lead.over_best
        )
        if len(leads) > 1:
            standings = Counter(each.standing(case) for each, case in tuned)
            record = listed([f"{verb} on {standings[sign]:,}" for sign, verb in STANDINGS.items() if standings[sign]])
            yield f"Against the best peer on each of {inputs}, tuned {record}."
            average, low, high = (ratio_text(lead.over_best) for lead in (mean(leads), leads[0], leads[-1]))
            yield f"It averages {average} (geometric mean; from {low} to {high})."
        elif all(len(verdict.cases) == 1 for verdict in self.verdicts):
            largest = max(self.verdicts, key=lambda each: each.best.entries or each.best.input.size or 0)
            yield f"On {largest.label}, the largest of {inputs}, {largest.text}"
            return
        else:
            winners = [verdict.winner or "a tie" for verdict in self.verdicts]
            yield f"On {inputs}, the fastest {'variants tie' if set(winners) == {'a tie'} else f'is {tally(winners)}'}."
        if any(verdict.limit != UNKNOWN for verdict in self.verdicts):
            yield f"The limit is {tally([verdict.limit.name for verdict in self.verdicts])}."


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def tally(names: Sequence[str]) -> str:
    counts = Counter(names).most_common()
    return listed([f"{name} on {count:,}" for name, count in counts]) if len(counts) > 1 else names[0]


def topics(result: Result) -> list[Topic]:
    """Unless its suite sweeps the threads, an input is judged at the most threads on which it was timed."""
    runs = {run.threads: run for run in result.runs}
    timed = [case for case in result.timed if case.operation != PROBE and case.suite.verdicts]

    def title(case: Measured) -> str:
        return f"{case.suite.name}, {case.kernel}" if case.suite.thread_sweep else case.task

    def verdict(label: str, cases: Sequence[Measured]) -> Verdict:
        most = max(case.threads for case in cases)
        rivals = (case for case in cases if case.suite.thread_sweep or case.threads == most)
        ranked = tuple(sorted(rivals, key=lambda case: case.seconds))
        first = leaders(ranked)
        return Verdict(label, ranked, tuple(first), limit(first[0], runs[first[0].threads]))

    found = []
    for (_, name), cases in grouped(timed, lambda case: (case.suite, title(case))).items():
        inputs = grouped(cases, lambda case: case.input)
        labels = short_labels(inputs)
        found.append(Topic(name, tuple(verdict(labels[source], own) for source, own in inputs.items())))
    return found
