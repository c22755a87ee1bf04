"""Reads back what a figure shows."""

import pytest
from matplotlib.text import Text


def line(axes, label):
    (found,) = [line for line in axes.lines if line.get_label() == label]
    return found


def points(axes, label):
    return pytest.approx(list(line(axes, label).get_xydata().flat))


def texts(artist):
    return [text.get_text() for text in artist.findobj(Text)]
