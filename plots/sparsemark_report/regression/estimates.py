"""How much a time has changed, and how surely. The arithmetic is on logarithms, so that noise is relative."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special, stats  # type: ignore[import-untyped]

from ..groups import grouped

POWER = 0.9
TRIM = 0.2
NO_VARIANCE = 1e-20  # Equal times, but for rounding.
FEWEST_TO_BORROW_FROM = 5
MOST_BORROWED = 10  # degrees of freedom, so that a case's own noise always counts


@dataclass(frozen=True)
class Change:
    """Each is a share of the base time: 0.1 is 10% slower."""

    estimate: float
    low: float
    high: float
    visible: float  # the smallest slowdown that would be called slower nine times in ten


@dataclass(frozen=True)
class Estimate:
    """Of log(new / base), with its standard error and the degrees of freedom of that."""

    centre: float
    error: float
    freedom: float

    def margin(self, risk: float) -> float:
        return float(stats.t.isf(risk, self.freedom)) * self.error

    def change(self, risk: float, threshold: float) -> Change:
        """The truth lies below `low` with chance `risk`, and likewise above `high`."""
        margin = self.margin(risk)
        visible = math.log1p(threshold) + margin + stats.t.ppf(POWER, self.freedom) * self.error
        logs = (self.centre, self.centre - margin, self.centre + margin, visible)
        return Change(*(math.expm1(min(log, 700)) for log in logs))  # One degree of freedom can overflow a double.


@dataclass(frozen=True)
class Noise:
    """The variance of a log time between processes, and its degrees of freedom."""

    variance: float
    freedom: float


def noise_within(groups: Iterable[Sequence[float]]) -> Noise:
    logs = [np.log(group) for group in groups]
    freedom = sum(len(group) - 1 for group in logs)
    return Noise(sum(len(group) * float(group.var()) for group in logs) / max(freedom, 1), freedom)


def typical_noise(cases: Iterable[Noise]) -> Noise:
    """What the cases say of each other's noise: the more alike they are, the more degrees of freedom it is worth.

    This is the prior of Smyth's moderated t-test, fitted to the mean and variance of the log variances.
    """
    known = [noise for noise in cases if noise.variance > NO_VARIANCE]
    if len(known) < FEWEST_TO_BORROW_FROM:
        return Noise(0, 0)
    halves = np.array([noise.freedom for noise in known]) / 2
    logs = np.log([noise.variance for noise in known]) - special.digamma(halves) + np.log(halves)
    excess = max(logs.var(ddof=1) - special.polygamma(1, halves).mean(), special.polygamma(1, MOST_BORROWED / 2))
    half = optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-6, MOST_BORROWED)
    return Noise(math.exp(logs.mean() + special.digamma(half) - math.log(half)), 2 * half)


def unpaired(base: Sequence[float], new: Sequence[float], typical: Noise, assumed_deviation: float) -> Estimate:
    """Student's test, with the case's own noise and the typical one averaged by their degrees of freedom.

    Three processes a side say so little of a case's noise that, alone, they would miss a doubling among 100 cases.
    """
    own = noise_within([base, new])
    variance, freedom = math.log1p(assumed_deviation) ** 2, math.inf
    if own.freedom:
        freedom = own.freedom + typical.freedom
        variance = (own.variance * own.freedom + typical.variance * typical.freedom) / freedom
    centre = float(np.log(new).mean() - np.log(base).mean())
    return Estimate(centre, math.sqrt(variance * (1 / len(base) + 1 / len(new))), freedom)


def paired(base: Sequence[float], new: Sequence[float]) -> Estimate:
    """Tukey and McLaughlin's trimmed t-test on the pairs' ratios, so that a few disturbed pairs do no harm."""
    ratios = np.sort(np.log(new) - np.log(base))
    cut = int(TRIM * len(ratios))
    kept = len(ratios) - 2 * cut
    winsorised = ratios.clip(ratios[cut], ratios[-1 - cut])
    error = math.sqrt(winsorised.var() * len(ratios) / (kept * (kept - 1)))
    return Estimate(float(stats.trim_mean(ratios, TRIM)), error, kept - 1)


# Pools the evidence of many cases, for a slowdown that is too small to show in any one of them.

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
