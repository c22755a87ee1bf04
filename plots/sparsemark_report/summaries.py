"""The tables that span result files: findings, machines, portability and times."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from .findings import tally, topics
from .machines import Matchup, Pair, matchups, rivals
from .model import SOLUTION, Measured, Result, Run
from .portability import Comparison, Problem, Score, comparisons, join, pennycook, platform_letters, score
from .speedups import leaders
from .tables import Cell, Table, number, percent
from .text import count_text, duration_text, energy_text, full_label, ratio_text, short_labels

METRICS = ("Application metric", "Architectural metric")
SHORT_FINGERPRINT = 8


def fastest_text(tied: Sequence[Measured]) -> str:
    names = list(dict.fromkeys(case.variant for case in tied))
    return names[0] if len(names) == 1 else f"tie: {', '.join(names)}"


def findings_table(results: Sequence[Result]) -> Table:
    rows: list[list[Cell]] = [
        [
            *(result.title, topic.title, full_label(verdict.best.input), fastest_text(verdict.leaders)),
            number(verdict.best.seconds, duration_text),
            number(verdict.best.share, percent),
            verdict.best.best_peer,
            number(verdict.ours.speedup if verdict.ours else None, ratio_text),
            verdict.limit.name,
        ]
        for result in results
        for topic in topics(result)
        for verdict in topic.verdicts
    ]
    headings = ("Platform", "Kernel", "Input", "Fastest", "Time", "Of roof", "Best peer", "Our best over it", "Limit")
    return Table(headings, rows)


MACHINE_HEADINGS = (
    *("Kernel", "Input", "Machine", "Against", "Speed-up", "Faster", "Bandwidth ratio", "Beyond bandwidth"),
    *("GPU overtakes at", "Entries", "Time", "Time against", "Energy", "Energy against"),
)
NOTHING_SHARED = (
    "these machines timed no product, iteration or solve on the same matrix; "
    "give each the same --matrix, or none, so that they run the core inputs"
)
CROSSOVERS = {"about": "about {} entries", "below": "{} entries or fewer", "above": "not up to {} entries"}


def ratio_cells(matchup: Matchup, label: str, speedup: float, faster: str) -> list[Cell]:
    bandwidth = matchup.bandwidth_ratio
    rest = speedup / bandwidth if bandwidth else None
    names = [matchup.task, label, matchup.machine.name, matchup.against.name]
    return [*names, number(speedup, ratio_text), faster, number(bandwidth, ratio_text), number(rest, ratio_text)]


def mean_row(matchup: Matchup) -> list[Cell]:
    winners = tally([matchup.winner(pair) or "tie" for pair in matchup.pairs])
    crossover = matchup.crossover()
    return [
        *ratio_cells(matchup, f"mean of {len(matchup.pairs):,}", matchup.speedup, winners),
        CROSSOVERS[crossover.relation].format(count_text(crossover.entries)) if crossover else "",
        *[number(None, str)] * 5,
    ]


def pair_row(matchup: Matchup, pair: Pair) -> list[Cell]:
    sides = (pair.own, pair.other)
    return [
        *ratio_cells(matchup, pair.own.label, pair.speedup, matchup.winner(pair) or "tie"),
        "",
        number(pair.own.entries, count_text),
        *(number(side.seconds, duration_text) for side in sides),
        *(number(side.joules, partial(energy_text, parts=side.energy_parts)) for side in sides),
    ]


def machine_tables(runs: Sequence[Run]) -> tuple[Table, Table]:
    """The mean of each kernel, and then every input. Both have all the columns."""
    found = [matchup for machine, against in rivals(runs) for matchup in matchups(machine, against)]
    inputs = [pair_row(matchup, pair) for matchup in found for pair in matchup.pairs]
    return Table(MACHINE_HEADINGS, list(map(mean_row, found))), Table(MACHINE_HEADINGS, inputs)


def platform_table(runs: Sequence[Run]) -> Table:
    rows = []
    for name, letter in platform_letters(runs).items():
        own = [run for run in runs if run.platform == name]
        files = ", ".join(dict.fromkeys(run.path.name for run in own))
        partial = any(run.filtered or not run.complete for run in own)
        rows.append([letter, name, files, "a run was filtered or unfinished, so a 0 may only mean not run" * partial])
    return Table(("Platform", "Machine and backend", "Files", "Notes"), rows)


def score_cells(own: Score, comparison: Comparison, letters: Mapping[str, str]) -> Iterator[Cell]:
    yield own.variant
    yield " ".join(letters[name] for name in comparison.platforms)
    for kind in (own.application, own.architectural):
        yield number(pennycook(kind.values()), percent, "no roof")
    for kind in (own.application, own.architectural):
        for name in letters:
            yield number(kind.get(name), percent, "no roof" if name in kind else "")


def score_headings(letters: Mapping[str, str]) -> list[str]:
    each = [f"{letter}: of {bound}" for bound in ("fastest", "roof") for letter in letters.values()]
    return ["Variant", "Platform set", *METRICS, *each]


def portability_table(runs: Sequence[Run]) -> Table:
    letters = platform_letters(runs)
    rows: list[list[Cell]] = [
        [comparison.task, number(len(comparison.problems), str), *score_cells(own, comparison, letters)]
        for comparison in comparisons(runs)
        for own in comparison.scores()
    ]
    return Table(["Kernel", "Inputs", *score_headings(letters)], rows)


def problem_names(problems: Sequence[Problem]) -> list[list[Cell]]:
    labels = short_labels(problem.example.input for problem in problems)
    return [[each.task, labels[each.example.input], each.fingerprint[:SHORT_FINGERPRINT]] for each in problems]


def portability_by_input(runs: Sequence[Run]) -> Table:
    """Without the variants that score 0 on an input."""
    letters = platform_letters(runs)
    rows: list[list[Cell]] = []
    for comparison in comparisons(runs):
        for problem, names in zip(comparison.problems, problem_names(comparison.problems), strict=True):
            scores = (score(name, [problem], comparison.platforms) for name in problem.cases[comparison.platforms[0]])
            rows += [
                [*names, *score_cells(own, comparison, letters)] for own in scores if all(own.application.values())
            ]
    return Table(["Kernel", "Input", "Fingerprint", *score_headings(letters)], rows)


def time_cells(problem: Problem, platform: str) -> list[Cell]:
    if timed := problem.timed(platform):
        best, *_ = tied = leaders(timed)
        length = f", {best.iterations:,} iterations" if best.iterations else ""
        return [number(best.seconds, duration_text), fastest_text(tied) + length]
    statuses = sorted({case.status for case in problem.cases.get(platform, {}).values()})
    return [number(None, str), ", ".join(statuses) or "not run"]


def time_table(runs: Sequence[Run]) -> Table:
    """Whole solves come first, and then what the most platforms ran."""
    letters = platform_letters(runs)
    problems = [problem for problem in join(runs) if any(map(problem.fastest, letters))]
    problems.sort(key=lambda problem: (problem.example.operation != SOLUTION, -len(problem.cases)))
    rows: list[list[Cell]] = [
        [*names, f"one {problem.example.unit}", *(cell for name in letters for cell in time_cells(problem, name))]
        for problem, names in zip(problems, problem_names(problems), strict=True)
    ]
    each = [f"{letter}: {column}" for letter in letters.values() for column in ("time", "fastest")]
    return Table(["Kernel", "Input", "Fingerprint", "Time of", *each], rows)
