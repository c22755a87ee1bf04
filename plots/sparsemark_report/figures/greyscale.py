"""Makes a figure legible without its colours: what only colour tells apart gets its own hatching, dashes or marker."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from .palette import INK, VARIANT_MARKERS

HATCHES = ("", "//////", "......", "\\\\\\\\\\\\", "xxxxxx", "------", "||||||", "++++++", "ooo")
DASHES = ((11, 2), (2.5, 4), (4, 1, 1, 1, 1, 1, 1, 1), (1, 4), (3, 1, 3, 5))
NO_MARKER = ("", "None", "none")


def is_dark(colour: Any) -> bool:
    red, green, blue = to_rgb(colour)
    return 0.3 * red + 0.59 * green + 0.11 * blue < 0.4


def hatch(figure: Figure, swatches: Sequence[Patch]) -> None:
    """The colours of bars are paired with the patterns in turn, and a pattern is white on a dark one."""
    bars = {to_hex(bar.get_facecolor()) for axes in figure.axes for bar in axes.patches if isinstance(bar, Rectangle)}
    colours = dict.fromkeys(to_hex(swatch.get_facecolor()) for swatch in swatches)
    patterns = dict(zip((colour for colour in colours if colour in bars), cycle(HATCHES)))
    for patch in figure.findobj(Patch):
        if pattern := patterns.get(to_hex(patch.get_facecolor())):
            patch.set(hatch=pattern, edgecolor="white" if is_dark(patch.get_facecolor()) else INK, linewidth=0)


def shape(line: Line2D) -> tuple[object, ...]:
    """What is left of its look in grey."""
    return (line.get_linestyle(),) if line.get_marker() in NO_MARKER else (line.get_marker(), line.get_fillstyle())


def reshape(figure: Figure, keys: Sequence[Line2D]) -> None:
    """Each key that has the shape of an earlier one gets a spare shape, and so do the lines that it stands for."""
    spare_dashes = cycle(DASHES)
    spare_markers = cycle(
        [marker for marker in VARIANT_MARKERS if all(marker != key.get_marker() for key in keys)] or "1"
    )
    looks = list(dict.fromkeys((shape(key), to_hex(key.get_color())) for key in keys))
    lines = [(line, (shape(line), to_hex(line.get_color()))) for line in figure.findobj(Line2D)]
    for place, look in enumerate(looks):
        if any(earlier[0] == look[0] for earlier in looks[:place]):
            change = {"dashes": next(spare_dashes)} if len(look[0]) == 1 else {"marker": next(spare_markers)}
            for line in (line for line, own in lines if own == look):
                line.set(**change)


def make_grey_safe(figure: Figure) -> None:
    keys = [handle for legend in figure.findobj(Legend) for handle in legend.legend_handles]
    hatch(figure, [key for key in keys if isinstance(key, Patch)])
    reshape(figure, [key for key in keys if isinstance(key, Line2D)])
    for line in figure.findobj(Line2D):
        if line.get_markeredgecolor() == "white":  # A pale marker needs an outline.
            line.set(markeredgecolor=INK, markeredgewidth=0.35)
