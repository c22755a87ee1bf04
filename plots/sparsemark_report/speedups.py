"""Speed-ups over peers, and their geometric means."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np

from .model import TUNED, Input, Measured, Run


@dataclass(frozen=True)
class Speedup:
    input: Input | None  # None for a mean
    over_best: float
    over_each: dict[str, float]
    spread: tuple[float, float] | None = None


def speedup(case: Measured, peers: Sequence[Measured]) -> Speedup:
    """The spread sets each side's lower quartile against the other's upper one."""
    best = min(peers, key=lambda peer: peer.seconds)
    own_low, own_high = np.quantile(case.samples, [0.25, 0.75])
    peer_low, peer_high = np.quantile(best.samples, [0.25, 0.75])
    over_each = {peer.variant: peer.seconds / case.seconds for peer in peers}
    return Speedup(case.input, over_each[best.variant], over_each, (peer_low / own_high, peer_high / own_low))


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
        peers = [case for case in contest if case.peer]
        for case in contest:
            if peers and not case.peer and (case.variant == TUNED or case.kernel not in has_tuned):
                found.setdefault((case.kernel, case.variant), []).append(speedup(case, peers))
    return found
