"""A sheet of matrices: each one's sparsity thumbnail and row-length histogram.

A sheet is one set of axes measured in inches, since hundreds of small ones would take minutes to lay out.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..model import Case, Pattern, Run
from ..suites import Plot
from ..text import count_text, elided, printable, short_labels
from .palette import GREY
from .style import canvas

CAPTION = (
    "A thumbnail's cell is darker the more entries it holds, on a logarithmic scale. A histogram counts rows by their "
    "entries, also on a logarithmic scale; its bins hold one length each at first, and then double in width."
)
SHEET = 30  # matrices
CARD_WIDTH, CARD_HEIGHT, HEADING, SIDE, BARS_WIDTH = 4.0, 2.0, 0.45, 1.35, 1.7  # inches
SHADES = np.vstack([[1, 1, 1, 1], colormaps["Blues"](np.linspace(0.4, 1, 9))])


@dataclass(frozen=True)
class Card:
    label: str
    case: Case
    pattern: Pattern


def sheets(runs: Sequence[Run]) -> list[list[Card]]:
    """Each matrix once, however many files and names it has."""
    found: dict[str, tuple[Case, Pattern]] = {}
    for run in runs:
        for case in run.cases:
            if case.fingerprint in run.patterns:
                found.setdefault(case.fingerprint, (case, run.patterns[case.fingerprint]))
    labels = short_labels(case.input for case, _ in found.values())
    cards = [Card(labels[case.input], case, pattern) for case, pattern in found.values()]
    return [cards[first : first + SHEET] for first in range(0, len(cards), SHEET)]


def draw(cards: Sequence[Card]) -> Figure:
    width = canvas().width
    columns = int(width / CARD_WIDTH)
    height = HEADING + CARD_HEIGHT * math.ceil(len(cards) / columns)
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0), autoscale_on=False)
    axes.set_axis_off()
    axes.text(0.1, 0.25, "Sparsity patterns and row lengths", weight="bold", size=12)
    for place, card in enumerate(cards):
        row, column = divmod(place, columns)
        left, top = 0.1 + column * CARD_WIDTH, HEADING + row * CARD_HEIGHT
        axes.text(left, top + 0.12, card.label, weight="bold", size=min(9.5, 400 / max(1, len(card.label))))
        axes.text(left, top + 0.3, size_text(card.case), size=8, color=GREY)
        draw_thumbnail(axes, card.pattern.thumbnail, left, top + 0.4)
        draw_histogram(axes, card.pattern.row_lengths, left + SIDE + 0.62, top + 0.45)
    return figure


def size_text(case: Case) -> str:
    shape = "{:,} × {:,}".format(*case.shape) if case.shape else ""
    entries = "" if case.entries is None else f"entries: {count_text(case.entries)}"
    reordered = printable(case.parameters.get("reorder", ""))
    return elided(", ".join(filter(None, (shape, entries, reordered, printable(case.fingerprint[:8])))), 64)


def draw_thumbnail(axes: Axes, thumbnail: Sequence[str], left: float, top: float) -> None:
    cells = np.array([[int(digit) for digit in line] for line in thumbnail])
    if not cells.size:
        return
    height, width = (SIDE * count / max(cells.shape) for count in cells.shape)
    axes.imshow(SHADES[cells], extent=(left, left + width, top + height, top), aspect="auto", interpolation="none")
    axes.add_artist(Rectangle((left, top), width, height, fill=False, edgecolor="#AAAAAA", linewidth=0.6))


def draw_histogram(axes: Axes, bins: Sequence[tuple[int, int, int]], left: float, top: float) -> None:
    if not (most := max((rows for _, _, rows in bins), default=0)):
        return
    bottom, step = top + SIDE - 0.38, min(0.3, BARS_WIDTH / len(bins))

    def level(rows: int) -> float:
        """The axis starts at half a row, so that a single row has a bar."""
        return bottom - (bottom - top) * (math.log(2 * rows) / math.log(2 * most) if rows else 0)

    def centre(place: int) -> float:
        return left + 0.04 + step * (place + 0.5)

    corners = ((-0.44, False), (-0.44, True), (0.44, True), (0.44, False))
    bars = [
        [(centre(place) + step * side, level(rows if raised else 0)) for side, raised in corners]
        for place, (_, _, rows) in enumerate(bins)
    ]
    axes.add_collection(PolyCollection(bars, facecolor="#4477AA", linewidth=0), autolim=False)
    rules = [[(left, top), (left, bottom), (left + BARS_WIDTH + 0.08, bottom)]]
    for rows in {1, most}:
        rules.append([(left - 0.03, level(rows)), (left, level(rows))])
        axes.text(left - 0.05, level(rows), count_text(rows), size=7.5, ha="right", va="center")
    for place, length in length_ticks(bins, step).items():
        rules.append([(centre(place), bottom), (centre(place), bottom + 0.03)])
        axes.text(centre(place), bottom + 0.05, length, size=7.5, ha="center", va="top")
    axes.add_collection(LineCollection(rules, color=GREY, linewidth=0.7), autolim=False)
    axes.text(left + BARS_WIDTH / 2, bottom + 0.22, "Row length (entries)", size=8, ha="center", va="top")
    axes.text(left - 0.48, (top + bottom) / 2, "Rows (log)", size=8, rotation=90, ha="center", va="center")


def length_ticks(bins: Sequence[tuple[int, int, int]], step: float) -> dict[int, str]:
    """The longest length of the last bin, the first, the fullest and the middle one, as far as there is room."""
    fullest = max(range(len(bins)), key=lambda place: bins[place][2])
    ticks: dict[int, str] = {}
    for place in (len(bins) - 1, 0, fullest, len(bins) // 2):
        low, high, _ = bins[place]
        text = ("" if low == high else "≤") + count_text(high)
        if all(step * abs(place - other) > 0.045 * (len(text) + len(label) + 1) for other, label in ticks.items()):
            ticks[place] = text
    return ticks


PLOT: Plot[Sequence[Card]] = Plot("matrices", "Sparsity patterns and row lengths", draw, CAPTION)
