"""What all figures share: their frame, legend, axes and file types.

Importing matplotlib takes most of a second, and may write its font cache. The tables need the suites' modules and none
of that, so it is imported by the functions that draw, and the suites take its types from here.
"""

import io
import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..model import Result, Run
from ..text import elided
from .palette import GREY

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes as Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure as Figure
    from matplotlib.gridspec import SubplotSpec
    from matplotlib.lines import Line2D as Line2D
else:
    Artist = Axes = Axis = Figure = Line2D = SubplotSpec = Any

WIDTH = 12.0  # inches, on the page
SMALLEST_SCALE = 0.72  # in print, which takes 9-point labels to 6.5
STACKED_BELOW = 9.0  # inches, before scaling
NAME, ASIDE = "name", "aside"  # the gids of a name and a remark that stand beside a panel


@dataclass(frozen=True)
class Canvas:
    """A figure is drawn at one size of type. For print it is drawn wider than it will be, and then scaled down."""

    print_width: float | None = None

    @property
    def width(self) -> float:
        return min(WIDTH, self.print_width / SMALLEST_SCALE) if self.print_width else WIDTH

    @property
    def stacked(self) -> bool:
        """Whether it has room for only one panel in a row."""
        return self.width < STACKED_BELOW


CANVAS = ContextVar("canvas", default=Canvas())  # noqa: B039
canvas = CANVAS.get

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
PRINT_SETTINGS = {
    "figure.dpi": 400,
    "savefig.dpi": 400,
    "text.hinting": "none",  # A label is then as wide in each type of file.
    "hatch.linewidth": 0.4,
    "axes.linewidth": 0.6,
    "axes.labelpad": 2,
    "axes.titlepad": 4,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
    "legend.labelspacing": 0.3,
    "legend.borderpad": 0.2,
    "legend.borderaxespad": 0.3,
    "legend.handlelength": 2.0,
}


@contextmanager
def house_style(print_width: float | None = None) -> Iterator[None]:
    """Figures are drawn and saved inside this, so that users' text is never mathtext and no matplotlibrc applies."""
    import matplotlib.style

    styles: list[Any] = ["default", SETTINGS, PRINT_SETTINGS if print_width else {}]
    earlier = CANVAS.set(Canvas(print_width))
    try:
        with matplotlib.style.context(styles), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # The SVG keeps the text, for the browser's fonts.
            yield
    finally:
        CANVAS.reset(earlier)


def key(label: str, **look: Any) -> Line2D:
    """A legend entry."""
    from matplotlib.lines import Line2D

    return Line2D([], [], **{"linestyle": "none", "markersize": 7, **look}, label=elided(label))


def swatch(label: str, colour: str) -> Artist:
    """A legend entry for bars."""
    from matplotlib.patches import Patch

    return Patch(facecolor=colour, label=label)


def titled_figure(lines: Sequence[str], height: float) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(canvas().width, height), layout="constrained")
    size = 10 if canvas().print_width else min(12, 1250 / max(map(len, lines)))
    figure.suptitle("\n".join(lines), x=0.008, ha="left", weight="bold", size=size)
    return figure


def new_figure(title: str, run: Run | Result, height: float, notes: Sequence[str] = ()) -> Figure:
    heading = f"{title}: {elided(run.short_title if canvas().print_width else run.title, 96)}"
    # A figure travels without its page, so it says itself what it lacks.
    heading += "" if run.complete else " (unfinished run)"
    heading += f" ({run.failures} failed, not shown)" if run.failures else ""
    return titled_figure([heading, *notes], height)


def panel_places(
    figure: Figure, heights: Sequence[float], widths: Sequence[float], count: int | None = None
) -> list[SubplotSpec]:
    """The first `count` places of a grid, row by row. On a narrow canvas they stand one below another."""
    ratios = [height for height in heights for _ in widths][:count]
    if not canvas().stacked:
        grid = figure.add_gridspec(len(heights), len(widths), height_ratios=heights, width_ratios=widths)
    else:
        grid = figure.add_gridspec(len(ratios), 1, height_ratios=ratios)
        figure.set_figheight(
            1 + (figure.get_figheight() - 1) * sum(ratios) / sum(heights) * (0.85 if widths[1:] else 1)
        )
    return [grid[place] for place in range(len(ratios))]


def panel_grid(figure: Figure, count: int, most_columns: int) -> list[Axes]:
    """Exactly so many equal panels, row by row."""
    columns = min(count, most_columns)
    places = panel_places(figure, [1] * math.ceil(count / columns), [1] * columns, count)
    return [figure.add_subplot(place) for place in places]


def add_legend(figure: Figure, keys: Sequence[Artist]) -> None:
    """In as few rows as fit. Scaling for print shrinks its text but not its gaps, so it is left some room there."""
    room, gap = (0.88, 0.6) if canvas().print_width else (0.98, 1.4)
    for columns in dict.fromkeys(math.ceil(len(keys) / rows) for rows in range(1, len(keys) + 1)):
        legend = figure.legend(
            handles=keys, loc="outside lower center", ncols=columns, handletextpad=0.4, columnspacing=gap
        )
        if columns == 1 or legend.get_window_extent().width <= room * figure.bbox.width:
            break
        legend.remove()
    figure.set_figheight(figure.get_figheight() + 0.18 * (math.ceil(len(keys) / columns) - 1))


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


def lay_out(figure: Figure) -> None:
    if engine := figure.get_layout_engine():
        engine.execute(figure)


def finish(figure: Figure) -> None:
    """Laying out takes longer than drawing, so it is done once for all file types."""
    if width := canvas().print_width:
        from .fitting import fit
        from .greyscale import make_grey_safe

        make_grey_safe(figure)
        fit(figure, width / canvas().width)
    else:
        lay_out(figure)
    figure.set_layout_engine(None)


def render(figure: Figure, kinds: Iterable[str]) -> dict[str, bytes]:
    """The content of its file of each type."""
    finish(figure)
    files = {kind: io.BytesIO() for kind in kinds}
    for kind, file in files.items():
        figure.savefig(file, format=kind, metadata=FILE_TYPES[kind])
    return {kind: file.getvalue() for kind, file in files.items()}
