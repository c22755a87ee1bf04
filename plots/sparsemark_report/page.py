"""Writes the page and the figure files."""

import base64
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import jinja2

from . import __version__, tables
from .errors import InputError
from .figures import RESULT_PLOTS, RUN_PLOTS, Plot, Source
from .figures.style import FILE_TYPES, house_style, save
from .model import RESIDENCY, SCHEDULE, Result, Run
from .text import printable

SHORT_SWEEP = 3  # thread counts


def prefixes(sources: Sequence[Run | Result]) -> list[str]:
    """What each one's file names start with: nothing if it is alone, else its file's stem and a run's thread count."""
    if len(sources) == 1:
        return [""]
    taken: list[str] = []
    for source in sources:
        stem = re.sub(r"[^\w.-]", "_", source.path.stem, flags=re.ASCII)[:100]
        threads = f"{source.threads}t-" if isinstance(source, Run) else ""
        prefix, copy = f"{stem}-{threads}", 1
        while prefix in taken:
            copy += 1
            prefix = f"{stem}-{copy}-{threads}"
        taken.append(prefix)
    return taken


def illustrated(result: Result) -> Sequence[Run]:
    """The runs that get figures of their own. In a sweep the others' would be near copies, and slow to draw."""
    suites = {case.suite for case in result.timed}
    if suites == {RESIDENCY}:
        return ()
    runs = [run for run in result.runs if run.measured] or result.runs  # A stopped run may have only its roofs.
    if SCHEDULE in suites and suites <= {SCHEDULE, RESIDENCY, "ceilings"}:
        return runs[-1:]
    return result.runs if len(result.runs) <= SHORT_SWEEP else (runs[0], runs[-1])


def write_figure(plot: Plot[Source], source: Source | None, folder: Path, name: str) -> str | None:
    """Returns the figure as a data URL, or None if there is nothing for it."""
    paths = {kind: folder / f"{name}.{kind}" for kind in FILE_TYPES}
    with house_style():
        figure = None if source is None else plot.draw(source)
        if figure is None:
            for path in paths.values():
                path.unlink(missing_ok=True)  # An earlier report's figure would pass for this run's.
            return None
        save(figure, paths)
    return "data:image/svg+xml;base64," + base64.b64encode(paths["svg"].read_bytes()).decode()


def write_figures(
    plots: Iterable[Plot[Source]], source: Source | None, folder: Path, prefix: str
) -> list[tuple[Plot[Source], str, str | None]]:
    """Each plot with its file name and its image. With no source, this only removes earlier files."""
    figures = [(plot, prefix + plot.name, write_figure(plot, source, folder, prefix + plot.name)) for plot in plots]
    return [] if source is None else figures


def write_report(results: Sequence[Result], folder: Path, all_threads: bool = False) -> Path:
    """Returns the page's path."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sparsemark_report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,  # A macro's markup is left alone.
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("index.html")
    page = folder / "index.html"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        sections = []
        run_prefixes = iter(prefixes([run for result in results for run in result.runs]))
        for result, prefix in zip(results, prefixes(results), strict=True):
            shown = {run.threads: run for run in (result.runs if all_threads else illustrated(result))}
            runs = [
                (run, write_figures(RUN_PLOTS, shown.get(run.threads), folder, next(run_prefixes)))
                for run in result.runs
            ]
            sections.append((result, write_figures(RESULT_PLOTS, result, folder, prefix), runs))
        html = template.render(sections=sections, tables=tables, file_types=FILE_TYPES, version=__version__)
        page.write_text(html, encoding="utf-8")
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"{error.filename or folder}: cannot write: {cause}") from error
    return page
