"""Redraws every figure that the README and the docs show, from results/ and results/studies/.

A page asks for one by linking to `figures/[SOURCE-]PLOT.png`. SOURCE is `cpu`, `gpu` or the stem of a result file.
Of the results that can give it, the first by `preference` is taken.
usage: PYTHONPATH=plots python docs/tools/figures.py ROOT
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from manual import pages, result_files, run_tool
from matplotlib.figure import Figure

from sparsemark_report.errors import InputError
from sparsemark_report.fields import result_stem
from sparsemark_report.figures import cascade, matrices
from sparsemark_report.figures.style import house_style, render
from sparsemark_report.model import Result
from sparsemark_report.output import write_file
from sparsemark_report.page import RESULT_PLOTS, RUN_PLOTS, illustrated
from sparsemark_report.reading import read_results

LINK = re.compile(r"figures/([\w.-]+)\.(png|svg|pdf)\b")


def preference(result: Result) -> tuple[bool, bool, bool, int]:
    """Reference results before studies, doubles in their own order first, then a GPU's, then the most cases."""
    run = result.runs[0]
    return result.path.parent.name == "studies", bool(run.form), run.multiprocessors is None, -len(result.timed)


def drawings(name: str, results: Sequence[Result]) -> Iterator[Callable[[], Figure | None]]:
    """The ways to draw the figure of this name, the most wanted first."""
    if name == cascade.PLOT.name:
        yield partial(cascade.draw, [run for result in results for run in result.runs])
    for result in results:
        kind = "cpu" if result.runs[0].multiprocessors is None else "gpu"
        plots = {name, name.removeprefix(f"{kind}-"), name.removeprefix(f"{result_stem(result.path)}-")}
        yield from (partial(plot.draw, result) for plot in RESULT_PLOTS if plot.name in plots)
        for run in reversed(illustrated(result)):
            yield from (partial(plot.draw, run) for plot in RUN_PLOTS if plot.name in plots)
        if matrices.PLOT.name in plots:
            yield from (partial(matrices.draw, sheet) for sheet in matrices.sheets(result.runs))


def redraw(root: Path) -> None:
    results = sorted(read_results(result_files(root / "results")), key=preference)
    links = {
        (name, kind): f"{page}:{place}"
        for page in pages(root)
        for place, line in enumerate(page.read_text(encoding="utf-8").splitlines(), start=1)
        for name, kind in LINK.findall(re.sub("`.*?`", "", line))
    }
    folder = root / "docs" / "figures"
    for (name, kind), place in links.items():
        with house_style():
            figure = next(filter(None, (draw() for draw in drawings(name, results))), None)
            if figure is None:
                raise InputError(f"{place}: no file in results/ gives the figure '{name}'")
            write_file(folder / f"{name}.{kind}", render(figure, [kind])[kind])
        print(folder / f"{name}.{kind}")


if __name__ == "__main__":
    run_tool(redraw)
