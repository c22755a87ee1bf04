"""Pools the evidence of many cases, for a slowdown that is too small to show in any one of them."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..groups import grouped
from .estimates import Estimate, Noise, paired, unpaired

Times = Sequence[float]  # one for each process
Sides = tuple[Times, Times]  # base and new

# Where one process a side cannot show it: the share of the assumed variance that moves all cases of a process alike.
ASSUMED_CORRELATION = 0.25


def pooled(cases: Sequence[Sides], estimate_of: Callable[[Times, Times, int], Estimate]) -> Estimate:
    """Of the geometric mean of the cases' ratios.

    Cases share their process's luck, so each process still counts once, by its geometric mean over the cases. Cases
    with other counts of processes form other groups, whose errors add as if they always erred the same way.
    """
    centre, error, freedom = 0.0, 0.0, math.inf
    for group in grouped(cases, lambda sides: tuple(map(len, sides))).values():
        base, new = (np.exp(np.log(side).mean(axis=0)) for side in zip(*group, strict=True))
        estimate, weight = estimate_of(base, new, len(group)), len(group) / len(cases)
        centre += weight * estimate.centre
        error += weight * estimate.error
        freedom = min(freedom, estimate.freedom)
    return Estimate(centre, error, freedom)


def pooled_unpaired(cases: Sequence[Sides], assumed_deviation: float) -> Estimate:
    def estimate_of(base: Times, new: Times, count: int) -> Estimate:
        shrunk = math.sqrt(ASSUMED_CORRELATION + (1 - ASSUMED_CORRELATION) / count)
        return unpaired(base, new, Noise(0, 0), (1 + assumed_deviation) ** shrunk - 1)

    return pooled(cases, estimate_of)


def pooled_paired(cases: Sequence[Sides]) -> Estimate:
    return pooled(cases, lambda base, new, _: paired(base, new))
