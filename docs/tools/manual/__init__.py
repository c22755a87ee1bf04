"""A module for each page of the manual that quotes measurements, with its `TABLES` and `values`. They share this."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from sparsemark_report.errors import InputError
from sparsemark_report.fields import result_bytes, result_stem
from sparsemark_report.groups import grouped
from sparsemark_report.model import TUNED, Ceilings, Measured
from sparsemark_report.reading import read_results
from sparsemark_report.text import ratio_text, three_digits

Contest = dict[str, Measured]  # by variant
Rows = list[list[str]]  # the headings first
Values = dict[str, str]  # the numbers that stand in sentences, by name


def run_tool(tool: Callable[[Path], None]) -> None:
    """On the root that the command line gives."""
    try:
        tool(Path(sys.argv[1]))
    except InputError as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        sys.exit(2)


def result_files(folder: Path) -> list[Path]:
    return [*sorted(folder.glob("*.json.gz")), *sorted(folder.glob("studies/*.json.gz"))]


def pages(root: Path) -> list[Path]:
    return [*root.glob("*.md"), *sorted(root.glob("docs/*.md"))]


class Results:
    """The files of results/ and results/studies/, by their stems."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = {result_stem(result.path): result for result in read_results(result_files(folder))}
        self.cases = {file: result.timed for file, result in self.files.items()}

    def context(self, file: str) -> Any:
        """For what the report's model does not keep."""
        return json.loads(result_bytes(self.files[file].path))["context"]

    def ceilings(self, file: str) -> Ceilings:
        """At the most threads."""
        if not self.files[file].ceilings:
            raise InputError(f"{self.files[file].path} has no roofs")
        return [*self.files[file].ceilings.values()][-1]

    def of(self, file: str, *kernels: str) -> list[Contest]:
        """For each input. Of a variant's thread counts, the highest stands."""
        inputs = grouped((case for case in self.cases[file] if case.kernel in kernels), lambda case: case.input)
        return [{case.variant: case for case in cases} for cases in inputs.values()]


Tables = dict[str, Callable[[Results], Rows]]


def ratio(contest: Contest, other: str, own: str) -> float | None:
    """The time of the fastest variant that matches `other`, over that of the fastest that matches `own`."""
    ranked = sorted(contest.values(), key=lambda case: case.seconds)
    theirs, ours = (next((c for c in ranked if re.fullmatch(side, c.variant)), None) for side in (other, own))
    if not theirs or not ours:
        return None
    # A row has its speed-ups over peers, but none over our other variants.
    return ours.speedups[theirs.variant] if theirs.peer else theirs.seconds / ours.seconds


def ratios(contests: Iterable[Contest], other: str, own: str = TUNED) -> list[float]:
    return [found for contest in contests if (found := ratio(contest, other, own))]


def mean(values: Sequence[float]) -> str:
    return ratio_text(geometric_mean(values)) if values else "–"


def mean_and_worst(values: Sequence[float]) -> str:
    return f"{mean(values)} ({ratio_text(min(values))})"


def span(values: Iterable[float], text: Callable[[float], str]) -> str:
    ordered = sorted(values)
    return f"{text(ordered[0])} to {text(ordered[-1])}"


def giga(rate: float) -> str:
    return three_digits(rate / 1e9)


def name_of(contest: Contest) -> str:
    spec = next(iter(contest.values())).input.matrix
    real = re.search(r"([\w-]+)\.mtx", spec)
    return real[1] if real else f"`{re.sub(',(values|shift)=.*', '', spec)}`"
