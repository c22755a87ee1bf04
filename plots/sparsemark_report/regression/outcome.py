"""Whether a comparison passes, given how strict the user is and the waivers: known changes that are accepted.

A waiver's line is `KIND [LIMIT%] PATTERN [# reason]`.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..fields import numbered_lines
from .estimates import Change
from .samples import NOT_COMPARABLE, OK, WRONG
from .verdicts import INCONCLUSIVE, ITERATIONS, SAME, SLOWER, VANISHED, Comparison, Judgement

KINDS = (SLOWER, ITERATIONS, VANISHED, INCONCLUSIVE)
LINE = re.compile(r"(?P<kind>\S+)\s*(?:(?P<limit>[-+.,\d]+)\s*(?P<sign>%)?(?:\s+|$))?(?P<pattern>.*)")


@dataclass(frozen=True)
class Waiver:
    place: str
    kind: str
    limit: float
    pattern: re.Pattern[str]
    reason: str

    def covers(self, name: str, fault: str, size: float) -> bool:
        """Whoever accepts a slowdown accepts the doubt about one."""
        of_kind = fault == self.kind or (fault, self.kind) == (INCONCLUSIVE, SLOWER)
        return of_kind and size <= self.limit and bool(self.pattern.fullmatch(name))


def read_waivers(path: Path) -> list[Waiver]:
    waivers = []
    for number, line in numbered_lines(path):
        rule, *reason = re.split(r"(?:^|\s)#", line, maxsplit=1)
        if parts := LINE.fullmatch(rule.strip()):
            waivers.append(read_waiver(f"{path}:{number}", parts, "".join(reason).strip()))
    return waivers


def read_waiver(place: str, parts: re.Match[str], reason: str) -> Waiver:
    kind, limit = parts["kind"].lower(), parts["limit"]
    if kind not in KINDS:
        raise InputError(f"{place}: '{parts['kind']}' cannot be waived; a line starts with one of {', '.join(KINDS)}")
    if limit and not (parts["sign"] and re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)", limit)):
        raise InputError(f"{place}: the limit '{limit}' is not a percentage such as 12.5%")
    if limit and kind == VANISHED:
        raise InputError(f"{place}: a vanished case takes no limit")
    if not parts["pattern"]:
        raise InputError(f"{place}: the case's name is missing; * stands for any text")
    pattern = re.compile(".*".join(map(re.escape, parts["pattern"].split("*"))), re.IGNORECASE | re.DOTALL)
    return Waiver(place, kind, float(limit) / 100 if limit else math.inf, pattern, reason)


@dataclass(frozen=True)
class Ruling:
    judgement: Judgement
    faults: list[str]  # those that no waiver covers
    waivers: list[Waiver]


@dataclass(frozen=True)
class Pooled:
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
    pooled: Pooled | None

    @property
    def failures(self) -> int:
        return sum(bool(ruling.faults) for ruling in self.rulings)

    @property
    def failed(self) -> bool:
        return bool(self.failures or (self.pooled and self.pooled.slower))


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


def judge_pooled(comparison: Comparison, cases: Sequence[Judgement], threshold: float) -> Pooled | None:
    """The `same` cases count too, since the inconclusive ones alone are those that luck made look slow."""
    if sum(one.verdict == INCONCLUSIVE for one in cases) < 2:
        return None
    change = comparison.pooled_change([(one.base.seconds, one.new.seconds) for one in cases if one.base and one.new])
    return Pooled(len(cases), change, change.low > threshold)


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
        rulings, comparison.notes + idle, threshold, comparison.warnings, judge_pooled(comparison, pool, threshold)
    )
