"""Reads back what a figure shows."""

import re
from itertools import combinations
from unittest.mock import patch

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text


def line(axes, label):
    (found,) = [line for line in axes.lines if line.get_label() == label]
    return found


def points(axes, label):
    return pytest.approx(list(line(axes, label).get_xydata().flat))


def texts(artist):
    return [text.get_text() for text in artist.findobj(Text)]


def visible_texts(figure):
    """Each with the box that it covers. Ticks beyond an axis's ends exist, but are not drawn."""
    boxes = {}

    def note(text, renderer):
        if text.get_visible() and text.get_text().strip():
            boxes[text] = Text.get_window_extent(text, renderer).padded(-1)

    with patch.object(Text, "draw", note):
        FigureCanvasAgg(figure).draw()
    return [(text.get_text(), box) for text, box in boxes.items()]


def flaws(figure):
    """Labels that overlap or leave the figure, empty panels, and numbered axes with no unit."""
    shown = visible_texts(figure)
    found = [f"{one!r} overlaps {other!r}" for (one, a), (other, b) in combinations(shown, 2) if a.overlaps(b)]
    found += [f"{text!r} is cut off" for text, box in shown if figure.bbox.padded(1).count_contains(box.corners()) < 4]
    found += [f"{text!r} is markup" for text, _ in shown if "mathdefault" in text]
    for axes in figure.axes:
        if not axes.has_data():
            found.append(f"{axes.get_title('left')!r} is empty")
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            ticks = [tick.get_text() for tick in axis.get_ticklabels()]
            numbered = ticks and all(re.fullmatch(r"[\d.,e+-]+[kMG]?", tick) for tick in ticks)
            if numbered and not re.search(r"\(.+\)|threads|/s", axis.get_label_text(), re.DOTALL):
                found.append(f"{axis.get_label_text()!r} has no unit")
    return found
