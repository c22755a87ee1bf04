"""Writes the page and the figure files."""

import base64
import re
from collections.abc import Sequence
from pathlib import Path

import jinja2

from . import __version__, tables
from .errors import InputError
from .figures import PLOTS, Plot
from .figures.style import FILE_TYPES, house_style, save
from .model import Run
from .text import printable


def prefixes(runs: Sequence[Run]) -> list[str]:
    """What each run's file names start with: nothing for a lone run, else its file's stem and its thread count."""
    if len(runs) == 1:
        return [""]
    taken: list[str] = []
    for run in runs:
        stem = re.sub(r"[^\w.-]", "_", run.path.stem, flags=re.ASCII)[:100]
        prefix, copy = f"{stem}-{run.threads}t-", 1
        while prefix in taken:
            copy += 1
            prefix = f"{stem}-{copy}-{run.threads}t-"
        taken.append(prefix)
    return taken


def write_figure(plot: Plot, run: Run, folder: Path, name: str) -> str | None:
    """Returns the figure as a data URL, or None if the run has nothing for it."""
    paths = {kind: folder / f"{name}.{kind}" for kind in FILE_TYPES}
    with house_style():
        figure = plot.draw(run)
        if figure is None:
            for path in paths.values():
                path.unlink(missing_ok=True)  # An earlier report's figure would pass for this run's.
            return None
        save(figure, paths)
    return "data:image/svg+xml;base64," + base64.b64encode(paths["svg"].read_bytes()).decode()


def write_report(runs: Sequence[Run], folder: Path) -> Path:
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
        for run, prefix in zip(runs, prefixes(runs), strict=True):
            names = {plot: prefix + plot.name for plot in PLOTS}
            sections.append(
                (run, [(plot, name, write_figure(plot, run, folder, name)) for plot, name in names.items()])
            )
        html = template.render(sections=sections, tables=tables, file_types=FILE_TYPES, version=__version__)
        page.write_text(html, encoding="utf-8")
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"{error.filename or folder}: cannot write: {cause}") from error
    return page
