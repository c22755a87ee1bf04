"""Joins results across platforms, and scores each variant by Pennycook's metric of performance portability."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean, harmonic_mean

from .groups import grouped
from .model import PROBE, Case, Measured, Run


@dataclass(frozen=True)
class Problem:
    """The same work wherever it ran: a kernel on a matrix of one fingerprint, or on vectors of one length."""

    task: str
    fingerprint: str
    cases: Mapping[str, Mapping[str, Case]]  # by platform, then variant

    @property
    def example(self) -> Case:
        return next(case for variants in self.cases.values() for case in variants.values())

    def timed(self, platform: str) -> list[Measured]:
        return [case for case in self.cases.get(platform, {}).values() if isinstance(case, Measured)]

    def fastest(self, platform: str) -> Measured | None:
        return min(self.timed(platform), key=lambda case: case.seconds, default=None)


@dataclass(frozen=True)
class Score:
    """One variant's efficiencies, by platform. 0 means unsupported, and None that no roof was measured."""

    variant: str
    application: Mapping[str, float | None]
    architectural: Mapping[str, float | None]


@dataclass(frozen=True)
class Comparison:
    """One kernel on the problems that all of a set of platforms ran."""

    task: str
    platforms: tuple[str, ...]
    problems: tuple[Problem, ...]

    def scores(self) -> list[Score]:
        """The most portable first."""
        variants = dict.fromkeys(name for each in self.problems for on in self.platforms for name in each.cases[on])
        scores = [score(variant, self.problems, self.platforms) for variant in variants]
        return sorted(scores, key=lambda score: -(pennycook(score.application.values()) or 0))


def average(efficiencies: Iterable[float | None], mean: Callable[[list[float]], float]) -> float | None:
    """0 if any is unsupported, and otherwise unknown if any is."""
    values = list(efficiencies)
    if 0 in values:
        return 0
    return None if None in values else mean([value for value in values if value is not None])


pennycook = partial(average, mean=harmonic_mean)  # over platforms
over_problems = partial(average, mean=geometric_mean)


def efficiencies(problem: Problem, platform: str, variant: str) -> tuple[float, float | None]:
    """Application efficiency is against the platform's fastest variant, and architectural against its roof."""
    case, best = problem.cases[platform].get(variant), problem.fastest(platform)
    if not isinstance(case, Measured) or best is None:
        return 0, 0
    return best.seconds / case.seconds, min(1, case.share) if case.share else None


def score(variant: str, problems: Sequence[Problem], platforms: Sequence[str]) -> Score:
    pairs = {platform: [efficiencies(problem, platform, variant) for problem in problems] for platform in platforms}
    application = {platform: over_problems([pair[0] for pair in own]) for platform, own in pairs.items()}
    architectural = {platform: over_problems([pair[1] for pair in own]) for platform, own in pairs.items()}
    return Score(variant, application, architectural)


def comparable(run: Run) -> list[Case]:
    """A matrix that never loaded has no fingerprint, and its name is no proof of what it is."""
    known = (case for case in run.cases if case.fingerprint or case.input.size is not None)
    return [case for case in known if case.operation != PROBE and not case.suite.one_machine]


def platform_letters(runs: Sequence[Run]) -> dict[str, str]:
    """A, B and so on, in the order given. A platform is a machine with a backend and a label."""
    names = dict.fromkeys(run.platform for run in runs if comparable(run))
    return {name: chr(ord("A") + place % 26) + str(place // 26 or "") for place, name in enumerate(names)}


def join(runs: Sequence[Run]) -> list[Problem]:
    """Of several runs of a problem on one platform, those with the most threads count, and of them the latest."""

    def identity(entry: tuple[Run, Case]) -> tuple[str, str, str, int | None]:
        run, case = entry
        task = ", ".join((case.task, *case.suite.posed(run.suite_options), *["cold cache"] * run.cold))
        return case.suite.name, task, case.fingerprint, case.input.size

    problems = []
    entries = [(run, case) for run in runs for case in comparable(run)]
    for (_, task, fingerprint, _), own in grouped(entries, identity).items():
        cases = {}
        for platform, local in grouped(own, lambda entry: entry[0].platform).items():
            threads = max(run.threads for run, _ in local)
            in_order = sorted(local, key=lambda entry: entry[0].date)
            cases[platform] = {case.variant: case for run, case in in_order if run.threads == threads}
        problems.append(Problem(task, fingerprint, cases))
    return problems


def comparisons(runs: Sequence[Run]) -> list[Comparison]:
    """For each kernel, the largest set of platforms that share a problem. Not to have run one is not to fail it."""
    letters, found = platform_letters(runs), []
    for task, problems in grouped(join(runs), lambda problem: problem.task).items():
        sets = grouped(problems, lambda problem: tuple(name for name in letters if name in problem.cases))
        platforms, shared = max(sets.items(), key=lambda entry: (len(entry[0]), len(entry[1])))
        if len(platforms) > 1:
            found.append(Comparison(task, platforms, tuple(shared)))
    return found
