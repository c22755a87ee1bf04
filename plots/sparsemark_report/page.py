"""Writes the page and its figures' files, and chooses their names."""

import base64
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import jinja2

from . import __version__, cases, summaries
from .fields import result_stem
from .figures import cascade, matrices, roofline, speedup
from .figures.style import FILE_TYPES, house_style, render
from .findings import Topic, topics
from .headlines import headlines
from .model import PROBE, Result, Run
from .report_folder import PAGE, ReportFolder
from .suites import SUITES, Plot, Source
from .text import printable

SHORT_SWEEP = 3  # thread counts
RUN_PLOTS = (roofline.PLOT, speedup.PLOT, *(plot for suite in SUITES.values() for plot in suite.run_plots))
RESULT_PLOTS = tuple(plot for suite in SUITES.values() for plot in suite.result_plots)


@dataclass(frozen=True)
class Picture:
    title: str
    name: str  # the stem of its files
    image: str | None  # a data URL
    text: str  # its caption, or why there is no image


def prefixes(sources: Sequence[Run | Result]) -> list[str]:
    """What each one's file names start with: nothing if it is alone, else its file's stem and a run's thread count."""
    if len(sources) == 1:
        return [""]
    taken: list[str] = []
    for source in sources:
        stem = re.sub(r"[^\w.-]", "_", result_stem(source.path), flags=re.ASCII)[:100]
        threads = f"{source.threads}t-" if isinstance(source, Run) else ""
        prefix, copy = f"{stem}-{threads}", 1
        while prefix in taken:
            copy += 1
            prefix = f"{stem}-{copy}-{threads}"
        taken.append(prefix)
    return taken


def illustrated(result: Result) -> Sequence[Run]:
    """The runs that get figures of their own. In a sweep the others' would be near copies, and slow to draw."""
    suites = {case.suite for case in result.timed if case.operation != PROBE}
    shared = any(suite.shared_figures for suite in suites)
    if suites and not shared and len({case.suite for case in result.timed}) == 1:
        return ()
    runs = [run for run in result.runs if run.measured] or result.runs  # A stopped run may have only its roofs.
    if shared and all(suite.thread_sweep for suite in suites):
        return runs[-1:]
    return result.runs if len(result.runs) <= SHORT_SWEEP else (runs[0], runs[-1])


def write_figure(plot: Plot[Source], source: Source | None, folder: ReportFolder, name: str) -> Picture:
    figure = None if source is None else plot.draw(source)
    if figure is None:
        return Picture(plot.title, name, None, "" if source is None else plot.absent)
    files = render(figure, FILE_TYPES)
    for kind, content in files.items():
        folder.add(f"{name}.{kind}", content)
    image = "data:image/svg+xml;base64," + base64.b64encode(files["svg"]).decode()
    return Picture(plot.title, name, image, plot.caption)


def write_figures(
    plots: Iterable[Plot[Source]], source: Source | None, folder: ReportFolder, prefix: str
) -> list[Picture]:
    """Those of which the page has something to say."""
    pictures = (write_figure(plot, source, folder, prefix + plot.name) for plot in plots)
    return [picture for picture in pictures if picture.text]


def write_matrices(runs: Sequence[Run], folder: ReportFolder) -> list[Picture]:
    """As matrices, matrices-2 and so on."""
    names = itertools.chain([matrices.PLOT.name], (f"{matrices.PLOT.name}-{place}" for place in itertools.count(2)))
    sheets = zip(matrices.sheets(runs), names, strict=False)
    return [write_figure(matrices.PLOT, sheet, folder, name) for sheet, name in sheets]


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


def write_report(results: Sequence[Result], folder: ReportFolder, all_threads: bool, width: float | None) -> None:
    """`width` is that of figures for print, in inches."""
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
    with house_style(width):
        sections = list(write_sections(results, folder, all_threads))
        pictures = {"cascade": write_figures([cascade.PLOT], runs, folder, ""), "sheets": write_matrices(runs, folder)}
    html = environment.get_template("index.html").render(
        headlines=headlines(results, [section.topics for section in sections]),
        sections=sections,
        all_runs=runs,
        sweeps=[suite.name for suite in SUITES.values() if suite.thread_sweep],
        **pictures,
    )
    folder.add(PAGE, html.encode())
