"""The intervals and the means of speed-ups. The speed-ups themselves are the program's, and are read from the rows."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, geometric_mean, median
from typing import Protocol

import numpy as np
from scipy.special import stdtrit  # type: ignore[import-untyped]

from .groups import grouped
from .model import TUNED, Input, Measured, Run

CONFIDENCE = 0.95
FEWEST_SAMPLES = 3  # Fewer show nothing of the noise,
ASSUMED_NOISE = 1.1  # which is then taken to be this factor.
CLEAR_GAP = 1.25  # Such a gap between all the processes of two sides is no tie, however wide two make the interval.


class Sampled(Protocol):
    @property
    def seconds(self) -> float: ...
    @property
    def samples(self) -> Sequence[float]: ...
    @property
    def processes(self) -> Sequence[int]: ...


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    across_processes: bool  # a confidence interval; otherwise the quartile range of one process


@dataclass(frozen=True)
class Speedup:
    input: Input | None  # None for a mean
    over_best: float
    over_each: Mapping[str, float]
    interval: Interval | None = None


def process_medians(case: Sampled) -> dict[int, float]:
    samples = grouped(zip(case.processes, case.samples, strict=True), lambda sample: sample[0])
    return {process: median(seconds for _, seconds in own) for process, own in samples.items()}


def interval(case: Sampled, rival: Sampled) -> Interval:
    """Of the rival's time over the case's.

    Samples of one process share its luck, so each process counts once: Student's interval of the logarithms of their
    ratios, widened if need be to hold the ratio of the overall medians. One process can give only its quartiles.
    """
    own, other = process_medians(case), process_medians(rival)
    logs = [math.log(other[process] / own[process]) for process in own.keys() & other.keys()]
    if len(logs) < 2:
        own_low, own_high = np.quantile(case.samples, [0.25, 0.75])
        rival_low, rival_high = np.quantile(rival.samples, [0.25, 0.75])
        return Interval(rival_low / own_high, rival_high / own_low, across_processes=False)
    reach = stdtrit(len(logs) - 1, (1 + CONFIDENCE) / 2) * np.std(logs, ddof=1) / math.sqrt(len(logs))
    centre, ratio = fmean(logs), rival.seconds / case.seconds
    return Interval(min(ratio, math.exp(centre - reach)), max(ratio, math.exp(centre + reach)), across_processes=True)


def is_tie(case: Sampled, rival: Sampled) -> bool:
    """Whether the difference of their times is inside the noise."""
    unmeasured = min(len(case.samples), len(rival.samples)) < FEWEST_SAMPLES
    if unmeasured and 1 / ASSUMED_NOISE < rival.seconds / case.seconds < ASSUMED_NOISE:
        return True
    found = interval(case, rival)
    faster, slower = (process_medians(side).values() for side in sorted((case, rival), key=lambda side: side.seconds))
    if found.across_processes and CLEAR_GAP * max(faster) < min(slower):
        return False
    return bool(found.low <= 1 <= found.high)


def leaders(cases: Sequence[Measured]) -> list[Measured]:
    """The fastest and those that tie with it, with `tuned` first. The variant that `tuned` runs is not its rival."""
    ranked = sorted(cases, key=lambda case: case.seconds)
    tied = [case for case in ranked if case is ranked[0] or is_tie(case, ranked[0])]
    if not (tuned := next((case for case in tied if case.variant == TUNED), None)):
        return tied
    chosen = re.split("[ ,:;]", tuned.plan)[0]
    return [tuned, *(case for case in tied if case is not tuned and case.variant != chosen)]


def speedup(case: Measured, rivals: Sequence[Measured]) -> Speedup | None:
    """None unless its row has one, over a peer that is among the `rivals`."""
    best = next((rival for rival in rivals if rival.peer and rival.variant == case.best_peer), None)
    if best and case.speedup and case.speedups:
        return Speedup(case.input, case.speedup, case.speedups, interval(case, best))
    return None


def mean(rows: Sequence[Speedup]) -> Speedup:
    """Each peer's mean is over the inputs on which it ran."""
    peers = dict.fromkeys(peer for row in rows for peer in row.over_each)
    each = {peer: geometric_mean(row.over_each[peer] for row in rows if peer in row.over_each) for peer in peers}
    return Speedup(None, geometric_mean(row.over_best for row in rows), each)


def speedups(run: Run) -> dict[tuple[str, str], list[Speedup]]:
    """By kernel and variant: `tuned`, or for a kernel that was run without it, each of our other variants."""
    has_tuned = {case.kernel for case in run.measured if case.variant == TUNED}
    found: dict[tuple[str, str], list[Speedup]] = {}
    for contest in run.contests():
        for case in contest:
            shown = not case.peer and (case.variant == TUNED or case.kernel not in has_tuned)
            if shown and (row := speedup(case, contest)):
                found.setdefault((case.task, case.variant), []).append(row)
    return found
