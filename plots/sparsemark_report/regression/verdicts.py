"""The verdict on each case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from .estimates import Change, Sides, noise_within, pooled_unpaired, typical_noise, unpaired
from .samples import ERRORS, FAILED, NOT_COMPARABLE, OK, WRONG, ResultSet, Samples
from .sides import check_comparable, match_cases, warning_lines

FASTER, SAME, SLOWER, INCONCLUSIVE = "faster", "same", "slower", "inconclusive"
ITERATIONS, VANISHED, ADDED, UNTIMED = "iterations", "vanished", "added", "untimed"

# The chance that any case at all is called slower though it is within the threshold.
RISK = 0.05
# The same for the cases taken together.
POOLED_RISK = 0.025


@dataclass(frozen=True)
class Policy:
    threshold: float
    iteration_tolerance: float
    any_hardware: bool


@dataclass(frozen=True)
class Judgement:
    """`verdict` is on the time, if both sides have one. A case may take more iterations besides."""

    name: str
    verdict: str
    note: str = ""
    base: Samples | None = None
    new: Samples | None = None
    change: Change | None = None
    iteration_rise: float | None = None  # only past the tolerance


@dataclass(frozen=True)
class Comparison:
    judgements: list[Judgement]
    notes: list[str]
    warnings: list[str]
    pooled_change: Callable[[Sequence[Sides]], Change]


def time_verdict(change: Change, threshold: float) -> str:
    if change.low > threshold:
        return SLOWER
    if change.high > threshold:
        return INCONCLUSIVE
    if change.estimate >= -threshold:
        return SAME
    return FASTER if change.high < 0 else INCONCLUSIVE


def comparable(base: Samples, new: Samples) -> bool:
    return base.status == new.status == OK and base.fingerprint == new.fingerprint


def judge(
    name: str,
    base: Samples | None,
    new: Samples | None,
    policy: Policy,
    change_of: Callable[[Samples, Samples], Change],
) -> Judgement:
    if base and new and base.status == new.status == FAILED and base.message == new.message:
        return Judgement(name, UNTIMED, f"the same error on both sides: {new.message}")
    if new and new.status in ERRORS:
        return Judgement(name, WRONG, new.message, base)
    if base and new and {base.status, new.status} in ({NOT_COMPARABLE}, {NOT_COMPARABLE, OK}):
        where = "in the base" if new.status == OK else "on the new side" if base.status == OK else "on both sides"
        return Judgement(name, NOT_COMPARABLE, f"{base.message or new.message} {where}", base, new)
    if not base or base.status != OK:
        if new and new.status == OK:
            return Judgement(name, ADDED, f"in the base: {base.message}" if base else "", None, new)
        return Judgement(name, UNTIMED, next(side.message for side in (new, base) if side))
    if not new or new.status != OK:
        return Judgement(name, VANISHED, f"skipped: {new.message}" if new else "not among the new results", base)
    if base.fingerprint != new.fingerprint:
        note = f"the name now means another matrix: fingerprint {base.fingerprint} became {new.fingerprint}"
        return Judgement(name, VANISHED, note, base)

    notes = [f"plan was '{base.plan}', is '{new.plan}'"] if base.plan != new.plan else []
    rise = None
    if base.solver_iterations and new.solver_iterations:
        before, after = median(base.solver_iterations), median(new.solver_iterations)
        if before != after:
            notes.insert(0, f"{before:g} iterations became {after:g}")
        if after - before > policy.iteration_tolerance * before:
            rise = after / max(before, 1) - 1
    change = change_of(base, new)
    return Judgement(name, time_verdict(change, policy.threshold), "; ".join(notes), base, new, change, rise)


def compare(base: ResultSet, new: ResultSet, policy: Policy, assumed_noise: float) -> Comparison:
    """Of sides that were measured apart. Bonferroni's correction shares the risk among the timed cases."""
    notes = check_comparable(base, new, policy.any_hardware)
    matched = match_cases(base, new)
    noises = [noise_within([a.seconds, b.seconds]) for a, b in matched.values() if a and b and comparable(a, b)]
    typical = typical_noise(noises)

    def change_of(before: Samples, after: Samples) -> Change:
        estimate = unpaired(before.seconds, after.seconds, typical, assumed_noise)
        return estimate.change(RISK / len(noises), policy.threshold)

    def pooled_change(cases: Sequence[Sides]) -> Change:
        return pooled_unpaired(cases, assumed_noise).change(POOLED_RISK, policy.threshold)

    judgements = [judge(name, *sides, policy, change_of) for name, sides in matched.items()]
    if any(noise.freedom == 0 for noise in noises):
        notes.append(
            f"One process cannot show the noise between processes, so {100 * assumed_noise:g}% is assumed where each "
            "side has only one. Measure it with several processes or result files a side, or use the gate command."
        )
    return Comparison(judgements, notes, warning_lines(base.warnings, new.warnings), pooled_change)
