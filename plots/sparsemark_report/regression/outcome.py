"""Whether a comparison passes, given the waivers and how strict the user is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .estimates import Change
from .samples import NOT_COMPARABLE, OK, WRONG
from .verdicts import INCONCLUSIVE, ITERATIONS, SAME, SLOWER, VANISHED, Comparison, Judgement
from .waivers import Waiver


@dataclass(frozen=True)
class Ruling:
    judgement: Judgement
    faults: list[str]  # those that no waiver covers
    waivers: list[Waiver]


@dataclass(frozen=True)
class Together:
    """The cases that are neither slower nor faster by themselves, judged as one."""

    cases: int
    change: Change
    slower: bool


@dataclass(frozen=True)
class Outcome:
    rulings: list[Ruling]
    notes: list[str]
    threshold: float
    warnings: list[str]
    together: Together | None

    @property
    def failures(self) -> int:
        return sum(bool(ruling.faults) for ruling in self.rulings)

    @property
    def failed(self) -> bool:
        return bool(self.failures or (self.together and self.together.slower))


def faults_of(judgement: Judgement, threshold: float, strict: bool) -> Iterator[tuple[str, float]]:
    """Each with its size, as a share. Doubt whether a case is faster or only the same is never a fault."""
    change = judgement.change
    if judgement.verdict in (SLOWER, WRONG, VANISHED) or (strict and change and change.high > threshold):
        yield judgement.verdict, change.estimate if change else 0
    has_time = any(side and side.status == OK for side in (judgement.base, judgement.new))
    if strict and judgement.verdict == NOT_COMPARABLE and has_time:
        yield INCONCLUSIVE, 0
    if judgement.iteration_rise is not None:
        yield ITERATIONS, judgement.iteration_rise


def rule(judgement: Judgement, waivers: Sequence[Waiver], threshold: float, strict: bool) -> Ruling:
    ruling = Ruling(judgement, [], [])
    for fault, size in faults_of(judgement, threshold, strict):
        if waiver := next((each for each in waivers if each.covers(judgement.name, fault, size)), None):
            ruling.waivers.append(waiver)
        else:
            ruling.faults.append(fault)
    return ruling


def judge_together(comparison: Comparison, cases: Sequence[Judgement], threshold: float) -> Together | None:
    """The `same` cases count too, since the inconclusive ones alone are those that luck made look slow."""
    if sum(one.verdict == INCONCLUSIVE for one in cases) < 2:
        return None
    change = comparison.pooled_change([(one.base.seconds, one.new.seconds) for one in cases if one.base and one.new])
    return Together(len(cases), change, change.low > threshold)


def decide(comparison: Comparison, waivers: Sequence[Waiver], threshold: float, strict: bool) -> Outcome:
    rulings = [rule(judgement, waivers, threshold, strict) for judgement in comparison.judgements]
    used = {waiver for ruling in rulings for waiver in ruling.waivers}
    pool = []
    for one in comparison.judgements:
        waiver = next((each for each in waivers if each.covers(one.name, SLOWER, 0)), None)
        if waiver and one.verdict == INCONCLUSIVE:
            used.add(waiver)
        elif not waiver and one.verdict in (SAME, INCONCLUSIVE):
            pool.append(one)
    idle = [f"The waiver at {waiver.place} covered nothing." for waiver in waivers if waiver not in used]
    return Outcome(
        rulings, comparison.notes + idle, threshold, comparison.warnings, judge_together(comparison, pool, threshold)
    )
