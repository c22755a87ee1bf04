"""Runs base and new commands in turn, until each case has a verdict or the samples are spent."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Protocol

from ..errors import InputError
from ..text import counted
from .estimates import Change, paired
from .samples import NOT_COMPARABLE, OK, Samples, Sheet
from .sides import check_comparable, match_cases, warning_lines
from .together import pooled_paired
from .verdicts import INCONCLUSIVE, POOLED_RISK, RISK, Comparison, Judgement, Policy, comparable, judge

Sides = tuple[Samples | None, Samples | None]


class Runnable(Protocol):
    def run(self, wanted: Collection[str] = ()) -> Sheet: ...


def looks(first: int, most: int) -> list[int]:
    """The numbers of pairs at which verdicts are given. They are fixed beforehand, so the risk can be shared out."""
    return [first, *looks(2 * first, most)] if first < most else [most]


def as_one_run(samples: Samples | None) -> Samples | None:
    """A command may start several processes, yet only whole runs of it are paired."""
    return samples and replace(samples, seconds=(median(samples.seconds),) if samples.seconds else ())


@dataclass
class Duel:
    """A base command and its new one, with the samples of the cases that are still in doubt."""

    base: Runnable
    new: Runnable
    policy: Policy
    pairs: int = 0
    doubtful: dict[str, Sides] = field(default_factory=dict)
    base_warnings: list[str] = field(default_factory=list)
    new_warnings: list[str] = field(default_factory=list)

    def run_pair(self, wanted: Collection[str] = ()) -> tuple[Sheet, Sheet]:
        """The sides take turns to go first, so that neither a drift nor a warm cache favours one."""
        if self.pairs % 2:
            new, base = self.new.run(wanted), self.base.run(wanted)
        else:
            base, new = self.base.run(wanted), self.new.run(wanted)
        self.pairs += 1
        self.base_warnings += base.warnings
        self.new_warnings += new.warnings
        return base, new

    def begin(self) -> list[str]:
        """The first pair names the cases. Returns what a reader should know of how the sides differ."""
        base, new = self.run_pair()
        notes = check_comparable(base, new, self.policy.any_hardware)
        self.doubtful = {name: (as_one_run(a), as_one_run(b)) for name, (a, b) in match_cases(base, new).items()}
        return notes

    def timed(self) -> list[str]:
        return [name for name, (base, new) in self.doubtful.items() if base and new and comparable(base, new)]

    def add_pair(self) -> None:
        wanted = self.timed()
        base, new = self.run_pair(wanted)
        matched = match_cases(base, new)
        for name in wanted:
            more_base, more_new = map(as_one_run, matched.get(name, (None, None)))
            old_base, old_new = self.doubtful[name]
            if not more_base or more_base.status not in (OK, NOT_COMPARABLE):
                raise InputError(f"{base.source}: {name} had a time in the first run, but none in run {self.pairs}")
            if not more_new or more_new.status != OK:
                self.doubtful[name] = (old_base, more_new)
            elif more_base.status != OK:
                self.doubtful[name] = (more_base, old_new)
            elif old_base and old_new:
                self.doubtful[name] = (old_base + more_base, old_new + more_new)


def gate(duels: Sequence[Duel], schedule: Sequence[int], say: Callable[[str], None]) -> Comparison:
    """Bonferroni's correction shares the risk among the timed cases and the looks."""
    notes = list(dict.fromkeys(note for duel in duels for note in duel.begin()))
    names = [name for duel in duels for name in duel.doubtful]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{repeated[0]}: more than one pair of commands runs this case")
    risk = RISK / len(schedule) / max(1, sum(len(duel.timed()) for duel in duels))
    policy = duels[0].policy

    def change_of(base: Samples, new: Samples) -> Change:
        return paired(base.seconds, new.seconds).change(risk, policy.threshold)

    judgements: dict[str, Judgement] = {}
    for pairs in schedule:
        if doubtful := sum(len(duel.timed()) for duel in duels):
            say(f"sampling {counted(doubtful, 'case')} up to {pairs} pairs")
        # Commands take turns too, which spreads each one's pairs over the machine's moods.
        while waiting := [duel for duel in duels if duel.timed() and duel.pairs < pairs]:
            for duel in waiting:
                duel.add_pair()
        for duel in duels:
            judgements |= {name: judge(name, *sides, policy, change_of) for name, sides in duel.doubtful.items()}
            duel.doubtful = {n: sides for n, sides in duel.doubtful.items() if judgements[n].verdict == INCONCLUSIVE}
    warnings = warning_lines(
        [each for duel in duels for each in duel.base_warnings], [each for duel in duels for each in duel.new_warnings]
    )
    return Comparison(
        [judgements[name] for name in names],
        notes,
        warnings,
        lambda cases: pooled_paired(cases).change(POOLED_RISK / len(schedule), policy.threshold),
    )
