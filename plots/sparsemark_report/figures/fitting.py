"""Fits a figure to a width in print: it is scaled down, and its labels are wrapped and thinned until none collide."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from .style import ASIDE, NAME, lay_out

SMALLEST_TYPE = 6  # points
SHARES: dict[str | None, float] = {NAME: 0.37, ASIDE: 0.27}  # the most of a column of panels that such a text may take
GROWTH, MOST_ROUNDS = 1.12, 12
# Where a line may break: between clauses if that is enough, and otherwise between words or the options of a SPEC.
BREAKS = (re.compile(r"(?<=, )|(?<= )(?=\()"), re.compile(r"(?<=[ :/])|(?<=,)(?![\d ])|(?<=[a-z]-)"))


def box(text: Text) -> Bbox:
    """Of the words alone, without an annotation's arrow."""
    return Text.get_window_extent(text)


def wrapped(text: Text, room: float) -> str:
    """`room` is in pixels, along the text."""
    probe = Text(figure=text.get_figure(), fontproperties=text.get_fontproperties())

    def fits(words: str) -> bool:
        probe.set_text(words.rstrip())
        return box(probe).width <= room

    lines = []
    for paragraph in text.get_text().split("\n"):
        lines.append("")
        clauses, words = (breaks.split(paragraph) for breaks in BREAKS)
        for word in clauses if all(map(fits, clauses)) else words:
            if lines[-1] and not fits(lines[-1] + word):
                lines.append("")
            lines[-1] += word
    return "\n".join(line.rstrip() for line in lines)


def shown_ticks(axis: Axis) -> list[tuple[float, Text]]:
    low, high = sorted(axis.get_view_interval())
    ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
    return [(place, label) for place, label in ticks if low <= place <= high and label.get_text()]


def own_texts(axes: Axes) -> list[Text]:
    return [child for child in axes.get_children() if isinstance(child, Text)]


def labels(figure: Figure) -> Iterator[Text]:
    yield from figure.texts
    for axes in figure.axes:
        yield from own_texts(axes)
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            yield from (axis.label, *(label for _, label in shown_ticks(axis)))
    for legend in (*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))):
        yield from legend.get_texts()


def is_beside(text: Text) -> bool:
    return text.get_gid() in SHARES


def collide(texts: Sequence[Text]) -> bool:
    """A label of several lines also needs a gap above and below, to be read as one."""
    shown = (text for text in texts if text.get_text().strip() and text.get_visible())
    boxes = [
        box(text).expanded(1, 1.2 if "\n" in text.get_text() and is_beside(text) else 1).padded(-1) for text in shown
    ]
    return any(one.overlaps(other) for one, other in combinations(boxes, 2))


def scale(figure: Figure, factor: float) -> None:
    figure.set_size_inches(*(figure.get_size_inches() * factor))
    for text in set(figure.findobj(Text)):
        text.set_fontsize(max(SMALLEST_TYPE, float(text.get_fontsize()) * factor))
    for line in set(figure.findobj(Line2D)):
        line.set(markersize=line.get_markersize() * factor, linewidth=line.get_linewidth() * factor)


def wrap_sides(axes: Axes, column_width: float) -> None:
    axis = axes.yaxis
    names = [wrapped(label, SHARES[NAME] * column_width) for label in axis.get_majorticklabels()]
    if any("\n" in name for name in names):
        axis.set_ticks(axis.get_majorticklocs(), names, linespacing=0.95, gid=NAME)
    for text in axes.texts:
        if is_beside(text):
            text.set(text=wrapped(text, SHARES[text.get_gid()] * column_width), linespacing=0.95)


def thin_ticks(axes: Axes) -> None:
    """Every second one goes until the rest stand apart, but a tick at 1 stays. Upright names all stay."""
    limits, gap = axes.get_xlim(), 3 * axes.figure.dpi / 72
    while len(ticks := shown_ticks(axes.xaxis)) > 2 and not ticks[0][1].get_rotation():
        if not any(box(one).padded(gap).overlaps(box(other)) for (_, one), (_, other) in pairwise(ticks)):
            return
        places, names = [place for place, _ in ticks], [label.get_text() for _, label in ticks]
        first = places.index(1) % 2 if 1 in places else 0
        axes.set_xticks(places[first::2], names[first::2])
        axes.set_xlim(limits)


def wrap_to_panel(axes: Axes, originals: dict[Text, str], alone: bool) -> None:
    """A panel that is `alone` in its row has the rest of the figure's width too."""
    panel, width = axes.bbox, 0.99 * axes.figure.bbox.width
    centre = (panel.x0 + panel.x1) / 2
    rooms = {text: width - panel.x0 if alone else panel.width for text in own_texts(axes) if text not in axes.texts}
    rooms[axes.xaxis.label] = 2 * min(centre, width - centre) if alone else 1.1 * panel.width
    rooms[axes.yaxis.label] = 1.1 * panel.height
    for text, room in rooms.items():
        text.set_text(originals.setdefault(text, text.get_text()))
        text.set_text(wrapped(text, room))


def fit(figure: Figure, factor: float) -> None:
    """Its height grows as far as it must."""
    scale(figure, factor)
    if not figure.get_layout_engine():
        return
    for heading in figure.texts:
        before = box(heading).height
        heading.set_text(wrapped(heading, 0.98 * figure.bbox.width))
        figure.set_figheight(figure.get_figheight() + (box(heading).height - before) / figure.dpi)
    columns = max(grid.ncols for axes in figure.axes if (grid := axes.get_gridspec()))
    for axes in figure.axes:
        wrap_sides(axes, figure.bbox.width / columns)
    originals: dict[Text, str] = {}
    for _ in range(MOST_ROUNDS):
        lay_out(figure)
        for axes in figure.axes:
            wrap_to_panel(axes, originals, alone=columns == 1)
            thin_ticks(axes)
        lay_out(figure)
        figure.draw_without_rendering()
        if not collide(list(labels(figure))):
            return
        figure.set_figheight(figure.get_figheight() * GROWTH)
