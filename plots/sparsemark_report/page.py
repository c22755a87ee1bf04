"""Writes the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import jinja2

from . import __version__, cases, summaries
from .figures import RESULT_PLOTS, RUN_PLOTS, cascade
from .figures.style import FILE_TYPES
from .findings import Topic, topics
from .gallery import Picture, illustrated, prefixes, write_figures, write_matrices
from .model import Result, Run
from .report_folder import PAGE, ReportFolder
from .text import printable


@dataclass(frozen=True)
class Section:
    result: Result
    topics: list[Topic]
    pictures: list[Picture]  # those that span its thread counts
    runs: list[tuple[Run, list[Picture]]]


def write_sections(results: Sequence[Result], folder: ReportFolder, all_threads: bool) -> Iterator[Section]:
    run_prefixes = iter(prefixes([run for result in results for run in result.runs]))
    for result, prefix in zip(results, prefixes(results), strict=True):
        shown = {run.threads: run for run in (result.runs if all_threads else illustrated(result))}
        runs = [
            (run, write_figures(RUN_PLOTS, shown.get(run.threads), folder, next(run_prefixes))) for run in result.runs
        ]
        yield Section(result, topics(result), write_figures(RESULT_PLOTS, result, folder, prefix), runs)


def write_report(results: Sequence[Result], folder: ReportFolder, all_threads: bool = False) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sparsemark_report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,  # A macro's markup is left alone.
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(cases=cases, summaries=summaries, file_types=FILE_TYPES, version=__version__)
    runs = [run for result in results for run in result.runs]
    html = environment.get_template("index.html").render(
        sections=list(write_sections(results, folder, all_threads)),
        all_runs=runs,
        cascade=write_figures([cascade.PLOT], runs, folder, ""),
        sheets=write_matrices(runs, folder),
    )
    folder.add(PAGE, html.encode())
