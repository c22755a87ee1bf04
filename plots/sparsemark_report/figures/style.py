"""What all figures share: their frame, legend, axes and file types.

Importing matplotlib takes most of a second, and may write its font cache. The tables need the suites' modules and none
of that, so it is imported by the functions that draw, and the suites take its types from here.
"""

import io
import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..model import Result, Run
from ..text import elided
from .palette import GREY

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes as Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure as Figure
    from matplotlib.lines import Line2D as Line2D
else:
    Artist = Axes = Axis = Figure = Line2D = Any

WIDTH = 12.0  # inches


# Leaving the date out makes the same result give the same files.
FILE_TYPES: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}

SETTINGS = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.color": "#EAEAEA",
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "savefig.dpi": 150,
    "svg.fonttype": "none",
    "svg.hashsalt": "sparsemark",
    "pdf.fonttype": 42,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are drawn and saved inside this, so that users' text is never mathtext and no matplotlibrc applies."""
    import matplotlib.style

    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The SVG keeps the text, for the browser's fonts.
        yield


def key(label: str, **look: Any) -> Line2D:
    """A legend entry."""
    from matplotlib.lines import Line2D

    return Line2D([], [], **{"linestyle": "none", "markersize": 7, **look}, label=elided(label))


def swatch(label: str, colour: str) -> Artist:
    """A legend entry for bars."""
    from matplotlib.patches import Patch

    return Patch(color=colour, label=label)


def titled_figure(lines: Sequence[str], height: float) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    figure.suptitle("\n".join(lines), x=0.008, ha="left", weight="bold", size=min(12, 1250 / max(map(len, lines))))
    return figure


def new_figure(title: str, run: Run | Result, height: float, notes: Sequence[str] = ()) -> Figure:
    heading = f"{title}: {elided(run.title, 96)}"
    # A figure travels without its page, so it says itself what it lacks.
    heading += "" if run.complete else " (unfinished run)"
    heading += f" ({run.failures} failed, not shown)" if run.failures else ""
    return titled_figure([heading, *notes], height)


def panel_grid(figure: Figure, count: int, most_columns: int) -> list[Axes]:
    """Exactly so many panels, row by row."""
    columns = min(count, most_columns)
    grid = figure.add_gridspec(math.ceil(count / columns), columns)
    return [figure.add_subplot(grid[divmod(place, columns)]) for place in range(count)]


def add_legend(figure: Figure, keys: Sequence[Artist]) -> None:
    longest = max(len(str(entry.get_label())) for entry in keys)
    rows = -(-len(keys) // (175 // (longest + 6)))
    columns = -(-len(keys) // rows)
    figure.legend(handles=keys, loc="outside lower center", ncols=columns, handletextpad=0.4, columnspacing=1.4)


def plain_log_ticks(axis: Axis, spelled: Callable[[float], str] = "{:,g}".format, dense_below: float = 2000) -> None:
    """Ordinary numbers on a logarithmic axis whose limits are set. A short range has ticks at 2 and 5 too."""
    from matplotlib.ticker import LogLocator

    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < dense_below else (1,)))
    axis.set_major_formatter(lambda value, _: spelled(value))
    axis.set_ticks([], minor=True)


def fixed_ticks(axis: Axis, ticks: Sequence[float], spelled: Callable[[float], str]) -> None:
    """These and no minor ones."""
    axis.set_ticks(ticks, [spelled(tick) for tick in ticks])
    axis.set_ticks([], minor=True)


def line_axis(axes: Axes, count: int) -> None:
    """For a line or a bar to each of so many things, the first at the top."""
    axes.set_ylim(count - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def integer_ticks(axis: Axis, most: int, **options: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(most, integer=True, **options))


def render(figure: Figure, kinds: Iterable[str]) -> dict[str, bytes]:
    """The content of its file of each type."""
    # Laying out takes longer than drawing, so it is done once for all file types.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    files = {kind: io.BytesIO() for kind in kinds}
    for kind, file in files.items():
        figure.savefig(file, format=kind, metadata=FILE_TYPES[kind])
    return {kind: file.getvalue() for kind, file in files.items()}
