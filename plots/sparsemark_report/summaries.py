"""The tables that span result files: findings, portability and time to solution."""

from collections.abc import Iterator, Mapping, Sequence

from .findings import topics
from .model import SOLUTION, Result, Run
from .portability import Comparison, Problem, Score, comparisons, join, pennycook, platform_letters, score
from .tables import Cell, Table, number, percent
from .text import duration_text, full_label, ratio_text, short_labels

METRICS = ("Application metric", "Architectural metric")
SHORT_FINGERPRINT = 8


def findings_table(results: Sequence[Result]) -> Table:
    rows: list[list[Cell]] = [
        [
            *(result.title, topic.title, full_label(verdict.best.input), verdict.best.variant),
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
    if best := problem.fastest(platform):
        length = f", {best.iterations:,} iterations" if best.iterations else ""
        return [number(best.seconds, duration_text), best.variant + length]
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
