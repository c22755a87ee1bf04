"""Writes the figures' files, and chooses their names."""

import base64
import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .figures import matrices
from .figures.plot import Plot, Source
from .figures.style import FILE_TYPES, house_style, render
from .model import COSCHEDULE, DISTRIBUTED, RESIDENCY, SCHEDULE, Result, Run
from .report_folder import ReportFolder

SHORT_SWEEP = 3  # thread counts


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
    if suites in ({RESIDENCY}, {DISTRIBUTED}, {COSCHEDULE}):
        return ()
    runs = [run for run in result.runs if run.measured] or result.runs  # A stopped run may have only its roofs.
    if SCHEDULE in suites and suites <= {SCHEDULE, RESIDENCY, "ceilings"}:
        return runs[-1:]
    return result.runs if len(result.runs) <= SHORT_SWEEP else (runs[0], runs[-1])


def write_figure(plot: Plot[Source], source: Source | None, folder: ReportFolder, name: str) -> Picture:
    with house_style():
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
